/*
 * A directory keeps N caches coherent on one line with VALUES values. It serves
 * requests in the order of arrival, and first recalls the copies that conflict.
 * A cache that owns the line writes to it as often as it likes.
 */

#ifndef N
#define N 2
#endif
#ifndef VALUES
#define VALUES 2
#endif

mtype = { invalid, shared, owned, recall };

typedef Line {
	mtype state = invalid;
	byte value;
	bool waiting
};

typedef Entry {
	bool holds[N];
	bool dirty;
	byte value
};

Line line[N];
Entry entry;
byte latest;	/* what a read must return */

chan requests = [N] of { mtype, byte };
chan orders[N] = [1] of { mtype, byte };
chan returns = [N] of { byte, byte };

#define mine line[_pid]

active [N] proctype Cache()
{
	mtype order;
	byte value;

	do
	:: atomic { !mine.waiting && mine.state == invalid -> mine.waiting = true; requests!shared(_pid) }
	:: atomic { !mine.waiting && mine.state != owned -> mine.waiting = true; requests!owned(_pid) }
	:: atomic {
		mine.state == owned && empty(orders[_pid]) ->
		mine.value = (mine.value + 1) % VALUES;
		latest = mine.value
	   }
	:: atomic {
		orders[_pid]?order(value) ->
		if
		:: order == recall ->
			assert(mine.value == latest);
			returns!_pid, mine.value;
			mine.state = invalid;
			mine.value = 0
		:: else ->
			assert(value == latest);
			mine.state = order;
			mine.value = value;
			mine.waiting = false
		fi;
		order = 0;
		value = 0
	   }
	od
}

active proctype Directory()
{
	mtype wanted;
	byte client, other, recalled, value;

	do
	:: requests?wanted(client) ->
		for (other : 0 .. N - 1) {
			if
			:: atomic {
				entry.holds[other] && (wanted == owned || entry.dirty) ->
				orders[other]!recall(0);
				recalled++
			   }
			:: else
			fi
		}
		do
		:: atomic {
			returns?other, value ->
			entry.holds[other] = false;
			entry.value = (entry.dirty -> value : entry.value);
			recalled--
		   }
		:: recalled == 0 -> break
		od;
		atomic {
			orders[client]!wanted(entry.value);
			entry.holds[client] = true;
			entry.dirty = (wanted == owned);
			value = 0
		}
	od
}

/* Only under weak fairness. */
ltl served { [] (line[0].waiting -> <> !line[0].waiting) }
