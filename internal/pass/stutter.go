package pass

import (
	"maps"
	"math/bits"
	"slices"

	"whorl.example/whorl/internal/model"
)

// Limits on the claims whose stuttering is looked into.
const (
	mostClaimNodes = 15
	mostAtoms      = 7
	mostProfiles   = 1500
	// refuted is the state of a claim that has reported a violation.
	refuted = mostClaimNodes
)

// A profile is what a finite word does to a claim: for each state, the states
// that it can lead to, and those that it can lead to by way of an accepting one.
type profile struct{ to, accepting [mostClaimNodes + 1]uint16 }

func (p profile) then(q profile) (both profile) {
	for from := range p.to {
		for rest := p.to[from]; rest != 0; rest &= rest - 1 {
			via := bits.TrailingZeros16(rest)
			both.to[from] |= q.to[via]
			if both.accepting[from] |= q.accepting[via]; p.accepting[from]>>via&1 != 0 {
				both.accepting[from] |= q.to[via]
			}
		}
	}
	return both
}

// before returns the states from which the word can lead into a set.
func (p profile) before(set uint16) (states uint16) {
	for from, to := range p.to {
		states |= uint16(model.Truth(to&set != 0)) << from
	}
	return states
}

// forever returns the states that accept the word repeated for ever.
func (p profile) forever() uint16 {
	closure := p
	for range bits.Len(mostClaimNodes) + 1 {
		longer := closure.then(closure)
		for from := range closure.to {
			closure.to[from] |= longer.to[from]
			closure.accepting[from] |= longer.accepting[from]
		}
	}
	var looping uint16
	for state, accepting := range closure.accepting {
		looping |= accepting & (1 << state)
	}
	return closure.before(looping)
}

// StutterInvariant reports whether a never claim is shown not to notice how
// often a state repeats. That is so exactly if each letter is congruent to its
// square, in Arnold's syntactic congruence (1985), which the profiles of all
// words decide.
func StutterInvariant(claim *model.Process) bool {
	letters := letterProfiles(claim)
	words, seen := slices.Clone(letters), map[profile]bool{}
	for i := 0; i < len(words) && len(words) <= mostProfiles; i++ {
		for _, letter := range letters {
			if longer := words[i].then(letter); !seen[longer] {
				seen[longer], words = true, append(words, longer)
			}
		}
	}
	if len(letters) == 0 || len(words) > mostProfiles {
		return false
	}
	// A word leads the claim into one of starts, and the rest of a run is accepted
	// from one of futures.
	starts, futures := map[uint16]bool{1: true}, map[uint16]bool{}
	for _, word := range words {
		starts[word.to[0]], futures[word.forever()] = true, true
	}
	for _, future := range slices.Collect(maps.Keys(futures)) {
		for _, word := range words {
			futures[word.before(future)] = true
		}
	}
	alike := func(a, b uint16) bool {
		for start := range starts {
			if (start&a == 0) != (start&b == 0) {
				return false
			}
		}
		return true
	}
	for _, once := range letters {
		twice := once.then(once)
		for future := range futures {
			if !alike(once.before(future), twice.before(future)) {
				return false
			}
		}
		if slices.ContainsFunc(words, func(rest profile) bool { return !alike(once.then(rest).forever(), twice.then(rest).forever()) }) {
			return false
		}
	}
	return true
}

// A reading evaluates a claim's conditions for one truth value of each atom.
type reading struct {
	atoms  []model.Expr
	letter int
	index  map[*model.Node]int
	// plain turns false if the claim does more than test conditions.
	plain bool
}

// letterProfiles returns the different profiles of single states, or nothing if
// the claim is too large or is not a plain automaton.
func letterProfiles(claim *model.Process) (letters []profile) {
	nodes := Reachable(claim)
	r := &reading{index: positions(nodes), plain: len(nodes) <= mostClaimNodes && len(claim.Locals) == 0}
	for ; r.plain && r.letter < 1<<len(r.atoms); r.letter++ {
		var p profile
		p.to[refuted], p.accepting[refuted] = 1<<refuted, 1<<refuted
		for from, node := range nodes {
			r.move(node, false, 0, &p.to[from], &p.accepting[from])
		}
		if !slices.Contains(letters, p) {
			letters = append(letters, p)
		}
	}
	if !r.plain {
		return nil
	}
	return letters
}

func (r *reading) holds(e model.Expr) bool {
	switch e := e.(type) {
	case nil:
		return true
	case model.Const:
		return e != 0
	case *model.Unary:
		if e.Op == model.Not {
			return !r.holds(e.X)
		}
	case *model.Binary:
		if e.Op == model.And {
			return r.holds(e.X) && r.holds(e.Y)
		}
		if e.Op == model.Or {
			return r.holds(e.X) || r.holds(e.Y)
		}
	}
	atom := slices.IndexFunc(r.atoms, func(known model.Expr) bool { return same(known, e) })
	if atom < 0 {
		atom, r.atoms = len(r.atoms), append(r.atoms, e)
		r.plain = r.plain && len(r.atoms) <= mostAtoms
	}
	return r.letter>>atom&1 != 0
}

// move adds where one turn of the claim can lead from a node, which it has come
// to after some held edges.
func (r *reading) move(node *model.Node, accepted bool, held int, to, accepting *uint16) {
	arrive := func(state int, accepted bool) {
		*to |= 1 << state
		*accepting |= uint16(model.Truth(accepted)) << state
	}
	const longestHeld = 4
	if r.plain = r.plain && held < longestHeld && !node.Indivisible; !r.plain {
		return
	}
	enabled := map[*model.Edge]bool{}
	for _, edge := range node.Edges {
		if slices.ContainsFunc(edge.YieldsTo, func(other *model.Edge) bool { return enabled[other] }) || !r.holds(edge.Guard) {
			continue
		}
		enabled[edge] = true
		failed := edge.To.Marks&model.Final != 0
		for _, effect := range edge.Effects {
			switch e := effect.(type) {
			case *model.Assert:
				failed = failed || !r.holds(e.Cond)
			case *model.Print:
			default:
				r.plain = false
			}
		}
		switch accepts := accepted || node.Marks&model.Accept != 0; {
		case failed:
			arrive(refuted, true)
		case edge.Hold:
			r.move(edge.To, accepts, held+1, to, accepting)
		default:
			arrive(r.index[edge.To], accepts)
		}
	}
	if held > 0 && len(enabled) == 0 {
		arrive(r.index[node], accepted)
	}
}
