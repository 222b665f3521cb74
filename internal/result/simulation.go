package result

import "whorl.example/whorl/internal/source"

// An Outcome says how a simulated run has ended.
type Outcome string

// The outcomes.
const (
	// Stopped runs could go on: they met a limit, an interrupt or the end of their guide.
	Stopped Outcome = "stopped"
	// Finished runs have each process at its end, or where it may rest.
	Finished Outcome = "finished"
	// Failed runs end with a failed assertion or a run-time error.
	Failed     Outcome = "failed"
	Deadlocked Outcome = "deadlocked"
)

// Wrong reports whether the run shows that the model is wrong.
func (o Outcome) Wrong() bool { return o == Failed || o == Deadlocked }

// A Simulation is one run of a model. It proves nothing about the others.
type Simulation struct {
	// Seed repeats a random run. A guided one has none.
	Seed    *uint64 `json:"seed,omitempty"`
	Outcome Outcome `json:"outcome"`
	// Length counts the steps, also those that Steps does not keep.
	Length int    `json:"length"`
	Steps  []Step `json:"steps,omitempty"`
	Ending Ending `json:"ending"`
	// Waiting explains a deadlock.
	Waiting []Waiting `json:"waiting,omitempty"`
	// Warnings are about values that wrapped, once for each statement.
	Warnings []*source.Diagnostic `json:"warnings,omitempty"`
}
