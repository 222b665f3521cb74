package reach

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"whorl.example/whorl/internal/engine"
	"whorl.example/whorl/internal/step"
	"whorl.example/whorl/internal/store"
)

const (
	firstQuota, largestQuota = 1 << 15, 1 << 23
	bitsPerState             = 16
)

// A probe dives depth first, to find goals that lie too deep for the
// breadth-first search to reach soon. Its dives get longer as time goes on. It
// forgets and confuses states, and so proves nothing.
type probe struct {
	run     *run
	stepper *step.Stepper
	spent   time.Duration

	order engine.Order
	quota int
	seen  store.Array[uint64]
	// record is the last on the stack; undo leads back to those before.
	record step.Record
	stack  store.List[frame]
	undo   store.List[change]

	// candidates are what it has found and not yet reported.
	candidates []candidate
	wanted     uint64
}

// A frame is a state on the stack, and the choice that leads to the next.
type frame struct{ choice, undo int32 }

// A change is a word of a record and its old value.
type change struct {
	offset int
	word   uint64
}

type candidate struct {
	goal    int
	choices []int
	due     time.Time
}

func newProbe(r *run, stepper *step.Stepper) *probe {
	p := &probe{run: r, stepper: stepper, wanted: r.open, spent: engine.ProbeDelay / engine.ProbeShare}
	p.stack.Budget, p.undo.Budget = r.Budget, r.Budget
	return p
}

func (p *probe) free() {
	p.seen.Free()
	p.stack.Free()
	p.undo.Free()
}

// takeTurn probes if that is due, and reports whether a candidate is.
func (p *probe) takeTurn() (attention bool, err error) {
	now := time.Now()
	if len(p.candidates) > 0 && now.After(p.candidates[0].due) {
		return true, nil
	}
	if p.wanted &= p.run.open; p.wanted == 0 || now.Sub(p.run.began) < p.spent*engine.ProbeShare {
		return false, nil
	}
	const movesPerTurn = 128
	for i := 0; i < movesPerTurn && err == nil; i++ {
		err = p.move()
	}
	p.spent += time.Since(now)
	return false, err
}

func (p *probe) restart() (err error) {
	p.quota = min(firstQuota<<min(2*p.order.NextDive(), 16), largestQuota)
	p.seen.Free()
	if p.seen, err = store.NewArray[uint64](p.run.Budget, p.quota*bitsPerState/64); err != nil {
		return err
	}
	p.record = slices.Clone(p.run.start)
	p.stack.Truncate(0)
	p.undo.Truncate(0)
	p.visit(p.run.Program.State(p.record))
	return nil
}

// visit marks a state, and reports whether it seems to be new.
func (p *probe) visit(state []byte) bool {
	hash := xxh3.HashSeed(state, uint64(p.order.Dives))
	word := &p.seen.Items[hash>>32&uint64(len(p.seen.Items)-1)]
	bits := uint64(1)<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63)
	fresh := *word&bits != bits
	*word |= bits
	return fresh
}

// move takes one step forward, or else one back.
func (p *probe) move() error {
	if p.quota == 0 {
		if err := p.restart(); err != nil {
			return err
		}
	}
	program := p.run.Program
	steps, err := p.stepper.Successors(program.State(p.record))
	if err != nil {
		return err
	}
	reached(p.run.Goals, p.wanted, program.Layout, p.stepper.Batch(1), &steps, p.found)
	for _, choice := range p.order.Sort(&steps, p.record.Mover()) {
		if p.visit(steps.StateAt(choice)) {
			p.quota--
			return p.push(choice, steps.At(choice))
		}
	}
	p.pop()
	return nil
}

func (p *probe) push(choice int, next step.Record) error {
	if err := p.stack.Push(frame{int32(choice), int32(p.undo.Len())}); err != nil {
		return err
	}
	for offset := p.run.Program.Header; offset < len(next); offset += 8 {
		if old := binary.LittleEndian.Uint64(p.record[offset:]); old != binary.LittleEndian.Uint64(next[offset:]) {
			if err := p.undo.Push(change{offset, old}); err != nil {
				return err
			}
		}
	}
	copy(p.record, next)
	if p.undo.Len() > 2*largestQuota {
		p.quota = 0
	}
	return nil
}

func (p *probe) pop() {
	depth := p.stack.Len() - 1
	if depth < 0 {
		p.quota = 0
		return
	}
	first := int(p.stack.At(depth).undo)
	for i := first; i < p.undo.Len(); i++ {
		binary.LittleEndian.PutUint64(p.record[p.undo.At(i).offset:], p.undo.At(i).word)
	}
	p.undo.Truncate(first)
	p.stack.Truncate(depth)
}

func (p *probe) found(goal, _, choice int) {
	var choices []int
	for depth := range p.stack.Len() {
		choices = append(choices, int(p.stack.At(depth).choice))
	}
	if choice >= 0 {
		choices = append(choices, choice)
	}
	p.wanted &^= 1 << goal
	p.candidates = append(p.candidates, candidate{goal, choices, time.Now().Add(engine.Patience)})
}

// reportProbes shortens and reports the candidates that are due, or all of them.
func (r *run) reportProbes(all bool) error {
	p := r.probe
	for len(p.candidates) > 0 && (all || time.Now().After(p.candidates[0].due)) {
		next := p.candidates[0]
		p.candidates = p.candidates[1:]
		if r.open&(1<<next.goal) == 0 {
			continue
		}
		// A stepper of its own keeps working after the search is cancelled.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), time.Minute)
		path, err := Shorten(ctx, r.Program, r.Goals[next.goal], next.choices)
		cancel()
		if err == nil {
			err = r.report(Finding{Goal: next.goal, Path: path})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
