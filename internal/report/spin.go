package report

import (
	"fmt"
	"slices"
	"strings"

	"whorl.example/whorl/internal/result"
)

// SpinErrors returns each violated check once for each of its counterexamples,
// up to most, and the shortest first.
func SpinErrors(report *result.Report, most int) (found []result.Check) {
	for _, check := range report.Checks {
		if check.Verdict == result.Violated {
			found = append(found, counterexamples(check)...)
		}
	}
	slices.SortStableFunc(found, func(a, b result.Check) int { return len(a.Trace.Steps) - len(b.Trace.Steps) })
	return found[:min(most, len(found))]
}

// SpinError is the line with which pan, Spin's verifier, announces its nth error.
func SpinError(n int, check result.Check) string {
	trace := check.Trace
	message := trace.Ending.Message
	switch condition, isAssertion := strings.CutPrefix(message, "assertion failed: "); {
	case isAssertion:
		message = "assertion violated " + strings.TrimPrefix(condition, "assert")
	case check.Name == "deadlock":
		message = "invalid end state"
	case check.Name == "progress":
		message = "non-progress cycle"
	case check.Name == "trace":
		message = "event_trace error: " + message
	case trace.Loop != nil:
		message = "acceptance cycle"
	case check.Property != "":
		message = "assertion violated !(" + check.Property + ")"
	case check.Name != "assertions":
		message = "end state in claim reached"
	}
	return fmt.Sprintf("pan:%d: %s (at depth %d)\n", n, flatten(message), len(trace.Steps))
}

// SpinSummary is the end of pan's output, for a search that reports some errors.
// Stopped says that it was not to look for more.
func SpinSummary(report *result.Report, found []result.Check, stopped bool) string {
	var text strings.Builder
	var size result.Size
	for _, check := range report.Checks {
		if stopped = stopped || check.Verdict == result.Inconclusive; check.States >= size.States {
			size = check.Size
		}
	}
	for _, check := range found {
		size.Depth = max(size.Depth, len(check.Trace.Steps))
	}
	text.WriteString("\n(Whorl, in the words of Spin)\n")
	if stopped {
		text.WriteString("Warning: Search not completed\n")
	}
	for _, check := range report.Checks {
		fmt.Fprintf(&text, "\t%-12s\t%s\n", escape(check.Name), escape(strings.TrimSuffix(check.Verdict.String()+": "+check.Reason, ": ")))
	}
	// Pan counts a transition into the initial state.
	transitions := max(size.Transitions+1, size.States)
	fmt.Fprintf(&text, "\nState-vector %d byte, depth reached %d, errors: %d\n", size.StateBytes, size.Depth, len(found))
	fmt.Fprintf(&text, "%9d states, stored\n%9d states, matched\n%9d transitions (= stored+matched)\n", size.States, transitions-size.States, transitions)
	fmt.Fprintf(&text, "\n%9.3f\ttotal actual memory usage\n\npan: elapsed time %.3g seconds\n", float64(size.Bytes)/(1<<20), report.Seconds)
	return text.String()
}

// A SpinView says what Spin's simulator is to show of a step.
type SpinView struct {
	Statements, Changes, Sends, Receives bool
	NoOutput, NoIndent                   bool
}

// Step shows the step with a number.
func (v SpinView) Step(number int, step result.Step) string {
	var text strings.Builder
	if step.Output != "" && !v.NoOutput {
		if !v.NoIndent {
			text.WriteString(spaces(6 + 4*step.Pid))
		}
		text.WriteString(Printed(step.Output))
	}
	line := func(move result.Move, rest string) {
		fmt.Fprintf(&text, "%3d:\tproc %2d (%s:1) %s:%d%s\n", number, move.Pid, escape(move.Process), escape(move.Position.File), move.Position.Line, rest)
	}
	receiver := step.Move
	if step.Partner != nil {
		receiver = *step.Partner
	}
	for _, message := range step.Messages {
		fields, channel := escape(strings.Join(message.Fields, ",")), escape(message.Channel)
		if v.Sends && (message.Kind == result.Sent || message.Kind == result.Handed) {
			line(step.Move, " Send "+fields+"\t-> queue ("+channel+")")
		}
		if v.Receives && message.Kind != result.Sent {
			line(receiver, " Recv "+fields+"\t<- queue ("+channel+")")
		}
	}
	if v.Statements {
		if line(step.Move, "\t["+flatten(step.Statement)+"]"); step.Partner != nil {
			line(receiver, "\t["+flatten(receiver.Statement)+"]")
		}
	}
	if v.Changes {
		for _, change := range step.Changes {
			text.WriteString("\t\t" + escape(change.Name+" = "+change.To) + "\n")
		}
	}
	return text.String()
}

// SpinCycle marks where the loop of a trail begins.
const SpinCycle = "  <<<<<START OF CYCLE>>>>>\n"

// SpinOutcome says how a simulation has ended, if that is worth saying. Limit is that of -u.
func SpinOutcome(run *result.Simulation, limit int) string {
	var text strings.Builder
	switch at := run.Ending.Position; run.Outcome {
	case result.Failed:
		statement, isAssertion := strings.CutPrefix(flatten(run.Ending.Message), "assertion failed: ")
		if isAssertion {
			statement = "assertion violated\nspin: text of failed assertion: " + statement
		}
		fmt.Fprintf(&text, "spin: %s:%d, Error: %s\n", escape(at.File), at.Line, statement)
	case result.Deadlocked:
		text.WriteString("      timeout\n")
		for _, w := range run.Waiting {
			fmt.Fprintf(&text, "%3d:\tproc %2d (%s:1) %s:%d\n", run.Length, w.Pid, escape(w.Process), escape(w.Position.File), w.Position.Line)
		}
	case result.Stopped:
		if run.Length == limit {
			fmt.Fprintf(&text, "-------------\ndepth-limit (-u%d steps) reached\n", limit)
		}
	case result.Finished:
	}
	if run.Seed == nil {
		fmt.Fprintf(&text, "spin: trail ends after %d steps\n", run.Length)
	}
	return text.String()
}
