// Package random writes small Promela models with finite state spaces.
//
// Each model draws on its own random subset of the features, which finds more
// than using all at once (Groce et al., Swarm Testing, 2012). The text keeps
// clear of what Spin refuses and of where Spin contradicts its manual.
package random

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// Options steer the choice of features. Without wins over With.
type Options struct{ With, Without []Feature }

// A Model is a system without properties. Its methods write some.
type Model struct {
	Text string
	// Processes is the number of processes at the start.
	Processes int
	g         *generator
}

// Generate writes a model. It depends on r and options alone.
func Generate(r *rand.Rand, options Options) *Model {
	g := &generator{Rand: r, allowed: map[Feature]bool{}, used: map[Feature]bool{}}
	g.chooseFeatures(options)
	text := g.system()
	return &Model{Text: text, Processes: g.pids, g: g}
}

// Features returns, in order, those in the text and in the properties written so far.
func (m *Model) Features() []Feature {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.g.used)), func(f Feature) bool { return f == always })
}

type generator struct {
	*rand.Rand
	allowed, used map[Feature]bool

	globals scope
	// scope is what the text being written can see.
	scope
	body
	// inlines and workers can be called and run; remotes are conditions on the
	// processes written so far.
	inlines, remotes []string
	workers          []worker
	// members are the numbers in a Pair.
	members []string
	// passed is the shape of each channel that is passed around.
	passed      shape
	pids, names int
}

func (g *generator) chooseFeatures(options Options) {
	for _, feature := range common {
		g.allowed[feature] = g.chance(55)
	}
	density := pick(g, 10, 25, 40, 60)
	for _, feature := range optional {
		g.allowed[feature] = g.chance(density)
	}
	g.allowed[Fault] = g.chance(25)
	for _, feature := range options.With {
		g.allowed[feature] = true
	}
	for _, feature := range options.Without {
		g.allowed[feature] = false
	}
	if g.allowed[Priority] {
		g.allowed[Rendezvous] = false // pan does not compile with both
	}
	if g.allowed[Rendezvous] {
		g.allowed[Enabled] = false // Spin refuses the two together
		g.allowed[Fault] = false   // pan evaluates a send that finds no receiver, and blocks on an unset channel
	}
	g.allowed[always] = true
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

// between includes both ends.
func (g *generator) between(low, high int) int { return low + g.IntN(high-low+1) }

func pick[T any](g *generator, among ...T) T { return among[g.IntN(len(among))] }

// sometimes decides whether to use a feature here.
func (g *generator) sometimes(feature Feature, percent int) bool {
	return g.note(feature, g.allowed[feature] && g.chance(percent))
}

// note records that the model has a feature, if it is present.
func (g *generator) note(feature Feature, present bool) bool {
	if present {
		g.used[feature] = true
	}
	return present
}

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// A form is one way to write a piece of text.
type form struct {
	weight   int
	feature  Feature
	possible bool
	write    func() string
}

// oneOf writes one of the forms that are possible and allowed.
func (g *generator) oneOf(forms []form) string {
	var lots []form
	for _, f := range forms {
		if f.possible && g.allowed[f.feature] {
			lots = append(lots, slices.Repeat([]form{f}, f.weight)...)
		}
	}
	chosen := pick(g, lots...)
	g.used[chosen.feature] = true
	return chosen.write()
}

// text is a form's writer for a format whose arguments are written when it is chosen.
func text(format string, arguments ...func() string) func() string {
	return func() string {
		values := make([]any, len(arguments))
		for i, argument := range arguments {
			values[i] = argument()
		}
		return fmt.Sprintf(format, values...)
	}
}

// word is a writer of one of the words.
func (g *generator) word(words ...string) func() string {
	return func() string { return pick(g, words...) }
}

func indent(lines string) string { return "   " + strings.ReplaceAll(lines, "\n", "\n   ") }

func braced(head, lines string) string {
	return strings.TrimLeft(head+" {\n", " ") + indent(lines) + "\n}"
}

func then(statements ...string) string { return strings.Join(statements, ";\n") }

// choice writes an if or a do.
func choice(keyword string, options ...string) string {
	lines := []string{keyword}
	for _, option := range options {
		lines = append(lines, ":: "+strings.TrimLeft(indent(option), " "))
	}
	return strings.Join(append(lines, map[string]string{"if": "fi", "do": "od"}[keyword]), "\n")
}
