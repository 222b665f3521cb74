package verify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"whorl.example/whorl/internal/engine"
	"whorl.example/whorl/internal/engine/cycle"
	"whorl.example/whorl/internal/engine/reach"
	"whorl.example/whorl/internal/explain"
	"whorl.example/whorl/internal/logic/ltl"
	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/result"
	"whorl.example/whorl/internal/step"
)

// A witness is a run that a monitor picked out: a finding, or else a lasso.
type witness struct {
	// options are those of the program whose run it is.
	options step.Options
	layout  *step.Layout
	finding *reach.Finding
	lasso   *cycle.Lasso
}

// checkProperty decides a check that needs a monitor.
func (s *session) checkProperty(ctx context.Context, checks []*check) error {
	c := checks[0]
	m, err := s.monitorFor(ctx, c)
	if err != nil {
		return err
	}
	found, err := s.look(ctx, m, s.options.Fairness)
	if errors.Is(err, errCutShort) {
		return s.explainFault(ctx, m)
	}
	if err != nil {
		return err
	}
	size, asks := s.size(), c.property != nil && c.property.Kind == model.Reachable
	verdict := result.Violated
	if (found != nil) == asks {
		verdict = result.Holds
	}
	var trace *result.Trace
	switch {
	case found != nil:
		if trace, err = s.explainWitness(ctx, c, m, found); err != nil {
			return err
		}
	case asks:
		c.Notes = append(c.Notes, "no reachable state satisfies it")
	default:
		c.Notes = append(c.Notes, s.vacuity(c)...)
	}
	s.decide(c, verdict, size, trace)
	return nil
}

func (s *session) monitorFor(ctx context.Context, c *check) (monitor, error) {
	p := c.property
	switch {
	case p == nil && c.Name == acceptance:
		return acceptanceMonitor(), nil
	case p == nil:
		return progressMonitor(), nil
	case p.Kind == model.Never:
		return neverMonitor(p.Claim), nil
	case p.Kind == model.Temporal:
		return formulaMonitor(ctx, &ltl.Formula{Op: ltl.Not, Left: p.Formula}, p.Propositions)
	case p.Kind == model.Reachable:
		return formulaMonitor(ctx, &ltl.Formula{Op: ltl.Eventually, Left: &ltl.Formula{Op: ltl.Atom}}, p.Propositions)
	}
	return watcherMonitor(p), nil
}

// look searches for a run that a monitor wants. It returns nil, and no error,
// only if there is none.
func (s *session) look(ctx context.Context, m monitor, fairness Fairness) (found *witness, err error) {
	if m.acceptance != nil {
		m.options.Choices = s.choices
		m.options.Movers = fairness != NoFairness || len(s.choices) > 0
	}
	err = s.withProgram(ctx, m.options, func(program *step.Program, options step.Options) (err error) {
		search := reach.Search{Program: program, Found: func(finding reach.Finding) error {
			found = &witness{options: options, layout: program.Layout, finding: &finding}
			return nil
		}}
		if m.goal != nil {
			search.Goals = []reach.Goal{*m.goal}
		}
		var acceptance *cycle.Acceptance
		if m.acceptance != nil {
			acceptance = new(fair(*m.acceptance, program, options, fairness))
		}
		lasso, outcome, err := s.explore(ctx, search, acceptance)
		if found == nil && lasso != nil {
			found = &witness{options: options, layout: program.Layout, lasso: lasso}
		}
		switch {
		case found != nil:
			return nil
		case err == nil && outcome.Flags&step.Faulted != 0:
			return errCutShort
		}
		return err
	})
	return found, err
}

