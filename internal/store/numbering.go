package store

import "sync"

// A Numbering gives 64-bit values, such as keys, the numbers from 1 on. It is
// safe for concurrent use.
type Numbering struct {
	budget *Budget
	lock   sync.RWMutex
	table  table
}

// NewNumbering returns an empty numbering. Free it when done.
func NewNumbering(budget *Budget) (*Numbering, error) {
	n := &Numbering{budget: budget}
	return n, n.table.grow(budget)
}

// Free gives the numbering's memory back.
func (n *Numbering) Free() { n.table.free() }

// Len returns the highest number. Nobody may be adding values.
func (n *Numbering) Len() int { return int(n.table.count.Load()) }

// Value returns what has a number. Nobody may be adding values.
func (n *Numbering) Value(number uint32) uint64 { return n.table.values.Items[number] }

// Numbers is one worker's room for the results of a Numbering.
type Numbers struct{ numbers, missing []uint32 }

// Of returns the numbers of values in n. They are valid until the next call.
func (b *Numbers) Of(n *Numbering, values []uint64) ([]uint32, error) {
	b.numbers, b.missing = sized(b.numbers, len(values)), sized(b.missing, len(values))
	n.lock.RLock()
	defer n.lock.RUnlock()
	return b.numbers, n.table.numberAll(values, b.numbers, b.missing, &n.lock, n.budget)
}
