package ltl

import "slices"

// A suspender moves the suspendable parts of a formula, such as its fairness
// premises, behind its other eventualities. The automaton then starts to track
// them only once those are met (after Babiak et al., Compositional Approach to
// Suspension, 2013).
type suspender struct {
	*termTable
	done map[[2]*term]*term
}

func suspend(tt *termTable, t *term) *term {
	return suspender{tt, map[[2]*term]*term{}}.before(t, tt.top)
}

// before returns t && later, for a suspendable later.
func (s suspender) before(t, later *term) *term {
	key := [2]*term{t, later}
	if _, ok := s.done[key]; !ok {
		s.done[key] = s.sink(t, later)
	}
	return s.done[key]
}

func (s suspender) sink(t, later *term) *term {
	switch {
	case t.suspendable():
		return s.oneGuess(s.all(t, later))
	case t.kind == nextKind:
		return s.apply(nextKind, s.before(t.left(), later))
	case t.kind == untilKind:
		return s.apply(untilKind, t.left(), s.before(t.right(), later))
	case t.kind == orKind:
		suspendable, rest := partition(t.args, (*term).suspendable)
		if i := slices.IndexFunc(rest, (*term).isEventually); i >= 0 && len(suspendable) > 0 {
			// F a || F G b needs only one state to wait in.
			rest[i] = s.apply(untilKind, s.top, s.some(rest[i].right(), s.settled(s.some(suspendable...))))
		} else {
			rest = append(rest, s.some(suspendable...))
		}
		return s.some(mapped(rest, func(m *term) *term { return s.before(m, later) })...)
	}
	suspendable, rest := partition(t.members(andKind), (*term).suspendable)
	later = s.all(append(suspendable, later)...)
	if later == s.top {
		return t
	}
	passing := func(m *term) bool { return m.kind == untilKind || m.kind == nextKind || m.kind == orKind }
	if i := slices.IndexFunc(rest, passing); i >= 0 {
		rest[i] = s.before(rest[i], later)
		return s.all(rest...)
	}
	return s.all(append(rest, s.apply(nextKind, s.oneGuess(later)))...)
}

// oneGuess rewrites a suspendable t so that all its F G parts guess their
// moment together. That takes n strong fairness premises from 3^n states to 2^n.
func (s suspender) oneGuess(t *term) *term {
	if settled := s.settled(t); settled != t {
		return s.apply(untilKind, s.top, settled)
	}
	return t
}

// settled returns t with G a for each F G a.
func (s suspender) settled(t *term) *term {
	s.spend(1)
	switch {
	case t.kind == andKind:
		return s.all(mapped(t.args, s.settled)...)
	case t.kind == orKind:
		return s.some(mapped(t.args, s.settled)...)
	case t.isPersistence():
		return t.right()
	}
	return t
}
