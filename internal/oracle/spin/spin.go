// Package spin runs the installed Spin, as an oracle for tests and a peer for
// benchmarks: Generate writes a verifier's source, Compile builds it, and Run
// searches with it.
package spin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Plain are the flags of Generate that turn off Spin's optimisations. With
// -DNOREDUCE, it then stores the states that Whorl counts without reductions.
var Plain = []string{"-o1", "-o2", "-o3"}

// Installed returns an error if Spin or gcc is not on the PATH.
func Installed() error {
	_, noSpin := exec.LookPath("spin")
	_, noCompiler := exec.LookPath("gcc")
	return errors.Join(noSpin, noCompiler)
}

// Source is the C text of a model's verifier.
type Source struct{ folder string }

// Generate runs spin -a on the model at path. It and all later steps write in
// folder, which the caller owns and must not share between models.
func Generate(ctx context.Context, folder, path string, flags ...string) (Source, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Source{}, err
	}
	output, err := execute(command(ctx, folder, "spin", slices.Concat(flags, []string{"-a", path})))
	if err != nil {
		return Source{}, err
	}
	// Spin's exit status is 0 after some errors.
	if _, err := os.Stat(filepath.Join(folder, "pan.c")); err != nil {
		return Source{}, fmt.Errorf("spin wrote no verifier:\n%s", output)
	}
	return Source{folder}, nil
}

// A Verifier is a compiled pan.
type Verifier struct{ path string }

// Compile builds a verifier with the given flags of gcc. One Source may give several.
func (s Source) Compile(ctx context.Context, flags ...string) (Verifier, error) {
	folder, err := os.MkdirTemp(s.folder, "pan")
	if err != nil {
		return Verifier{}, err
	}
	path, err := filepath.Abs(filepath.Join(folder, "pan"))
	if err != nil {
		return Verifier{}, err
	}
	_, err = execute(command(ctx, s.folder, "gcc", slices.Concat(flags, []string{"-w", "-o", path, "pan.c"})))
	return Verifier{path}, err
}

// Command prepares a search, for a caller that measures the process itself and
// gives its output to Parse.
func (v Verifier) Command(ctx context.Context, flags ...string) *exec.Cmd {
	return command(ctx, filepath.Dir(v.path), v.path, slices.Concat([]string{"-n"}, flags))
}

// Run searches with the given flags of pan. What the search finds is no error.
func (v Verifier) Run(ctx context.Context, flags ...string) (Answer, error) {
	output, err := execute(v.Command(ctx, flags...))
	if err != nil {
		return Answer{}, err
	}
	return Parse(output)
}

func command(ctx context.Context, folder, program string, arguments []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.Dir = folder
	return cmd
}

func execute(cmd *exec.Cmd) (string, error) {
	output, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%.2000s", filepath.Base(cmd.Path), err, output)
	}
	return string(output), nil
}
