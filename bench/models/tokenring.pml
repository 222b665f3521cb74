/*
 * A token ring of N stations, each with a user who queues up to BACKLOG frames.
 * The station that holds the token sends one frame, which goes once round the
 * ring, and then passes the token on.
 */

#ifndef N
#define N 2
#endif
#ifndef BACKLOG
#define BACKLOG 2
#endif

mtype = { token, frame };

chan wire[N] = [1] of { mtype, byte };

byte queued[N];
byte senders;
bool sending[N];

#define before wire[_pid]
#define after wire[(_pid + 1) % N]

active [N] proctype Station()
{
	byte source;

	if
	:: _pid == 0 -> after!token(0)
	:: else
	fi;
	do
	:: before?frame(source) -> after!frame(source); source = 0
	:: before?token(_) ->
		if
		:: queued[_pid] > 0 ->
			d_step { senders++; sending[_pid] = true; assert(senders == 1) };
			after!frame(_pid);
			before?frame(eval(_pid));
			d_step { senders--; sending[_pid] = false; queued[_pid]-- }
		:: else
		fi;
		after!token(0)
	od
}

/* A user may also withdraw a frame, though not the first in the queue. */
active [N] proctype User()
{
	do
	:: d_step { queued[_pid - N] < BACKLOG -> queued[_pid - N]++ }
	:: d_step { queued[_pid - N] > 1 -> queued[_pid - N]-- }
	od
}

/* Only under weak fairness. */
ltl gets_token { [] (queued[0] > 0 -> <> sending[0]) }
