package spin

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Finding is a kind of error that pan reports.
type Finding string

// The kinds of finding.
const (
	Assertion Finding = "assertion"
	Deadlock  Finding = "deadlock"
	// Cycle is an acceptance or a non-progress cycle.
	Cycle Finding = "cycle"
	// ClaimEnded says that a never claim reached its closing brace.
	ClaimEnded Finding = "claim ended"
	// Event breaks a trace or notrace block.
	Event Finding = "event"
	// Fault is any other error at run time, such as a bad index.
	Fault Finding = "fault"
)

// An Answer is the outcome of one search.
type Answer struct {
	// States is "states, stored". Pan prints eight digits, so it is rounded from 10^8 on.
	States uint64
	// Transitions is the number of edges plus 1, rounded likewise.
	Transitions uint64
	// Findings has each kind once, in the order found. Pan stops at its first
	// error unless it is given -c0.
	Findings []Finding
	// Complete is false if the search stopped at an error or met a limit.
	Complete bool
	Output   string
}

// Found reports whether the search found any of the given kinds.
func (a Answer) Found(kinds ...Finding) bool {
	return slices.ContainsFunc(kinds, func(kind Finding) bool { return slices.Contains(a.Findings, kind) })
}

var (
	statesLine      = regexp.MustCompile(`(?m)^ *([\d.e+]+) states, stored`)
	transitionsLine = regexp.MustCompile(`(?m)^ *([\d.e+]+) transitions`)
	findingLine     = regexp.MustCompile(`(?m)^pan:\d+: (.*)`)
	unfinished      = regexp.MustCompile(`Search not completed|max search depth too small`)
)

// findings gives the kind of each message by its start. The first match counts.
var findings = []struct {
	prefix string
	kind   Finding
}{
	{"assertion violated - invalid array index", Fault},
	{"assertion violated", Assertion},
	{"invalid end state", Deadlock},
	{"acceptance cycle", Cycle},
	{"accept stutter", Cycle},
	{"non-progress cycle", Cycle},
	{"end state in claim reached", ClaimEnded},
	{"event_trace error", Event},
}

// Parse reads what pan printed.
func Parse(output string) (Answer, error) {
	answer := Answer{Output: output, Complete: !unfinished.MatchString(output)}
	var err error
	if answer.States, err = figure(statesLine, output); err != nil {
		return Answer{}, err
	}
	if answer.Transitions, err = figure(transitionsLine, output); err != nil {
		return Answer{}, err
	}
	for _, line := range findingLine.FindAllStringSubmatch(output, -1) {
		if kind := kindOf(line[1]); !answer.Found(kind) {
			answer.Findings = append(answer.Findings, kind)
		}
	}
	return answer, nil
}

func kindOf(message string) Finding {
	for _, finding := range findings {
		if strings.HasPrefix(message, finding.prefix) {
			return finding.kind
		}
	}
	return Fault
}

func figure(line *regexp.Regexp, output string) (uint64, error) {
	match := line.FindStringSubmatch(output)
	if match == nil {
		return 0, fmt.Errorf("pan gave no summary:\n%.2000s", output)
	}
	value, err := strconv.ParseFloat(match[1], 64)
	return uint64(value), err
}
