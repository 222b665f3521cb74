package engine_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"whorl.example/whorl/internal/engine"
	"whorl.example/whorl/internal/lang/promela"
	"whorl.example/whorl/internal/step"
	"whorl.example/whorl/internal/store"
)

const ample = 1 << 30

var (
	exactMethods = []engine.Method{engine.Mixed, engine.BreadthFirst, engine.DepthFirst}
	lossyMethods = []engine.Method{engine.HashCompaction, engine.Bitstate, engine.Swarm}
	allMethods   = slices.Concat(exactMethods, lossyMethods)
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compile(t *testing.T, text string, options step.Options) *step.Program {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.pml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	program := must(step.Compile(t.Context(), must(promela.Load(path, promela.Options{})), options))
	t.Cleanup(program.Close)
	return program
}

// resources fails the test unless all memory has been returned at its end.
func resources(t *testing.T, workers int, memory uint64) engine.Resources {
	budget := store.NewBudget(memory)
	t.Cleanup(func() {
		if budget.Used() != 0 {
			t.Errorf("%d bytes were not returned", budget.Used())
		}
	})
	return engine.Resources{Workers: workers, Budget: budget, Meter: new(engine.Meter)}
}

// A space is all states of a program in breadth-first order, found with a map.
type space struct {
	depths []int
	arcs   [][]arc
}

type arc struct {
	step.Record
	to int
}

func successors(stepper *step.Stepper, from step.Record) (records []step.Record) {
	steps := must(stepper.Successors(stepper.Program().State(from)))
	for i := range steps.Len() {
		records = append(records, slices.Clone(steps.At(i)))
	}
	return records
}

func enumerate(t *testing.T, program *step.Program) space {
	stepper := must(program.NewStepper(t.Context()))
	queue := []step.Record{must(stepper.Start())}
	s, numbers := space{depths: []int{0}}, map[string]int{string(program.State(queue[0])): 0}
	for from := 0; from < len(queue); from++ {
		var arcs []arc
		for _, record := range successors(stepper, queue[from]) {
			to, known := numbers[string(program.State(record))]
			if !known {
				to, queue, s.depths = len(queue), append(queue, record), append(s.depths, s.depths[from]+1)
				numbers[string(program.State(record))] = to
			}
			arcs = append(arcs, arc{record, to})
		}
		s.arcs = append(s.arcs, arcs)
	}
	return s
}

func (s space) transitions() (count uint64) {
	for _, arcs := range s.arcs {
		count += uint64(len(arcs))
	}
	return count
}

// checkRun fails the test unless path is a run of program.
func checkRun(t *testing.T, program *step.Program, path engine.Path) {
	t.Helper()
	stepper := must(program.NewStepper(t.Context()))
	if !bytes.Equal(program.State(must(stepper.Start())), program.State(path[0])) {
		t.Fatal("the path does not begin at the initial state")
	}
	for i, record := range path[1:] {
		if !slices.ContainsFunc(successors(stepper, path[i]), func(r step.Record) bool { return program.SameStep(r, record) }) {
			t.Fatalf("step %d of the path is no step of the model", i+1)
		}
	}
}
