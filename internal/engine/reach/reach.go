// Package reach explores every reachable state, breadth first and on all
// cores, looking for steps and states that are goals.
package reach

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"whorl.example/whorl/internal/engine"
	"whorl.example/whorl/internal/step"
	"whorl.example/whorl/internal/store"
)

// A Goal is a step with one of Flags, or a state with no step that Stuck accepts.
type Goal struct {
	Flags step.Flags
	Stuck func(step.State) bool
}

// A Finding is a path to a goal.
type Finding struct {
	// Goal is an index into Search.Goals.
	Goal     int
	Path     engine.Path
	Shortest bool
}

// A Search looks for goals. With none, it counts states.
type Search struct {
	engine.Resources
	Program *step.Program
	// Goals has at most 64 entries.
	Goals []Goal
	// Found is called once for each goal that is reached. The search waits for it.
	Found func(Finding) error
	// Listener may be nil.
	Listener Listener
}

// A Listener sees all steps of a search.
type Listener interface {
	// Begin gives it the search's tree, which lasts until End.
	Begin(*store.Tree) error
	// Ear returns what one worker calls with each batch.
	Ear() func(Batch) error
	// Rest is called between levels, and after the last, while workers are idle.
	// It can have the path to any state that it has seen. An error ends the search.
	Rest(last bool, pathTo func(StateID) (engine.Path, error)) error
	End()
}

// A Batch is some states, their steps, and the keys of both. It is valid during the call.
type Batch struct {
	// First is the state with the first of Sources. The others have the next ids.
	First   StateID
	Sources []store.Key
	Steps   *step.Steps
	Targets []store.Key
}

// An Outcome describes a search that has ended without an error. It has seen
// every state, or else found every goal.
type Outcome struct {
	Complete bool
	// Flags has the flags of all steps.
	Flags    step.Flags
	Coverage step.Coverage
}

// run is the state of a Search.
type run struct {
	Search
	ctx     context.Context
	began   time.Time
	tree    *store.Tree
	visited *store.Set
	start   step.Record
	workers []*worker
	// open has a bit for each goal that has not been found.
	open uint64
	// probe is nil in a count.
	probe *probe

	// shares is the current level, and taken counts those that workers have begun.
	shares []share
	taken  atomic.Int64
	// pause asks workers to return after the share in hand.
	pause atomic.Bool
}

// Run searches. Its error is store.ErrMemory, step.ErrSlots, the cause of the
// context's end, or what Found returned.
func (s Search) Run(ctx context.Context) (Outcome, error) {
	r := &run{Search: s, ctx: ctx, began: time.Now(), open: 1<<len(s.Goals) - 1}
	defer context.AfterFunc(ctx, func() { r.pause.Store(true) })()
	defer r.free()
	err := r.begin()
	complete := false
	for err == nil && !complete && !r.satisfied() {
		if err = r.expandLevel(); err == nil && !r.satisfied() {
			if complete = !r.nextLevel(); r.Listener != nil {
				err = r.Listener.Rest(complete, func(state StateID) (engine.Path, error) { return r.pathTo(state, -1) })
			}
		}
	}
	// A goal that only a probe has reached is reported even if time is up.
	if r.probe != nil {
		if reportErr := r.reportProbes(true); err == nil {
			err = reportErr
		}
	}
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Complete: complete, Flags: r.start.Flags()}
	var steppers []*step.Stepper
	for _, w := range r.workers {
		outcome.Flags |= w.flags
		steppers = append(steppers, w.stepper)
	}
	outcome.Coverage = r.Program.Coverage(steppers)
	return outcome, nil
}

func (r *run) satisfied() bool { return len(r.Goals) > 0 && r.open == 0 }

