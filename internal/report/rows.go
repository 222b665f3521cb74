package report

import (
	"fmt"
	"strings"

	"whorl.example/whorl/internal/result"
)

// Unless the full trace is asked for, a stem or a loop of more than mostSteps
// shows only its first and last steps, and a step only so much of itself.
const (
	mostSteps      = 200
	firstSteps     = 30
	lastSteps      = 70
	mostEffects    = 12
	mostOutput     = 12
	statementLines = 4
)

// A row is one entry in the table of a trace: a move, or else a rule across
// the table. Its text is escaped and not yet wrapped.
type row struct {
	rule string

	number    string
	pid       int
	process   string
	place     string
	statement string
	effects   []string
	output    []string
	values    []bool
	// Within an atomic sequence, a row is joined to those above and below it.
	joinedAbove, joinedBelow bool
}

// rows lays a trace out in order, with its loop marked.
func (s Style) rows(trace *result.Trace, files fileNames) []row {
	var rows []row
	if len(trace.Initially) > 0 {
		rows = append(rows, row{statement: "initial state", values: trace.Initially})
	}
	stretch := func(from, to int) {
		kept := s.Filter.kept(trace.Steps, from, to)
		for i := 0; i < len(kept); i++ {
			if !s.FullTrace && len(kept) > mostSteps && i == firstSteps {
				left := len(kept) - firstSteps - lastSteps
				rows = append(rows, row{rule: grouped(left) + " steps left out; --full-trace or --json has them all"})
				i += left
			}
			rows = append(rows, s.stepRows(trace.Steps, kept[i], files)...)
		}
	}
	end := len(trace.Steps)
	switch loop := trace.Loop; {
	case loop == nil:
		stretch(0, end)
	case *loop == end:
		stretch(0, end)
		rows = append(rows, row{rule: "the run stays in this state for ever"})
	default:
		stretch(0, *loop)
		rows = append(rows, row{rule: "the loop starts here"})
		stretch(*loop, end)
		rows = append(rows, row{rule: fmt.Sprintf("back to step %d, for ever", *loop+1)})
	}
	return rows
}

// stepRows gives the row of steps[index], and for a handshake the receiver's too.
func (s Style) stepRows(steps []result.Step, index int, files fileNames) []row {
	step := steps[index]
	continued := index+1 < len(steps) && steps[index+1].Atomic

	rows := []row{moveRow(step.Move, files)}
	if step.Partner != nil {
		rows = append(rows, moveRow(*step.Partner, files))
	}
	first, last := &rows[0], &rows[len(rows)-1]
	first.number = fmt.Sprint(index + 1)
	for _, message := range step.Messages {
		first.effects = append(first.effects, messageText(message))
	}
	for _, started := range step.Started {
		first.effects = append(first.effects, "starts "+escape(started))
	}
	if step.Partner != nil {
		last.number = "and"
		first.joinedBelow = step.Atomic || continued
		last.joinedAbove = first.joinedBelow
	}
	for _, change := range step.Changes {
		// The receiver's own variables need no prefix on its own row.
		name := escape(change.Name)
		if step.Partner != nil {
			name = strings.TrimPrefix(name, last.process+":")
		}
		last.effects = append(last.effects, name+": "+escape(change.From)+" → "+escape(change.To))
	}
	for line := range strings.Lines(step.Output) {
		last.output = append(last.output, escape(strings.TrimRight(line, "\r\n")))
	}
	if !s.FullTrace {
		last.effects = abridge(last.effects, mostEffects)
		last.output = abridge(last.output, mostOutput)
	}
	first.joinedAbove, last.joinedBelow = step.Atomic, continued
	last.values = step.Values
	return rows
}

func moveRow(move result.Move, files fileNames) row {
	return row{
		pid:       move.Pid,
		process:   processName(move.Process, move.Pid),
		place:     files.place(move.Position),
		statement: flatten(move.Statement),
	}
}

var messagePhrases = map[result.MessageKind]string{
	result.Sent:     "sends (%s) to %s",
	result.Received: "receives (%s) from %s",
	result.Copied:   "copies (%s) from %s",
	result.Handed:   "hands (%s) over %s",
}

func messageText(message result.Message) string {
	return escape(fmt.Sprintf(messagePhrases[message.Kind], strings.Join(message.Fields, ", "), message.Channel))
}

// abridge cuts a list to most entries, of which the last counts what is missing.
func abridge(entries []string, most int) []string {
	if len(entries) <= most {
		return entries
	}
	return append(entries[:most-1], fmt.Sprintf("%s %s more (--full-trace)", ellipsis, grouped(len(entries)-most+1)))
}
