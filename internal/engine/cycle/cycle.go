// Package cycle looks for infinite runs that are accepting and fair.
//
// It listens to the parallel breadth-first search, and keeps the steps that can
// lie on such a cycle as a graph of numbers. From time to time, and at the end,
// it looks in that graph for a strongly connected component with a good cycle.
// A little time goes to depth-first probes, for cycles that are long or deep.
package cycle

import (
	"context"
	"errors"
	"sync"
	"time"

	"whorl.example/whorl/internal/engine"
	"whorl.example/whorl/internal/engine/reach"
	"whorl.example/whorl/internal/step"
	"whorl.example/whorl/internal/store"
)

// Acceptance says which cycles are wanted, in terms of the marks of steps.
type Acceptance struct {
	// Inside is a mark that every step of the cycle has. If one step from a state
	// has it, then so does a step for each thing that the system can do there.
	Inside int
	// Avoid is a mark that no step of the cycle has, or negative.
	Avoid int
	// Required marks are each on some step of the cycle.
	Required []int
	// Weak and Strong are the marks of movers and choices. One is on offer in a
	// state if a step from there has it, and for a mover begins with that process.
	// The cycle must take a Weak mark if that is always on offer, and a Strong
	// one if it ever is.
	Weak, Strong []int
}

func (a Acceptance) needsLabels() bool { return len(a.Required)+len(a.Weak)+len(a.Strong) > 0 }

// A Lasso is a path whose last state is also the one at index Loop.
type Lasso struct {
	Path engine.Path
	Loop int
}

// A Search looks for a lasso, or else for one of the goals of its reach.Search.
type Search struct {
	reach.Search
	Acceptance Acceptance
}

// errFound ends the breadth-first search when there is a lasso.
var errFound = errors.New("found a lasso")

// Run returns a lasso if it finds one, and otherwise what reach.Search.Run does.
func (s Search) Run(ctx context.Context) (*Lasso, reach.Outcome, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	l := &listener{Search: s, ctx: ctx, cancel: cancel, began: time.Now()}
	s.Listener = l
	outcome, err := s.Search.Run(ctx)
	switch {
	case l.lasso != nil:
		return l.lasso, reach.Outcome{}, nil
	case l.probed != nil && (err != nil || outcome.Complete):
		return l.probed, reach.Outcome{}, nil
	}
	return nil, outcome, err
}

// A listener builds the graph of a search.
type listener struct {
	Search
	ctx    context.Context
	cancel context.CancelCauseFunc
	tree   *store.Tree
	graph  *graph

	began time.Time
	// spent is the time that has gone into looking at the graph.
	spent   time.Duration
	checked int
	probing sync.WaitGroup

	lasso, probed *Lasso
}

func (l *listener) Begin(tree *store.Tree) (err error) {
	l.tree = tree
	if l.graph, err = newGraph(l.Program, l.Acceptance, l.Budget); err == nil {
		l.probing.Go(l.probe)
	}
	return err
}

func (l *listener) Ear() func(reach.Batch) error { return l.graph.newRecorder().record }

func (l *listener) End() {
	l.cancel(nil)
	l.probing.Wait()
	l.graph.free()
}

func (l *listener) Rest(last bool, pathTo func(reach.StateID) (engine.Path, error)) error {
	// Looking early finds a cycle early. It is put off while the graph has grown
	// little, and takes a small share of the time.
	const leastGrowth, timeShare = 2, 25
	size, now := l.graph.edges.Len(), time.Now()
	if !last && (size <= leastGrowth*l.checked || now.Sub(l.began) < timeShare*l.spent) {
		return nil
	}
	component, err := l.graph.fairComponent(l.ctx, l.Workers)
	l.checked, l.spent = size, l.spent+time.Since(now)
	if component == nil || err != nil {
		return err
	}
	stem, err := pathTo(l.graph.origin(component[0]))
	if err == nil {
		l.lasso, err = l.closeLoop(l.graph, stem, component)
	}
	if err != nil {
		return err
	}
	return errFound
}

// closeLoop extends a path to the first node of a component by a good cycle.
func (l *listener) closeLoop(g *graph, stem engine.Path, component []node) (*Lasso, error) {
	path, err := l.follow(g, stem, g.loopIn(component))
	if err != nil {
		return nil, err
	}
	return &Lasso{path, len(stem) - 1}, nil
}

// follow extends a path by the steps that some edges of g stand for.
func (l *listener) follow(g *graph, path engine.Path, edges []edge) (engine.Path, error) {
	x, err := newExpander(l.ctx, l.Program, l.tree)
	if err != nil {
		return nil, err
	}
	recorder := g.newRecorder()
	for _, wanted := range edges {
		batch, err := x.expand(l.Program.State(path.Last()))
		if err != nil {
			return nil, err
		}
		record, err := recorder.find(batch, wanted)
		if err != nil {
			return nil, err
		}
		path = append(path, record)
	}
	return path, nil
}

// An expander gives the batch of one state at a time.
type expander struct {
	stepper *step.Stepper
	codec   *store.Codec
	source  [1]store.Key
}

func newExpander(ctx context.Context, program *step.Program, tree *store.Tree) (*expander, error) {
	stepper, err := program.NewStepper(ctx)
	return &expander{stepper: stepper, codec: tree.NewCodec()}, err
}

func (x *expander) keyOf(state []byte) (store.Key, error) {
	copy(x.stepper.Batch(1).StateAt(0), state)
	keys, err := x.codec.EncodeAny(x.stepper.Batch(1))
	if err != nil {
		return 0, err
	}
	return keys[0], nil
}

func (x *expander) expand(state []byte) (reach.Batch, error) {
	key, err := x.keyOf(state)
	if err != nil {
		return reach.Batch{}, err
	}
	return x.expandKey(key)
}

func (x *expander) expandKey(key store.Key) (reach.Batch, error) {
	x.source[0] = key
	x.codec.Decode(x.source[:], x.stepper.Batch(1))
	steps, err := x.stepper.Expand(0, 1)
	if err != nil {
		return reach.Batch{}, err
	}
	targets, err := x.codec.Encode(steps.Records)
	return reach.Batch{Sources: x.source[:], Steps: &steps, Targets: targets}, err
}
