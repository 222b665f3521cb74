package random

import (
	"fmt"
	"slices"
)

// A scope lists the visible names by their use.
type scope struct {
	// numbers and locals hold 0 to 2, which keeps the state space small. Each
	// local is among the numbers too.
	numbers, locals []string
	// sinks are the numbers that are not bits. A select would never count a bit
	// up to 2, and pan, which undoes a receive from its variable, would corrupt the queue.
	sinks []string
	// arrays have two numbers each, and records are of the type Pair.
	arrays, records []string
	tags            []string
	wides           []wide
	channels        []channel
	// inProcess says that _pid has a meaning.
	inProcess bool
}

func (s scope) clone() scope {
	s.numbers, s.locals, s.arrays = slices.Clone(s.numbers), slices.Clone(s.locals), slices.Clone(s.arrays)
	s.sinks, s.records, s.channels = slices.Clone(s.sinks), slices.Clone(s.records), slices.Clone(s.channels)
	return s
}

// A wide variable lives at the edge of its type's range, so that stores wrap.
type wide struct {
	name, declaration string
	// stores are formats of new values, given a number.
	stores []string
}

var wides = []wide{
	{"wu", "unsigned wu : 2 = 3", []string{"wu + %s", "wu - %s"}},
	{"wv", "unsigned wv : 9", []string{"511 + %s", "%s - 1"}},
	{"wb", "byte wb = 255", []string{"254 + %s", "%s - 1", "wb + 128 * %s"}},
	{"ws", "short ws = 32767", []string{"32766 + %s", "-32767 - %s"}},
	{"wi", "int wi = -1", []string{"%s - 2", "(%s - 7) / 2", "(%s - 7) %% 2", "(%s - 3) >> 1", "~%s"}},
}

func (g *generator) constant() string { return fmt.Sprint(g.IntN(3)) }

// pid writes that of an initial process.
func (g *generator) pid() string { return fmt.Sprint(g.IntN(g.pids)) }

func (g *generator) tag() string { return pick(g, "red", "green", "blue") }

// variable writes a place for a number.
func (g *generator) variable() string {
	return g.oneOf([]form{
		{8, always, true, g.word(g.numbers...)},
		{3, Array, len(g.arrays) > 0, text("%s[%s]", g.word(g.arrays...), g.index)},
		{3, Typedef, len(g.records) > 0, text("%s.%s", g.word(g.records...), g.word(g.members...))},
	})
}

// index writes 0 or 1, unless the model is to have faults.
func (g *generator) index() string {
	return g.oneOf([]form{
		{3, always, true, g.word("0", "1")},
		{3, always, true, text("%s %% 2", g.word(g.numbers...))},
		{3, Pid, g.inProcess, text("_pid %% 2")},
		{1, Fault, g.inProcess, g.word(g.numbers...)},
	})
}

// operand writes a small value that is not negative.
func (g *generator) operand() string {
	return g.oneOf([]form{
		{12, always, true, g.variable},
		{2, Pid, g.inProcess, text("_pid")},
		{2, ProcessCount, true, text("_nr_pr")},
		{2, Last, true, text("_last")},
		{1, Priority, g.inProcess, g.word("_priority", "get_priority(0)")},
		{2, Wrap, len(g.wides) > 0, text("(%s & 3)", g.wide)},
		{1, always, g.hasChannel(anyChannel), text("len(%s)", func() string { return g.channel(anyChannel).name })},
	})
}

func (g *generator) wide() string { return pick(g, g.wides...).name }

// number writes a value from 0 to 2.
func (g *generator) number() string {
	return g.oneOf([]form{
		{5, always, true, g.constant},
		{4, always, true, g.variable},
		{6, always, true, text("(%s + 1) %% 3", g.operand)},
		{2, always, true, text("(%s %s %s) %% 3", g.operand, g.word("+", "*", "^", "|", "<<"), g.operand)},
		{2, always, true, text("2 - %s", g.variable)},
		{1, always, true, text("(%s -> %s : %s)", g.comparison, g.constant, g.variable)},
	})
}

// comparison writes a condition that may stand in a formula too.
func (g *generator) comparison() string {
	relation := g.word("==", "!=", "!=", "<", ">=")
	return g.oneOf([]form{
		{8, always, true, text("%s %s %s", g.operand, relation, g.word("1", "1", "2"))},
		{3, always, true, text("%s == 0", g.operand)},
		{2, always, true, text("%s %s %s", g.operand, relation, g.operand)},
		{2, Mtype, len(g.tags) > 0, text("%s %s %s", g.word(g.tags...), relation, g.tag)},
		{2, Wrap, len(g.wides) > 0, text("%s %s %s", g.wide, relation, g.word("0", "2", "255"))},
		{5, Poll, g.hasChannel(pollable), g.poll},
		{3, Enabled, !g.inProcess, text("enabled(%s)", g.pid)},
		{5, Remote, len(g.remotes) > 0, g.word(g.remotes...)},
	})
}

func (g *generator) condition() string {
	return g.oneOf([]form{
		{6, always, true, g.comparison},
		{2, always, true, text("(%s) %s (%s)", g.comparison, g.word("||", "||", "&&"), g.comparison)},
		{1, always, true, g.likely},
	})
}

// likely writes a condition that is true in most states.
func (g *generator) likely() string { return text("!((%s) && (%s))", g.comparison, g.comparison)() }

// guard writes a condition that stands as a statement.
func (g *generator) guard() string {
	probe := text("%s(%s)", g.word("empty", "nempty", "full", "nfull"), func() string { return g.channel(anyChannel).name })
	return g.oneOf([]form{
		{12, always, true, text("(%s)", g.condition)},
		{2, always, g.hasChannel(anyChannel), probe},
		{1, always, g.hasChannel(anyChannel), text("(%s %s (%s))", probe, g.word("&&", "||"), g.comparison)},
	})
}

func (g *generator) assignment() string {
	return g.oneOf([]form{
		{10, always, true, text("%s = %s", g.variable, g.number)},
		{10, LocalSteps, len(g.locals) > 0, text("%s = (%s + %s) %% 3", g.word(g.locals...), g.word(g.locals...), g.constant)},
		{3, Bystander, true, text("spare = (spare + %s) %% 2", g.operand)},
		{2, Mtype, len(g.tags) > 0, text("%s = %s", g.word(g.tags...), g.tag)},
		{3, Wrap, len(g.wides) > 0, func() string {
			w := pick(g, g.wides...)
			return w.name + " = " + fmt.Sprintf(pick(g, w.stores...), g.variable())
		}},
		{4, ChannelVariable, g.hasChannel(assignable), func() string {
			target := g.channel(assignable)
			return target.name + " = " + g.channel(target.mayHold).name
		}},
		{3, Priority, g.inProcess, text("set_priority(%s, %s)", g.word("_pid", "_pid", "0"), g.word("1", "2", "3"))},
	})
}
