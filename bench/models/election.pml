/*
 * Chang and Roberts's election on a one-way ring of N nodes. The first
 * SHUFFLED nodes draw their numbers freely, and the rest take what is left.
 * A node stands for election by itself or when a smaller number reaches it.
 * The number that comes all the way round wins.
 */

#ifndef N
#define N 3
#endif
#ifndef SHUFFLED
#define SHUFFLED N
#endif

mtype = { vote, result };

chan ring[N] = [N] of { mtype, byte };

bool called;
byte leaders, informed;

proctype Node(chan left, right; byte mine)
{
	bool awake;
	byte heard;

	xr left;
	xs right;

	do
	:: !awake -> awake = true; called = true; right!vote(mine)
	:: left?vote(heard) ->
		if
		:: heard > mine -> awake = true; right!vote(heard)
		:: heard < mine && !awake -> awake = true; right!vote(mine)
		:: heard == mine -> leaders++; assert(leaders == 1); right!result(mine)
		:: else
		fi
	:: left?result(heard) ->
		assert(heard == N);
		informed++;
		if
		:: heard != mine -> right!result(heard)
		:: else
		fi;
		break
	od
}

init {
	chan unused = [N] of { byte };
	byte place, number, skipped;

	atomic {
		for (number : 1 .. N) {
			unused!N + 1 - number
		}
		for (place : 0 .. N - 1) {
			skipped = 0;
			do
			:: unused?number -> break
			:: place < SHUFFLED && skipped < len(unused) - 1 -> unused?number; unused!number; skipped++
			od;
			run Node(ring[place], ring[(place + 1) % N], number)
		}
		number = 0; skipped = 0
	}
}

ltl decided { [] (called -> <> (informed == N)) }
