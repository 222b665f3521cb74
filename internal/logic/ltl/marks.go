package ltl

import "slices"

// withFewerMarks returns g with each component keeping only the marks that it
// needs. Components reuse each other's mark numbers, since a run ends in one.
func (g *graph) withFewerMarks() *graph {
	h := *g
	h.marks, h.arcs = 1, make([][]arc, len(g.arcs))
	needed := make([][]int, len(g.accepting))
	for c, members := range g.members() {
		if g.accepting[c] && len(members) > 0 {
			needed[c] = g.neededMarks(members)
			h.marks = max(h.marks, len(needed[c]))
		}
	}
	for s, arcs := range g.arcs {
		c := g.component[s]
		for _, a := range arcs {
			renumbered := h.newArc(a.to, a.on, noLetter)
			if g.accepting[c] && g.inside(s, a) {
				for m := range renumbered.marks {
					if renumbered.marks[m] = a.on; m < len(needed[c]) {
						renumbered.marks[m] = a.marks[needed[c][m]]
					}
				}
			}
			h.arcs[s] = append(h.arcs[s], renumbered)
		}
	}
	return &h
}

// neededMarks returns marks that are enough to decide acceptance in a component.
func (g *graph) neededMarks(members []int) []int {
	var needed []int
	for m := range g.marks {
		lacksMark := func(s int) bool {
			return slices.ContainsFunc(g.arcs[s], func(a arc) bool { return g.inside(s, a) && a.marks[m] != a.on })
		}
		if slices.ContainsFunc(members, lacksMark) {
			needed = append(needed, m)
		}
	}
	g.optionally(func() {
		for i, m := range slices.Backward(needed) {
			others := slices.Concat(needed[:i], needed[i+1:])
			if !g.canAvoid(members, m, others) {
				needed = others
			}
		}
	})
	return needed
}

// canAvoid reports whether a component has a cycle with all the wanted marks
// that lacks the avoided one.
func (g *graph) canAvoid(members []int, avoided int, wanted []int) bool {
	var local numbering[int]
	for _, s := range members {
		local.number(s)
	}
	links := make([][]link, len(members))
	for i, s := range members {
		for _, a := range g.arcs[s] {
			if letters := g.minus(a.on, a.marks[avoided]); letters != noLetter && g.inside(s, a) {
				l := g.link(a, letters)
				l.to = local.number(a.to)
				l.marks = slices.DeleteFunc(l.marks, func(m int) bool {
					_, found := slices.BinarySearch(wanted, m)
					return !found
				})
				links[i] = append(links[i], l)
			}
		}
	}
	_, accepting := acceptingComponents(links, len(wanted))
	return slices.Contains(accepting, true)
}
