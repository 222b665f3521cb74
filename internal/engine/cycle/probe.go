package cycle

import (
	"errors"
	"slices"
	"time"

	"whorl.example/whorl/internal/engine"
	"whorl.example/whorl/internal/engine/reach"
	"whorl.example/whorl/internal/step"
	"whorl.example/whorl/internal/store"
)

const firstQuota, largestQuota = 1 << 11, 1 << 20

// probe dives depth first, for longer and longer, and looks for a good cycle
// among the states of each dive. It works a small part of the time.
func (l *listener) probe() {
	if !l.sleep(engine.ProbeDelay) {
		return
	}
	x, err := newExpander(l.ctx, l.Program, l.tree)
	if err != nil {
		return
	}
	for order := new(engine.Order); l.probed == nil && err == nil; {
		l.probed, err = l.dive(x, order, min(firstQuota<<min(order.NextDive(), 16), largestQuota))
	}
	switch {
	case err == nil && l.sleep(engine.Patience):
		l.cancel(errFound)
	case errors.Is(err, step.ErrSlots):
		l.cancel(err)
	}
}

// sleep reports whether the search is still running after some time.
func (l *listener) sleep(length time.Duration) bool {
	select {
	case <-l.ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// dive explores up to quota states, and returns a lasso among them or nil.
func (l *listener) dive(x *expander, order *engine.Order, quota int) (*Lasso, error) {
	cycles, err := newGraph(l.Program, l.Acceptance, l.Budget)
	defer cycles.free()
	if err != nil {
		return nil, err
	}
	// The other steps are needed for the way to the cycle.
	all := &graph{program: l.Program, acceptance: l.Acceptance, everything: true, nodes: cycles.nodes, labels: cycles.labels}
	all.edges.Budget, all.runs.Budget = l.Budget, l.Budget
	defer all.free()
	start, err := x.stepper.Start()
	if err != nil {
		return nil, err
	}
	first, err := x.keyOf(l.Program.State(start))
	if err != nil {
		return nil, err
	}
	const root = 1
	if _, err = new(store.Numbers).Of(all.nodes, []store.Key{first}); err != nil {
		return nil, err
	}

	recorders, stack := []*recorder{cycles.newRecorder(), all.newRecorder()}, []visit{{node: root}}
	const burst = time.Millisecond
	for began := time.Now(); len(stack) > 0 && quota > 0; quota-- {
		top := stack[len(stack)-1]
		batch, err := x.expandKey(all.nodes.Value(top.node))
		for _, r := range recorders {
			if err == nil {
				err = r.record(batch)
			}
		}
		if err != nil {
			return nil, err
		}
		stack = recorders[1].descend(stack[:len(stack)-1], batch, order.Sort(batch.Steps, top.mover))
		if worked := time.Since(began); worked > burst {
			if !l.sleep(worked * engine.ProbeShare) {
				return nil, l.ctx.Err()
			}
			began = time.Now()
		}
	}

	began := time.Now()
	component, err := cycles.fairComponent(l.ctx, 1)
	if component == nil || err != nil {
		if !l.sleep(max(burst, time.Since(began)) * engine.ProbeShare) {
			return nil, l.ctx.Err()
		}
		return nil, err
	}
	var way []edge
	entry := node(root)
	if inside := all.membership(component); !inside(root) {
		way = all.nearest(root, func(node) bool { return true }, func(e edge) bool { return inside(e.to) })
		entry = way[len(way)-1].to
	}
	at := slices.Index(component, entry)
	component[0], component[at] = component[at], component[0]
	stem, err := l.follow(all, engine.Path{start}, way)
	if err != nil {
		return nil, err
	}
	return l.closeLoop(cycles, stem, component)
}

// A visit is a node that a dive has yet to expand, and who moved into it.
type visit struct {
	node  node
	mover int
}

// descend pushes the targets of a batch that r has just recorded, the first to
// try last, and then pops the nodes that have been expanded.
func (r *recorder) descend(stack []visit, batch reach.Batch, order []int) []visit {
	expanded := func(n node) bool {
		from, _ := r.span(n)
		return n == 0 || from != 0
	}
	for _, inside := range []bool{false, true} {
		for _, choice := range slices.Backward(order) {
			record := batch.Steps.At(choice)
			if to := r.words[runHeader+choice]; !expanded(to) && record.HasMark(r.acceptance.Inside) == inside {
				stack = append(stack, visit{to, record.Mover()})
			}
		}
	}
	for len(stack) > 0 && expanded(stack[len(stack)-1].node) {
		stack = stack[:len(stack)-1]
	}
	return stack
}
