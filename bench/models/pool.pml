/*
 * N clients call a service by rendezvous, each with a reply channel. A
 * dispatcher hands each call to one of WORKERS workers, or turns it away when
 * all are busy. A worker doubles the argument, which is below VALUES.
 */

#ifndef N
#define N 2
#endif
#ifndef WORKERS
#define WORKERS 1
#endif
#ifndef VALUES
#define VALUES 2
#endif

mtype = { answer, busy };

chan calls = [0] of { byte, chan };
chan jobs = [0] of { byte, chan };
chan replies[N] = [0] of { mtype, byte };

byte working;

active [N] proctype Client()
{
	byte argument, got;

end:	do
	:: calls!argument, replies[_pid] ->
		if
		:: replies[_pid]?answer(got) ->
			assert(got == 2 * argument);
			argument = (argument + 1) % VALUES
		:: replies[_pid]?busy(_)
		fi
	od
}

active proctype Dispatcher()
{
	byte argument;
	chan caller;

end:	do
	:: calls?argument, caller ->
		if
		:: working < WORKERS -> working++; jobs!argument, caller
		:: else -> caller!busy(0)
		fi
	od
}

active [WORKERS] proctype Worker()
{
	byte argument;
	chan caller;

end:	do
	:: jobs?argument, caller ->
		caller!answer(2 * argument);
		assert(working > 0);
		working--
	od
}
