package safefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFileIsCompleteOrAsItWas(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "file")
	save := func(text string, failure error) error {
		return Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return errors.Join(err, failure)
		})
	}
	if err := errors.Join(save("first", nil), save("second", nil)); err != nil {
		t.Fatal(err)
	}
	if err := save(strings.Repeat("half", 1<<16), io.ErrShortWrite); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
	text, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(folder); string(text) != "second" || len(entries) != 1 {
		t.Errorf("got %.20q, in a folder with %v", text, entries)
	}
}
