package random

import (
	"fmt"
	"strings"
)

// A worker is a proctype that others run.
type worker struct {
	name       string
	parameters []field
}

func (g *generator) system() string {
	count := pick(g, 2, 2, 2, 3)
	if g.allowed[Run] || g.allowed[Family] {
		count = pick(g, 1, 2, 2, 2)
	}
	g.members, g.passed = []string{"key", "rest"}, pick[shape](g, "n", "nn")
	units := g.declareGlobals()
	g.globals = g.scope
	var pipes []channel
	if g.allowed[Pipe] && g.communicates() {
		for i := range count - 1 {
			pipe, declaration := g.newChannel(fmt.Sprint("pipe", i), g.randomShape(), false)
			pipes, units = append(pipes, pipe), append(units, declaration+";")
		}
	}
	if g.allowed[Inline] {
		units = append(units, g.inline())
	}
	if g.allowed[Run] {
		for range pick(g, 1, 1, 2) {
			units = append(units, g.worker())
		}
	}
	for i := range count {
		g.begin(g.between(14, 26) / count)
		if i < len(pipes) {
			g.channels = append(g.channels, pipes[i])
			g.channels[len(g.channels)-1].sendOnly = true
		}
		if 0 < i && i <= len(pipes) {
			g.channels = append(g.channels, pipes[i-1])
			g.channels[len(g.channels)-1].receiveOnly = true
		}
		units = append(units, g.initialProcess(i, i == count-1))
	}
	if g.sometimes(Ticker, 100) {
		units = append(units, "active proctype Ticker() { do :: tick = !tick od }")
		g.pids++
	}
	g.scope = g.globals
	return strings.Join(units, "\n") + "\n"
}

func (g *generator) communicates() bool { return g.allowed[Buffered] || g.allowed[Rendezvous] }

func (g *generator) declareGlobals() []string {
	var lines []string
	declare := func(declaration string) { lines = append(lines, declaration+";") }
	s := &g.scope
	for i := range pick(g, 1, 2, 2, 3, 3) {
		declare(g.declareNumber(fmt.Sprint("g", i), pick(g, "", "", " = 1")))
	}
	if g.allowed[Bystander] {
		declare("bit spare")
	}
	if g.allowed[Ticker] {
		declare("bit tick")
	}
	if g.allowed[Run] {
		declare("byte started")
	}
	if g.allowed[Array] {
		s.arrays = []string{"row"}
		declare("byte row[2]" + pick(g, "", " = 1", " = { 2, 0 }"))
	}
	if g.allowed[Mtype] {
		s.tags = []string{"colour"}
		declare(pick(g, "mtype = { red, green, blue }", "mtype = { red, green };\nmtype = { blue }"))
		declare("mtype colour" + pick(g, "", " = green"))
	}
	if g.allowed[Typedef] {
		s.records = []string{"pair"}
		rest := "rest"
		// Spin refuses an array in a parameter.
		if !g.allowed[Run] {
			rest, g.members = "rest[2]", []string{"key", "rest[0]", "rest[1]"}
		}
		declare("typedef Pair { " + pick(g, "byte key", "bit key", "short key = 1") + "; byte " + rest + " }")
		declare("Pair pair")
	}
	if g.allowed[Wrap] {
		s.wides = []wide{pick(g, wides...)}
		declare(s.wides[0].declaration)
	}
	if !g.communicates() {
		return lines
	}
	shapes := []shape{g.randomShape()}
	switch {
	case g.allowed[ChannelMessage]:
		shapes = []shape{g.passed, "c"}
	case g.allowed[ChannelVariable]:
		shapes = []shape{g.passed, g.passed}
	case g.allowed[Pipe] && g.chance(50):
		shapes = nil
	case g.chance(30):
		shapes = append(shapes, g.randomShape())
	}
	for i, shape := range shapes {
		c, declaration := g.newChannel(fmt.Sprint("c", i), shape, true)
		s.channels = append(s.channels, c)
		declare(declaration)
	}
	return lines
}

// declareNumber brings a variable into scope, and returns its declaration.
func (g *generator) declareNumber(name, initialiser string) string {
	g.numbers = append(g.numbers, name)
	if g.chance(20) {
		return pick(g, "bit ", "bool ") + name + initialiser
	}
	g.sinks = append(g.sinks, name)
	return pick(g, "byte ", "byte ", "short ", "int ") + name + initialiser
}

func (g *generator) declareLocal(name, initialiser string) string {
	g.locals = append(g.locals, name)
	return g.declareNumber(name, initialiser)
}

// begin starts a process or an inline.
func (g *generator) begin(fuel int) {
	g.scope, g.body = g.globals.clone(), body{fuel: fuel, sendShare: pick(g, 30, 50, 70)}
	g.inProcess = true
	if g.allowed[LocalSteps] {
		g.numbers, g.sinks = []string{pick(g, g.numbers...)}, nil
	}
}

func (g *generator) inline() string {
	g.begin(3)
	lines := then(g.sequence(place{depth: 2, leads: true, opens: true, inline: true}, 2), "target = (amount + "+g.operand()+") % 3")
	g.inlines = append(g.inlines, g.fresh("update"))
	return braced("inline "+g.inlines[0]+"(target, amount)", lines)
}

