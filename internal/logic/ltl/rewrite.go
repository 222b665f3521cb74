package ltl

import "slices"

// A rewriter builds terms in a simpler, equivalent form. Every rule is stated
// for &&, U or W, and reaches ||, R and M by negation. Suspendable parts float
// to the top. No rule brings R or W into a term that had neither, which is what
// keeps the automaton of a negated safety formula terminal.
type rewriter struct {
	*termTable
	implications map[[2]*term]bool
	recurrences  map[*term]*term
}

func newRewriter(tt *termTable) *rewriter {
	return &rewriter{tt, map[[2]*term]bool{}, map[*term]*term{}}
}

func (r *rewriter) term(f *Formula) *term {
	switch f.Op {
	case False:
		return r.bottom
	case True:
		return r.top
	case Atom:
		return r.prop(r.literal(Literal{Atom: f.Atom}))
	case Not:
		return r.term(f.Left).not
	case And:
		return r.conjoin(r.chain(nil, f, And)...)
	case Or:
		return r.disjoin(r.chain(nil, f, Or)...)
	case Implies:
		return r.disjoin(r.term(f.Left).not, r.term(f.Right))
	case Equivalent:
		a, b := r.term(f.Left), r.term(f.Right)
		return r.disjoin(r.conjoin(a, b), r.conjoin(a.not, b.not))
	case Next:
		return r.next(r.term(f.Left))
	case Eventually:
		return r.eventually(r.term(f.Left))
	case Always:
		return r.always(r.term(f.Left))
	case Until:
		return r.until(untilKind, r.term(f.Left), r.term(f.Right))
	case WeakUntil:
		return r.until(weakUntilKind, r.term(f.Left), r.term(f.Right))
	default:
		return r.until(untilKind, r.term(f.Left).not, r.term(f.Right).not).not
	}
}

// chain appends the operands of a run of one operator.
func (r *rewriter) chain(operands []*term, f *Formula, op Op) []*term {
	if f.Op != op {
		return append(operands, r.term(f))
	}
	return r.chain(r.chain(operands, f.Left, op), f.Right, op)
}

func (r *rewriter) disjoin(terms ...*term) *term { return r.conjoin(negated(terms)...).not }

func (r *rewriter) conjoin(terms ...*term) *term {
	var kept []*term
	waiting := slices.Clone(r.all(terms...).members(andKind))
	for len(waiting) > 0 {
		t := waiting[0]
		waiting = waiting[1:]
		kept = append(kept, t)
		for i, other := range kept[:len(kept)-1] {
			if both := r.fuse(other, t); both != nil {
				kept = slices.Delete(kept[:len(kept)-1], i, i+1)
				waiting = append(waiting, both.members(andKind)...)
				break
			}
		}
	}
	return r.all(kept...)
}

// fuse returns a simpler term for a && b, or nil.
func (r *rewriter) fuse(a, b *term) *term {
	switch {
	case r.implies(a, b):
		return a
	case r.implies(b, a):
		return b
	case r.implies(a, b.not):
		return r.bottom
	case a.kind == nextKind && b.kind == nextKind:
		return r.next(r.conjoin(a.left(), b.left()))
	case a.isPersistence() && b.isPersistence():
		return r.plainRecurrence(r.conjoin(a.right().right(), b.right().right()).not).not
	case a.suspendable() || b.suspendable():
		return nil
	case a.isUntil() && b.isUntil() && a.right() == b.right():
		return r.until(stronger(a.kind, b.kind), r.conjoin(a.left(), b.left()), a.right())
	case a.isRelease() && b.isRelease() && a.left() == b.left():
		return r.until(weaker(a.not.kind, b.not.kind), a.left().not, r.conjoin(a.right(), b.right()).not).not
	case a.isEventually() && b.kind == releaseKind && a.right() == b.left():
		return r.until(weakUntilKind, b.left().not, b.right().not).not
	case b.isEventually() && a.kind == releaseKind && b.right() == a.left():
		return r.fuse(b, a)
	}
	return nil
}

// stronger and weaker choose between U and W.
func stronger(a, b kind) kind { return min(a, b) }
func weaker(a, b kind) kind   { return max(a, b) }

