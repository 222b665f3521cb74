//go:build unix

package cli

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// endless has a violation at once, and then more states than a search can finish.
const endless = "testdata/endless.pml"

// start runs whorl in a process of its own, and returns its stdout.
func start(t *testing.T, args ...string) (*exec.Cmd, io.ReadCloser) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "whorl", args...)
	command.Stderr = new(strings.Builder)
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	return command, stdout
}

func TestSignalEndsASearchWithWhatItFound(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		command, stdout := start(t, "check", endless, "--keep-going", "--workers", "1", "--timeout", "1m")
		// The violation is printed while the search goes on.
		results := bufio.NewReader(stdout)
		if line, err := results.ReadString('\n'); !strings.HasPrefix(line, "assertions: violated") {
			t.Fatalf("the first line is %q, %v", line, err)
		}
		if err := command.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		rest, _ := io.ReadAll(results)
		err := command.Wait()
		if command.ProcessState.ExitCode() != exitViolated || !regexp.MustCompile(`deadlock +inconclusive .*interrupted`).Match(rest) {
			t.Errorf("after %v got %v and\n%s%s", signal, err, rest, command.Stderr)
		}
	}
}

func TestClosedPipeEndsASearch(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err == nil {
		err = reader.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = writer.Close() })
	var log strings.Builder
	command := exec.CommandContext(t.Context(), "whorl", "check", endless, "--keep-going", "--workers", "1")
	command.Stdout, command.Stderr = writer, &log
	err = command.Run()
	if command.ProcessState.ExitCode() != exitError || log.String() != "whorl: cannot write the results: broken pipe\n" {
		t.Errorf("got %v and %q", err, &log)
	}
}