func (r *run) begin() error {
	stepper, err := r.Program.NewStepper(r.ctx)
	if err != nil {
		return err
	}
	if r.start, err = stepper.Start(); err != nil {
		return err
	}
	sample, err := wander(stepper, r.start)
	if err != nil {
		return err
	}
	if r.tree, err = store.NewTree(r.Program.Format, sample, r.Budget); err != nil {
		return err
	}
	if r.Listener != nil {
		if err = r.Listener.Begin(r.tree); err != nil {
			return err
		}
	}
	if r.visited, err = store.NewSet(r.Budget, r.Workers); err != nil {
		return err
	}
	w := r.addWorker(stepper)
	for goal := range r.Goals {
		if r.start.Flags()&r.Goals[goal].Flags != 0 {
			if err = r.report(Finding{goal, engine.Path{r.start}, true}); err != nil {
				return err
			}
		}
	}
	if r.start.Flags()&step.Faulted != 0 {
		return nil
	}
	if len(r.Goals) > 0 {
		r.probe = newProbe(r, w.stepper)
	}
	if err = w.addInitial(r.Program.State(r.start)); err != nil {
		return err
	}
	r.nextLevel()
	r.Meter.Depth.Store(0)
	return nil
}

func (r *run) free() {
	for _, w := range r.workers {
		w.free()
	}
	if r.probe != nil {
		r.probe.free()
	}
	if r.visited != nil {
		r.visited.Free()
	}
	if r.tree != nil {
		if r.Listener != nil {
			r.Listener.End()
		}
		r.tree.Free()
	}
}

// nextLevel makes the states that the workers have found the current level, and
// reports whether there are any.
func (r *run) nextLevel() bool {
	total := 0
	for _, w := range r.workers {
		total += w.next.Len()
	}
	// A narrow level is cut finer, so that it still keeps all workers busy.
	const smallestShare, sharesPerWorker = 32, 4
	size := min(r.Program.BatchSize(), max(smallestShare, total/(sharesPerWorker*r.Workers)))
	r.shares = r.shares[:0]
	for _, w := range r.workers {
		r.shares = w.turnOver(r.shares, size)
	}
	r.taken.Store(0)
	if total > 0 {
		r.Meter.Depth.Add(1)
	}
	return total > 0
}

// expandLevel expands the current level, or stops when no goal is left.
func (r *run) expandLevel() error {
	for left := len(r.shares); left > 0 && !r.satisfied(); left = len(r.shares) - int(r.taken.Load()) {
		r.pause.Store(false)
		if r.ctx.Err() != nil {
			return context.Cause(r.ctx)
		}
		// Waking a worker costs as much as a few shares.
		const sharesPerWorker = 3
		busy := max(1, min(r.Workers, left/sharesPerWorker))
		for len(r.workers) < busy {
			stepper, err := r.Program.NewStepper(r.ctx)
			if err != nil {
				return err
			}
			r.addWorker(stepper)
		}
		var group sync.WaitGroup
		for _, w := range r.workers[1:busy] {
			group.Go(w.work)
		}
		r.workers[0].work()
		group.Wait()
		if err := r.collect(); err != nil {
			return err
		}
	}
	return nil
}

// collect reports what the workers have found, and then their first error.
func (r *run) collect() error {
	for _, w := range r.workers {
		for _, hit := range w.hits {
			if r.open&(1<<hit.goal) == 0 {
				continue
			}
			path, err := r.pathTo(hit.state, hit.choice)
			if err == nil {
				err = r.report(Finding{hit.goal, path, true})
			}
			if err != nil {
				return err
			}
		}
		w.hits = w.hits[:0]
	}
	if i := slices.IndexFunc(r.workers, func(w *worker) bool { return w.err != nil }); i >= 0 {
		return r.workers[i].err
	}
	if r.probe != nil {
		return r.reportProbes(false)
	}
	return nil
}

func (r *run) report(finding Finding) error {
	r.open &^= 1 << finding.Goal
	return r.Found(finding)
}

// reached calls found for the wanted goals that steps show. The choice is the
// step's index among those of its source, or -1 if the source itself is the goal.
func reached(goals []Goal, wanted uint64, layout *step.Layout, sources step.Records, steps *step.Steps, found func(goal, source, choice int)) {
	for index, goal := range goals {
		if wanted&(1<<index) == 0 {
			continue
		}
		for i := 0; steps.Flags&goal.Flags != 0 && i < steps.Len(); i++ {
			if record := steps.At(i); record.Flags()&goal.Flags != 0 {
				found(index, record.Source(), i-steps.Start(record.Source()))
				break
			}
		}
		for source := steps.From; goal.Stuck != nil && source < steps.To; source++ {
			if steps.Count(source) == 0 && goal.Stuck(layout.View(sources.StateAt(source))) {
				found(index, source, -1)
				break
			}
		}
	}
}
