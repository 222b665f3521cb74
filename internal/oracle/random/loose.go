package random

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Loose writes a model of short processes that mostly keep to themselves. Few of
// their steps conflict, so a partial order that misses one conflict, or puts one
// step off, soon shows it.
func Loose(r *rand.Rand) *Model {
	g := &generator{Rand: r, allowed: map[Feature]bool{always: true}, used: map[Feature]bool{}}
	g.pids = g.between(3, 4)
	var units []string
	for i := range g.pids {
		g.numbers = append(g.numbers, fmt.Sprint("g", i))
		units = append(units, fmt.Sprintf("byte g%d; chan c%d = [%d] of { byte };", i, i, pick(g, 0, 0, 0, 1, 2)))
	}
	units = append(units, braced("proctype Child()", then("byte x", g.looseSteps(0, 0), "end: do :: false od")))
	if g.chance(20) {
		units = append(units, "active proctype Idle() { bit x; do :: x = !x od }")
	}
	var dialogue []string
	if g.chance(40) {
		dialogue = []string{"c1!1; c0?g0", "atomic { c1?x; c0!2 }", "x = g0"}
	}
	for pid := range g.pids {
		var steps []string
		if g.chance(20) {
			steps = append(steps, braced("atomic", then("run Child()", g.looseStep(pid, 1))))
		}
		if pid < len(dialogue) {
			steps = append(steps, dialogue[pid])
		}
		steps = append(steps, g.looseSteps(pid, 0))
		switch g.IntN(3) {
		case 0:
			steps = append(steps, "end: "+choice("do", g.looseSteps(pid, 0)))
		case 1:
			steps = append(steps, "end: do :: false od")
		}
		units = append(units, braced(fmt.Sprintf("active proctype P%d()", pid), then("byte x", then(steps...))))
	}
	return &Model{Text: strings.Join(units, "\n") + "\n", Processes: g.pids, g: g}
}

func (g *generator) looseSteps(pid, depth int) string {
	steps := []string{g.looseStep(pid, depth)}
	for range g.IntN(3 - depth) {
		steps = append(steps, g.looseStep(pid, depth))
	}
	return then(steps...)
}

// looseStep writes a statement. A process mostly writes its own global, and talks
// with the one that has the pid next to it.
func (g *generator) looseStep(pid, depth int) string {
	own, anyones := g.word(g.numbers[pid]), g.word(g.numbers...)
	channel := func(usual int) func() string {
		return func() string { return fmt.Sprint("c", pick(g, usual, usual, usual, g.IntN(g.pids))%g.pids) }
	}
	send, receive := text("%s!%s", channel(pid^1), g.word("1", "2", "x")), text("%s?%s", channel(pid), pick(g, own, own, g.word("x")))
	inner := func() string { return g.looseStep(pid, depth+1) }
	return g.oneOf([]form{
		{8, always, true, text("%s = %s", own, g.word("1", "2", "x", "!"+own()))},
		{1, always, true, text("%s = %s", anyones, g.constant)},
		{2, always, true, text("x = %s", pick(g, anyones, g.word("!x")))},
		{1, always, true, text("%s %s 0", anyones, g.word("==", "!="))},
		{1, always, true, text("assert(x != 1 || %s != 1)", anyones)},
		{1, always, true, send},
		{1, always, true, receive},
		{2, always, depth == 0, text("%s;\n%s", send, receive)},
		{2, always, depth == 0, text("atomic { %s; %s }", receive, send)},
		{2, always, depth == 0, text("atomic { %s; %s }", inner, inner)},
		{1, always, depth == 0, text("if :: %s :: else -> %s fi", pick(g, send, receive, anyones), inner)},
		{1, always, depth == 0, text("if :: %s :: %s fi", inner, inner)},
	})
}

// Exclusion writes a formula which says that two conditions never hold together.
func (m *Model) Exclusion() string {
	g := m.g
	return text("[] !(%s != 0 && %s == 0)", g.word(g.numbers...), g.word(g.numbers...))()
}
