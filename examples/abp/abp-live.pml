/*
 * The alternating bit protocol of abp.pml, set up for the question whether
 * messages get through. The counters are global, so that a formula can name
 * them, and the statements by which a link carries a message have labels, so
 * that --fair-choice can name them.
 */

#define VALUES 4
#define ROOM 2

mtype = { msg, ack };

chan data = [ROOM] of { mtype, bit, byte };
chan acks = [ROOM] of { mtype, bit };

byte offered;	/* the message that the sender is trying to get across */
byte expected;	/* the message that the receiver will deliver next */

active proctype Sender()
{
	bit tag, acked;

	do
	:: carry: data!msg(tag, offered)
	:: printf("lost message %d\n", offered)
	:: hear: acks?ack(acked) ->
		if
		:: acked == tag -> tag = 1 - tag; offered = (offered + 1) % VALUES
		:: else
		fi
	od
}

active proctype Receiver()
{
	bit due, tag;
	byte value;

	do
	:: data?msg(tag, value) ->
		if
		:: tag == due ->
			assert(value == expected);
			expected = (expected + 1) % VALUES;
			due = 1 - due
		:: else
		fi;
		if
		:: carry: acks!ack(tag)
		:: printf("lost the acknowledgement of %d\n", value)
		fi
	od
}

ltl delivered { [] (offered == expected -> <> (offered != expected)) }
ltl acknowledged { [] (offered != expected -> <> (offered == expected)) }
