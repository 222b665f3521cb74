// Package ltltest makes formulas for tests.
package ltltest

import (
	"math/rand/v2"

	"whorl.example/whorl/internal/logic/ltl"
)

var (
	unary  = []ltl.Op{ltl.Not, ltl.Eventually, ltl.Always, ltl.Next} // X is last
	binary = []ltl.Op{ltl.And, ltl.Or, ltl.Implies, ltl.Equivalent, ltl.Until, ltl.WeakUntil, ltl.Release}
)

// Random returns a formula of size nodes over the propositions 0 to atoms-1. It
// contains X only if next is set.
func Random(r *rand.Rand, atoms, size int, next bool) *ltl.Formula {
	switch {
	case size <= 1 && r.IntN(20) == 0:
		return &ltl.Formula{Op: []ltl.Op{ltl.False, ltl.True}[r.IntN(2)]}
	case size <= 1:
		return &ltl.Formula{Op: ltl.Atom, Atom: r.IntN(atoms)}
	case size == 2 || r.IntN(5) < 2:
		ops := unary
		if !next {
			ops = unary[:len(unary)-1]
		}
		return &ltl.Formula{Op: ops[r.IntN(len(ops))], Left: Random(r, atoms, size-1, next)}
	}
	left := 1 + r.IntN(size-2)
	return &ltl.Formula{
		Op:    binary[r.IntN(len(binary))],
		Left:  Random(r, atoms, left, next),
		Right: Random(r, atoms, size-1-left, next),
	}
}
