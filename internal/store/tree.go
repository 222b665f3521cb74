package store

import (
	"encoding/binary"
	"sync"

	"whorl.example/whorl/internal/step"
)

// A Key stands for one state of a Tree.
type Key = uint64

// A Tree compresses states to keys (Laarman, van de Pol and Weber, "Parallel
// Recursive State Compression for Free", 2011). It numbers the values of each
// piece of up to eight bytes, then the pairs of those numbers, and so on. The
// pair at the root is the key. Each node has a table of its own, which keeps
// the numbers small and so the keys short.
type Tree struct {
	format step.Format
	budget *Budget
	// nodes are in preorder, and pieces in order of offset.
	nodes  []node
	pieces []piece
	// lock is held for writing while a table grows.
	lock sync.RWMutex
}

// A piece is a run of bytes in a record.
type piece struct {
	offset int
	mask   uint64
	// bit is set in the changes of a step that alters it. Pieces may share one.
	bit uint64
}

func (p *piece) of(record []byte) uint64 {
	return binary.LittleEndian.Uint64(record[p.offset:]) & p.mask
}

type node struct {
	// piece is set in a leaf, and children otherwise.
	piece    *piece
	children [2]int
	// bits are those of all pieces below.
	bits  uint64
	table table
}

// NewTree returns an empty tree for the states of records. Free it when done.
func NewTree(format step.Format, budget *Budget) (*Tree, error) {
	t := &Tree{format: format, budget: budget}
	count := max(2, (format.Width+7)/8)
	t.pieces = make([]piece, count)
	for i := range t.pieces {
		from, to := i*format.Width/count, (i+1)*format.Width/count
		t.pieces[i] = piece{offset: format.Header + from, mask: 1<<(8*(to-from)) - 1, bit: 1 << (i * min(count, 64) / count)}
	}
	t.nodes = make([]node, 0, 2*count-1)
	t.addNode(t.pieces)
	for i := 1; i < len(t.nodes); i++ {
		if err := t.nodes[i].table.grow(budget); err != nil {
			t.Free()
			return nil, err
		}
	}
	return t, nil
}

func (t *Tree) addNode(pieces []piece) int {
	index := len(t.nodes)
	t.nodes = t.nodes[:index+1]
	n := &t.nodes[index]
	if len(pieces) == 1 {
		n.piece, n.bits = &pieces[0], pieces[0].bit
		return index
	}
	half := len(pieces) / 2
	n.children = [2]int{t.addNode(pieces[:half]), t.addNode(pieces[half:])}
	n.bits = t.nodes[n.children[0]].bits | t.nodes[n.children[1]].bits
	return index
}

// Free gives the tree's memory back.
func (t *Tree) Free() {
	for i := range t.nodes {
		t.nodes[i].table.free()
	}
}
