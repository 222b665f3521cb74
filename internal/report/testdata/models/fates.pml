/* One run, with messages that cross, are copied, lost, handed over and left in flight. */
mtype = { ping, pong, noise, bye, late, DONE };
chan east = [3] of { mtype, byte };
chan west = [2] of { mtype };
chan bell = [0] of { mtype };
mtype phase;

active proctype Left() {
	east!ping(1);
	west?pong;
	east!noise(2);
	bell!bye;
	east!late(3)
}

active proctype Right() {
	byte n;
	nempty(east) -> west!pong;
	east?<ping(n)>;
	empty(west) -> east?ping(n);
	if
	:: east?_, _
	:: false
	fi;
	bell?bye;
	phase = DONE;
	nempty(east) -> printf("n is %d\n", n);
	assert(n == 0)
}
