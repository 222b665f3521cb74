package pass_test

import (
	"os"
	"path/filepath"
	"testing"

	"whorl.example/whorl/internal/lang/promela"
	"whorl.example/whorl/internal/pass"
)

func TestStutterInvariant(t *testing.T) {
	for claim, want := range map[string]bool{
		"do :: assert(p) od":                                     true,
		"do :: atomic { !p -> assert(p) } :: true od":            true,
		"do :: true :: p -> break od; accept: do :: !q od":       true,
		"do :: true :: p -> break od; q":                         false,
		"do :: true :: p && !q -> break od; accept: do :: !q od": true,
		"do :: !p :: !p -> break od; accept: do :: p od":         true,
		"do :: !p -> accept: skip :: assert(q) od":               true,
		"p; p":                     false,
		"accept: do :: p; skip od": false,
	} {
		path := filepath.Join(t.TempDir(), "model.pml")
		if err := os.WriteFile(path, []byte("bit p, q; init { skip }\nnever { "+claim+" }"), 0o600); err != nil {
			t.Fatal(err)
		}
		m, err := promela.Load(path, promela.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := pass.StutterInvariant(m.Properties[0].Claim); got != want {
			t.Errorf("%s: got %v", claim, got)
		}
	}
}
