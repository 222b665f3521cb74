package report

import (
	"fmt"
	"strings"
	"testing"

	"whorl.example/whorl/internal/result"
)

var large = result.Size{States: 11195600, Transitions: 49800123, Depth: 1042, Bytes: 3 << 29}

func mixedReport() *result.Report {
	failed := deadlock()
	failed.States = 1
	report := &result.Report{
		Seconds: 83.4,
		Checks: []result.Check{
			{Name: "assertions", Verdict: result.Holds, Size: large},
			failed,
			{
				Name: "ltl:answered", Property: "[] (asked -> <> answered)", Verdict: result.Holds, Size: result.Size{States: 812},
				Notes: []string{"the formula holds only because `asked` is never true"},
			},
			{
				Name: "progress", Size: large,
				Reason: "the search was stopped a few seconds after another check was violated; --keep-going lets it finish",
			},
		},
		Coverage: &result.Coverage{DeadCode: []result.DeadCode{
			{Process: "Sender", Start: at(12, 5), End: at(12, 13), Statement: "data!nak"},
			{Process: "Receiver", Start: at(30, 2), End: at(34, 9), Statement: strings.Repeat("retries++;\n", 12)},
		}},
	}
	for i := range 7 {
		report.Coverage.Channels = append(report.Coverage.Channels, result.Fill{Channel: fmt.Sprintf("link[%d]", i), Highest: i, Capacity: 8})
	}
	return report
}

func TestSummary(t *testing.T) {
	golden(t, "summary-mixed", Style{}.Summary(mixedReport()))
	golden(t, "summary-holds", Style{}.Summary(&result.Report{
		Checks:   []result.Check{{Name: "assertions", Verdict: result.Holds, Size: result.Size{States: 1394, Bytes: 65536}}},
		Coverage: &result.Coverage{},
		Seconds:  0.0123,
	}))
}

func TestSummaryNamesReductions(t *testing.T) {
	safety, temporal := []string{"variables", "merge", "order"}, []string{"variables"}
	report := &result.Report{
		Checks: []result.Check{
			{Name: "assertions", Verdict: result.Holds, Reductions: safety},
			{Name: "deadlock", Verdict: result.Holds, Reductions: safety},
			{Name: "ltl:answered", Verdict: result.Holds, Reductions: temporal},
			{Name: "progress", Verdict: result.Holds},
		},
		Coverage: &result.Coverage{
			LowerBounds: true,
			Channels:    []result.Fill{{Channel: "data", Highest: 1, Capacity: 4}, {Channel: "acks", Highest: 2, Capacity: 2}},
		},
	}
	golden(t, "summary-reduced", Style{}.Summary(report)+Style{}.Summary(&result.Report{Checks: report.Checks[:2]})+
		Style{}.Count(&result.Count{Size: large, Complete: true, Reductions: safety}))
}

func TestSummaryBreaksBetweenWords(t *testing.T) {
	for words := 1; words < 100; words++ {
		check := result.Check{Name: "ltl:long", Verdict: result.Violated, Property: strings.Repeat("requested ", words)}
		text := Style{}.Summary(&result.Report{Checks: []result.Check{check}})
		shown := strings.Count(text, "requested")
		if shown != strings.Count(text, " r") || shown < min(words, 15) || strings.Contains(text, ellipsis) != (shown < words) {
			t.Fatalf("%d words gave\n%s", words, text)
		}
	}
}

func TestCount(t *testing.T) {
	golden(t, "count", Style{}.Count(&result.Count{Size: large, Complete: true, Seconds: 2.26})+
		Style{}.Count(&result.Count{Size: large, Reason: "interrupted", Seconds: 4000}))
}

func TestProgress(t *testing.T) {
	now := result.Progress{Checks: []string{"assertions", "deadlock"}, Size: large, Seconds: 2}
	for width, want := range map[int]string{
		0:  "11,195,600 states, 5,597,800/s, depth 1,042, 1.5 GiB, 2.0 s (assertions, deadlock)",
		30: "11,195,600 states, 5,597,8…",
	} {
		if got := (Style{Width: width}).Progress(now); got != want {
			t.Errorf("in %d columns got %q, want %q", width, got, want)
		}
	}
	if got, want := (Style{}).Progress(result.Progress{}), "0 states, 0/s, depth 0, 0.0 KiB, 1 ms"; got != want {
		t.Errorf("at the start got %q, want %q", got, want)
	}
}
