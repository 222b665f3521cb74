package engine

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"whorl.example/whorl/internal/step"
)

// An Order is the way in which the dives of a probe try steps. No one way
// suits all models, so they take turns.
type Order struct {
	// Dives counts those that have begun.
	Dives int

	random  *rand.Rand
	rank    []int
	choices []int
}

// The ways of an Order.
const (
	// newestFirst is Spin's. A process runs on for as long as it can.
	newestFirst = iota
	// roundRobin is fair, and soon repeats itself.
	roundRobin
	atRandom
	byRandomRank
	ways
)

// NextDive moves on to the next way. It returns how many rounds of all ways are complete.
func (o *Order) NextDive() (rounds int) {
	o.random = rand.New(rand.NewPCG(uint64(o.Dives), 1))
	o.rank = o.random.Perm(step.ClaimPid + 1)
	o.Dives++
	return (o.Dives - 1) / ways
}

// Sort returns the indices of the steps from one state, the first to try first.
// The result is valid until the next call. A process's own steps are in the
// order of the model in the first dive, and then at random.
func (o *Order) Sort(steps *step.Steps, lastMover int) []int {
	o.choices = o.choices[:0]
	for choice := range steps.Count(0) {
		o.choices = append(o.choices, choice)
	}
	if o.Dives > 1 {
		o.random.Shuffle(len(o.choices), func(i, j int) { o.choices[i], o.choices[j] = o.choices[j], o.choices[i] })
	}
	way := (o.Dives - 1) % ways
	rank := func(choice int) int {
		switch mover := steps.At(choice).Mover(); way {
		case newestFirst:
			return -mover
		case roundRobin:
			return int(uint8(mover - lastMover - 1))
		default:
			return o.rank[mover]
		}
	}
	if way != atRandom {
		slices.SortStableFunc(o.choices, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	}
	return o.choices
}
