package reach

import (
	"errors"
	"math"
	"time"

	"whorl.example/whorl/internal/engine"
	"whorl.example/whorl/internal/step"
	"whorl.example/whorl/internal/store"
)

// A probe dives depth first, to find goals that lie too deep for the
// breadth-first search to reach soon. It proves nothing.
type probe struct {
	run    *run
	budget *store.Budget
	// It may work while spent is less than its share of the time since began, plus headStart.
	spent, headStart time.Duration

	// The first line follows Spin's order a long way. The other starts over in
	// other orders, for longer and longer. They take turns.
	lines        [2]line
	turns, dives int

	// candidates are what it has found and not yet reported.
	candidates []candidate
	wanted     uint64
}

// A line is one dive after another.
type line struct {
	*diver
	cache cache
	quota uint64
}

// A candidate is a way to a goal. It is due when a shorter one is no longer worth waiting for.
type candidate struct {
	goal    int
	choices []int
	due     time.Time
}

func newProbe(r *run, stepper *step.Stepper) *probe {
	p := &probe{run: r, budget: r.ForProbes(), wanted: r.open, headStart: r.Meter.TakeHeadStart()}
	for i := range p.lines {
		p.lines[i].diver = newDiver(&r.Search, stepper, p.budget)
	}
	return p
}

func (p *probe) free() {
	for i := range p.lines {
		p.lines[i].end()
	}
}

func (l *line) end() {
	l.free()
	l.cache.tags.Free()
	l.done = true
}

// takeTurns probes for as long as that is due, and reports whether a candidate is.
func (p *probe) takeTurns() (attention bool, err error) {
	now := time.Now()
	if len(p.candidates) > 0 && now.After(p.candidates[0].due) {
		return true, nil
	}
	allowed := p.headStart + max(0, now.Sub(p.run.began)-engine.ProbeDelay)/p.run.ProbeShare()
	for p.wanted &= p.run.open; p.wanted != 0 && p.spent < allowed && err == nil && !p.run.pause.Load(); {
		err = p.takeTurn()
		before := now
		now = time.Now()
		p.spent += now.Sub(before)
	}
	if errors.Is(err, step.ErrSlots) {
		p.run.Meter.NoteRestart(p.spent)
	}
	return false, err
}

func (p *probe) takeTurn() (err error) {
	// A long turn for each line lets it keep the cache.
	const turnsInARow = 8
	l := &p.lines[p.turns/turnsInARow%len(p.lines)]
	p.turns++
	if l.done || l.states > l.quota {
		err = p.restart(l)
	}
	var found []candidate
	if err == nil {
		found, err = l.takeTurn(p.wanted)
	}
	for _, next := range found {
		next.due = time.Now().Add(engine.Patience)
		p.wanted &^= 1 << next.goal
		p.candidates = append(p.candidates, next)
	}
	if errors.Is(err, store.ErrMemory) {
		l.end()
		return nil
	}
	return err
}

func (p *probe) restart(l *line) (err error) {
	const firstQuota, longQuota, largestCache = 1 << 13, 1 << 23, 1 << 20
	dive := p.dives
	p.dives++
	if l.quota = min(longQuota, uint64(firstQuota)<<min(dive/engine.Ways, 16)); dive == 0 {
		l.quota = longQuota
	}
	l.end()
	l.cache.hasher = hasher{seed: uint64(dive), mask: math.MaxUint64}
	if l.cache.tags, err = store.NewArray[uint32](p.budget, int(max(1, min(2*l.quota, largestCache, p.budget.Limit()/16)))); err != nil {
		return err
	}
	return l.begin(p.run.start, &l.cache, dive)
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
		r.open &^= 1 << next.goal
		if err := r.ReportShortened(r.ctx, next.goal, next.choices); err != nil {
			return err
		}
	}
	return nil
}
