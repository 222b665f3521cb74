package model

import (
	"whorl.example/whorl/internal/logic/ltl"
	"whorl.example/whorl/internal/source"
)

// A PropertyKind says how a Property is given.
type PropertyKind uint8

// The kinds of property.
const (
	// Temporal requires Formula of every run.
	Temporal PropertyKind = iota
	// Never forbids the runs that drive Claim to a Final node, to a failed
	// assertion, or through Accept nodes for ever. The claim moves before each
	// step of the system, and drops a run that it cannot follow.
	Never
	// Trace requires Claim to follow each send and receive on the queues, and in
	// the directions, that its edges mention. An edge's message is a Receive or
	// a Send pattern; a nil argument of a Send matches any value.
	Trace
	// NoTrace forbids the sends and receives that drive Claim to a Final node.
	NoTrace
	// Reachable asks for a state in which Propositions[0] is true.
	Reachable
)

// A Property is a requirement beyond assertions and freedom from deadlock.
type Property struct {
	// Statement is the property as written; a claim has no Text.
	Statement
	Kind PropertyKind
	// Name is the model's own name for it. It is empty if Given.
	Name string
	// Given says that it comes from the command line, not from the model.
	Given bool

	// Formula numbers its atoms by Propositions.
	Formula      *ltl.Formula
	Propositions []Proposition
	// Claim is not one of Model.Processes, and has no pid.
	Claim *Process
}

// A Proposition is a condition on a state, outside any process.
type Proposition struct {
	Span source.Span
	Text string
	Expr Expr
}
