/* Sorted sends, random and copying receives, a namesake, and a channel that goes with its process. */
chan q = [5] of { byte };
byte x = 7;

proctype Child(byte given) {
	chan own = [1] of { byte };
	own!given
}

init {
	byte got;
	q!5; q!3; q!!3; q!!4;
	q??<3>;
	q??3;
	q??3;
	d_step { q!!1; q?got; q!!2 };
	run Child(9);
	_nr_pr == 1 -> x++;
	assert(false)
}
