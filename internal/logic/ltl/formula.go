// Package ltl holds linear temporal logic and its translation to automata.
package ltl

// An Op is the operator at the root of a formula.
type Op uint8

// The operators. Unary ones keep their operand in Left.
const (
	False Op = iota
	True
	Atom
	Not
	And
	Or
	Implies
	Equivalent
	Next
	Eventually
	Always
	Until
	WeakUntil
	Release
)

// A Formula is a tree over numbered propositions.
type Formula struct {
	Op          Op
	Left, Right *Formula
	// Atom numbers the proposition when Op is Atom.
	Atom int
}
