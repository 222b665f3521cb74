/*
 * Version 8 of reinvite.pml with a slip of one character: where the callee
 * should note that it has tried, it has == in place of =.
 */

#define VERSION 8

#define NOTE_TRY \
	if \
	:: me == CALLER -> tried[me] = true \
	:: me == CALLEE -> tried[me] == true \
	fi

#include "reinvite.pml"
