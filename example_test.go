package whorl_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"whorl.example/whorl"
)

func Example() {
	model, err := whorl.Load("examples/abp/abp.pml", whorl.LoadOptions{Defines: []string{"ROOM=1"}})
	if err != nil {
		log.Fatal(err)
	}
	report, err := model.Check(context.Background(), whorl.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, check := range report.Checks {
		fmt.Println(check.Name, check.Verdict)
	}
	// Output:
	// assertions holds
	// deadlock holds
}

func ExampleLoad() {
	_, err := whorl.Load("typo.pml", whorl.LoadOptions{Sources: map[string]string{"typo.pml": "byte count;\ninit { cuont++ }"}})
	if refusal, ok := errors.AsType[*whorl.Diagnostic](err); ok {
		fmt.Println(refusal.Position, refusal.Hint)
	}
	// Output: typo.pml:2:8 did you mean `count`?
}

// race has two processes that add one to a counter without a lock.
func race() *whorl.Model {
	model, err := whorl.Load("race.pml", whorl.LoadOptions{Sources: map[string]string{"race.pml": `
		byte count, done;
		active [2] proctype Adder() { byte seen; seen = count; count = seen + 1; done++ }
		init { done == 2; printf("the count is %d\n", count); assert(count == 2) }`}})
	if err != nil {
		log.Fatal(err)
	}
	return model
}

func ExampleModel_Check() {
	report, err := race().Check(context.Background(), whorl.Options{Only: []string{"assertions"}})
	if err != nil {
		log.Fatal(err)
	}
	check := report.Checks[0]
	fmt.Println(check.Verdict, "in", len(check.Trace.Steps), "steps")
	fmt.Println(check.Trace.Ending.Message, check.Trace.Ending.Values)
	// Output:
	// violated in 9 steps
	// assertion failed: assert(count == 2) [{count 1}]
}

func ExampleModel_Count() {
	count, err := race().Count(context.Background(), whorl.Options{NoReduce: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(count.States, count.Complete)
	// Output: 45 true
}

// A counterexample guides a simulation.
func ExampleModel_Simulate() {
	ctx, model := context.Background(), race()
	report, err := model.Check(ctx, whorl.Options{})
	if err != nil {
		log.Fatal(err)
	}
	run, err := model.Simulate(ctx, whorl.SimulateOptions{Guide: report.Checks[0].Trace})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range run.Steps {
		fmt.Print(step.Output)
	}
	fmt.Println(run.Outcome)
	// Output:
	// the count is 1
	// failed
}

func ExampleModel_NewSimulator() {
	simulator, err := race().NewSimulator(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	defer simulator.Close()
	for range 3 {
		step, err := simulator.Take(0)
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(step.Pid, step.Statement)
	}
	if err = simulator.Undo(1); err != nil {
		log.Panic(err)
	}
	fmt.Println(simulator.State().Globals)
	// Output:
	// 0 seen = count
	// 0 count = seen + 1
	// 0 done++
	// [{count 1} {done 0}]
}
