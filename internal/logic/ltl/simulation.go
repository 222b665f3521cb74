package ltl

import "slices"

// A simulation holds, at [q][p], that q can answer every move of p, and so
// accepts every word that p does. Each mark may be answered by a different arc:
// the answering run collects them in turn.
type simulation [][]bool

func (sim simulation) equivalent(p, q int) bool { return sim[p][q] && sim[q][p] }

// maxSimulated is the most states that are compared in pairs.
const maxSimulated = 512

// simulation returns the greatest direct simulation of g. If lenient, an arc
// that leaves its component answers any mark: a run takes only finitely many.
func (g *graph) simulation(lenient bool) simulation {
	n := len(g.arcs)
	require(n, maxSimulated, "states")
	sim := make(simulation, n)
	for q := range sim {
		sim[q] = slices.Repeat([]bool{true}, n)
	}

	// offers[t] sums the arcs of the answering state that lead to t or better.
	offers := make([]arc, n)
	for t := range offers {
		offers[t] = g.newArc(t, noLetter, noLetter)
	}
	summed := make([]bool, n)
	answers := func(q int, a arc) bool {
		offer := &offers[a.to]
		if !summed[a.to] {
			summed[a.to], offer.on = true, noLetter
			clear(offer.marks)
			g.spend(len(g.arcs[q]) / 4)
			for _, b := range g.arcs[q] {
				if !sim[b.to][a.to] {
					continue
				}
				g.absorb(offer, b)
				if lenient && !g.inside(q, b) {
					for m, letters := range offer.marks {
						offer.marks[m] = g.or(letters, b.on)
					}
				}
			}
		}
		g.spend(1)
		return g.within(a.on, offer.on) && slices.EqualFunc(a.marks, offer.marks, g.within)
	}

	order := g.bottomUp()
	for changed := true; changed; {
		changed = false
		for _, q := range order {
			clear(summed)
			for p, arcs := range g.arcs {
				if p != q && sim[q][p] && slices.ContainsFunc(arcs, func(a arc) bool { return !answers(q, a) }) {
					sim[q][p], changed = false, true
				}
			}
		}
	}
	return sim
}

// reduced applies both reductions by simulation until they gain nothing.
func (g *graph) reduced() *graph {
	for before := 0; g.size() != before && len(g.arcs) > 1; {
		before = g.size()
		g.optionally(func() { g = g.withShortcuts() })
		g.optionally(func() { g = g.quotient() })
	}
	return g
}

// quotient merges the states that simulate each other, and takes from each arc
// the letters on which arcs to better states offer as much (Etessami and
// Holzmann 2000; Somenzi and Bloem 2000).
func (g *graph) quotient() *graph {
	sim := g.simulation(false)
	target := make([]int, len(g.arcs))
	for p := range target {
		for !sim.equivalent(p, target[p]) {
			target[p]++
		}
	}
	h := g.redirected(target)
	for _, arcs := range h.arcs {
		g.spend(len(arcs) * len(arcs) / 4)
		for i, a := range arcs {
			offer := g.newArc(a.to, noLetter, noLetter)
			for _, b := range arcs {
				if b.to != a.to && sim[b.to][a.to] {
					g.absorb(&offer, b)
				}
			}
			needless := offer.on
			for m, letters := range a.marks {
				needless = g.minus(needless, g.minus(letters, offer.marks[m]))
			}
			g.drop(&arcs[i], needless)
		}
	}
	return h.trimmed(target[0])
}

// withShortcuts sends runs to a later component as soon as that loses no word.
// Marks play no part in that, as no run comes back (Clemente and Mayr 2013).
func (g *graph) withShortcuts() *graph {
	sim := g.simulation(true)
	order := g.bottomUp()
	target := make([]int, len(g.arcs))
	for _, p := range order {
		target[p] = p
		q := order[slices.IndexFunc(order, func(q int) bool { return sim.equivalent(p, q) })]
		if g.component[q] < g.component[p] {
			target[p] = target[q]
		}
	}
	h := g.redirected(target)
	for s, arcs := range h.arcs {
		g.spend(len(arcs) * len(arcs) / 4)
		for i, a := range arcs {
			needless := noLetter
			for _, b := range arcs {
				if b.to != a.to && !h.inside(s, b) && sim[b.to][a.to] {
					needless = g.or(needless, b.on)
				}
			}
			g.drop(&arcs[i], needless)
		}
	}
	return h.trimmed(target[0])
}
