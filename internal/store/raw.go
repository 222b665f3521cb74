package store

import (
	"unsafe"

	"whorl.example/whorl/internal/step"
)

// A raw is a slice without its length. The inner loops of this package use it
// where bounds checks would crowd their variables out of the registers.
type raw[T any] struct{ first *T }

func rawOf[T any](items []T) raw[T] { return raw[T]{unsafe.SliceData(items)} }

func (r raw[T]) at(index uint64) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(r.first), uintptr(index)*unsafe.Sizeof(*r.first)))
}

// wordAt returns the eight bytes at an offset.
func wordAt(bytes raw[byte], offset uint64) []byte {
	return (*[8]byte)(unsafe.Pointer(bytes.at(offset)))[:]
}

// headerAt returns the header of the record at an offset.
func headerAt(bytes raw[byte], offset uint64) step.Record {
	return (*[step.HeaderSize]byte)(unsafe.Pointer(bytes.at(offset)))[:]
}

// oneIf compiles to an instruction, not a branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// sized returns a slice of count items, in the room of items if it can.
func sized[T any](items []T, count int) []T {
	if count > cap(items) {
		return make([]T, count, 2*count)
	}
	return items[:count]
}
