/*
 * The queue lock of Mellor-Crummey and Scott for N processes. A process swaps
 * itself into the tail, links itself to the one before, and waits on a flag of
 * its own. Under the lock, it advances a counter with VALUES values.
 */

#ifndef N
#define N 3
#endif
#ifndef VALUES
#define VALUES 2
#endif

#define NONE 255

typedef Node {
	byte next = NONE;
	bool waits
};

Node node[N];
byte tail = NONE;
byte owner = NONE;
byte counter;
bool wants[N];

inline acquire(me)
{
	node[me].next = NONE;
	d_step { before = tail; tail = me };
	if
	:: before != NONE ->
		node[me].waits = true;
		node[before].next = me;
		!node[me].waits
	:: else
	fi;
	before = 0
}

inline release(me)
{
	if
	:: d_step { tail == me -> tail = NONE }
	:: node[me].next != NONE -> node[node[me].next].waits = false
	fi
}

active [N] proctype Worker()
{
	byte before;

	do
	:: wants[_pid] = true;
		acquire(_pid);
		d_step { assert(owner == NONE); owner = _pid };
		counter = (counter + 1) % VALUES;
		d_step { owner = NONE; wants[_pid] = false };
		release(_pid)
	od
}

ltl queued_enters { [] (node[0].waits -> <> (owner == 0)) }
/* Only under weak fairness. */
ltl no_starvation { [] (wants[0] -> <> (owner == 0)) }
