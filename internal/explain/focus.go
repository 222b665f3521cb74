package explain

import (
	"slices"

	"whorl.example/whorl/internal/step"
)

func hasProblem(hops []step.Hop, wanted func(step.Problem) bool) bool {
	return slices.ContainsFunc(hops, func(hop step.Hop) bool { return slices.ContainsFunc(hop.Attempt.Problems, wanted) })
}

// StepWith returns the statements of a step from state that has a wanted
// problem, or nil if there is none.
func (r *Replayer) StepWith(state []byte, wanted func(step.Problem) bool) (hops []step.Hop, err error) {
	err = r.stepper.Walk(state, func(way []step.Hop) bool {
		if hasProblem(way, wanted) {
			hops = slices.Clone(way)
		}
		return hops == nil
	})
	return hops, err
}

// Focus makes the run overlook all but the wanted problems. If it has none of
// those, a step that has one takes the place of its last.
func (r *Run) Focus(wanted func(step.Problem) bool) error {
	if !slices.ContainsFunc(r.transitions, func(t transition) bool { return hasProblem(t.hops, wanted) }) {
		if len(r.transitions) == 0 {
			return ErrReplay
		}
		last := &r.transitions[len(r.transitions)-1]
		hops, err := r.StepWith(r.program.State(last.from), wanted)
		if err != nil {
			return err
		}
		if last.hops = hops; hops == nil {
			return ErrReplay
		}
	}
	overlook := func(attempt *step.Attempt) {
		attempt.Problems = slices.DeleteFunc(attempt.Problems, func(p step.Problem) bool { return !wanted(p) })
	}
	for i := range r.setup {
		overlook(&r.setup[i])
	}
	for _, t := range r.transitions {
		for _, hop := range t.hops {
			overlook(hop.Attempt)
		}
	}
	return nil
}
