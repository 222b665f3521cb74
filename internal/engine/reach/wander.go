package reach

import (
	"math/rand/v2"
	"slices"
	"time"

	"whorl.example/whorl/internal/step"
)

// wander returns a sample of states, from random walks. It spends little on a
// model that is small or slow.
func wander(stepper *step.Stepper, start step.Record) (sample [][]byte, err error) {
	const (
		walkers, rounds, roundsPerSample = 64, 512, 8
		mostBytes, mostTime              = 1 << 20, 10 * time.Millisecond
	)
	if start.Flags()&step.Faulted != 0 {
		return nil, nil
	}
	format := stepper.Program().Format
	count, initial := min(walkers, format.BatchSize()), format.State(start)
	for i := range count {
		copy(stepper.Batch(count).StateAt(i), initial)
	}
	random, began := rand.New(rand.NewPCG(1, 1)), time.Now()
	for round := 1; round <= rounds && len(sample)*format.Width < mostBytes && time.Since(began) < mostTime; round++ {
		for from := 0; from < count; {
			steps, err := stepper.Expand(from, count)
			if err != nil {
				return nil, err
			}
			for batch := stepper.Batch(count); from < steps.To; from++ {
				next := initial
				if choices := steps.Count(from); choices > 0 {
					next = steps.StateAt(steps.Start(from) + random.IntN(choices))
				}
				if copy(batch.StateAt(from), next); round%roundsPerSample == 0 {
					sample = append(sample, slices.Clone(next))
				}
			}
		}
	}
	return sample, nil
}
