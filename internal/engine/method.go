package engine

import "errors"

// A Method is a way to go through the states.
type Method uint8

// The methods. Those from HashCompaction on are depth first and lossy.
const (
	// Mixed is breadth first, with a little time for depth-first probes.
	Mixed Method = iota
	// BreadthFirst has no probes.
	BreadthFirst
	// DepthFirst is exact, as both of those are.
	DepthFirst
	// HashCompaction keeps a fingerprint of each state (Wolper and Leroy, 1993).
	HashCompaction
	// Bitstate keeps a few bits of each state, and never runs out of memory.
	Bitstate
	// Swarm runs varied bitstate searches until its context ends (Holzmann, Joshi
	// and Groce, 2011), or until it seems to have seen everything.
	Swarm
)

// Dives reports whether the method is depth first throughout.
func (m Method) Dives() bool { return m >= DepthFirst }

// Lossy reports whether the method may miss states, and so proves nothing.
func (m Method) Lossy() bool { return m >= HashCompaction }

// ErrDepth ends a search that has left something beyond its greatest depth.
var ErrDepth = errors.New("the depth limit was reached")

// A LossyEnd is the error of a lossy search that has run its course.
type LossyEnd struct {
	// Coverage estimates the part of the states that were seen, or is zero if
	// nothing is known. It cannot count what lies only behind a missed state.
	Coverage float64
	// Crowded says that some dive turned back because its stack was full.
	Crowded bool
}

func (*LossyEnd) Error() string { return "a lossy search proves nothing" }
