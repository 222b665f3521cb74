package main

import (
	"io/fs"
	"slices"
	"testing"

	"whorl.example/whorl"
)

// check runs the named checks on a row's model at its default size, which is tiny.
func check(t *testing.T, r row, fairness whorl.Fairness, names ...string) *whorl.Report {
	t.Helper()
	m, err := whorl.Load(r.file(), whorl.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := m.Check(t.Context(), whorl.Options{Only: names, Fairness: fairness})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func wantHolds(t *testing.T, r row, report *whorl.Report) {
	t.Helper()
	for _, c := range report.Checks {
		if c.Verdict != whorl.Holds || len(c.Notes) > 0 {
			t.Errorf("%s: %s is %v with the notes %q; want it to hold with none", r.model, c.Name, c.Verdict, c.Notes)
		}
	}
}

func TestEveryModelIsSafeAndUsed(t *testing.T) {
	files, err := fs.Glob(models, "models/*")
	if err != nil || len(files) == 0 {
		t.Fatalf("no models: %v", err)
	}
	var rows []row
	for _, m := range modes {
		rows = append(rows, m.rows...)
	}
	for _, file := range files {
		index := slices.IndexFunc(rows, func(r row) bool { return r.file() == file })
		if index < 0 {
			t.Fatalf("no row uses %s", file)
		}
		wantHolds(t, rows[index], check(t, rows[index], whorl.NoFairness, "assertions", "deadlock"))
	}
}

func TestFormulasHoldWithoutVacuity(t *testing.T) {
	for _, r := range slices.Concat(ltlRows, ltlPlainRows) {
		wantHolds(t, r, check(t, r, whorl.NoFairness, "ltl:"+r.formula))
	}
}

func TestFairFormulasNeedFairness(t *testing.T) {
	for _, r := range fairRows {
		wantHolds(t, r, check(t, r, whorl.WeakFairness, "ltl:"+r.formula))
		if got := check(t, r, whorl.NoFairness, "ltl:"+r.formula).Verdict(); got != whorl.Violated {
			t.Errorf("%v is %v without fairness; want it violated", r, got)
		}
	}
}
