package report

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"whorl.example/whorl/internal/source"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// golden compares text with testdata/name.golden, where ESC is written as ␛.
func golden(t *testing.T, name, text string) {
	t.Helper()
	got := []byte(strings.ReplaceAll(text, "\x1b", "␛"))
	path := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if difference := diff.Diff(path, want, "got", got); difference != nil {
		t.Errorf("%s\ngo test -update accepts this", difference)
	}
}

func at(line, column int) source.Position {
	return source.Position{File: "models/link.pml", Line: line, Column: column}
}
