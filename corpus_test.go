package whorl_test

import (
	"encoding/xml"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"whorl.example/whorl"
	"whorl.example/whorl/internal/report"
	"whorl.example/whorl/internal/result"
)

var reduce = flag.String("reduce", "", "the reductions to check the corpus with, by name, instead of the default ones")

var corpusVerdicts = map[string]whorl.Verdict{
	"ok": whorl.Holds, "holds": whorl.Holds, "assertion": whorl.Violated, "deadlock": whorl.Violated, "violated": whorl.Violated,
}

// The corpus is public models with Spin's answers, and small ones on which Spin is wrong.
func TestCorpus(t *testing.T) {
	scratch := t.TempDir()
	for _, folder := range []string{"../shared/corpus/promela", "../shared/corpus/traps"} {
		table, err := os.ReadFile(filepath.Join(folder, "expected.tsv"))
		if err != nil {
			t.Skip("the corpus is missing:", err)
		}
		for _, line := range strings.Split(strings.TrimRight(string(table), "\n"), "\n")[1:] {
			row := append(strings.Split(line, "\t"), make([]string, 8)...)
			path, kind, property, fairness, answer, states, note := filepath.Join(folder, row[0]), row[1], row[2], row[3], row[4], row[5], row[7]
			want, known := corpusVerdicts[answer]
			if !known || strings.Contains(note, "model assertion") {
				continue
			}
			model, err := whorl.Load(path, whorl.LoadOptions{})
			if err != nil {
				t.Fatal(err)
			}
			if kind == "plain-count" {
				checkCount(t, path, model, states)
				continue
			}
			options := whorl.Options{Only: []string{kind}, Reduce: strings.FieldsFunc(*reduce, func(r rune) bool { return r == ',' }), Timeout: time.Minute}
			options.Fairness = map[string]whorl.Fairness{"weak": whorl.WeakFairness, "strong": whorl.StrongFairness}[fairness]
			if name := map[string]string{"ltl": "ltl:" + property, "non-progress": "progress"}[kind]; name != "" {
				options.Only[0] = name
			}
			if report, err := model.Check(t.Context(), options); err != nil || report.Verdict() != want {
				t.Errorf("%s with %+v: %v, want %v", path, options, err, want)
			} else if report.Checks[0].Trace != nil {
				checkShown(t, filepath.Join(scratch, "trace.json"), model, report)
			}
		}
	}
}

func checkCount(t *testing.T, path string, model *whorl.Model, states string) {
	want, err := strconv.ParseUint(states, 10, 64)
	if err != nil || *reduce != "" {
		return
	}
	if count, err := model.Count(t.Context(), whorl.Options{NoReduce: true, Timeout: time.Minute}); err != nil || count.States != want {
		t.Errorf("%s: counted %+v, %v; want %d", path, count, err, want)
	}
}

// checkShown saves a counterexample, replays it, and draws it in every format.
func checkShown(t *testing.T, file string, model *whorl.Model, found *whorl.Report) {
	path, check := model.Sources()[0].Name, found.Checks[0]
	saved := saveAndRead(t, file, model, check)
	var style report.Style
	if got, want := style.Trace(saved), style.Trace(check); got != want {
		t.Errorf("%s replays as\n%s\nwant\n%s", path, got, want)
	}
	for format, name := range report.ChartFormats {
		chart := style.Chart(saved, report.ChartFormat(format))
		if !strings.Contains(chart, "violated") || name == "svg" && xml.Unmarshal([]byte(chart), new(struct{})) != nil {
			t.Errorf("%s has a bad %s chart:\n%s", path, name, chart)
		}
	}
	if err := (report.Page{Report: found, Sources: model.Sources()}).Write(io.Discard); err != nil {
		t.Errorf("%s: %v", path, err)
	}
	checkMessages(t, path, saved.Trace)
	checkChanges(t, path, saved.Trace)
}

// checkChanges wants each change to start from the value that the history gives.
func checkChanges(t *testing.T, path string, trace *whorl.Trace) {
	scopes := map[int][]result.Value{-1: slices.Clone(trace.History.Initial.Globals)}
	updates := append([]result.Update{{Step: -1, State: trace.History.Initial}}, trace.History.Updates...)
	for i, step := range trace.Steps {
		for ; len(updates) > 0 && updates[0].Step < i; updates = updates[1:] {
			for _, process := range updates[0].Processes {
				scopes[process.Pid] = slices.Clone(process.Locals)
			}
		}
		for _, change := range step.Changes {
			pid, name := step.Pid, change.Name
			if _, own, found := strings.Cut(name, ":"); found {
				pid, name = step.Partner.Pid, own
			}
			var named []*string
			for _, scope := range [][]result.Value{scopes[-1], scopes[pid]} {
				for j := range scope {
					if scope[j].Name == name {
						named = append(named, &scope[j].Value)
					}
				}
			}
			if len(named) <= change.Namesakes || *named[change.Namesakes] != change.From {
				t.Errorf("%s: step %d has %+v, which does not follow from the history", path, i+1, change)
				return
			}
			*named[change.Namesakes] = change.To
		}
	}
}

// checkMessages wants each receive to name a send of its message that no other has taken.
func checkMessages(t *testing.T, path string, trace *whorl.Trace) {
	sent := map[int]result.Message{}
	for i, step := range trace.Steps {
		for _, message := range step.Messages {
			switch send := sent[message.ID]; {
			case message.Kind == result.Sent:
				sent[message.ID] = message
			case message.Kind == result.Handed:
			case send.Channel != message.Channel || !slices.Equal(send.Fields, message.Fields):
				t.Errorf("%s: step %d takes %+v, which was sent as %+v", path, i+1, message, send)
			case message.Kind == result.Received:
				delete(sent, message.ID)
			}
		}
	}
}
