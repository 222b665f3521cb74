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

// repeated returns what the word does if it comes once or more.
func (p profile) repeated() profile {
	closure := p
	for range bits.Len(mostClaimNodes) + 1 {
		longer := closure.then(closure)
		for from := range closure.to {
			closure.to[from] |= longer.to[from]
			closure.accepting[from] |= longer.accepting[from]
		}
	}
	return closure
}

// forever returns the states that accept the word repeated for ever.
func (p profile) forever() uint16 {
	closure := p.repeated()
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
	letters := alphabetOf(claim).letters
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
