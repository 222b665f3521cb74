package random

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A field is the kind of one part of a message.
type field byte

const (
	numberField  field = 'n'
	tagField     field = 't'
	recordField  field = 'r'
	channelField field = 'c'
)

// A shape is a sequence of fields. Channels of one shape may differ in
// capacity and in the types of their numbers.
type shape string

// A channel is a name that can be sent to or received from.
type channel struct {
	name  string
	shape shape
	// rendezvous says that the capacity may be zero.
	rendezvous      bool
	array, variable bool
	// passable says that a channel variable may hold it.
	passable              bool
	sendOnly, receiveOnly bool
}

func anyChannel(channel) bool   { return true }
func assignable(c channel) bool { return c.variable }
func buffered(c channel) bool   { return !c.rendezvous }
func rotatable(c channel) bool  { return !c.rendezvous && !c.array && c.shape == "r" }
func pollable(c channel) bool   { return !c.rendezvous && !strings.ContainsAny(string(c.shape), "rc") }
func passable(c channel) bool   { return c.passable }

func (c channel) mayHold(other channel) bool {
	return passable(other) && (c.rendezvous || !other.rendezvous)
}

func (g *generator) hasChannel(fits func(channel) bool) bool {
	return slices.ContainsFunc(g.channels, fits)
}

// channel picks one that fits, and an element if it is an array.
func (g *generator) channel(fits func(channel) bool) channel {
	c := pick(g, slices.DeleteFunc(slices.Clone(g.channels), func(c channel) bool { return !fits(c) })...)
	if g.note(ChannelArray, c.array) {
		c.name += "[" + g.index() + "]"
	}
	return c
}

// channelVariable describes a name that can hold any passable channel.
func (g *generator) channelVariable(name string) channel {
	return channel{name: name, shape: g.passed, variable: true, passable: true, rendezvous: g.allowed[Rendezvous]}
}

func (g *generator) randomShape() shape {
	return shape(g.oneOf([]form{
		{2, always, true, g.word("n", "n", "nn")},
		{2, Mtype, true, text("tn")},
		{2, Typedef, true, text("r")},
	}))
}

// newChannel returns a channel and its declaration. One that is not shared is for a pipe.
func (g *generator) newChannel(name string, s shape, shared bool) (channel, string) {
	c := channel{name: name, shape: s, passable: shared && s == g.passed, array: shared && g.sometimes(ChannelArray, 50)}
	c.rendezvous = g.allowed[Rendezvous] && (!g.allowed[Buffered] || g.chance(50))
	capacity, length := 0, ""
	if !c.rendezvous {
		capacity = pick(g, 1, 2, 2)
	}
	if c.array {
		length = "[2]"
	}
	numberTypes := []string{"byte", "byte", "short", "int"}
	// Pan gives eight bits to a bit that is alone in a message, and sorts a value before it truncates it.
	if len(s) > 1 && !g.allowed[SortedSend] {
		numberTypes = append(numberTypes, "bit")
	}
	var types []string
	for _, f := range []field(s) {
		types = append(types, map[field]string{
			numberField: pick(g, numberTypes...), tagField: "mtype", recordField: "Pair", channelField: "chan",
		}[f])
	}
	return c, fmt.Sprintf("chan %s%s = [%d] of { %s }", name, length, capacity, strings.Join(types, ", "))
}

// message writes one argument for each field of c.
func message(c channel, argument func(field) string) string {
	var arguments []string
	for _, f := range []field(c.shape) {
		arguments = append(arguments, argument(f))
	}
	return strings.Join(arguments, ", ")
}

// value writes an argument of a send or a run.
func (g *generator) value(f field) string {
	switch f {
	case tagField:
		return g.tag()
	case recordField:
		return pick(g, g.records...)
	case channelField:
		return g.channel(passable).name
	default:
		return g.number()
	}
}

// received writes an argument of a receive. If matching, it may refuse a message.
// Only one that is alone may have an index that the others could change.
func (g *generator) received(f field, matching, alone bool) string {
	switch f {
	case tagField:
		return g.oneOf([]form{{2, always, true, g.word(g.tags...)}, {1, always, true, text("_")}, {2, always, matching, g.tag}})
	case recordField:
		return pick(g, g.records...)
	case channelField:
		if !g.hasChannel(assignable) {
			return "_"
		}
		return g.channel(assignable).name
	default:
		return g.oneOf([]form{
			{6, always, len(g.sinks) > 0, g.word(g.sinks...)},
			{2, Array, len(g.arrays) > 0 && alone, text("%s[%s]", g.word(g.arrays...), g.index)},
			{2, Typedef, len(g.records) > 0, text("%s.%s", g.word(g.records...), g.word(g.members[1:]...))},
			{1, always, true, text("_")},
			{2, always, matching, g.constant},
			{4, Eval, matching, text("eval(%s%s)", g.word("", "2 - "), g.word(g.numbers...))},
		})
	}
}

func (g *generator) send(c channel) string {
	operator := g.oneOf([]form{{1, always, true, text("!")}, {2, SortedSend, !c.rendezvous, text("!!")}})
	return c.name + " " + operator + " " + message(c, g.value)
}

func (g *generator) receiveOperator(c channel) string {
	return g.oneOf([]form{{1, always, true, text("?")}, {2, RandomReceive, !c.rendezvous, text("??")}})
}

var variableName = regexp.MustCompile(`[a-z]\w*`)

func (g *generator) receive(c channel, matching bool) string {
	// Pan undoes a receive by evaluating it again, so no part may depend on
	// what another sets.
	named := variableName.FindAllString(c.name, -1)
	arguments := message(c, func(f field) string {
		argument := g.received(f, matching, len(c.shape) == 1)
		name := variableName.FindString(strings.TrimPrefix(argument, "eval"))
		if name != "" && slices.Contains(named, name) {
			return "_"
		}
		named = append(named, name)
		return argument
	})
	if !c.rendezvous && g.sometimes(CopyReceive, 35) {
		arguments = "<" + arguments + ">"
	}
	return c.name + " " + g.receiveOperator(c) + " " + arguments
}

func (g *generator) poll() string {
	c := g.channel(pollable)
	return c.name + g.receiveOperator(c) + "[" + message(c, func(f field) string {
		if f == tagField {
			return g.tag()
		}
		return g.oneOf([]form{{3, always, true, g.constant}, {1, always, true, g.word(g.numbers...)}, {2, Eval, true, text("eval(%s)", g.word(g.numbers...))}})
	}) + "]"
}

// usable says which channels a statement may use.
func (at place) usable(c channel) bool { return !at.indivisible || buffered(c) }

// communication writes a send or a receive.
func (g *generator) communication(at place) string {
	c := g.channel(at.usable)
	sends := c.sendOnly || !c.receiveOnly && g.chance(g.sendShare)
	g.note(Rendezvous, c.rendezvous)
	g.note(Buffered, !c.rendezvous)
	g.note(Pipe, c.sendOnly || c.receiveOnly)
	g.note(RecordMessage, c.shape == "r")
	g.note(ChannelMessage, c.shape == "c")
	g.note(MessageUnless, at.escapable)
	g.note(AtomicHandshake, c.rendezvous && at.atomic && sends)
	g.note(AtomicReception, c.rendezvous && at.atomic && !sends)
	switch {
	case sends && at.mustRun:
		return choice("if", then("nfull("+c.name+")", g.send(c)), "full("+c.name+")")
	case sends:
		return g.send(c)
	case at.mustRun:
		return choice("if", then("nempty("+c.name+")", g.receive(c, false)), "empty("+c.name+")")
	}
	return g.receive(c, true)
}
