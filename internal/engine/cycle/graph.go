package cycle

import (
	"errors"
	"slices"
	"sync"

	"whorl.example/whorl/internal/engine/reach"
	"whorl.example/whorl/internal/step"
	"whorl.example/whorl/internal/store"
)

// A node numbers a state, from 1.
type node = uint32

// An edge is a step. It leads to node zero if it is on offer but may not be part
// of a cycle. Its label numbers its marks and its initiator.
type edge struct {
	to    node
	label uint32
}

// A graph has the Inside steps of the states that have been expanded.
type graph struct {
	program    *step.Program
	acceptance Acceptance
	budget     *store.Budget
	// tree gives the keys that nodes number. The graph does not own it.
	tree *store.Tree
	// everything says that it has all steps instead, and no labels.
	everything bool

	nodes, labels *store.Numbering
	// labelled says that each edge takes a second word.
	labelled bool

	lock sync.Mutex
	// edges has a run for each node with any: the node's origin in two words,
	// the number of edges, and the edges. Runs are in breadth-first order.
	edges store.List[uint32]
	// runs says where the edges of each node begin, or is zero.
	runs store.List[int]
}

const runHeader = 3

func newGraph(program *step.Program, acceptance Acceptance, tree *store.Tree, budget *store.Budget) (g *graph, err error) {
	g = &graph{program: program, acceptance: acceptance, tree: tree, budget: budget, labelled: acceptance.needsLabels()}
	g.edges.Budget, g.runs.Budget = budget, budget
	g.nodes, err = store.NewNumbering(budget)
	var labelsErr error
	g.labels, labelsErr = store.NewNumbering(budget)
	return g, errors.Join(err, labelsErr)
}

func (g *graph) free() {
	g.nodes.Free()
	g.labels.Free()
	g.edges.Free()
	g.runs.Free()
}

func (g *graph) edgeSize() int {
	if g.labelled {
		return 2
	}
	return 1
}

// span returns where the edges of n are.
func (g *graph) span(n node) (from, to int) {
	if int(n) < g.runs.Len() {
		from = *g.runs.At(int(n))
	}
	if from == 0 {
		return 0, 0
	}
	return from, from + int(*g.edges.At(from - 1))*g.edgeSize()
}

// edgesOf calls visit for each edge of n.
func (g *graph) edgesOf(n node, visit func(edge)) {
	for at, end := g.span(n); at < end; at += g.edgeSize() {
		e := edge{to: *g.edges.At(at)}
		if g.labelled {
			e.label = *g.edges.At(at + 1)
		}
		visit(e)
	}
}

// origin returns the search's name for a node that has edges.
func (g *graph) origin(n node) reach.StateID {
	at := *g.runs.At(int(n)) - runHeader
	return reach.StateID(*g.edges.At(at)) | reach.StateID(*g.edges.At(at + 1))<<32
}

// A recorder adds the steps of one worker to a graph.
type recorder struct {
	*graph
	// kept are the indices of the steps that become edges.
	kept []int32
	// keys has the targets of those, and then their sources.
	keys, chunks              []uint64
	nodeNumbers, labelNumbers store.Numbers
	words                     []uint32
	starts                    []int
}

func (g *graph) newRecorder() *recorder { return &recorder{graph: g} }

// convert numbers the targets and then the sources of the steps to keep, and their labels.
func (r *recorder) convert(b reach.Batch) (nodes []node, labels []uint32, err error) {
	count := b.Steps.Len()
	r.kept, r.keys = r.kept[:0], r.keys[:0]
	for i := range count {
		if r.everything || b.Steps.At(i).HasMark(r.acceptance.Inside) {
			r.kept, r.keys = append(r.kept, int32(i)), append(r.keys, b.Targets[i])
		}
	}
	previous := -1
	for _, i := range r.kept {
		if source := b.Steps.At(int(i)).Source(); source != previous {
			r.keys, previous = append(r.keys, b.Sources[source]), source
		}
	}
	if nodes, err = r.nodeNumbers.Of(r.nodes, r.keys); err != nil {
		return nil, nil, err
	}
	const ending = step.Faulted | step.Refuted
	if avoid := r.acceptance.Avoid; b.Steps.Flags&ending != 0 || avoid >= 0 && !r.everything {
		for j, i := range r.kept {
			if record := b.Steps.At(int(i)); record.Flags()&ending != 0 || avoid >= 0 && !r.everything && record.HasMark(avoid) {
				nodes[j] = 0
			}
		}
	}
	if r.labelled {
		labels, err = r.label(b.Steps)
	}
	return nodes, labels, err
}

// label numbers the marks of the kept steps, 32 at a time, each time paired with
// the number so far. That starts as the initiator.
func (r *recorder) label(steps *step.Steps) (labels []uint32, err error) {
	for word := 0; 32*word < r.program.Marks && err == nil; word++ {
		r.chunks = r.chunks[:0]
		for j, i := range r.kept {
			record := steps.At(int(i))
			soFar := uint32(record.Initiator() + 1)
			if word > 0 {
				soFar = labels[j]
			}
			r.chunks = append(r.chunks, uint64(soFar)<<32|uint64(record.MarkWord(word)))
		}
		labels, err = r.labelNumbers.Of(r.labels, r.chunks)
	}
	return labels, err
}

func (r *recorder) record(b reach.Batch) error {
	nodes, labels, err := r.convert(b)
	if err != nil || len(r.kept) == 0 {
		return err
	}
	words, starts, previous := r.words[:0], r.starts[:0], -1
	for j, i := range r.kept {
		if source := b.Steps.At(int(i)).Source(); source != previous {
			origin := b.First + reach.StateID(source)
			words, previous = append(words, uint32(origin), uint32(origin>>32), 0), source
			starts = append(starts, len(words))
		}
		words[starts[len(starts)-1]-1]++
		if words = append(words, nodes[j]); r.labelled {
			words = append(words, labels[j])
		}
	}
	r.words, r.starts = words, starts
	sources := nodes[len(r.kept):]

	r.lock.Lock()
	defer r.lock.Unlock()
	if err := r.runs.Extend(int(slices.Max(sources)) + 1); err != nil {
		return err
	}
	for k, source := range sources {
		*r.runs.At(int(source)) = r.edges.Len() + starts[k]
	}
	return r.edges.Append(words...)
}

// find returns the index of the step of a batch that an edge stands for.
func (r *recorder) find(b reach.Batch, wanted edge) (int, error) {
	nodes, labels, err := r.convert(b)
	if err != nil {
		return 0, err
	}
	for j, i := range r.kept {
		if nodes[j] == wanted.to && (!r.labelled || labels[j] == wanted.label) {
			return int(i), nil
		}
	}
	return 0, errors.New("internal error: an edge of the graph is no step of the model")
}
