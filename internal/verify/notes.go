package verify

import (
	"context"
	"fmt"
	"strings"
	"time"

	"whorl.example/whorl/internal/explain"
	"whorl.example/whorl/internal/logic/ltl"
	"whorl.example/whorl/internal/model"
)

// vacuity returns a note for each way in which a check holds without having been put to the test.
func (s *session) vacuity(c *check) []string {
	switch {
	case c.property == nil && c.Name == progress:
		return s.restingOnProgress()
	case c.property == nil || c.property.Kind != model.Temporal:
		return nil
	}
	formula, q := c.property.Formula, s.questionOf(c)
	var names, notes []string
	for _, proposition := range c.property.Propositions {
		names = append(names, proposition.Text)
	}
	for _, premise := range formula.Premises() {
		wanted, note := &ltl.Formula{Op: ltl.Eventually, Left: premise}, "vacuous: the premise `%s` is never true"
		if formula.AsksAtStart(premise) {
			wanted, note = premise, "vacuous: the premise `%s` is false at the start of every run, and the formula asks only there"
		}
		q.monitor = runsOf(wanted)
		switch found, _, err := s.ask(s.ctx, q); {
		case err != nil:
			notes = append(notes, fmt.Sprintf("it is not known whether the premise `%s` is ever true: %s", premise.Format(names), s.reason(err)))
		case found == nil:
			notes = append(notes, fmt.Sprintf(note, premise.Format(names)))
		}
	}
	return notes
}

// restingOnProgress looks for a cycle that counts as progress only because a
// process sits at its label.
func (s *session) restingOnProgress() []string {
	found, _, _ := s.ask(s.ctx, question{marks: model.Progress, fairness: s.options.Fairness, monitor: func(_ context.Context, of *subject) (monitor, error) {
		return idlingMonitor(of.model), nil
	}})
	if found == nil {
		return nil
	}
	var notes []string
	for _, resting := range found.resting(model.Progress) {
		notes = append(notes, fmt.Sprintf(
			"vacuous: %s can rest at its progress label (%v) for ever, which counts as progress while the others go round",
			resting.name, s.model.Files.Position(resting.node.Span.Start)))
	}
	return notes
}

type resting struct {
	name string
	node *model.Node
}

// resting returns the processes that are at a marked node where a lasso's loop begins.
func (w *witness) resting(mark model.Mark) (found []resting) {
	state := w.layout.View(w.layout.State(w.path.Last()))
	for pid := range state.Processes() {
		if process, node := state.Control(pid); node.Marks&mark != 0 {
			found = append(found, resting{explain.ProcessName(process, pid), node})
		}
	}
	return found
}

// unfairness says whether a lasso exists only because it starves a process. The
// searches for that get a little time.
func (s *session) unfairness(q question, starved explain.Starved) []string {
	if len(starved) == 0 || s.options.Fairness == StrongFairness {
		return nil
	}
	ctx, cancel := context.WithTimeout(s.ctx, time.Second+time.Since(s.began)/2)
	defer cancel()
	fact := "on this run " + strings.Join(starved, " and ") + " could move but never does"
	if len(starved) > 1 {
		fact = strings.TrimSuffix(fact, "does") + "do"
	}
	flags := [...]string{WeakFairness: "--fair weak", StrongFairness: "--fair strong"}
	for q.fairness++; q.fairness <= StrongFairness; q.fairness++ {
		switch found, _, err := s.ask(ctx, q); {
		case err != nil:
			return []string{fmt.Sprintf("%s; try %s", fact, flags[q.fairness])}
		case found == nil:
			return []string{fmt.Sprintf("%s, and only such runs fail: the check holds with %s", fact, flags[q.fairness])}
		}
	}
	return []string{fact + ", but that is not the cause: the check also fails with --fair strong"}
}
