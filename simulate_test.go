package whorl

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"

	"whorl.example/whorl/internal/oracle/random"
)

func loadText(t *testing.T, text string) *Model {
	t.Helper()
	model, err := Load("model.pml", LoadOptions{Sources: map[string]string{"model.pml": text}})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func simulate(t *testing.T, model *Model, options SimulateOptions) *Simulation {
	t.Helper()
	run, err := model.Simulate(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// On random models, a simulation repeats itself, goes wrong only where a search
// does, and follows each counterexample to the same end.
func TestSimulationAgreesWithSearch(t *testing.T) {
	wrong := map[string]Outcome{"assertions": Failed, "deadlock": Deadlocked}
	for seed := range uint64(15) {
		text := random.Generate(rand.New(rand.NewPCG(seed, 0)), random.Options{}).Text
		model := loadText(t, text)
		run := simulate(t, model, SimulateOptions{Seed: seed, Steps: 200})
		if again := simulate(t, model, SimulateOptions{Guide: &Trace{Steps: run.Steps}}); !reflect.DeepEqual(again.Steps, run.Steps) {
			t.Fatalf("%s\nthe run does not repeat", text)
		}
		report, err := model.Check(t.Context(), Options{Only: []string{"assertions", "deadlock"}, Errors: 3})
		if err != nil {
			t.Fatal(err)
		}
		for _, check := range report.Checks {
			if check.Verdict == Holds && run.Outcome == wrong[check.Name] {
				t.Fatalf("%s\n%s holds, but a run has %s", text, check.Name, run.Outcome)
			}
			for _, trace := range check.Traces() {
				if guided := simulate(t, model, SimulateOptions{Guide: trace}); !guided.Outcome.Wrong() || guided.Length != len(trace.Steps) {
					t.Fatalf("%s\nthe trace of %s has %s after %d steps", text, check.Name, guided.Outcome, guided.Length)
				}
			}
		}
	}
}

func TestAGuideTellsOptionsApartThatBeginAlike(t *testing.T) {
	model := loadText(t, `byte x; inline bump() { x++ }
		init { if :: bump(); x = 0 :: bump(); select(x : 1 .. 9); assert(x != 7) fi }`)
	report, err := model.Check(t.Context(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if run := simulate(t, model, SimulateOptions{Guide: report.Checks[0].Trace}); run.Outcome != Failed {
		t.Errorf("%+v", run)
	}
}

func TestASimulationMakesRoomForProcesses(t *testing.T) {
	model := loadText(t, `proctype Q() { end: false } init { byte n; atomic { for (n : 1 .. 40) { run Q() } }; assert(_nr_pr != 41) }`)
	if run := simulate(t, model, SimulateOptions{}); run.Outcome != Failed || run.Length != len(run.Steps) {
		t.Errorf("%+v", run)
	}
}

func TestAnInterruptStopsASimulation(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	run, err := loadText(t, `bit b; init { do :: b = !b od }`).Simulate(ctx, SimulateOptions{OnStep: func(Step) error {
		cancel(errors.New("enough"))
		return nil
	}})
	if err != nil || run.Outcome != Stopped || run.Ending.Message != "enough" || run.Length != 1 {
		t.Errorf("%+v, %v", run, err)
	}
}
