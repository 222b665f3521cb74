/* A token goes round a ring ROUNDS times, so every counterexample is long. */
#define N 6
mtype = { token };
chan ring[N] = [1] of { mtype, int };
int seen[N];
byte table[64];
bool done;

active [N] proctype Node() {
	int count;
	if
	:: _pid == 0 -> ring[1]!token(0)
	:: else
	fi;
end:	do
	:: ring[_pid]?token(count) ->
		seen[_pid]++;
		table[count % 64] = _pid;
		if
		:: count < ROUNDS * N -> ring[(_pid + 1) % N]!token(count + 1)
		:: else -> done = true; assert(table[0] + seen[0] == 0)
		fi
	od
}

ltl unfinished { [] (!done || seen[0] == 0) }
