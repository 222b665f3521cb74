package random

import (
	"fmt"
	"slices"
)

const (
	maxDepth = 4
	// maxCounters limits the nesting of counted loops.
	maxCounters = 2
)

// A body is the state of the process or inline being written.
type body struct {
	// fuel is the number of statements left; without it, only simple ones follow.
	fuel int
	// sendShare is the percentage of sends among communications.
	sendShare int
	// counters is how many loop counters must be declared.
	counters int
	// ahead are labels that a goto names and that are still to be placed.
	ahead []string
	// behind are placed labels outside any atomic sequence.
	behind []string
	// watched are labels for remote references.
	watched []string
	mayRun  bool
}

// A place says what a statement may be.
type place struct {
	depth int
	// leads says that the statement is the first of a block or an option, and
	// opens that it shares its control state with other options.
	leads, opens bool
	// inOption says that it opens an option of the innermost d_step, if any.
	inOption bool
	// mustRun forbids blocking.
	mustRun bool
	// Inside atomic and d_step, every loop is counted, since pan would not
	// return from an endless one. So is every loop of an inline.
	atomic, indivisible, inline bool
	escapable, labelled         bool
	mayBreak                    bool
	// counted is the number of counted loops around.
	counted int
}

func (at place) block() place {
	at.depth++
	at.leads = true
	return at
}

func (at place) option() place {
	at = at.block()
	at.opens, at.inOption, at.mustRun = true, true, false
	return at
}

func (at place) next() place {
	at.leads, at.opens, at.inOption, at.mustRun = false, false, false, at.indivisible
	return at
}

// sequence writes from one to most statements.
func (g *generator) sequence(at place, most int) string {
	visible := g.clone()
	defer func() { g.scope = visible }()
	statements := []string{g.labelled(at)}
	at = at.next()
	for range g.IntN(most) {
		if g.fuel <= 0 {
			break
		}
		if g.sometimes(Late, 15) {
			statements = append(statements, g.lateDeclaration())
		}
		statements = append(statements, g.labelled(at))
	}
	return then(statements...)
}

func (g *generator) lateDeclaration() string {
	return g.declareLocal(g.fresh("late"), pick(g, g.word("", " = 1"), text(" = 2 - %s", g.variable))())
}

func (g *generator) labelled(at place) string {
	label := g.label(at)
	at.labelled = label != ""
	return label + g.statement(at)
}

// label writes nothing, or a label and its colon.
func (g *generator) label(at place) string {
	if at.indivisible || at.inline || at.leads && (!at.opens || !g.allowed[OptionLabel]) {
		return ""
	}
	name := g.oneOf([]form{
		{12, always, true, text("")},
		{4, EndLabel, true, func() string { return g.fresh("end") }},
		{3, AcceptLabel, true, func() string { return g.fresh("accept") }},
		{9, ProgressLabel, true, func() string { return g.fresh("progress") }},
		// Pan may drop an escape that jumps to an option.
		{12, Goto, len(g.ahead) > 0 && at.counted == 0 && (!at.leads || !g.used[EscapeJump]), func() string {
			g.note(JumpIntoAtomic, at.atomic)
			name := g.ahead[0]
			g.ahead = g.ahead[1:]
			return name
		}},
		{3, Goto, !at.atomic && at.counted == 0, func() string { return g.remember(&g.behind, "back") }},
		{4, Remote, true, func() string { return g.remember(&g.watched, "here") }},
	})
	if name == "" {
		return ""
	}
	g.note(OptionLabel, at.leads)
	return name + ": "
}

func (g *generator) remember(labels *[]string, prefix string) string {
	name := g.fresh(prefix)
	*labels = append(*labels, name)
	return name
}

func (g *generator) statement(at place) string {
	g.fuel--
	// In a d_step, pan misjudges options that open with anything else.
	if at.indivisible && at.inOption {
		return g.test(at)
	}
	nests := g.fuel > 0 && at.depth < maxDepth
	counts := nests && at.counted < maxCounters && !at.inline
	divisible := !at.indivisible
	// Where two unless begin in one control state, pan may prefer the inner escape.
	doubles := at.leads && (at.escapable || at.inline)
	guards := 1
	if at.opens {
		guards = 6
	}
	with := func(write func(place) string) func() string { return func() string { return write(at) } }
	return g.oneOf([]form{
		{10, always, true, g.assignment},
		{guards, always, !at.mustRun, g.guard},
		{1, Fault, at.mustRun, g.guard},
		{1, always, !at.opens, pick(g, text("skip"), text(`printf("%%d\n", %s)`, g.variable))},
		{3, Assert, true, text("assert(%s)", g.likely)},
		{14, always, g.hasChannel(at.usable), with(g.communication)},
		{1 + guards/3, Timeout, divisible, text("timeout")},
		// Spin puts the label of a for or a select after its first assignment.
		{2, Select, len(g.sinks) > 0 && divisible && !at.inline && !at.labelled, g.selection},
		{3, Inline, divisible && len(g.inlines) > 0, text("%s(%s, (%s))", g.word(g.inlines...), g.variable, g.number)},
		{6, Run, divisible && g.mayRun, g.boundedRun},
		{5, always, nests, with(g.selectionOf)},
		{2, always, nests && divisible && !at.atomic && !at.inline, with(g.loop)},
		{2, always, counts && (at.atomic || at.indivisible), with(g.countedLoop)},
		{2, For, counts && !at.labelled, with(g.forLoop)},
		{6, For, counts && divisible && !at.atomic && !at.labelled && g.hasChannel(rotatable), with(g.channelLoop)},
		{7, Atomic, nests && divisible, with(g.atomic)},
		{5, DStep, nests && divisible, with(g.dStep)},
		{6, Unless, nests && divisible && !doubles, with(g.unless)},
	})
}

