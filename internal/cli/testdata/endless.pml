/* An assertion fails at once, and the state space is too large to finish. */
int a, b, c;

active proctype Count()
{
	do
	:: a++
	:: b++
	:: c++
	:: assert(a == 0)
	od
}
