// Package safefile writes files that are complete or absent.
package safefile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives path what fill writes. If anything fails, what was at path stays.
// A link is followed, and a device or a pipe is written in place.
func Write(path string, fill func(io.Writer) error) error {
	err := replace(path, fill)
	if err == nil {
		return nil
	}
	// The name of the draft would only confuse.
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func replace(path string, fill func(io.Writer) error) error {
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return write(path, 0, 0, fill)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	draft := filepath.Join(filepath.Dir(path), ".whorl-"+rand.Text())
	err := write(draft, os.O_CREATE|os.O_EXCL, mode, fill)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // It may never have been made.
	}
	return err
}

func write(path string, flags int, mode fs.FileMode, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, mode)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<16)
	if err = fill(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil && flags&os.O_CREATE != 0 {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}