// around applies a temporal operator to t with the suspendable members of t left
// outside it. It returns nil if t has none.
func (r *rewriter) around(t *term, operator func(*term) *term) *term {
	if t.kind != andKind && t.kind != orKind {
		return nil
	}
	outside, inside := partition(t.args, (*term).suspendable)
	switch {
	case len(outside) == 0:
		return nil
	case t.kind == andKind:
		return r.conjoin(append(outside, operator(r.all(inside...)))...)
	default:
		return r.disjoin(append(outside, operator(r.some(inside...)))...)
	}
}

func (r *rewriter) next(t *term) *term {
	if t.suspendable() {
		return t
	}
	if split := r.around(t, r.next); split != nil {
		return split
	}
	return r.apply(nextKind, t)
}

func (r *rewriter) eventually(t *term) *term { return r.until(untilKind, r.top, t) }
func (r *rewriter) always(t *term) *term     { return r.eventually(t.not).not }

// until returns a U b or a W b, as k says.
func (r *rewriter) until(k kind, a, b *term) *term {
	weak := k == weakUntilKind
	switch {
	case r.implies(a, b), !weak && b.eventual:
		return b
	case weak && r.implies(a.not, b):
		return r.top
	case weak && (a.universal() || b.eventual):
		return r.disjoin(r.always(a), b)
	case a != r.top && r.implies(a.not, b):
		return r.eventually(b)
	case b.kind == nextKind && a == r.top:
		return r.next(r.eventually(b.left()))
	case b.kind == nextKind && a.kind == nextKind:
		return r.next(r.until(k, a.left(), b.left()))
	case b.isUntil() && weaker(k, b.kind) == b.kind && r.implies(a, b.left()):
		return b
	case b.isUntil() && weaker(k, b.kind) == k && r.implies(b.left(), a):
		return r.until(k, a, b.right())
	case a.isUntil() && a.right() == b:
		return r.until(stronger(k, a.kind), a.left(), b)
	case a.isUntil() && r.implies(a.left(), b):
		return r.until(k, a.right(), b)
	case weak:
		return r.apply(k, a, b)
	}
	if split := r.around(b, func(goal *term) *term { return r.until(k, a, goal) }); split != nil {
		return split
	}
	if a == r.top {
		return r.reach(b)
	}
	return r.apply(k, a, b)
}

// reach holds the rules that are particular to F goal.
func (r *rewriter) reach(goal *term) *term {
	if goal.universal() {
		return r.recurrence(goal.not).not
	}
	if lasting, rest := partition(goal.members(orKind), (*term).universal); len(lasting) > 0 {
		return r.disjoin(append(mapped(lasting, r.eventually), r.eventually(r.some(rest...)))...)
	}
	if ends := mapped(goal.members(orKind), r.end); !slices.Equal(ends, goal.members(orKind)) {
		return r.eventually(r.disjoin(ends...))
	}
	return r.apply(untilKind, r.top, goal)
}

// end returns the event that fulfils t if t is a U or an M, and otherwise t.
func (r *rewriter) end(t *term) *term {
	switch t.kind {
	case untilKind:
		return t.right()
	case strongReleaseKind:
		return r.conjoin(t.args...)
	default:
		return t
	}
}

// recurrence returns G F t.
func (r *rewriter) recurrence(t *term) *term {
	if _, ok := r.recurrences[t]; !ok {
		r.recurrences[t] = r.splitRecurrence(t)
	}
	return r.recurrences[t]
}

func (r *rewriter) splitRecurrence(t *term) *term {
	persistence := func(t *term) *term { return r.recurrence(t.not).not }
	switch {
	case t.suspendable():
		return t
	case t.kind == nextKind:
		return r.recurrence(t.left())
	case t.kind == orKind:
		return r.disjoin(mapped(t.args, r.recurrence)...)
	case r.end(t) != t:
		return r.recurrence(r.end(t))
	case t.kind == weakUntilKind:
		return r.disjoin(persistence(t.left()), r.recurrence(t.right()))
	case t.kind == releaseKind:
		return r.disjoin(persistence(t.right()), r.recurrence(r.conjoin(t.args...)))
	}
	// These members change their value at most once along a word.
	settling, rest := partition(t.members(andKind), func(m *term) bool { return m.eventual || m.universal() })
	if len(settling) > 0 {
		return r.conjoin(append(mapped(settling, r.recurrence), r.recurrence(r.all(rest...)))...)
	}
	return r.plainRecurrence(t)
}

func (r *rewriter) plainRecurrence(t *term) *term {
	if t.suspendable() {
		return t
	}
	return r.apply(releaseKind, r.bottom, r.apply(untilKind, r.top, t))
}
