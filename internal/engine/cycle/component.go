package cycle

import (
	"cmp"
	"context"
	"math"
	"slices"

	"whorl.example/whorl/internal/store"
)

// The rank of a node is zero until it is visited, then the earliest visit that
// it is known to lead back to, and then one of these.
const (
	finished = math.MaxUint32
	inHand   = finished - 1
)

// A decomposer finds strongly connected components, without recursion (Pearce,
// "A Space-Efficient Algorithm for Finding Strongly Connected Components", 2016).
type decomposer struct {
	*judge
	ctx   context.Context
	ranks []uint32
	// visits counts them, calls is the depth-first stack, and open has the
	// visited nodes whose component is not complete.
	visits uint32
	calls  store.List[call]
	open   store.List[node]
	// again has what is left of components that were not fair as a whole.
	again store.List[node]
	// best is the good component that has the node nearest the initial state.
	best []node

	taken, offered, ever, always marks
}

type call struct {
	node node
	// rank is the one that it began with, and open the length of that stack then.
	rank      uint32
	open      uint32
	next, end int
}

// fairComponent returns a set of nodes with a cycle through all of them that
// the acceptance wants, or nil. The first is nearest the initial state. Strong
// fairness drops the nodes that offer what a component never takes, and then
// looks again (Emerson and Lei, 1987).
func (g *graph) fairComponent(ctx context.Context, workers int) ([]node, error) {
	ranks, err := store.NewArray[uint32](g.budget, g.nodes.Len()+1)
	if err != nil {
		return nil, err
	}
	defer ranks.Free()
	if err := g.trim(ctx, ranks.Items, workers); err != nil {
		return nil, err
	}
	d := &decomposer{
		judge: g.newJudge(), ctx: ctx, ranks: ranks.Items,
		taken: g.newMarks(), offered: g.newMarks(), ever: g.newMarks(), always: g.newMarks(),
	}
	d.calls.Budget, d.open.Budget, d.again.Budget = g.budget, g.budget, g.budget
	defer d.calls.Free()
	defer d.open.Free()
	defer d.again.Free()

	for n := 1; n < len(d.ranks) && err == nil; n++ {
		err = d.visit(node(n))
	}
	for from := 0; from < d.again.Len() && err == nil; {
		to := d.again.Len()
		for i := from; i < to; i++ {
			d.ranks[*d.again.At(i)] = 0
		}
		for ; from < to && err == nil; from++ {
			err = d.visit(*d.again.At(from))
		}
	}
	if err != nil {
		return nil, err
	}
	return d.best, nil
}

func (d *decomposer) enter(n node) error {
	from, to := d.span(n)
	if from == to {
		d.ranks[n] = finished
		return nil
	}
	const visitsPerPoll = 1 << 16
	if d.visits++; d.visits%visitsPerPoll == 0 && d.ctx.Err() != nil {
		return context.Cause(d.ctx)
	}
	d.ranks[n] = d.visits
	if err := d.calls.Push(call{n, d.visits, uint32(d.open.Len()), from, to}); err != nil {
		return err
	}
	return d.open.Push(n)
}

// visit completes every component that root leads to.
func (d *decomposer) visit(root node) error {
	if d.ranks[root] != 0 {
		return nil
	}
	d.visits = 0
	err := d.enter(root)
	ranks, size := d.ranks, d.edgeSize()
	for d.calls.Len() > 0 && err == nil {
		top := d.calls.At(d.calls.Len() - 1)
		rank := ranks[top.node]
		for ; top.next < top.end && ranks[*d.edges.At(top.next)] != 0; top.next += size {
			rank = min(rank, ranks[*d.edges.At(top.next)])
		}
		ranks[top.node] = rank
		if top.next < top.end {
			err = d.enter(*d.edges.At(top.next))
			continue
		}
		if d.calls.Truncate(d.calls.Len() - 1); rank == top.rank {
			err = d.complete(int(top.open))
		}
	}
	return err
}

// complete judges the component that is on the open stack from first on.
func (d *decomposer) complete(first int) (err error) {
	each := func(visit func(node)) {
		for i := first; i < d.open.Len(); i++ {
			visit(*d.open.At(i))
		}
	}
	each(func(n node) { d.ranks[n] = inHand })
	if unfair, possible := d.judgeInHand(each); possible && unfair.empty() {
		d.consider(each)
	} else if possible {
		each(func(n node) {
			if !d.offers(n, d.offered).meets(unfair) && err == nil {
				err = d.again.Push(n)
			}
		})
	}
	each(func(n node) { d.ranks[n] = finished })
	d.open.Truncate(first)
	return err
}

// judgeInHand reports whether some cycle in the component could be good, and
// returns the Strong marks that it offers but never takes.
func (d *decomposer) judgeInHand(each func(func(node))) (unfair marks, possible bool) {
	clear(d.taken)
	clear(d.ever)
	copy(d.always, d.weak)
	each(func(n node) {
		clear(d.offered)
		d.edgesOf(n, func(e edge) {
			l := d.label(e)
			if d.offered.add(l.offers); d.ranks[e.to] == inHand {
				d.taken.add(l.takes)
				possible = true
			}
		})
		d.ever.add(d.offered)
		d.always.keep(d.offered)
	})
	d.always.add(d.required)
	d.always.remove(d.taken)
	d.ever.keep(d.strong)
	d.ever.remove(d.taken)
	return d.ever, possible && d.always.empty()
}

// consider makes a good component the best, if it is.
func (d *decomposer) consider(each func(func(node))) {
	nearer := func(a, b node) int { return cmp.Compare(*d.runs.At(int(a)), *d.runs.At(int(b))) }
	better := d.best == nil
	each(func(n node) { better = better || nearer(n, d.best[0]) < 0 })
	if better {
		d.best = d.best[:0]
		each(func(n node) { d.best = append(d.best, n) })
		nearest := slices.Index(d.best, slices.MinFunc(d.best, nearer))
		d.best[0], d.best[nearest] = d.best[nearest], d.best[0]
	}
}
