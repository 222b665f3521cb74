package store

import (
	"sync"

	"whorl.example/whorl/internal/step"
)

// A Key stands for one state of a Tree. It is not zero, and lacks the highest bit.
type Key = uint64

// A Tree compresses states to keys (Laarman, van de Pol and Weber, "Parallel
// Recursive State Compression for Free", 2011). It numbers the values of each
// piece of up to eight bytes, then the pairs of those numbers, and so on. The
// pair at the root is the key. Each node has a table of its own, which keeps
// the numbers small and so the keys short.
type Tree struct {
	format step.Format
	budget *Budget
	// nodes are in preorder.
	nodes []*node
	// lock is held for writing while a table grows.
	lock sync.RWMutex
}

type node struct {
	index int
	// A leaf has no children. It is the bytes of mask at offset in a record.
	children []*node
	offset   int
	mask     uint64
	// changes are the bits of step.Record.Changes for its bytes.
	changes uint64
	table   table
}

// NewTree returns an empty tree for the states of records. It compresses best
// if the sample, which may be empty, is typical of them. Free it when done.
func NewTree(format step.Format, sample [][]byte, budget *Budget) (*Tree, error) {
	t := &Tree{format: format, budget: budget}
	t.addNode(newShaper(sample, format.Grain()), 0, format.Width)
	for _, n := range t.nodes[1:] {
		if err := n.table.grow(budget); err != nil {
			t.Free()
			return nil, err
		}
	}
	return t, nil
}

func (t *Tree) addNode(shaper *shaper, from, to int) *node {
	n := &node{index: len(t.nodes), offset: t.format.Header + from}
	t.nodes = append(t.nodes, n)
	grain := t.format.Grain()
	n.changes = 1<<((to+grain-1)/grain) - 1<<(from/grain)
	if root := n.index == 0; root || to-from > pieceSize {
		cut := shaper.cut(from, to, root)
		n.children = []*node{t.addNode(shaper, from, cut), t.addNode(shaper, cut, to)}
	} else {
		n.mask = 1<<(8*(to-from)) - 1
	}
	return n
}

// Free gives the tree's memory back.
func (t *Tree) Free() {
	for _, n := range t.nodes {
		n.table.free()
	}
}
