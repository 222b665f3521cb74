package engine

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"whorl.example/whorl/internal/step"
)

// An Order is the way in which a dive tries steps. No one way suits all models,
// so dives take turns.
type Order struct {
	way int
	// random is nil in the first dive.
	random *rand.Rand
	rank   []int
}

const (
	// newestFirst is Spin's. A process runs on for as long as it can.
	newestFirst = iota
	// roundRobin is fair, and soon repeats itself.
	roundRobin
	oldestFirst
	atRandom
	byRandomRank
	// Ways is the number of dives in a round, which tries each way once.
	Ways
)

// NewOrder returns the order of a dive. A process's own steps are in the order
// of the model in dive zero, and in the others at random.
func NewOrder(dive int) *Order {
	o := &Order{way: dive % Ways}
	if dive > 0 {
		o.random = rand.New(rand.NewPCG(uint64(dive), 1))
		o.rank = o.random.Perm(step.ClaimPid + 1)
	}
	return o
}

// Sort arranges indices of the steps from one state, the first to try last.
func (o *Order) Sort(choices []uint32, steps step.Records, lastMover int) {
	if len(choices) < 2 {
		return
	}
	if o.random == nil {
		slices.Sort(choices)
		slices.Reverse(choices)
	} else {
		o.random.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	}
	urgency := func(choice uint32) int {
		switch mover := steps.At(int(choice)).Mover(); o.way {
		case newestFirst:
			return mover
		case oldestFirst:
			return -mover
		case roundRobin:
			return int(uint8(lastMover - mover))
		default:
			return o.rank[mover]
		}
	}
	if o.way != atRandom {
		slices.SortStableFunc(choices, func(a, b uint32) int { return cmp.Compare(urgency(a), urgency(b)) })
	}
}
