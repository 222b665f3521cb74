package oracle

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"whorl.example/whorl"
	"whorl.example/whorl/internal/oracle/random"
	"whorl.example/whorl/internal/pass"
	"whorl.example/whorl/internal/result"
	"whorl.example/whorl/internal/source"
)

// withProperties adds properties of every kind, and returns the model with the names of all its checks.
func (t *trial) withProperties() (*whorl.Model, []string) {
	t.addFormulas(3, func() string { return t.Formula(t.rand.IntN(3) == 0) })
	t.Text += t.Claim("claim")
	names := []string{"assertions", "deadlock", "overflow", "acceptance", "progress", "ltl:formula0", "ltl:formula1", "ltl:formula2", "ltl:claim"}
	if watcher := t.Watcher(); watcher != "" && t.rand.IntN(4) == 0 {
		t.Text += watcher
		names = append(names, "trace")
	}
	return t.load(), names
}

func withCycleLabels(r *rand.Rand) random.Options {
	return random.Options{With: []random.Feature{random.AcceptLabel, random.ProgressLabel}[:r.IntN(3)]}
}

// sameVerdicts compares two reports check by check. The first may have more checks.
func (t *trial) sameVerdicts(want, got *whorl.Report, how string) {
	t.Helper()
	for _, check := range got.Checks {
		expected := want.Checks[slices.IndexFunc(want.Checks, func(c whorl.Check) bool { return c.Name == check.Name })]
		if check.Verdict != expected.Verdict {
			t.Errorf("%s %s: %v, but %v %s", check.Name, check.Property, expected.Verdict, check.Verdict, how)
		}
	}
}

func TestWorkersAgree(t *testing.T) {
	suite{models: 6, options: withCycleLabels, test: func(t *trial) {
		model, names := t.withProperties()
		count, err := model.Count(t.Context(), whorl.Options{NoReduce: true, Workers: 4})
		if err != nil || count.States != t.states || count.Transitions != t.transitions {
			t.Errorf("one worker counts %d states and %d transitions, and four count %+v, %v", t.states, t.transitions, count, err)
		}
		options := whorl.Options{Only: names, NoReduce: t.rand.IntN(2) == 0, Fairness: whorl.Fairness(t.rand.IntN(3)), Workers: 1}
		serial := t.check(model, options)
		options.Workers = 4
		t.sameVerdicts(serial, t.check(model, options), fmt.Sprintf("with %+v", options))
		for _, check := range serial.Checks {
			t.record(check)
		}
	}}.run(t)
}

// reducible favours what reductions feed on, and often drops what turns them off.
func reducible(r *rand.Rand) random.Options {
	options := withCycleLabels(r)
	for _, feature := range []random.Feature{random.Family, random.LocalSteps, random.Pipe, random.Bystander} {
		if r.IntN(2) == 0 {
			options.With = append(options.With, feature)
		}
	}
	if r.IntN(2) == 0 {
		options.Without = []random.Feature{random.Priority, random.Last, random.Pid, random.ProcessCount, random.Provided, random.Timeout, random.Fault}
	}
	return options
}

func TestReductionsKeepVerdicts(t *testing.T) {
	suite{models: 10, options: reducible, test: func(t *trial) {
		model, names := t.withProperties()
		plain := t.check(model, whorl.Options{Only: names, NoReduce: true})
		// By default a reduction is left out where it saves little, so they are
		// named too. A check alone is reduced further than one that shares its search.
		for _, options := range []whorl.Options{
			{Only: names},
			{Only: names, Reduce: pass.Reductions},
			{Only: names, Reduce: []string{pass.Reductions[t.rand.IntN(len(pass.Reductions))]}},
			{Only: []string{"assertions"}, Reduce: pass.Reductions},
			{Only: []string{"deadlock"}, Reduce: pass.Reductions},
			{Only: []string{"assertions", "deadlock"}, Reduce: pass.Reductions},
		} {
			reduced := t.check(model, options)
			t.sameVerdicts(plain, reduced, fmt.Sprintf("with the reductions %v among %v", options.Reduce, options.Only))
			t.noLiveCodeIsDead(plain.Coverage, reduced.Coverage)
			for _, check := range reduced.Checks {
				for _, reduction := range check.Reductions {
					t.tally["checks reduced by "+reduction]++
				}
			}
		}
		for _, check := range plain.Checks {
			t.record(check)
		}
	}}.run(t)
}

func (t *trial) noLiveCodeIsDead(plain, reduced *result.Coverage) {
	t.Helper()
	if plain == nil || reduced == nil {
		return
	}
	ordered := func(a, b source.Position) bool {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column)) <= 0
	}
	for _, claimed := range reduced.DeadCode {
		if !slices.ContainsFunc(plain.DeadCode, func(dead result.DeadCode) bool {
			return dead.Process == claimed.Process && ordered(dead.Start, claimed.Start) && ordered(claimed.End, dead.End)
		}) {
			t.Errorf("with reductions, live code is called dead: %+v", claimed)
		}
	}
}

func TestFairnessEqualsItsPremise(t *testing.T) {
	// The premises need a fixed set of processes, and steps of one process each.
	options := func(r *rand.Rand) random.Options {
		return random.Options{
			With:    []random.Feature{random.Endless, random.Ticker}[:1+r.IntN(2)],
			Without: []random.Feature{random.Rendezvous, random.Timeout, random.Priority, random.Run, random.Fault},
		}
	}
	premises := []struct {
		fairness whorl.Fairness
		name     string
		format   string
	}{
		{whorl.WeakFairness, "weak", "([] <> (!enabled(%[1]d) || (_last == %[1]d)))"},
		{whorl.StrongFairness, "strong", "(([] <> enabled(%[1]d)) -> ([] <> (_last == %[1]d)))"},
	}
	suite{models: 6, options: options, test: func(t *trial) {
		formulas := []string{t.Liveness(), t.Liveness(), t.Liveness()}
		model := t.load(formulas...)
		weaker := t.check(model, whorl.Options{})
		for _, premise := range premises {
			var each, implications []string
			for pid := range t.Processes {
				each = append(each, fmt.Sprintf(premise.format, pid))
			}
			for _, formula := range formulas {
				implications = append(implications, fmt.Sprintf("(%s) -> (%s)", strings.Join(each, " && "), formula))
			}
			fair := t.check(model, whorl.Options{Fairness: premise.fairness})
			t.sameVerdicts(t.check(t.load(implications...), whorl.Options{}), fair, "with "+premise.name+" fairness for its premise")
			for i, check := range fair.Checks {
				t.record(whorl.Check{Name: premise.name + " fairness", Verdict: check.Verdict})
				if check.Verdict != weaker.Checks[i].Verdict {
					t.tally["decided by "+premise.name+" fairness"]++
				}
			}
			weaker = fair
		}
	}}.run(t)
}
