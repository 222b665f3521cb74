// Package explain puts what engines find in the user's terms. It replays paths
// on the model as written, one statement at a time.
package explain

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"whorl.example/whorl/internal/engine"
	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/result"
	"whorl.example/whorl/internal/step"
)

// ErrReplay says that a path is not a run of the model, which is a fault in Whorl.
var ErrReplay = errors.New("internal error: the counterexample did not replay")

// A Replayer turns paths into traces. Close it when done.
type Replayer struct {
	model   *model.Model
	program *step.Program
	stepper *step.Stepper
	// propositions are shown at each step.
	propositions []model.Proposition
}

// NewReplayer prepares for the paths of a program that was compiled with options.
func NewReplayer(ctx context.Context, m *model.Model, options step.Options) (*Replayer, error) {
	options.Log = true
	program, err := step.Compile(ctx, m, options)
	if err != nil {
		return nil, err
	}
	stepper, err := program.NewStepper(ctx)
	if err != nil {
		program.Close()
		return nil, err
	}
	return &Replayer{model: m, program: program, stepper: stepper}, nil
}

// Show adds the values of propositions to traces. They must be the Conditions
// of the options.
func (r *Replayer) Show(propositions []model.Proposition) { r.propositions = propositions }

// Close frees the replayer.
func (r *Replayer) Close() { r.program.Close() }

// A Run is a replayed path.
type Run struct {
	*Replayer
	// setup is what happened before the initial state.
	setup       []step.Attempt
	start       step.Record
	transitions []transition
}

// A transition is the statements of one step of a path.
type transition struct {
	from step.Record
	hops []step.Hop
}

func (t transition) to() step.Record { return t.hops[len(t.hops)-1].Record }

// Replay checks that each step of path is one that the model can take.
func (r *Replayer) Replay(path engine.Path) (*Run, error) {
	start, err := r.stepper.Start()
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(r.program.State(start), r.program.State(path[0])) {
		return nil, ErrReplay
	}
	run := &Run{Replayer: r, setup: r.stepper.Attempts(), start: start}
	for i, wanted := range path[1:] {
		var hops []step.Hop
		err := r.stepper.Walk(r.program.State(path[i]), func(way []step.Hop) bool {
			if r.program.SameStep(way[len(way)-1].Record, wanted) {
				hops = slices.Clone(way)
			}
			return hops == nil
		})
		if err != nil {
			return nil, err
		}
		if hops == nil {
			return nil, ErrReplay
		}
		run.transitions = append(run.transitions, transition{path[i], hops})
	}
	return run, nil
}

func (r *Replayer) view(record step.Record) step.State {
	return r.program.View(r.program.State(record))
}

func (r *Run) last() step.Record {
	if len(r.transitions) == 0 {
		return r.start
	}
	return r.transitions[len(r.transitions)-1].to()
}

// Failure returns the trace up to the first problem, with one of flags, in the
// last step of the run.
func (r *Run) Failure(flags step.Flags) (*result.Trace, error) {
	var problem *step.Problem
	shows := func(attempt *step.Attempt) bool {
		if i := slices.IndexFunc(attempt.Problems, func(p step.Problem) bool { return p.Flag&flags != 0 }); i >= 0 {
			problem = &attempt.Problems[i]
		}
		return problem != nil
	}
	if len(r.transitions) > 0 {
		last := &r.transitions[len(r.transitions)-1]
		last.hops = last.hops[:1+slices.IndexFunc(last.hops, func(hop step.Hop) bool { return shows(hop.Attempt) })]
	} else if len(r.setup) > 0 {
		shows(&r.setup[0])
	}
	if problem == nil {
		return nil, ErrReplay
	}
	trace, _, err := r.trace()
	if err != nil {
		return nil, err
	}
	files := r.model.Files
	trace.Ending = result.Ending{Message: problem.Message, Position: files.Position(problem.Span.Start), Line: files.Line(problem.Span.Start)}
	for _, read := range problem.Reads {
		trace.Ending.Values = append(trace.Ending.Values, valueOf(r.view(r.last()), read))
	}
	return trace, nil
}

// trace describes the run, and returns the index of each transition's first step.
func (r *Run) trace() (trace *result.Trace, firsts []int, err error) {
	trace = &result.Trace{Steps: []result.Step{}}
	for _, proposition := range r.propositions {
		trace.Propositions = append(trace.Propositions, proposition.Text)
	}
	if trace.Initially, err = r.values(r.start); err != nil {
		return nil, nil, err
	}
	for _, t := range r.transitions {
		first, before := len(trace.Steps), t.from
		firsts = append(firsts, first)
		for _, hop := range t.hops {
			if hop.Attempt.Pid != step.ClaimPid {
				described := r.describe(hop.Attempt, r.view(before), r.view(hop.Record), hop.Record.Flags()&step.Diverges != 0)
				described.Atomic = len(trace.Steps) > first
				trace.Steps = append(trace.Steps, described)
			}
			before = hop.Record
		}
		if len(trace.Steps) > first {
			if trace.Steps[len(trace.Steps)-1].Values, err = r.values(before); err != nil {
				return nil, nil, err
			}
		}
	}
	return trace, firsts, nil
}

// values evaluates the propositions.
func (r *Replayer) values(record step.Record) (values []bool, err error) {
	for i := range r.propositions {
		holds, err := r.stepper.Holds(i, r.program.State(record))
		if err != nil {
			return nil, err
		}
		values = append(values, holds)
	}
	return values, nil
}
