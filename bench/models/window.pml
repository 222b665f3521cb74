/*
 * Go-back-N with a window of N frames, over two links that hold ROOM frames at
 * each end. A link loses at most LOSSES frames until the window moves again.
 * Each frame carries a bit that the sender picks freely.
 */

#ifndef N
#define N 2
#endif
#ifndef ROOM
#define ROOM 1
#endif
#ifndef LOSSES
#define LOSSES 1
#endif

#define NUMBERS (N + 1)
#define AHEAD(from, to) (((to) + NUMBERS - (from)) % NUMBERS)

chan frames_in = [ROOM] of { byte, bit };
chan frames_out = [ROOM] of { byte, bit };
chan acks_in = [ROOM] of { byte, bit };
chan acks_out = [ROOM] of { byte, bit };

bit kept[NUMBERS];	/* the frames that are not yet acknowledged */
byte base, top;		/* the window */
byte lost;

active proctype Sender()
{
	byte cursor, acked;

	do
	:: atomic {
		AHEAD(base, top) < N ->
		if
		:: kept[top] = 0
		:: kept[top] = 1
		fi;
		top = (top + 1) % NUMBERS
	   }
	:: atomic {
		cursor != top && nfull(frames_in) ->
		frames_in!cursor, kept[cursor];
		cursor = (cursor + 1) % NUMBERS
	   }
	:: acks_out?acked, _ ->
		do
		:: d_step {
			base != acked ->
			assert(base != top);
			cursor = (cursor == base -> (base + 1) % NUMBERS : cursor);
			kept[base] = 0;
			base = (base + 1) % NUMBERS;
			lost = 0
		   }
		:: else -> break
		od
	:: timeout -> cursor = base
	od
}

active proctype Receiver()
{
	byte due, number;
	bit content;

	do
	:: frames_out?number, content ->
		if
		:: number == due ->
			assert(content == kept[number]);
			due = (due + 1) % NUMBERS
		:: else
		fi;
		acks_in!due, 0
	od
}

proctype Link(chan from, to)
{
	byte number;
	bit content;

	do
	:: from?number, content ->
		if
		:: to!number, content
		:: d_step { lost < LOSSES -> lost++ }
		fi
	od
}

init {
	atomic {
		run Link(frames_in, frames_out);
		run Link(acks_in, acks_out)
	}
}

ltl acknowledged { [] (top == 1 -> <> (base == 1)) }
