//go:build unix && !race

package store

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const canMap = true

// mapMemory maps at least size bytes, which begin at start.
func mapMemory(size int) (mapping []byte, start int, err error) {
	mapping, err = unix.Mmap(-1, 0, size+hugePage, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, 0, err
	}
	start = int(-uintptr(unsafe.Pointer(&mapping[0])) % hugePage)
	preferHugePages(mapping[start : start+size])
	return mapping, start, nil
}

// These fail only on memory that is not mapped, and then nothing is lost.

func unmapMemory(mapping []byte) { _ = unix.Munmap(mapping) }

func discardMemory(pages []byte) { _ = unix.Madvise(pages, unix.MADV_DONTNEED) }
