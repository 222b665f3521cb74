/*
 * Peterson's filter lock for N processes, on shared variables. Each level holds
 * back the last process to arrive, so that one is left after N - 1 levels.
 * Under the lock, a process advances a counter with VALUES values.
 */

#ifndef N
#define N 3
#endif
#ifndef VALUES
#define VALUES 2
#endif

byte level[N], last[N];
byte inside, counter;

active [N] proctype Worker()
{
	byte step, other;

	do
	:: step = 1;
		do
		:: step < N ->
			level[_pid] = step;
			last[step] = _pid;
			other = 0;
			do
			:: other < N ->
				(other == _pid || level[other] < step || last[step] != _pid);
				other++
			:: else -> break
			od;
			step++
		:: else -> break
		od;
		inside++;
		assert(inside == 1);
		counter = (counter + 1) % VALUES;
		inside--;
		level[_pid] = 0
	od
}

ltl someone_enters { [] (level[0] > 0 -> <> (inside > 0)) }
/* Only under weak fairness. */
ltl no_starvation { [] (level[0] > 0 -> <> (level[0] == 0)) }
