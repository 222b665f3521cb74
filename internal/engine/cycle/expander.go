package cycle

import (
	"slices"

	"whorl.example/whorl/internal/engine"
	"whorl.example/whorl/internal/engine/reach"
	"whorl.example/whorl/internal/step"
	"whorl.example/whorl/internal/store"
)

// An expander gives the batch of one state at a time.
type expander struct {
	stepper *step.Stepper
	codec   *store.Codec
	source  [1]store.Key
}

func newExpander(stepper *step.Stepper, tree *store.Tree) *expander {
	return &expander{stepper: stepper, codec: tree.NewCodec()}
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

// closeLoop extends a path to the first node of a component by a good cycle.
func (x *expander) closeLoop(g *graph, stem engine.Path, component []node) (*Lasso, error) {
	choices, err := x.choicesOf(g, stem.Last(), g.loopIn(component))
	if err != nil {
		return nil, err
	}
	path, err := stem.Follow(x.stepper, choices)
	if err != nil {
		return nil, err
	}
	return &Lasso{path, len(stem) - 1}, nil
}

// choicesOf returns the choices that some edges of g stand for, from a record on.
func (x *expander) choicesOf(g *graph, from step.Record, edges []edge) ([]int, error) {
	recorder, state, choices := g.newRecorder(), slices.Clone(g.program.State(from)), make([]int, len(edges))
	for i, wanted := range edges {
		batch, err := x.expand(state)
		if err != nil {
			return nil, err
		}
		if choices[i], err = recorder.find(batch, wanted); err != nil {
			return nil, err
		}
		copy(state, batch.Steps.StateAt(choices[i]))
	}
	return choices, nil
}