func (g *generator) worker() string {
	g.begin(g.between(1, 4))
	w := worker{name: g.fresh("W")}
	provided := g.provided() // Spin refuses a parameter in it
	var parameters []string
	if g.chance(70) {
		w.parameters, parameters = append(w.parameters, numberField), append(parameters, g.declareLocal("given", ""))
	}
	if g.note(ChannelAsParameter, g.hasChannel(passable) && g.chance(70)) {
		g.channels = append(g.channels, g.channelVariable("link"))
		w.parameters, parameters = append(w.parameters, channelField), append(parameters, "chan link")
	}
	if g.note(RecordParameter, len(g.records) > 0 && g.chance(60)) {
		g.records = append(g.records, "copy")
		w.parameters, parameters = append(w.parameters, recordField), append(parameters, "Pair copy")
	}
	g.workers = append(g.workers, w)
	head := "proctype " + w.name + "(" + strings.Join(parameters, "; ") + ")" + provided
	return braced(head, g.processBody(15))
}

func (g *generator) initialProcess(index int, last bool) string {
	// If only the last one runs others, no remote reference meets a reused pid.
	g.mayRun = g.allowed[Run] && (last || !g.allowed[Remote] && g.chance(50))
	name, copies := fmt.Sprint("P", index), 1
	if index == 0 && (!g.mayRun || !g.allowed[Remote]) && g.sometimes(Family, 100) {
		copies = pick(g, 2, 2, 3)
		g.fuel = min(g.fuel, 12/copies)
	}
	pid := g.pids + g.IntN(copies)
	g.pids += copies
	if copies == 1 && last && g.chance(25) {
		return braced("init", g.processBody(70))
	}
	head := fmt.Sprintf("active [%d] proctype %s()%s%s", copies, name, g.priority(), g.provided())
	lines := g.processBody(80)
	for _, label := range g.watched {
		g.remotes = append(g.remotes, fmt.Sprintf("%s[%d]@%s", name, pid, label))
		if copies == 1 {
			g.remotes = append(g.remotes, name+"@"+label)
		}
	}
	if g.allowed[Remote] && len(g.locals) > 0 {
		g.remotes = append(g.remotes, fmt.Sprintf("%s[%d]:%s == 1", name, pid, g.locals[0]))
	}
	return braced(head, lines)
}

func (g *generator) priority() string {
	if !g.sometimes(Priority, 40) {
		return ""
	}
	return " priority " + pick(g, "1", "2", "3")
}

func (g *generator) provided() string {
	if !g.sometimes(Provided, 50) {
		return ""
	}
	defer g.hideRemotes()()
	return " provided (" + g.likely() + ")"
}

// hideRemotes is for the places where Spin refuses a remote reference.
func (g *generator) hideRemotes() (restore func()) {
	remotes := g.remotes
	g.remotes = nil
	return func() { g.remotes = remotes }
}

// processBody writes one that is a loop in the given percentage of cases.
func (g *generator) processBody(loops int) string {
	declarations, statements := g.declareLocals()
	if g.mayRun && g.chance(60) {
		statements = append(statements, g.oneOf([]form{{3, always, true, g.run}, {1, Pid, true, text("started = %s", g.run)}}))
	}
	var top place
	if g.sometimes(Endless, 100) || g.chance(loops) {
		statements = append(statements, g.label(top)+g.mainLoop(top))
	} else {
		statements = append(statements, g.sequence(top, 2), g.sequence(top, 4))
	}
	for _, label := range g.ahead {
		statements = append(statements, label+": "+g.assignment())
	}
	// With priorities, pan leaves part of a process out of the state unless it has a whole byte.
	if g.allowed[Priority] {
		declarations = append(declarations, "byte whole")
	}
	for i := range g.counters {
		declarations = append(declarations, fmt.Sprint("byte k", i+1))
	}
	return then(append(declarations, statements...)...)
}

// mainLoop may wait for the ticker in each round.
func (g *generator) mainLoop(at place) string {
	if !g.sometimes(Ticker, 40) {
		return g.loop(at)
	}
	return choice("do", then("tick", g.sequence(at.option().next(), 3)))
}

// declareLocals also returns the statements that set channel variables.
func (g *generator) declareLocals() (declarations, statements []string) {
	defer g.hideRemotes()()
	count := g.IntN(2)
	if g.allowed[LocalSteps] {
		count++
	}
	for range count {
		declarations = append(declarations, g.declareLocal(g.fresh("x"), pick(g, g.word("", " = 1"), text(""), text(" = %s", g.number))()))
	}
	if g.sometimes(Array, 20) {
		declarations, g.arrays = append(declarations, "byte own[2]"), append(g.arrays, "own")
	}
	if g.sometimes(Typedef, 40) {
		declarations, g.records = append(declarations, "Pair kept"), append(g.records, "kept")
	}
	if g.communicates() && g.sometimes(LocalChannel, 60) {
		c, declaration := g.newChannel("mine", g.passed, true)
		declarations, g.channels = append(declarations, declaration), append(g.channels, c)
	}
	if g.hasChannel(passable) && (g.sometimes(ChannelVariable, 70) || g.allowed[ChannelMessage]) {
		declarations = append(declarations, "chan peer")
		if !g.sometimes(Fault, 30) {
			statements = append(statements, "peer = "+g.channel(passable).name)
		}
		g.channels = append(g.channels, g.channelVariable("peer"))
	}
	return declarations, statements
}

func (g *generator) run() string {
	g.used[Run] = true
	w := pick(g, g.workers...)
	var arguments []string
	for _, parameter := range w.parameters {
		arguments = append(arguments, g.value(parameter))
	}
	return "run " + w.name + "(" + strings.Join(arguments, ", ") + ")" + g.priority()
}

// boundedRun may stand in a loop.
func (g *generator) boundedRun() string {
	limit := g.oneOf([]form{
		{1, always, true, text("started < 2;\nstarted++")},
		{2, ProcessCount, true, text(fmt.Sprint("_nr_pr < ", g.pids+2))},
	})
	return braced("atomic", then(limit, g.run()))
}
