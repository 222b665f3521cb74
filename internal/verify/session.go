package verify

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"whorl.example/whorl/internal/engine"
	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/result"
	"whorl.example/whorl/internal/store"
)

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
	OnProgress func(result.Progress)
	OnVerdict  func(result.Check)
}

// A session is one call of Check or Count.
type session struct {
	model   *model.Model
	options Options
	began   time.Time
	// ctx ends with the user's context, the time limit or the grace.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// graceTimer runs from the first violation.
	graceTimer *time.Timer

	budget *store.Budget
	meter  engine.Meter
	// slots is the room for processes that searches have turned out to need.
	slots int
	// choices are the edges of each of the options' FairChoices.
	choices []map[*model.Edge]bool

	// calling is held during the user's callbacks.
	calling sync.Mutex
	report  result.Report
}

func newSession(ctx context.Context, m *model.Model, options Options) (s *session, done func()) {
	s = &session{model: m, options: options, began: time.Now()}
	if s.options.Workers <= 0 {
		s.options.Workers = runtime.GOMAXPROCS(0)
	}
	if s.options.Memory == 0 {
		s.options.Memory = defaultMemory()
	}
	s.budget = store.NewBudget(s.options.Memory)
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	stop := func() {}
	if options.Timeout > 0 {
		s.ctx, stop = context.WithTimeoutCause(s.ctx, options.Timeout, fmt.Errorf("the time limit of %v was reached", options.Timeout))
	}
	return s, func() {
		if s.graceTimer != nil {
			s.graceTimer.Stop()
		}
		stop()
		s.cancel(nil)
	}
}

func (s *session) resources() engine.Resources {
	s.budget.ResetPeak()
	return engine.Resources{Workers: s.options.Workers, Budget: s.budget, Meter: &s.meter}
}

func (s *session) size() result.Size {
	return result.Size{
		States: s.meter.States.Load(), Transitions: s.meter.Transitions.Load(),
		Depth: int(s.meter.Depth.Load()), Bytes: s.budget.Peak(),
	}
}

// reason words the error that ended a search.
func (s *session) reason(err error) string {
	if errors.Is(err, store.ErrMemory) {
		return fmt.Sprintf("the memory limit of %d MiB was reached", (s.options.Memory+1<<20-1)>>20)
	}
	return fmt.Sprint(err)
}

func (s *session) announce(c *check) {
	s.calling.Lock()
	defer s.calling.Unlock()
	if c.announced = true; s.options.OnVerdict != nil {
		s.options.OnVerdict(c.Check)
	}
}

// showProgress reports the meter until stop is called.
func (s *session) showProgress(checks []*check) (stop func()) {
	if s.options.OnProgress == nil {
		return func() {}
	}
	const period = 250 * time.Millisecond
	began, ticker, stopped := time.Now(), time.NewTicker(period), make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-ticker.C:
				s.calling.Lock()
				progress := result.Progress{Size: s.size(), Seconds: time.Since(began).Seconds()}
				for _, c := range checks {
					if !c.announced {
						progress.Checks = append(progress.Checks, c.Name)
					}
				}
				s.options.OnProgress(progress)
				s.calling.Unlock()
			}
		}
	})
	return func() {
		ticker.Stop()
		close(stopped)
		running.Wait()
	}
}
