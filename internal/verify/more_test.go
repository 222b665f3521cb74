package verify

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"whorl.example/whorl/internal/pass"
	"whorl.example/whorl/internal/result"
)

// lines says where a trace ends: at its failure, or where its processes wait.
func lines(trace *result.Trace) string {
	at := []int{trace.Ending.Position.Line}
	if trace.Waiting != nil {
		at = nil
	}
	for _, waiting := range trace.Waiting {
		at = append(at, waiting.Position.Line)
	}
	slices.Sort(at)
	return fmt.Sprint(at)
}

func TestEachKindOfCounterexampleComesOnce(t *testing.T) {
	for name, c := range map[string]struct{ check, text, want string }{
		"one behind another": {assertions, `byte x; active [2] proctype P() {
			x++; assert(x == 0);
			assert(x == 0);
			assert(x > 0) }`, "[2] [3]"},
		"options with the same effect": {assertions, `bit b; init { if
			:: assert(b)
			:: assert(b)
			fi }`, "[2] [3]"},
		"within an atomic": {assertions, `bit b; init { atomic {
			assert(b);
			assert(b) } }`, "[2] [3]"},
		"run-time errors": {assertions, `byte a[2], i; init { select(i : 0 .. 5); if
			:: a[i] = 1
			:: a[0] = 6 / i
			:: assert(i != 4)
			fi }`, "[2] [3] [4]"},
		"more processes": {assertions, `proctype Q() {
			assert(_pid != 1);
			assert(_pid != 9); end: false }
			init { byte n; end: do :: atomic { n < 9 -> run Q(); n++ } od }`, "[2] [3]"},
		"deadlocks up to pids and data": {deadlock, `byte x; active [2] proctype P() { x = _pid; if
			:: true -> x == 9
			:: true -> x == 8
			fi }`, "[2 2] [2 3] [3 3]"},
		"wraps": {overflow, `byte x = 255, y = 255; init {
			x++;
			y++ }`, "[2] [3]"},
	} {
		for _, options := range []Options{{}, {NoReduce: true}, {Reduce: pass.Reductions}, {Method: DepthFirst}} {
			options.Only, options.Errors = []string{c.check}, 10
			report, err := Check(t.Context(), load(t, c.text), options)
			if err != nil {
				t.Fatal(err)
			}
			check := report.Checks[0]
			found := []string{lines(check.Trace)}
			for _, trace := range check.More {
				found = append(found, lines(trace))
			}
			if slices.Sort(found); strings.Join(found, " ") != c.want || check.Notes != nil {
				t.Errorf("%s with %+v: %v %v, want %s", name, options, found, check.Notes, c.want)
			}
		}
	}
}

func TestAnUnfinishedLookForMoreSaysSo(t *testing.T) {
	m := load(t, endless+"\ninit { assert(false) }")
	report, err := Check(t.Context(), m, Options{Only: []string{assertions}, Errors: 2, MaxDepth: 5})
	if err != nil || report.Verdict() != result.Violated || !strings.Contains(fmt.Sprint(report.Checks[0].Notes), "there may be more") {
		t.Fatal(report, err)
	}
}
