package random

import (
	"fmt"
	"slices"
	"strings"

	"whorl.example/whorl/internal/logic/ltl/ltltest"
)

// Proposition writes a condition on the global state.
func (m *Model) Proposition() string { return "(" + m.g.comparison() + ")" }

// Formula writes a small LTL formula, with X only if next is set.
func (m *Model) Formula(next bool) string {
	g := m.g
	part := func(size int) string {
		return "(" + ltltest.Random(g.Rand, 2, size, next).Format([]string{m.Proposition(), m.Proposition()}) + ")"
	}
	// A formula drawn freely is often decided by the first state alone.
	small := func() string { return part(g.between(1, 2)) }
	return g.oneOf([]form{
		{5, always, true, func() string { return part(g.between(2, 6)) }},
		{3, always, true, text("%s %s", g.word("[]", "<>", "[] <>", "<> []"), func() string { return part(g.between(1, 3)) })},
		{2, always, true, text("[] (%s -> (<> %s))", m.Proposition, small)},
	})
}

// Liveness writes a formula that fairness may decide.
func (m *Model) Liveness() string {
	return m.g.oneOf([]form{
		{3, always, true, text("%s %s", m.g.word("<>", "[] <>", "<> []"), m.Proposition)},
		{2, always, true, text("[] (%s -> (<> %s))", m.Proposition, m.Proposition)},
		{2, always, true, text("[] <> (_last == %s)", m.g.pid)},
		{1, always, true, func() string { return m.Formula(false) }},
	})
}

// Claim writes a never claim. It may well tell a repeated state from a single one.
func (m *Model) Claim(name string) string {
	g := m.g
	states := []string{"start"}
	for range g.between(1, 2) {
		states = append(states, g.fresh(pick(g, "accept", "accept", "state")))
	}
	targets := slices.Concat(states, states)
	if g.chance(30) {
		targets = append(targets, "matched")
	}
	var statements []string
	for i, state := range states {
		var options []string
		if i == 0 && g.chance(70) {
			options = append(options, "true -> goto "+state)
		}
		for range g.between(1, 2) {
			options = append(options, m.Proposition()+" -> goto "+pick(g, targets...))
		}
		if g.chance(15) {
			options = append(options, "else -> goto "+pick(g, targets...))
		}
		statements = append(statements, state+": "+choice("if", options...))
	}
	return braced("never "+name, then(append(statements, "matched: "+m.Proposition())...)) + "\n"
}

// Watcher writes a trace or notrace block, or nothing if the model has no
// channel for one. It is deterministic, as Spin demands.
func (m *Model) Watcher() string {
	g := m.g
	watchable := func(c channel) bool { return !c.array && !strings.ContainsAny(string(c.shape), "rc") }
	if !g.hasChannel(watchable) {
		return ""
	}
	c, keyword := g.channel(watchable), pick(g, "trace", "trace", "notrace")
	rest := strings.Repeat(", _", len(c.shape)-1)
	firsts := []string{"0", "1", "2"}
	if field(c.shape[0]) == tagField {
		firsts = []string{"red", "green", "blue"}
	}
	directions := pick(g, []string{"!"}, []string{"?"}, []string{"!", "?"})
	states := []string{"end1", "end2", "end3"}[:g.between(1, 3)]
	targets := append(slices.Clone(states), "end4")
	var statements []string
	for _, state := range states {
		var options []string
		for _, direction := range directions {
			for _, first := range pick(g, []string{"_"}, firsts, firsts[:2], firsts[1:]) {
				options = append(options, c.name+direction+first+rest+" -> goto "+pick(g, targets...))
			}
		}
		statements = append(statements, state+": "+choice("if", options...))
	}
	return braced(keyword, then(append(statements, fmt.Sprintf("end4: %s%s_%s", c.name, directions[0], rest))...)) + "\n"
}
