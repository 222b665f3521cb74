/* A run of four steps a round, and then a failure. */
chan link = [2] of { int };

active proctype Counter() {
	int sent, got;
	do
	:: sent < ROUNDS -> link!sent; link?got; sent++
	:: else -> assert(false)
	od
}
