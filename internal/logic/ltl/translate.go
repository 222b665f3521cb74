package ltl

import "context"

// Translate returns a small automaton that accepts exactly the words on which f
// holds. The same formula always gives the same automaton. The error is that of
// ctx, or wraps ErrTooLarge.
//
// The formula is rewritten, unfolded into a tableau, and reduced by simulation,
// broadly as in Duret-Lutz, LTL Translation Improvements in Spot 1.0 (2014).
func Translate(ctx context.Context, f *Formula) (*Automaton, error) {
	var a *Automaton
	err := metered(ctx, func(b *budget) {
		terms := newTermTable(newAlphabet(b, atomUses(f)))
		t := suspend(terms, newRewriter(terms).term(f))
		g := unfold(terms, t).trimmed(0)
		a = g.reduced().withFewerMarks().reduced().determinised().automaton()
	})
	return a, err
}

// atomUses lists the propositions of f from left to right, and checks its size.
func atomUses(f *Formula) []int {
	var uses []int
	size := 0
	var visit func(f *Formula)
	visit = func(f *Formula) {
		if f == nil {
			return
		}
		size++
		require(size, maxOperators, "operators and propositions")
		if f.Op == Atom {
			uses = append(uses, f.Atom)
		}
		visit(f.Left)
		visit(f.Right)
	}
	visit(f)
	return uses
}

// automaton returns g in its public form.
func (g *graph) automaton() *Automaton {
	result := &Automaton{States: make([]State, len(g.arcs)), Marks: g.marks}
	if g.safety() {
		result.Marks = 0
	}
	speller := newSpeller(g.alphabet)
	for s, arcs := range g.arcs {
		state := State{Universal: g.universal(s)}
		for _, a := range arcs {
			g.hold(80 + 16*result.Marks)
			edge := Edge{When: speller.condition(a.on, anyLetter), To: a.to}
			for m, letters := range a.marks[:result.Marks] {
				switch letters {
				case noLetter:
				case a.on:
					edge.Marks = append(edge.Marks, m)
				default:
					edge.MarkedIf = append(edge.MarkedIf, ConditionalMark{m, speller.condition(letters, a.on)})
				}
			}
			state.Edges = append(state.Edges, edge)
		}
		result.States[s] = state
	}
	return result
}
