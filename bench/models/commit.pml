/*
 * Two-phase commit among N participants, for ever, with transactions numbered
 * modulo ROUNDS. The coordinator may lose patience and abort, so that a late
 * vote reaches it while it collects the acknowledgements.
 */

#ifndef N
#define N 2
#endif
#ifndef ROUNDS
#define ROUNDS 1
#endif

mtype = { prepare, yes, no, commit, abort, done };

chan to_participant[N] = [2] of { mtype, byte };
chan to_coordinator[N] = [2] of { mtype, byte };

byte willing;	/* how many have voted yes in this transaction */
bool blocked;	/* participant 0 has voted yes, and does not know the outcome */

active [N] proctype Participant()
{
	byte number;
	mtype ballot;

	do
	:: to_participant[_pid]?prepare(number) ->
		if
		:: ballot = no
		:: atomic { ballot = yes; willing++; blocked = (blocked || _pid == 0) }
		fi;
		to_coordinator[_pid]!ballot(number);
		if
		:: to_participant[_pid]?commit(eval(number)) -> assert(ballot == yes && willing == N)
		:: to_participant[_pid]?abort(eval(number))
		fi;
		if
		:: _pid == 0 -> blocked = false
		:: else
		fi;
		to_coordinator[_pid]!done(number)
	od
}

active proctype Coordinator()
{
	byte number, i;
	mtype outcome;

	do
	:: for (i : 0 .. N - 1) {
			to_participant[i]!prepare(number)
		}
		outcome = commit;
		for (i : 0 .. N - 1) {
			if
			:: to_coordinator[i]?yes(eval(number))
			:: to_coordinator[i]?no(eval(number)) -> outcome = abort; break
			:: empty(to_coordinator[i]) -> outcome = abort; break
			fi
		}
		for (i : 0 .. N - 1) {
			to_participant[i]!outcome(number)
		}
		for (i : 0 .. N - 1) {
			do
			:: to_coordinator[i]?done(eval(number)) -> break
			:: to_coordinator[i]?yes(_)
			:: to_coordinator[i]?no(_)
			od
		}
		willing = 0;
		number = (number + 1) % ROUNDS
	od
}

ltl learns_outcome { [] (blocked -> <> !blocked) }
