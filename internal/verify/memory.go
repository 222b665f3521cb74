package verify

import (
	"fmt"
	"os"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// defaultMemory is most of what the machine has free, or of what the process's
// cgroup allows. The rest is for what a search does not count: the model, its
// machine code and the workers' buffers.
func defaultMemory() uint64 {
	const unknown, uncounted = 4 << 30, 64 << 20
	free := availableMemory()
	if free == 0 {
		free = unknown
		if total, err := memlimit.FromSystem(); err == nil {
			free = total / 4 * 3
		}
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		free = min(free, limit)
	}
	return (free - min(uncounted, free/2)) / 8 * 7
}

// availableMemory returns what Linux can give without swapping, or zero elsewhere.
func availableMemory() uint64 {
	info, _ := os.ReadFile("/proc/meminfo")
	_, rest, _ := strings.Cut(string(info), "MemAvailable:")
	var kibibytes uint64
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return 0
	}
	return kibibytes << 10
}
