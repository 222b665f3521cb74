package whorl_test

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"whorl.example/whorl"
)

var reduce = flag.String("reduce", "", "the reductions to check the corpus with, by name, instead of the default ones")

var corpusVerdicts = map[string]whorl.Verdict{
	"ok": whorl.Holds, "holds": whorl.Holds, "assertion": whorl.Violated, "deadlock": whorl.Violated, "violated": whorl.Violated,
}

// The corpus is public models with Spin's answers, and small ones on which Spin is wrong.
func TestCorpus(t *testing.T) {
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
