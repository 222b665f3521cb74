package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"whorl.example/whorl/internal/engine"
	"whorl.example/whorl/internal/engine/reach"
	"whorl.example/whorl/internal/step"
	"whorl.example/whorl/internal/store"
)

var (
	failure  = reach.Goal{Flags: step.AssertionFailed | step.Faulted}
	deadlock = reach.Goal{Stuck: func(state step.State) bool { return !state.AtEnd() }}
)

// dials has size^3 states. An assertion fails where bad is true.
func dials(size int, bad string) string {
	return fmt.Sprintf(`byte x[3];
		active [3] proctype Turn() { do :: x[_pid] = (x[_pid] + 1) %% %d od }
		active proctype Watch() { do :: assert(!(%s)) od }`, size, bad)
}

// find runs a search, and checks that each finding is a run to its goal.
func find(t *testing.T, search reach.Search) (findings []reach.Finding, outcome reach.Outcome, err error) {
	t.Helper()
	search.Found = func(finding reach.Finding) error {
		findings = append(findings, finding)
		return nil
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	outcome, err = search.Run(ctx)
	for _, finding := range findings {
		checkRun(t, search.Program, finding.Path)
		last, goal := finding.Path.Last(), search.Goals[finding.Goal]
		if last.Flags()&goal.Flags == 0 && (goal.Stuck == nil || len(successors(must(search.Program.NewStepper(ctx)), last)) > 0) {
			t.Fatalf("method %d: the path to goal %d ends elsewhere", search.Method, finding.Goal)
		}
	}
	slices.SortFunc(findings, func(a, b reach.Finding) int { return a.Goal - b.Goal })
	return findings, outcome, err
}

func TestEveryMethodSeesWhatAMapDoes(t *testing.T) {
	for name, text := range map[string]string{
		"cycles": dials(28, "false"),
		"tree":   `int n; active proctype P() { end: do :: d_step { n < 9000; n = 2*n + 1 } :: d_step { n < 9000; n = 2*n + 2 } od }`,
		"queues": `chan c = [5] of { byte }; byte wide[70];
			active [2] proctype Put() { do :: c!_pid :: c!2 od }
			active proctype Get() { do :: c?wide[69] :: c?wide[3] od }`,
	} {
		program := compile(t, text, step.Options{})
		want := enumerate(t, program)
		for _, method := range allMethods[:len(allMethods)-1] {
			for _, workers := range []int{1, 4} {
				r := resources(t, workers, ample)
				findings, outcome, err := find(t, reach.Search{Resources: r, Program: program, Method: method, Goals: []reach.Goal{failure, deadlock}})
				end, lossy := errors.AsType[*engine.LossyEnd](err)
				if len(findings) > 0 || lossy != method.Lossy() || outcome.Complete == lossy || lossy && end.Coverage < 0.9999 {
					t.Errorf("%s, method %d: %d findings, complete %v, error %#v", name, method, len(findings), outcome.Complete, err)
				}
				if states, transitions := r.Meter.States.Load(), r.Meter.Transitions.Load(); states != uint64(len(want.arcs)) || transitions != want.transitions() {
					t.Errorf("%s, method %d on %d workers: %d states and %d transitions, want %d and %d",
						name, method, workers, states, transitions, len(want.arcs), want.transitions())
				}
				if r.Budget.Peak() > 16<<20 {
					t.Errorf("%s, method %d: a small model took %d bytes", name, method, r.Budget.Peak())
				}
			}
		}
	}
}

func TestTracesAreShortestOrShortened(t *testing.T) {
	program := compile(t, dials(20, "x[0] == 12 && x[1] == 9 && x[2] == 3"), step.Options{})
	const shortest = 12 + 9 + 3 + 1
	for _, method := range allMethods {
		t.Run(fmt.Sprint(method), func(t *testing.T) {
			t.Parallel()
			findings, outcome, err := find(t, reach.Search{Resources: resources(t, 4, ample), Program: program, Method: method, Goals: []reach.Goal{failure}})
			if err != nil || outcome.Complete && method.Dives() || len(findings) != 1 {
				t.Fatalf("%d findings, error %v", len(findings), err)
			}
			steps, proved := len(findings[0].Path)-1, findings[0].Shortest
			if proved && (method.Dives() || steps != shortest) || !proved && method == engine.BreadthFirst || steps > 4*shortest {
				t.Errorf("%d steps, proved shortest: %v", steps, proved)
			}
		})
	}
}

func TestChoicesPast255(t *testing.T) {
	var options strings.Builder
	for i := range 300 {
		fmt.Fprintf(&options, ":: n = %d ", i+1)
	}
	program := compile(t, fmt.Sprintf(`int n; active proctype P() { if %s fi; assert(n != 256); n != 290 }`, &options), step.Options{})
	for _, method := range exactMethods {
		findings, _, err := find(t, reach.Search{Resources: resources(t, 3, ample), Program: program, Method: method, Goals: []reach.Goal{failure, deadlock}})
		if err != nil || len(findings) != 2 || len(findings[0].Path) != 3 || len(findings[1].Path) != 3 {
			t.Errorf("method %d: %d findings, error %v", method, len(findings), err)
		}
	}
}

func TestMaxDepth(t *testing.T) {
	// Three steps lead to the deadlock, and the third fails.
	line := compile(t, `byte n; active proctype P() { n++; n++; assert(n == 0); false }`, step.Options{})
	loop := compile(t, `bit n; active proctype P() { do :: n = 1 - n od }`, step.Options{})
	// The step beyond the limit leads to no new state, but fails.
	again := compile(t, `bit n; active proctype P() { do :: n = 1 :: assert(n == 0) od }`, step.Options{})
	for _, method := range exactMethods {
		for i, c := range []struct {
			program         *step.Program
			depth, findings int
			err             error
		}{{line, 2, 0, engine.ErrDepth}, {line, 3, 2, nil}, {loop, 1, 0, nil}, {again, 1, 0, engine.ErrDepth}} {
			findings, outcome, err := find(t, reach.Search{
				Resources: resources(t, 1, ample), Program: c.program, Method: method, MaxDepth: c.depth, Goals: []reach.Goal{failure, deadlock},
			})
			if len(findings) != c.findings || !errors.Is(err, c.err) || outcome.Complete != (c.program == loop) {
				t.Errorf("method %d, case %d: %d findings, complete %v, error %v", method, i, len(findings), outcome.Complete, err)
			}
		}
	}

	program, r := compile(t, dials(20, "false"), step.Options{}), resources(t, 4, ample)
	want := slices.Index(enumerate(t, program).depths, 26)
	if _, _, err := find(t, reach.Search{Resources: r, Program: program, MaxDepth: 25}); !errors.Is(err, engine.ErrDepth) || r.Meter.States.Load() != uint64(want) {
		t.Errorf("%d states lie within 25 steps; got %d and %v", want, r.Meter.States.Load(), err)
	}
}

// endless has more states than any search can see.
const endless = `int x[6]; active [6] proctype Count() { do :: x[_pid]++ od }`

func TestProbesFindWhatLiesDeep(t *testing.T) {
	program := compile(t, endless+`active proctype Deep() { int n; do :: n < 500 -> n++ :: else -> assert(false) od }`, step.Options{})
	findings, _, err := find(t, reach.Search{Resources: resources(t, 2, ample), Program: program, Goals: []reach.Goal{failure}})
	if err != nil || len(findings) != 1 || findings[0].Shortest || len(findings[0].Path) != 1003 {
		t.Errorf("%d findings, error %v", len(findings), err)
	}
}

func TestShortenDropsWhatTheGoalDoesNotNeed(t *testing.T) {
	program := compile(t, dials(10, "x[0] == 7"), step.Options{})
	stepper := must(program.NewStepper(t.Context()))
	path := engine.Path{must(stepper.Start())}
	var choices []int
	for _, pid := range append(slices.Repeat([]int{1, 0, 2, 2}, 37), 3) {
		choices = append(choices, slices.IndexFunc(successors(stepper, path.Last()), func(r step.Record) bool { return r.Mover() == pid }))
		path = must(path.Follow(stepper, choices[len(choices)-1:]))
	}
	short := must(reach.Shorten(t.Context(), program, failure, choices))
	if checkRun(t, program, short); len(short) != 1+7+1 || short.Last().Flags()&failure.Flags == 0 {
		t.Errorf("%d steps became %d", len(choices), len(short)-1)
	}
}

func TestLimitsEndASearchWithAnError(t *testing.T) {
	program := compile(t, `int x; byte wide[40]; active proctype P() { do :: d_step { x = x*69069 + 1; wide[x & 31]++ } :: x++ od }`, step.Options{})
	for _, method := range allMethods {
		search := reach.Search{Resources: resources(t, 3, ample), Program: program, Method: method, Goals: []reach.Goal{failure}}
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if outcome, err := search.Run(ctx); !errors.Is(err, context.DeadlineExceeded) || outcome.Complete {
			t.Errorf("method %d out of time: %v", method, err)
		}
		if cancel(); method.Lossy() {
			continue
		}
		for _, memory := range []uint64{100, 20 << 10, 3 << 20} {
			search.Resources = resources(t, 3, memory)
			if outcome, err := search.Run(t.Context()); !errors.Is(err, store.ErrMemory) || outcome.Complete {
				t.Errorf("method %d in %d bytes: %v", method, memory, err)
			}
		}
	}
}

func TestBitstateGoesOnInBits(t *testing.T) {
	const states, memory = 1 << 17, 12 << 20
	program := compile(t, fmt.Sprintf(`int n; active proctype P() { do :: n = 2*n %% %d :: n = (2*n + 1) %% %[1]d od }`, states), step.Options{})
	r := resources(t, 2, memory)
	_, _, err := find(t, reach.Search{Resources: r, Program: program, Method: engine.Bitstate})
	end, _ := errors.AsType[*engine.LossyEnd](err)
	if seen := r.Meter.States.Load(); end == nil || end.Coverage >= 1 || seen > states || seen < states-100 || r.Budget.Peak() < memory/2 {
		t.Errorf("%d states in %d bytes, error %#v", seen, r.Budget.Peak(), err)
	}
}

func TestSwarmStopsOnASmallModel(t *testing.T) {
	program := compile(t, dials(5, "false"), step.Options{})
	_, outcome, err := find(t, reach.Search{Resources: resources(t, 3, ample), Program: program, Method: engine.Swarm, Goals: []reach.Goal{failure}})
	if _, lossy := errors.AsType[*engine.LossyEnd](err); !lossy || outcome.Complete {
		t.Errorf("got %v", err)
	}
}

func TestErrorOfFoundEndsTheSearch(t *testing.T) {
	program := compile(t, endless+`active proctype Fail() { assert(false) }`, step.Options{})
	refusal := errors.New("refused")
	for _, method := range allMethods {
		search := reach.Search{
			Resources: resources(t, 2, ample), Program: program, Method: method, Goals: []reach.Goal{failure, deadlock},
			Found: func(reach.Finding) error { return refusal },
		}
		if _, err := search.Run(t.Context()); !errors.Is(err, refusal) {
			t.Errorf("method %d: got %v", method, err)
		}
	}
}
