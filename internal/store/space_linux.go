package store

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// addressSpaceLeft is how much more may be mapped under `ulimit -v`. It leaves
// room for Go's heap, which grows 64 MiB at a time and cannot survive a refusal.
func addressSpaceLeft() uint64 {
	const forGo = 160 << 20
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur == unix.RLIM_INFINITY {
		return math.MaxUint64
	}
	var pages uint64
	if sizes, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(sizes), &pages) // Without it, the limit is all that is known.
	}
	left := limit.Cur - min(limit.Cur, pages*uint64(os.Getpagesize()))
	return left - min(forGo, left/2)
}
