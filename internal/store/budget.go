// Package store holds the states that a search has seen, without loss and in
// little memory, for any number of workers at once.
package store

import (
	"errors"
	"sync/atomic"
	"unsafe"
)

// ErrMemory says that a Budget is spent, or that the system has no more memory.
var ErrMemory = errors.New("out of memory")

// A Budget counts the memory of a search against a limit. It is safe for
// concurrent use.
type Budget struct {
	limit      uint64
	used, peak atomic.Int64
}

// NewBudget returns a budget of limit bytes.
func NewBudget(limit uint64) *Budget { return &Budget{limit: limit} }

// Peak returns the most bytes that have been taken at once since ResetPeak.
func (b *Budget) Peak() uint64 { return uint64(b.peak.Load()) }

// ResetPeak forgets what has been returned.
func (b *Budget) ResetPeak() { b.peak.Store(b.used.Load()) }

// Take accounts for memory that the caller is about to use.
func (b *Budget) Take(bytes int) error {
	used := b.used.Add(int64(bytes))
	if uint64(used) > b.limit {
		b.Return(bytes)
		return ErrMemory
	}
	for peak := b.peak.Load(); used > peak && !b.peak.CompareAndSwap(peak, used); {
		peak = b.peak.Load()
	}
	return nil
}

// Return undoes Take.
func (b *Budget) Return(bytes int) { b.used.Add(-int64(bytes)) }

// leastMapped is the size from which arrays are kept outside Go's heap, where
// they can have huge pages and go back to the system at once.
const leastMapped = 128 << 10

// An Array is zeroed memory that is counted in a Budget. T must have no pointers.
type Array[T any] struct {
	Items []T

	budget  *Budget
	bytes   int
	mapping []byte
}

// NewArray allocates count items. Free them when done.
func NewArray[T any](budget *Budget, count int) (Array[T], error) {
	var item T
	array := Array[T]{budget: budget, bytes: count * int(unsafe.Sizeof(item))}
	if err := budget.Take(array.bytes); err != nil {
		return Array[T]{}, err
	}
	if array.bytes < leastMapped || !canMap {
		array.Items = make([]T, count)
		return array, nil
	}
	mapping, start, err := mapMemory(array.bytes)
	if err != nil {
		budget.Return(array.bytes)
		return Array[T]{}, ErrMemory
	}
	array.mapping, array.Items = mapping, unsafe.Slice((*T)(unsafe.Pointer(&mapping[start])), count)
	return array, nil
}

// Free gives the memory back. The zero Array may be freed too.
func (a *Array[T]) Free() {
	if a.budget != nil {
		a.budget.Return(a.bytes)
	}
	if a.mapping != nil {
		unmapMemory(a.mapping)
	}
	*a = Array[T]{}
}

// discard lets the system take back some whole pages, which are not read again.
func (a *Array[T]) discard(from, to int) {
	if a.mapping != nil {
		items := a.Items[from:to]
		discardMemory(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), len(items)*int(unsafe.Sizeof(items[0]))))
	}
}