// fair adds the conditions of fairness to an acceptance.
func fair(acceptance cycle.Acceptance, program *step.Program, options step.Options, fairness Fairness) cycle.Acceptance {
	for pid := range program.Slots() {
		switch fairness {
		case WeakFairness:
			acceptance.Weak = append(acceptance.Weak, program.MoverMark(pid))
		case StrongFairness:
			acceptance.Strong = append(acceptance.Strong, program.MoverMark(pid))
		case NoFairness:
		}
		for choice := range options.Choices {
			acceptance.Strong = append(acceptance.Strong, program.ChoiceMark(choice, pid))
		}
	}
	return acceptance
}

// explainFault returns an error that says which run-time error a monitor's search met.
func (s *session) explainFault(ctx context.Context, m monitor) error {
	m.goal, m.acceptance = &reach.Goal{Flags: step.Faulted}, nil
	found, err := s.look(ctx, m, NoFairness)
	if found == nil {
		return errors.Join(errCutShort, err)
	}
	trace, err := s.explainFinding(ctx, found.options, *m.goal, *found.finding)
	if err != nil {
		return err
	}
	return fmt.Errorf("a run-time error ends some runs early: %v: %s", trace.Ending.Position, trace.Ending.Message)
}

// explainWitness replays a witness, and confirms it against the formula if there is one.
func (s *session) explainWitness(ctx context.Context, c *check, m monitor, found *witness) (*result.Trace, error) {
	var path engine.Path
	if found.lasso != nil {
		path = found.lasso.Path
	} else {
		path = found.finding.Path
	}
	var starved explain.Starved
	trace, err := s.replay(ctx, found.options, path, func(run *explain.Run) (trace *result.Trace, err error) {
		if c.property != nil {
			run.Show(c.property.Propositions)
		}
		loop := len(path) - 1
		if found.lasso != nil {
			loop = found.lasso.Loop
		}
		if c.property != nil && c.property.Kind == model.Temporal {
			if err := run.Refutes(c.property.Formula, loop); err != nil {
				return nil, err
			}
		}
		if found.lasso == nil {
			return describeFinding(run, *m.goal, *found.finding)
		}
		if starved, err = run.Starved(loop); err != nil {
			return nil, err
		}
		return run.Lasso(loop)
	})
	if err != nil {
		return nil, err
	}
	if message := ending(c, trace); message != "" {
		trace.Ending = result.Ending{Message: message}
	}
	c.Notes = append(c.Notes, s.unfairness(m, starved)...)
	return trace, nil
}

// ending words the point of a trace, or is empty if the trace does that itself.
func ending(c *check, trace *result.Trace) string {
	p, endless := c.property, trace.Ending.Message
	switch {
	case p == nil && c.Name == acceptance:
		return endless + ", with a process at an accept label again and again"
	case p == nil:
		return endless + ", and no process is ever at a progress label"
	case p.Kind == model.Reachable:
		return "reached: " + p.Text
	case p.Kind == model.Temporal && trace.Loop == nil:
		return "the formula is false of this run, whatever comes next"
	case p.Kind == model.Temporal:
		return endless + ", and the formula is false of this run"
	case p.Kind == model.Never && trace.Loop != nil:
		return endless + ", and the claim accepts this run"
	case p.Kind == model.Trace && trace.Ending.Position.File == "":
		return "the processes stop before the trace block is finished"
	}
	return ""
}

// findChoices returns the edges that each of some labels is on.
func findChoices(m *model.Model, labels []string) ([]map[*model.Edge]bool, error) {
	labelled := map[string]map[*model.Edge]bool{}
	for _, process := range m.Processes {
		for _, node := range process.Nodes {
			for _, edge := range node.Edges {
				for _, label := range edge.Labels {
					if labelled[label] == nil {
						labelled[label] = map[*model.Edge]bool{}
					}
					labelled[label][edge] = true
				}
			}
		}
	}
	var choices []map[*model.Edge]bool
	for _, label := range slices.Compact(slices.Sorted(slices.Values(labels))) {
		if labelled[label] == nil {
			return nil, unknownName("statement labelled", label, slices.Sorted(maps.Keys(labelled)))
		}
		choices = append(choices, labelled[label])
	}
	return choices, nil
}
