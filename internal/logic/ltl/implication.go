package ltl

import "slices"

// maxImplications bounds the pairs of terms examined. Past it, formulas are
// simplified less.
const maxImplications = 200_000

// implies reports whether f implies g by their syntax alone (Somenzi and Bloem
// 2000). False means that it is not known.
func (r *rewriter) implies(f, g *term) bool {
	r.spend(1)
	switch {
	case f == g || f == r.bottom || g == r.top:
		return true
	case f.kind == propKind && g.kind == propKind:
		return r.within(f.letters, g.letters)
	case len(r.implications) >= maxImplications:
		return false
	}
	if f.id > g.not.id {
		f, g = g.not, f.not
	}
	known, ok := r.implications[[2]*term{f, g}]
	if !ok {
		known = r.impliesByOperands(f, g) || r.impliesByOperands(g.not, f.not)
		r.implications[[2]*term{f, g}] = known
	}
	return known
}

// impliesByOperands holds the rules that take f apart. Their contrapositives
// take g apart.
func (r *rewriter) impliesByOperands(f, g *term) bool {
	suffices := func(t *term) bool { return r.implies(t, g) }
	switch f.kind {
	case andKind:
		return slices.ContainsFunc(f.args, suffices)
	case orKind:
		return every(f.args, suffices)
	case nextKind:
		return g.kind == nextKind && r.implies(f.left(), g.left()) || g.eventual && suffices(f.left())
	case untilKind, weakUntilKind:
		waitsAsLong := g.kind == weakUntilKind || g.kind == f.kind
		return suffices(f.right()) && (f.kind == untilKind && g.eventual ||
			suffices(f.left()) ||
			waitsAsLong && r.implies(f.left(), g.left()))
	case releaseKind, strongReleaseKind:
		return suffices(f.right()) || f.kind == strongReleaseKind && g.eventual && suffices(f.left())
	default:
		return false
	}
}
