package oracle

import (
	"context"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"whorl.example/whorl"
	"whorl.example/whorl/internal/oracle/random"
	"whorl.example/whorl/internal/oracle/spin"
	"whorl.example/whorl/internal/pass"
)

// A peer is pan for one model.
type peer struct {
	*trial
	verifier spin.Verifier
}

func (s suite) againstSpin(t *testing.T) {
	if err := spin.Installed(); err != nil {
		t.Skip(err)
	}
	s.run(t)
}

// compile builds pan, without reductions, for the model as last loaded.
func (t *trial) compile(flags ...string) (p peer, accepted bool) {
	source, err := spin.Generate(t.Context(), filepath.Dir(t.path), t.path, spin.Plain...)
	if err == nil {
		p.verifier, err = source.Compile(t.Context(), append(flags, "-DNOREDUCE", "-O0", "-pipe")...)
	}
	if err != nil {
		t.Logf("%v\n%s", err, t.Text)
		t.passOver("Spin refuses it")
	}
	p.trial = t
	return p, err == nil
}

// search runs pan to its first error or, with -c0, to the end.
func (p peer) search(flags ...string) (answer spin.Answer, answered bool) {
	ctx, cancel := context.WithTimeout(p.Context(), 5*time.Second)
	defer cancel()
	answer, err := p.verifier.Run(ctx, append(flags, "-w16", "-m200000")...)
	switch {
	case err != nil:
		p.Logf("%v\n%s", err, p.Text)
	case answer.Complete, answer.Found(spin.Fault), len(answer.Findings) > 0 && !slices.Contains(flags, "-c0"):
		return answer, true
	default:
		p.Logf("%.300s\n%s", answer.Output, p.Text)
	}
	p.passOver("pan gives no answer")
	return answer, false
}

// expect holds Whorl's verdicts, with all reductions and with none, against Spin's.
func (t *trial) expect(model *whorl.Model, options whorl.Options, name string, violated bool) {
	t.Helper()
	want := whorl.Holds
	if violated {
		want = whorl.Violated
	}
	options.Only = []string{name}
	for _, options.Reduce = range [][]string{nil, pass.Reductions} {
		options.NoReduce = options.Reduce == nil
		check := t.check(model, options).Checks[0]
		if check.Verdict != want {
			t.Fatalf("%s: Spin says %v, Whorl says %v with %+v", name, want, check.Verdict, options)
		}
	}
	t.record(whorl.Check{Name: name, Verdict: want})
}

func TestSafetyAgreesWithSpin(t *testing.T) {
	suite{models: 50, options: always(random.Options{}), test: func(t *trial) {
		model := t.load()
		pan, accepted := t.compile("-DSAFETY")
		if !accepted {
			return
		}
		answer, answered := pan.search("-c0")
		if !answered {
			return
		}
		t.expect(model, whorl.Options{}, "assertions", answer.Found(spin.Assertion, spin.Fault))
		// Pan goes on past some run-time errors, where Whorl ends the run.
		if answer.Found(spin.Fault) {
			t.tally["run-time error"]++
			return
		}
		// Pan may offer the outer escape of a nested unless twice.
		doubled := slices.Contains(t.Features(), random.NestedUnless)
		if t.states != answer.States || t.transitions != answer.Transitions-1 && !doubled {
			t.Errorf("Spin counts %d states and %d transitions, Whorl %d and %d", answer.States, answer.Transitions-1, t.states, t.transitions)
		}
		t.expect(model, whorl.Options{}, "deadlock", answer.Found(spin.Deadlock))
	}}.againstSpin(t)
}

// underClaims is what a model must lack for pan to decide a claim alone: its
// errors would count too, and _nr_pr would count the claim.
var underClaims = []random.Feature{random.Assert, random.Fault, random.ProcessCount}

// compareClaims holds each named claim of the model against pan.
func (t *trial) compareClaims(options whorl.Options, names []string, flags ...string) {
	model := t.load()
	pan, accepted := t.compile()
	if !accepted {
		return
	}
	for _, name := range names {
		if !pan.compare(model, options, "ltl:"+name, append(flags, "-a", "-N", name)...) {
			return
		}
	}
}

// compare holds one check against one search, and reports whether it could.
func (p peer) compare(model *whorl.Model, options whorl.Options, name string, flags ...string) bool {
	answer, answered := p.search(flags...)
	if !answered {
		return false
	}
	if answer.Found(spin.Fault) || p.faults(model) {
		p.passOver("it has a run-time error")
		return false
	}
	p.expect(model, options, name, len(answer.Findings) > 0)
	return true
}

// faults is for a model without assertions, which may still use a stale channel.
func (t *trial) faults(model *whorl.Model) bool {
	return t.check(model, whorl.Options{Only: []string{"assertions"}, NoReduce: true}).Verdict() != whorl.Holds
}

var formulaNames = []string{"formula0", "formula1", "formula2", "formula3"}

func TestClaimsAgreeWithSpin(t *testing.T) {
	suite{models: 20, options: always(random.Options{Without: underClaims}), test: func(t *trial) {
		t.addFormulas(len(formulaNames), func() string { return t.Formula(false) })
		t.Text += t.Claim("claim0") + t.Claim("claim1")
		t.compareClaims(whorl.Options{}, append(slices.Clone(formulaNames), "claim0", "claim1"))
	}}.againstSpin(t)
}

func TestWeakFairnessAgreesWithSpin(t *testing.T) {
	// Under -f, pan takes six processes. It misses violations on runs that stop,
	// and waits for ever for a process that provided or a priority holds back.
	options := random.Options{
		With:    []random.Feature{random.Ticker},
		Without: append([]random.Feature{random.Run, random.Provided, random.Priority}, underClaims...),
	}
	suite{models: 10, options: always(options), test: func(t *trial) {
		t.addFormulas(len(formulaNames), t.Liveness)
		t.compareClaims(whorl.Options{Fairness: whorl.WeakFairness}, formulaNames, "-f")
	}}.againstSpin(t)
}

func TestAcceptanceAgreesWithSpin(t *testing.T) {
	options := random.Options{With: []random.Feature{random.AcceptLabel}, Without: underClaims}
	suite{models: 10, options: always(options), test: func(t *trial) {
		model := t.load()
		if pan, accepted := t.compile(); accepted {
			pan.compare(model, whorl.Options{}, "acceptance", "-a", "-E")
		}
	}}.againstSpin(t)
}

func TestProgressAgreesWithSpin(t *testing.T) {
	options := random.Options{With: []random.Feature{random.ProgressLabel}, Without: underClaims}
	suite{models: 10, options: always(options), test: func(t *trial) {
		model := t.load()
		if pan, accepted := t.compile("-DNP"); accepted {
			pan.compare(model, whorl.Options{}, "progress", "-l")
		}
	}}.againstSpin(t)
}

func TestTraceBlocksAgreeWithSpin(t *testing.T) {
	// These make sure of a channel that a trace block can name.
	options := random.Options{
		With:    []random.Feature{random.Buffered},
		Without: append([]random.Feature{random.ChannelArray, random.Typedef, random.Pipe}, underClaims...),
	}
	suite{models: 10, options: always(options), test: func(t *trial) {
		t.Text += t.Watcher()
		model := t.load()
		if pan, accepted := t.compile("-DSAFETY"); accepted {
			pan.compare(model, whorl.Options{}, "trace", "-E")
		}
	}}.againstSpin(t)
}
