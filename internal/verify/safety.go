package verify

import (
	"context"
	"errors"
	"slices"

	"whorl.example/whorl/internal/engine"
	"whorl.example/whorl/internal/engine/reach"
	"whorl.example/whorl/internal/explain"
	"whorl.example/whorl/internal/result"
	"whorl.example/whorl/internal/step"
)

// errCutShort is why nothing holds of a model with a run-time error: nobody can
// say how such a run would go on.
var errCutShort = errors.New("a run-time error ends some runs early; the check `assertions` shows it")

// safetyGoals has what violates each check that needs no more than the model's states.
var safetyGoals = map[string]reach.Goal{
	assertions: {Flags: step.AssertionFailed | step.Faulted},
	deadlock:   {Stuck: func(state step.State) bool { return !state.AtEnd() }},
	overflow:   {Flags: step.Wrapped},
}

// checkSafety decides checks of safetyGoals in one search.
func (s *session) checkSafety(ctx context.Context, checks []*check) error {
	return s.withProgram(ctx, step.Options{}, func(program *step.Program, options step.Options) error {
		open := slices.DeleteFunc(slices.Clone(checks), func(c *check) bool { return c.decided })
		search := reach.Search{Program: program}
		for _, c := range open {
			search.Goals = append(search.Goals, safetyGoals[c.Name])
		}
		search.Found = func(finding reach.Finding) error {
			trace, err := s.explainFinding(ctx, options, search.Goals[finding.Goal], finding)
			if err == nil {
				s.decide(open[finding.Goal], result.Violated, s.size(), trace)
			}
			return err
		}
		_, outcome, err := s.explore(ctx, search, nil)
		if err != nil || !outcome.Complete {
			return err
		}
		s.report.Warnings = explain.Wraps(s.model, outcome.Coverage)
		if outcome.Flags&step.Faulted != 0 {
			return errCutShort
		}
		s.report.Coverage = explain.Coverage(s.model, outcome.Coverage)
		for _, c := range open {
			if !c.decided {
				s.decide(c, result.Holds, s.size(), nil)
			}
		}
		return nil
	})
}

// explainFinding replays a path to a goal.
func (s *session) explainFinding(ctx context.Context, options step.Options, goal reach.Goal, finding reach.Finding) (*result.Trace, error) {
	return s.replay(ctx, options, finding.Path, func(run *explain.Run) (*result.Trace, error) {
		return describeFinding(run, goal, finding)
	})
}

func describeFinding(run *explain.Run, goal reach.Goal, finding reach.Finding) (trace *result.Trace, err error) {
	if finding.Path.Last().Flags()&goal.Flags != 0 {
		trace, err = run.Failure(goal.Flags)
	} else {
		trace, err = run.Deadlock()
	}
	if err == nil {
		trace.Shortest = finding.Shortest
	}
	return trace, err
}

// replay runs a path on the model as written, and describes it. What has been
// found is shown even if time is up.
func (s *session) replay(ctx context.Context, options step.Options, path engine.Path, describe func(*explain.Run) (*result.Trace, error)) (*result.Trace, error) {
	replayer, err := explain.NewReplayer(context.WithoutCancel(ctx), s.model, options)
	if err != nil {
		return nil, err
	}
	defer replayer.Close()
	run, err := replayer.Replay(path)
	if err != nil {
		return nil, err
	}
	return describe(run)
}
