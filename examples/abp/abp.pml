/*
 * The alternating bit protocol: in-order delivery, without duplicates, over
 * links that may lose any message.
 *
 * The sender tags each message with a bit, and repeats it until an
 * acknowledgement comes back with the same bit. The receiver delivers a
 * message only if it carries the bit that is due.
 */

#ifndef VALUES
#define VALUES 4	/* messages are numbered 0 to VALUES - 1, then from 0 again */
#endif
#ifndef ROOM
#define ROOM 2		/* how many messages a link holds */
#endif

mtype = { msg, ack };

chan data = [ROOM] of { mtype, bit, byte };
chan acks = [ROOM] of { mtype, bit };

active proctype Sender()
{
	bit tag, acked;
	byte next;

	do
	:: data!msg(tag, next)	/* send, or send again: the timer may expire at any time */
	:: printf("lost message %d\n", next)
	:: acks?ack(acked) ->
		if
		:: acked == tag -> tag = 1 - tag; next = (next + 1) % VALUES
		:: else		/* a late acknowledgement of the message before */
		fi
	od
}

active proctype Receiver()
{
	bit due, tag;
	byte value, expected;

	do
	:: data?msg(tag, value) ->
		if
		:: tag == due ->
			assert(value == expected);
			expected = (expected + 1) % VALUES;
			due = 1 - due
		:: else		/* a repeat */
		fi;
		if
		:: acks!ack(tag)
		:: printf("lost the acknowledgement of %d\n", value)
		fi
	od
}
