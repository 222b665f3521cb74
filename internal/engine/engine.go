// Package engine holds what all searches have in common. The searches are in
// its subdirectories.
package engine

import (
	"slices"
	"sync/atomic"

	"whorl.example/whorl/internal/step"
	"whorl.example/whorl/internal/store"
)

// Resources are what a search may use.
type Resources struct {
	Workers int
	Budget  *store.Budget
	Meter   *Meter
}

// A Meter shows how far a running search has come.
type Meter struct {
	States, Transitions, Depth atomic.Uint64
}

// A Path is a run: the initial state, and then a record for each step.
type Path []step.Record

// Last returns the record of the last state.
func (p Path) Last() step.Record { return p[len(p)-1] }

// Follow extends a path by choices, each of which is an index among the steps
// from the state before.
func (p Path) Follow(stepper *step.Stepper, choices []int) (Path, error) {
	for _, choice := range choices {
		steps, err := stepper.Successors(stepper.Program().State(p.Last()))
		if err != nil {
			return nil, err
		}
		p = append(p, slices.Clone(steps.At(choice)))
	}
	return p, nil
}
