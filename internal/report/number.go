package report

import (
	"fmt"
	"strconv"
	"time"

	"github.com/docker/go-units"
)

// grouped writes n with commas between its thousands.
func grouped[N int | uint64](n N) string {
	digits := strconv.FormatUint(uint64(n), 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// counted writes "1 state" or "2,048 states".
func counted[N int | uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return grouped(n) + " " + noun + "s"
}

func memory(bytes uint64) string {
	return units.CustomSize("%.1f %s", float64(bytes)/units.KiB, 1024, []string{"KiB", "MiB", "GiB", "TiB"})
}

func duration(seconds float64) string {
	switch {
	case seconds < 1:
		return fmt.Sprintf("%.0f ms", max(seconds*1000, 1))
	case seconds < 60:
		return fmt.Sprintf("%.1f s", seconds)
	}
	return (time.Duration(seconds) * time.Second).String()
}
