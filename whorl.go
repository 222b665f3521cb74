// Package whorl loads protocol models and checks them. The command line uses
// nothing else.
package whorl

import (
	"time"

	"whorl.example/whorl/internal/result"
	"whorl.example/whorl/internal/source"
)

// The results, which marshal to the JSON that --json prints.
type (
	// Report is the outcome of checking one model.
	Report = result.Report
	// Check is one requirement and its verdict.
	Check = result.Check
	// Verdict answers one check.
	Verdict = result.Verdict
	// Trace is a run of the model from its initial state.
	Trace = result.Trace
	// Count is the size of a state space.
	Count = result.Count
	// Progress is a running search at one moment.
	Progress = result.Progress
	// Diagnostic is an error or a warning at a place in a model.
	Diagnostic = source.Diagnostic
)

// The verdicts.
const (
	Inconclusive = result.Inconclusive
	Holds        = result.Holds
	Violated     = result.Violated
)

// LoadOptions say how to read a model.
type LoadOptions struct {
	// Language overrides the one that the file's extension implies.
	Language string
	// Defines are preprocessor definitions, each NAME or NAME=VALUE.
	Defines []string
	// Formulas are LTL formulas to check, and Reach are conditions to find a
	// state for. If there are any, they replace the model's own checks.
	Formulas []string
	Reach    []string
}

// Fairness says which infinite runs count.
type Fairness uint8

// The kinds of fairness, each for every process.
const (
	// NoFairness counts every run.
	NoFairness Fairness = iota
	// WeakFairness drops runs on which a process that can always move never does.
	WeakFairness
	// StrongFairness drops runs on which a process can move again and again but never does.
	StrongFairness
)

// Options steer a search. The zero value runs every check, on all cores, in
// the memory that is free. Cancelling the context ends a search with what it
// has found; the context's cause is then the reason for what is inconclusive.
type Options struct {
	// Only names the checks to run.
	Only []string
	// KeepGoing lets the other checks finish after one is violated. Without
	// it they get a few more seconds.
	KeepGoing bool
	// NoReduce turns off whatever merges or skips states.
	NoReduce bool
	Fairness Fairness
	// FairChoices are labels of statements. A run on which one of them is
	// enabled again and again but never taken does not count.
	FairChoices []string

	Workers int
	// Memory limits the search, in bytes.
	Memory  uint64
	Timeout time.Duration

	// OnProgress is called a few times a second, and OnVerdict once for each
	// check as soon as it is decided. No two calls overlap.
	OnProgress func(Progress)
	OnVerdict  func(Check)
}
