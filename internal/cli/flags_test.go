package cli

import "testing"

func TestParseMemory(t *testing.T) {
	for text, want := range map[string]uint64{
		"512M": 512 << 20, "512m": 512 << 20, "2G": 2 << 30, "2GiB": 2 << 30, "2 gb": 2 << 30,
		"1.5GB": 3 << 29, "2048K": 2 << 20, "1T": 1 << 40, "1048576": 1 << 20,
		// Refused:
		"": 0, "G": 0, "0": 0, "512": 0, "-1G": 0, "1,5G": 0, "2X": 0, "2GBytes": 0, "1e30G": 0, "NaN G": 0, "Inf G": 0,
	} {
		if got, err := parseMemory(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("parseMemory(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}
