package promela

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestCorpus loads every model for which the shared tables have a verdict.
func TestCorpus(t *testing.T) {
	corpus := filepath.Join("..", "..", "..", "..", "shared", "corpus")
	if _, err := os.Stat(corpus); err != nil {
		t.Skip("no corpus:", err)
	}
	for _, folder := range []string{"promela", "traps"} {
		table, err := os.ReadFile(filepath.Join(corpus, folder, "expected.tsv"))
		if err != nil {
			t.Fatal(err)
		}
		rejected := map[string]bool{}
		for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
			cells := strings.Split(row, "\t")
			rejected[cells[0]] = rejected[cells[0]] || cells[4] == "rejected"
		}
		for name, refuse := range rejected {
			loaded, err := Load(filepath.Join(corpus, folder, name), Options{})
			if (err != nil) != refuse {
				t.Errorf("%s: want refusal %t, got error %v", name, refuse, err)
			}
			if err == nil {
				checkInvariants(t, loaded)
			}
		}
	}
}
