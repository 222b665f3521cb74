package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const (
	examples = "../../examples"
	abp      = examples + "/abp/abp.pml"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"whorl": func() { os.Exit(Main()) }})
}

// TestScripts runs testdata/*.txtar, in which $EXAMPLES is the examples folder.
func TestScripts(t *testing.T) {
	folder, err := filepath.Abs(examples)
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", folder)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   exits,
			"field":   field,
			"windows": saveAsOnWindows,
		},
	})
}

// "exits STATUS COMMAND..." runs a command that must exit with STATUS.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
	if strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("it panicked")
	}
}

// "field PATH PATTERN" reads stdout as one JSON document. The value at a path
// such as checks.0.name must match all of PATTERN; a missing one is <nil>.
func field(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for key := range strings.SplitSeq(args[0], ".") {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = object[key]
		if index, err := strconv.Atoi(key); err == nil && index < len(list) {
			value = list[index]
		}
	}
	if got := fmt.Sprint(value); !regexp.MustCompile("^(?:" + args[1] + ")$").MatchString(got) {
		ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
	}
}

// "windows FILE" gives a file a byte-order mark and CRLF line ends.
func saveAsOnWindows(ts *testscript.TestScript, _ bool, args []string) {
	text := "\ufeff" + strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
}
