package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"whorl.example/whorl/internal/result"
	"whorl.example/whorl/internal/source"
)

func sender(line int, statement string) result.Move {
	return result.Move{Process: "Sender", Pid: 1, Position: at(line, 2), Statement: statement}
}

func receiver(line int, statement string) result.Move {
	return result.Move{Process: "Receiver", Pid: 2, Position: at(line, 2), Statement: statement}
}

func changed(name, from, to string) []result.Change {
	return []result.Change{{Name: name, From: from, To: to}}
}

func message(kind result.MessageKind, channel string, fields ...string) []result.Message {
	return []result.Message{{Kind: kind, Channel: channel, Fields: fields}}
}

func violated(name string, trace result.Trace) result.Check {
	return result.Check{Name: name, Verdict: result.Violated, Trace: &trace}
}

func failedAssertion() result.Check {
	return violated("assertions", result.Trace{
		Shortest: true,
		Steps: []result.Step{
			{Move: result.Move{Process: "init", Position: at(40, 2), Statement: "run Sender()"}, Started: []string{"Sender[1]"}},
			{Move: sender(9, "data!msg(tag, next)"), Messages: message(result.Sent, "data", "msg", "0", "7")},
			{Move: receiver(20, "data?<msg, tag, _>"), Messages: message(result.Copied, "data", "msg", "0", "7")},
			{
				Move: receiver(21, "data?msg(tag, value)"), Messages: message(result.Received, "data", "msg", "0", "7"),
				Changes: changed("value", "0", "7"),
			},
			{Move: receiver(22, `printf("got %d\n\nbye", value)`), Output: "got 7\n\nbye", Atomic: true},
			{Move: receiver(23, "count++"), Changes: changed("count", "1", "2"), Atomic: true},
			{
				Move: sender(10, "bell!ring(next)"), Partner: new(receiver(24, "bell?ring(last)")),
				Messages: message(result.Handed, "bell", "ring", "7"), Changes: changed("Receiver[2]:last", "0", "7"),
			},
			{Move: sender(11, "bell!stop"), Partner: new(receiver(25, "bell?stop")), Messages: message(result.Handed, "bell", "stop")},
			{Move: receiver(26, "assert(count <= limit)"), Atomic: true},
		},
		Ending: result.Ending{
			Message: "assertion failed: count <= limit", Position: at(26, 10), Line: "\t:: true assert(count <= limit)",
			Values: []result.Value{{Name: "count", Value: "2"}, {Name: "limit", Value: "1"}},
		},
	})
}

func deadlock() result.Check {
	return violated("deadlock", result.Trace{
		Steps:  []result.Step{{Move: sender(9, "data!nak"), Messages: message(result.Sent, "data", "nak")}},
		Ending: result.Ending{Message: "deadlock: no process can move"},
		Waiting: []result.Waiting{
			{
				Process: "Sender", Pid: 1, Position: at(10, 2), Cause: "data is full",
				Options: []result.Blocked{{Position: at(10, 2), Statement: "data!msg(tag, next)", Why: "data is full"}},
			},
			{
				Process: "Receiver", Pid: 2, Position: at(99, 2),
				Cause: "unspecified reception: the first message in data is (nak), and Receiver[2] has no case for it at this point",
				Options: []result.Blocked{
					{Position: at(99, 5), Statement: "data?msg(tag, value)", Why: "the first message in data is (nak)"},
					{Position: at(100, 5), Statement: strings.Repeat("turn == me && ", 6) + "true", Why: "turn is 1"},
					{Position: at(101, 5), Statement: "false"},
				},
			},
		},
	})
}

func lasso(loop int) result.Check {
	check := violated("ltl:answered", result.Trace{
		Loop:         &loop,
		Propositions: []string{"asked", "Receiver@done"},
		Initially:    []bool{false, false},
		Steps: []result.Step{
			{Move: sender(9, "asked = true"), Changes: changed("asked", "0", "1"), Values: []bool{true, false}},
			{Move: sender(10, "tries = 1"), Changes: changed("tries", "0", "1")},
			{Move: sender(11, "tries = 0"), Changes: changed("tries", "1", "0"), Atomic: true, Values: []bool{true, false}},
		},
		Ending: result.Ending{Message: "the formula is false on this run"},
	})
	check.Property = "[] (asked -> <> Receiver@done)"
	return check
}