// test writes a simple statement that may block.
func (g *generator) test(at place) string {
	return g.oneOf([]form{
		{1, always, true, g.guard},
		{1, always, g.hasChannel(at.usable), func() string { return g.communication(at) }},
	})
}

func (g *generator) selection() string {
	return text("select (%s : %s .. %s)", g.word(g.sinks...), g.word("0", "1"), g.word("1", "2", "(1 + 1)"))()
}

// options writes those of an if or a do.
func (g *generator) options(at place, count int) []string {
	var options []string
	for range count {
		options = append(options, g.option(at.option()))
	}
	// Spin misreads an else that shares its control state with outer options.
	switch {
	case !at.opens && g.sometimes(Else, 55):
		rest := "else"
		if g.chance(60) {
			rest = then(rest, g.option(at.option().next()))
		}
		options = slices.Insert(options, g.IntN(len(options)+1), rest)
	case at.mustRun:
		options = append(options, g.assignment())
	}
	return options
}

// option writes a sequence that may end in a jump, or a jump alone.
func (g *generator) option(at place) string {
	jumps := g.mayJump(at)
	if !at.mayBreak && !jumps || g.chance(75) {
		return g.sequence(at, 3)
	}
	var statements []string
	if g.chance(80) {
		statements = append(statements, g.sequence(at, 2))
	}
	g.note(JumpFromAtomic, at.atomic)
	mark := ""
	if len(statements) > 0 && !at.indivisible && !at.inline && g.note(MarkedJump, g.sometimes(EndLabel, 15)) {
		mark = g.fresh("end") + ": "
	}
	return then(append(statements, mark+g.oneOf([]form{
		{3, always, at.mayBreak, text("break")},
		{3, Goto, jumps, g.jumpAhead},
		{2, Goto, jumps && len(g.behind) > 0 && len(statements) > 0, text("goto %s", g.word(g.behind...))},
	}))...)
}

func (g *generator) mayJump(at place) bool {
	return g.allowed[Goto] && !g.allowed[Endless] && !at.indivisible && !at.inline
}

func (g *generator) jumpAhead() string { return "goto " + g.remember(&g.ahead, "on") }

func (g *generator) selectionOf(at place) string {
	return choice("if", g.options(at, pick(g, 1, 2, 2, 2, 3))...)
}

func (g *generator) loop(at place) string {
	at.mayBreak = !g.allowed[Endless] || at.depth > 0
	return choice("do", g.options(at, pick(g, 2, 3, 3))...)
}

// counter returns the variable of a counted loop, and the place of its body.
func (g *generator) counter(at place) (string, place) {
	g.note(DStepLoop, at.indivisible)
	at.counted++
	at.depth++
	at.mayBreak = true
	g.counters = max(g.counters, at.counted)
	return fmt.Sprint("k", at.counted), at.next()
}

func (g *generator) countedLoop(at place) string {
	k, inside := g.counter(at)
	round := then(k+" > 0", k+"--", g.sequence(inside, 2))
	return then(k+" = "+g.number(), choice("do", round, pick(g, "else", k+" == 0")+" -> break"), g.assignment())
}

func (g *generator) forLoop(at place) string {
	k, inside := g.counter(at)
	head := g.oneOf([]form{
		{2, always, true, text("for ("+k+" : %s .. %s)", g.word("0", "1"), g.word(slices.Concat(g.numbers, []string{"1", "2"})...))},
		{1, Array, len(g.arrays) > 0, text("for ("+k+" in %s)", g.word(g.arrays...))},
	})
	inside.leads = true
	return then(braced(head, g.sequence(inside, 2)), g.variable()+" = "+k+" % 3")
}

func (g *generator) channelLoop(at place) string {
	g.used[ChannelLoop] = true
	_, inside := g.counter(at)
	inside.leads = true
	return braced("for ("+pick(g, g.records...)+" in "+g.channel(rotatable).name+")", g.sequence(inside, 1))
}

func (g *generator) atomic(at place) string {
	g.note(AtomicUnless, at.escapable)
	at.atomic = true
	return braced("atomic", g.steps(at.block()))
}

// steps writes a sequence of at least two statements.
func (g *generator) steps(at place) string {
	return then(g.statement(at), g.sequence(at.next(), 2))
}

func (g *generator) dStep(at place) string {
	defer g.hideRemotes()()
	inside := at.block()
	inside.inOption = false
	inside.indivisible, inside.mayBreak = true, false
	if at.opens && !at.labelled && !at.inline {
		return braced("d_step", g.steps(inside))
	}
	// Spin refuses a jump to a d_step, even that of a break.
	return then(g.assignment(), braced("d_step", g.steps(inside)))
}

func (g *generator) unless(at place) string {
	g.note(NestedUnless, at.escapable)
	g.note(AtomicUnless, at.atomic)
	at.escapable = true
	main := braced("", g.steps(at.block()))
	// An escape that can always run would leave the main part dead.
	escape := g.oneOf([]form{
		{6, always, true, func() string { return g.test(at) }},
		{1, Timeout, true, text("timeout")},
	})
	switch {
	case g.note(EscapeJump, g.mayJump(at) && g.chance(15)):
		escape = g.jumpAhead()
	case g.chance(70):
		escape = then(escape, g.option(at.block().next()))
	}
	return main + " " + braced("unless", escape)
}
