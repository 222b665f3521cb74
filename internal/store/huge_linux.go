//go:build !race

package store

import "golang.org/x/sys/unix"

// preferHugePages is advice, which a system without them refuses.
func preferHugePages(pages []byte) { _ = unix.Madvise(pages, unix.MADV_HUGEPAGE) }
