package explain

import (
	"cmp"
	"slices"
	"sort"

	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/result"
	"whorl.example/whorl/internal/source"
	"whorl.example/whorl/internal/step"
)

// Coverage describes what a complete search of m did not run, and how full its
// queues were.
// The queues of the variables in mixed have been swapped among each other, so
// each of those gets one figure.
func Coverage(m *model.Model, seen step.Coverage, mixed []*model.Var) *result.Coverage {
	coverage := &result.Coverage{DeadCode: deadCode(m, seen.Ran), Channels: []result.Fill{}}
	note := func(prefix string, vars []*model.Var) {
		for _, v := range vars {
			add := func(name string, highest int) {
				coverage.Channels = append(coverage.Channels, result.Fill{Channel: prefix + name, Highest: highest, Capacity: v.Queue.Capacity})
			}
			switch highest := seen.Highest[v]; {
			case len(highest) == 0 || v.Queue.Capacity == 0:
			case slices.Contains(mixed, v):
				add(v.Name, slices.Max(highest))
			default:
				for element := range highest {
					add(v.ElementName(element), highest[element])
				}
			}
		}
	}
	note("", m.Globals)
	for _, process := range m.Processes {
		note(process.Name+":", process.Locals)
	}
	return coverage
}

// Wraps returns a warning for each place where a value wrapped.
func Wraps(m *model.Model, seen step.Coverage) []*source.Diagnostic {
	var warnings []*source.Diagnostic
	for _, wrap := range seen.Wraps {
		warning := m.Files.Errorf(wrap.Span.Start, "%s", wrap.Message)
		warning.Hint = "`--only overflow` shows a run on which a value wraps"
		warnings = append(warnings, warning)
	}
	return warnings
}

type statement struct {
	*model.Edge
	process *model.Process
	from    *model.Node
}

// deadCode finds the source that no edge ran. Many edges can share their
// source, by way of macros and inlines, and one that ran keeps all of it alive.
func deadCode(m *model.Model, ran map[*model.Edge]bool) []result.DeadCode {
	var live []source.Span
	var idle []statement
	for _, process := range m.Processes {
		for _, node := range process.Nodes {
			for _, edge := range node.Edges {
				if ran[edge] {
					live = append(live, edge.Span)
				} else if edge.To != nil && edge.Span.Start != 0 && !edge.Silent {
					idle = append(idle, statement{edge, process, node})
				}
			}
		}
	}
	touchesLive := overlapTest(live)
	idle = slices.DeleteFunc(idle, func(s statement) bool { return touchesLive(s.Span) })
	slices.SortStableFunc(idle, func(a, b statement) int { return cmp.Compare(a.Span.Start, b.Span.Start) })

	dead := []result.DeadCode{}
	for len(idle) > 0 {
		first, stretch := idle[0], idle[0].Span
		// A stretch takes in the statements that control would reach from it.
		linked := map[*model.Node]bool{}
		for ; len(idle) > 0; idle = idle[1:] {
			next := idle[0]
			longer := source.Span{Start: stretch.Start, End: max(stretch.End, next.Span.End)}
			follows := linked[next.from] && m.Files.File(next.Span.Start) == m.Files.File(stretch.Start) && !touchesLive(longer)
			if next.Span.Start > stretch.Start && next.Span.Start >= stretch.End && !follows {
				break
			}
			stretch, linked[next.from], linked[next.To] = longer, true, true
		}
		dead = append(dead, result.DeadCode{
			Process: first.process.Name, Start: m.Files.Position(stretch.Start), End: m.Files.Position(stretch.End), Statement: first.Text,
		})
	}
	return dead
}

// overlapTest returns a function that tells whether a span overlaps any of spans.
func overlapTest(spans []source.Span) func(source.Span) bool {
	slices.SortFunc(spans, func(a, b source.Span) int { return cmp.Compare(a.Start, b.Start) })
	for i := 1; i < len(spans); i++ {
		spans[i].End = max(spans[i].End, spans[i-1].End)
	}
	return func(span source.Span) bool {
		before := sort.Search(len(spans), func(i int) bool { return spans[i].Start >= span.End })
		return before > 0 && spans[before-1].End > span.Start
	}
}
