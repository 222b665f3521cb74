package cycle

import (
	"context"
	"sync"
	"sync/atomic"

	"whorl.example/whorl/internal/store"
)

// trim sets the rank of every node that no cycle leads to, and of node zero, to
// finished. It removes nodes without predecessors for as long as there are any
// (Kahn, 1962). Where a property holds, that often leaves nothing. Unlike a
// depth-first search, it can use all cores and overlap its cache misses.
func (g *graph) trim(ctx context.Context, ranks []uint32, workers int) error {
	// Until the end, ranks count predecessors.
	size := g.edgeSize()
	inParallel(workers, len(ranks), func(_, from, to int) {
		for n := from; n < to; n++ {
			for at, end := g.span(node(n)); at < end; at += size {
				atomic.AddUint32(&ranks[*g.edges.At(at)], 1)
			}
		}
	})
	ranks[0]++

	queue, err := store.NewArray[node](g.budget, len(ranks))
	if err != nil {
		return err
	}
	defer queue.Free()
	var queued atomic.Int64
	enqueue := func(nodes []node) { copy(queue.Items[queued.Add(int64(len(nodes)))-int64(len(nodes)):], nodes) }
	scratch := make([]struct{ targets, freed []node }, workers)
	inParallel(workers, len(ranks), func(worker, from, to int) {
		freed := scratch[worker].freed[:0]
		for n := from; n < to; n++ {
			if ranks[n] == 0 {
				freed = append(freed, node(n))
			}
		}
		enqueue(freed)
		scratch[worker].freed = freed
	})
	for done := 0; done < int(queued.Load()); {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		wave := queue.Items[done:queued.Load()]
		inParallel(workers, len(wave), func(worker, from, to int) {
			targets, freed := scratch[worker].targets[:0], scratch[worker].freed[:0]
			for _, n := range wave[from:to] {
				for at, end := g.span(n); at < end; at += size {
					targets = append(targets, *g.edges.At(at))
				}
			}
			for _, target := range targets {
				if atomic.AddUint32(&ranks[target], ^uint32(0)) == 0 {
					freed = append(freed, target)
				}
			}
			enqueue(freed)
			scratch[worker].targets, scratch[worker].freed = targets, freed
		})
		done += len(wave)
	}
	for n, predecessors := range ranks {
		ranks[n] = 0
		if predecessors == 0 || n == 0 {
			ranks[n] = finished
		}
	}
	return nil
}

// inParallel calls work for stretches of the numbers up to count.
func inParallel(workers, count int, work func(worker, from, to int)) {
	const stretch = 1 << 10
	var taken atomic.Int64
	loop := func(worker int) {
		for to := int(taken.Add(stretch)); to-stretch < count; to = int(taken.Add(stretch)) {
			work(worker, to-stretch, min(to, count))
		}
	}
	var group sync.WaitGroup
	for worker := 1; worker < min(workers, count/(2*stretch)); worker++ {
		group.Go(func() { loop(worker) })
	}
	loop(0)
	group.Wait()
}
