/*
 * The alternating bit protocol of abp.pml, with one mistake: the sender flips
 * its bit after every transmission, and not after every acknowledgement. A
 * repeat then looks like a new message.
 */

#define VALUES 4
#define ROOM 2

mtype = { msg, ack };

chan data = [ROOM] of { mtype, bit, byte };
chan acks = [ROOM] of { mtype, bit };

active proctype Sender()
{
	bit tag, acked;
	byte next;

	do
	:: data!msg(tag, next) -> tag = 1 - tag	/* the mistake */
	:: printf("lost message %d\n", next)
	:: acks?ack(acked) ->
		if
		:: acked != tag -> next = (next + 1) % VALUES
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