// crowded has more of everything than fits.
func crowded() result.Check {
	wide := result.Step{
		Move: result.Move{
			Process: "ReplicatedCommitCoordinator", Pid: 12,
			Position:  source.Position{File: "two_phase_commit_with_recovery.pml", Line: 1204},
			Statement: "d_step {\n" + strings.Repeat("\tvotes[participant] = undecided;\n", 8) + "}",
		},
		Messages: message(result.Sent, "participants[3].inbox", "prepare", "transaction", "255", "255"),
		Output:   strings.Repeat("long ", 20) + strings.Repeat("line\n", 14),
	}
	for i := range 14 {
		wide.Changes = append(wide.Changes, changed(fmt.Sprintf("votes[%d]", i), "yes", "undecided")...)
	}
	inFile := func(file, statement string) result.Step {
		return result.Step{Move: result.Move{Process: "P", Position: source.Position{File: file, Line: 3}, Statement: statement}}
	}
	return violated("assertions", result.Trace{
		Steps: []result.Step{
			wide, inFile("/src/left/port.h", strings.Repeat("x", 40)), inFile("/src/right/port.h", `printf("送信しました")`),
		},
		Ending: result.Ending{Message: "division by zero"},
	})
}

func long(steps int) result.Check {
	trace := result.Trace{Ending: result.Ending{Message: "too many"}}
	for i := range steps {
		trace.Steps = append(trace.Steps, result.Step{Move: sender(9, "n++"), Changes: changed("n", fmt.Sprint(i), fmt.Sprint(i+1))})
	}
	return violated("assertions", trace)
}

func traces() map[string]result.Check {
	return map[string]result.Check{
		"assertion": failedAssertion(),
		"deadlock":  deadlock(),
		"lasso":     lasso(1),
		"loop":      lasso(0),
		"stutter":   lasso(3),
		"crowded":   crowded(),
		"long":      long(24000),
		"witness": {
			Name: "query:1", Property: "count == 0", Verdict: result.Holds,
			Trace: &result.Trace{Shortest: true, Ending: result.Ending{Message: "count == 0 is true"}},
		},
	}
}

func TestTrace(t *testing.T) {
	for name, check := range traces() {
		t.Run(name, func(t *testing.T) { golden(t, "trace-"+name, Style{}.Trace(check)) })
	}
	golden(t, "trace-colour", Style{Colour: true}.Trace(deadlock()))
}

func TestTraceFitsItsWidth(t *testing.T) {
	for name, check := range traces() {
		for width := 80; width <= 120; width++ {
			for line := range strings.SplitSeq(Style{Width: width}.Trace(check), "\n") {
				if columns(line) > width {
					t.Fatalf("%s in %d columns has the line\n%s", name, width, line)
				}
			}
		}
	}
}

func TestColourChangesNothingElse(t *testing.T) {
	sequence := regexp.MustCompile("\x1b\\[[0-9;]+m")
	for name, check := range traces() {
		got := sequence.ReplaceAllString(Style{Colour: true}.Trace(check), "")
		if want := (Style{}).Trace(check); got != want {
			t.Errorf("%s without its colours is\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestStepsShown(t *testing.T) {
	for _, test := range []struct {
		steps int
		loop  *int
		full  bool
		want  int
	}{
		{steps: 200, want: 200},
		{steps: 201, want: 100},
		{steps: 5000, full: true, want: 5000},
		{steps: 5000, loop: new(4990), want: 110},
		{steps: 5000, loop: new(2500), want: 200},
	} {
		check := long(test.steps)
		check.Trace.Loop = test.loop
		text := Style{FullTrace: test.full}.Trace(check)
		if got := strings.Count(text, "n++"); got != test.want {
			t.Errorf("%+v: %d steps are shown", test, got)
		}
		if test.loop != nil && !regexp.MustCompile(fmt.Sprintf(`starts here.*\n *%d `, *test.loop+1)).MatchString(text) {
			t.Errorf("%+v: the loop's first step is missing from\n%s", test, text)
		}
	}
}

func TestFullTraceCutsNothingFromAStep(t *testing.T) {
	text := Style{FullTrace: true}.Trace(crowded())
	for part, want := range map[string]int{"votes[participant]": 8, "yes →": 14, "line\n": 14} {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%q stands %d times, want %d, in\n%s", part, got, want, text)
		}
	}
}

func TestNamesStayWholeWhereThereIsRoom(t *testing.T) {
	check := crowded()
	check.Trace.Steps = []result.Step{{Move: check.Trace.Steps[0].Move}}
	check.Trace.Steps[0].Statement = "skip"
	const want = "ReplicatedCommitCoordinator[12]  two_phase_commit_with_recovery.pml:1204  skip"
	if text := (Style{}).Trace(check); !strings.Contains(text, want) {
		t.Errorf("%q is missing from\n%s", want, text)
	}
}
