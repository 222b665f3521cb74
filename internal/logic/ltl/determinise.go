package ltl

import (
	"encoding/binary"
	"maps"
	"slices"
)

// maxSubsetArcs is the size at which the subset construction is given up.
const maxSubsetArcs = 1024

// determinised returns the minimal deterministic form of a terminal or safety
// automaton if that is no larger, or if it reaches the universal state sooner.
// Otherwise it returns g.
func (g *graph) determinised() *graph {
	terminal := g.terminal()
	if len(g.arcs) == 1 || !terminal && !g.safety() {
		return g
	}
	var subsets *graph
	sooner := false
	g.optionally(func() {
		h := g.subsets(!terminal)
		sooner = terminal && h.anticipate()
		subsets = h.trimmed(0)
	})
	if subsets == nil {
		return g
	}
	if subsets = subsets.reduced(); sooner || len(subsets.arcs) <= len(g.arcs) {
		return subsets
	}
	return g
}

// A block is a set of letters that all lead to the same states.
type block struct {
	on     bdd
	states []int
}

// subsets is the subset construction. It marks every arc, or only the loop of
// the universal state.
func (g *graph) subsets(markAll bool) *graph {
	h := &graph{alphabet: g.alphabet, marks: 1}
	var sets [][]int
	var keys numbering[string]
	number := func(states []int) int {
		var key []byte
		for _, s := range states {
			key = binary.AppendUvarint(key, uint64(s))
		}
		n := keys.number(string(key))
		if n == len(sets) {
			sets = append(sets, states)
		}
		return n
	}
	number([]int{0})
	for s, count := 0, 0; s < len(sets); s++ {
		var arcs []arc
		for _, b := range g.blocks(sets[s]) {
			require(g.coverSize(b.on), shortCover, "conjunctions")
			a := h.newArc(number(b.states), b.on, noLetter)
			if markAll || g.universal(sets[s][0]) {
				a.marks[0] = b.on
			}
			arcs = append(arcs, a)
		}
		count += len(arcs)
		require(count, maxSubsetArcs, "edges")
		h.arcs = append(h.arcs, arcs)
	}
	return h
}

// blocks divides the letters by where they lead from the given states. A
// universal state stands alone, as it makes any other needless.
func (g *graph) blocks(states []int) []block {
	leadTo := map[int]bdd{}
	for _, s := range states {
		for _, a := range g.arcs[s] {
			leadTo[a.to] = g.or(leadTo[a.to], a.on)
		}
	}
	targets := slices.Sorted(maps.Keys(leadTo))
	var final []block
	open := anyLetter
	if i := slices.IndexFunc(targets, g.universal); i >= 0 {
		final = []block{{leadTo[targets[i]], []int{targets[i]}}}
		open = final[0].on.not()
	}
	blocks := []block{{on: open}}
	for _, t := range targets {
		g.spend(len(blocks))
		for i, b := range blocks {
			inside := g.and(b.on, leadTo[t])
			if inside == noLetter {
				continue
			}
			blocks[i] = block{inside, append(slices.Clip(b.states), t)}
			if inside != b.on {
				blocks = append(blocks, block{g.minus(b.on, inside), b.states})
			}
		}
		require(len(blocks), maxSubsetArcs, "edges")
	}
	return append(slices.DeleteFunc(blocks, func(b block) bool { return len(b.states) == 0 }), final...)
}

// anticipate makes universal each state from which every word leads to a
// universal state, and reports whether there was one.
func (g *graph) anticipate() (found bool) {
	for changed := true; changed; {
		changed = false
		for s, arcs := range slices.Backward(g.arcs) {
			g.spend(len(arcs))
			sure := noLetter
			for _, a := range arcs {
				if g.universal(a.to) {
					sure = g.or(sure, a.on)
				}
			}
			if sure == anyLetter && !g.universal(s) {
				g.arcs[s] = []arc{g.newArc(s, anyLetter, anyLetter)}
				changed, found = true, true
			}
		}
	}
	return found
}
