/*
 * SIP re-INVITE. Two user agents are in a session. Each may ask to modify it,
 * and may hang up. When two requests cross, at least one is refused.
 *
 * The design and the version numbers are from Pamela Zave's lecture
 * "Lightweight Modeling in Promela/Spin and Alloy" (Princeton, 2010).
 *
 *	6  an agent may hang up once its own request has been granted
 *	7  an agent may hang up once a request of each side has been granted
 *	8  as 7, and the caller wins when requests cross
 *	9  as 8, and the caller then holds back until the callee has had its turn
 */

#ifndef VERSION
#define VERSION 9
#endif

#define CALLER 0
#define CALLEE 1

mtype = { invite, ok, pending, bye, bye_ok };	/* pending is the refusal */

chan inbox[2] = [3] of { mtype };

bool tried[2];		/* the agent has asked for a modification */
bool modified[2];	/* and has been granted one */
bool refused[2];	/* the agent has refused a request of its peer */
bool granted[2];	/* the agent has granted one */

#if VERSION >= 7
#define MAY_HANG_UP (modified[CALLER] && modified[CALLEE])
#else
#define MAY_HANG_UP modified[me]
#endif

#define YIELDS (VERSION >= 8 && me == CALLEE)
#define HOLDS_BACK (VERSION >= 9 && refused[me] && !granted[me])

#ifndef NOTE_TRY
#define NOTE_TRY tried[me] = true
#endif

inline grant()
{
	out!ok;
	granted[me] = true
}

proctype Agent(bit me; chan from, out)
{
idle:
	do
	:: from?invite -> grant()
	:: !HOLDS_BACK -> out!invite; NOTE_TRY; goto asking
	:: from?bye -> out!bye_ok; goto over
	:: MAY_HANG_UP -> out!bye; goto leaving
	od;

asking:
	do
	:: from?ok -> modified[me] = true; goto idle
	:: from?pending -> goto idle
	:: from?invite ->	/* the requests crossed */
		if
		:: YIELDS -> grant()
		:: else -> out!pending; refused[me] = true
		fi
	:: from?bye -> out!bye_ok; goto over
	od;

leaving:
	do
	:: from?bye_ok -> goto over
	:: from?bye -> out!bye_ok	/* both hung up at once */
	:: from?invite			/* too late */
	od;

over:
	assert(modified[CALLER] && modified[CALLEE])
}

init {
	atomic {
		run Agent(CALLER, inbox[CALLER], inbox[CALLEE]);
		run Agent(CALLEE, inbox[CALLEE], inbox[CALLER])
	}
}

ltl caller_answered { [] (tried[CALLER] -> <> modified[CALLER]) }
ltl callee_answered { [] (tried[CALLEE] -> <> modified[CALLEE]) }
