package ltl

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A notation says how a format writes conditions.
type notation struct {
	truth, and, or string
	atom           func(int) string
}

func promelaNotation(names []string, escape func(string) string) notation {
	return notation{"true", " && ", " || ", func(atom int) string { return escape(operand(atomName(names, atom))) }}
}

func (n notation) condition(c Condition) string {
	conjunctions := make([]string, len(c))
	for i, conjunction := range c {
		literals := make([]string, len(conjunction))
		for j, l := range conjunction {
			if literals[j] = n.atom(l.Atom); l.Negated {
				literals[j] = "!" + literals[j]
			}
		}
		conjunctions[i] = cmp.Or(strings.Join(literals, n.and), n.truth)
	}
	return strings.Join(conjunctions, n.or)
}

// oneLine replaces line breaks and terminal controls with spaces.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

var (
	hoaEscaper     = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	dotEscaper     = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)
	commentEscaper = strings.NewReplacer(`*/`, `* /`)
)

func markSet(marks []int) string {
	if len(marks) == 0 {
		return ""
	}
	return " {" + strings.Trim(fmt.Sprint(marks), "[]") + "}"
}

// A printer writes lines, and keeps the first error for Flush.
type printer struct{ *bufio.Writer }

func (p printer) line(format string, args ...any) { _, _ = fmt.Fprintf(p, format+"\n", args...) }

// WriteHOA writes a in the Hanoi Omega-Automata format, version 1. names gives
// the text of each proposition, as for Format. The format has no conditional
// marks, so each becomes an edge of its own.
func (a *Automaton) WriteHOA(w io.Writer, title string, names []string) error {
	plain, err := a.withPlainMarks()
	if err != nil {
		return err
	}
	quote := func(text string) string { return `"` + hoaEscaper.Replace(oneLine(text)) + `"` }
	count := slices.Max(append(a.atomUses(), len(names)-1)) + 1
	atoms := []string{strconv.Itoa(count)}
	for atom := range count {
		atoms = append(atoms, quote(atomName(names, atom)))
	}
	kind, acceptance := "generalized-Buchi "+strconv.Itoa(a.Marks), make([]string, a.Marks)
	for m := range acceptance {
		acceptance[m] = fmt.Sprintf("Inf(%d)", m)
	}
	switch a.Marks {
	case 0:
		kind, acceptance = "all", []string{"t"}
	case 1:
		kind = "Buchi"
	}

	out := printer{bufio.NewWriter(w)}
	out.line("HOA: v1\nname: %s\nStates: %d\nStart: 0\nAP: %s", quote(title), len(a.States), strings.Join(atoms, " "))
	out.line("acc-name: %s\nAcceptance: %d %s", kind, a.Marks, strings.Join(acceptance, "&"))
	out.line("properties: trans-labels explicit-labels trans-acc\n--BODY--")
	hoa := notation{"t", "&", " | ", strconv.Itoa}
	for s, state := range plain.States {
		out.line("State: %d", s)
		for _, edge := range state.Edges {
			out.line("[%s] %d%s", hoa.condition(edge.When), edge.To, markSet(edge.Marks))
		}
	}
	out.line("--END--")
	return out.Flush()
}

// WriteDOT draws a for Graphviz, with marks in braces and a double circle for a
// Universal state.
func (a *Automaton) WriteDOT(w io.Writer, title string, names []string) error {
	escape := func(text string) string { return dotEscaper.Replace(oneLine(text)) }
	promela := promelaNotation(names, escape)
	out := printer{bufio.NewWriter(w)}
	out.line("digraph {\n\tlabel=\"%s\"\n\tlabelloc=t\n\trankdir=LR\n\tnode [shape=circle]", escape(title))
	out.line("\tstart [shape=point]\n\tstart -> 0")
	for s, state := range a.States {
		if state.Universal {
			out.line("\t%d [shape=doublecircle]", s)
		}
		for _, edge := range state.Edges {
			lines := []string{promela.condition(edge.When) + markSet(edge.Marks)}
			for _, c := range edge.MarkedIf {
				lines = append(lines, fmt.Sprintf("{%d} if %s", c.Mark, promela.condition(c.When)))
			}
			out.line("\t%d -> %d [label=\"%s\"]", s, edge.To, strings.Join(lines, `\n`))
		}
	}
	out.line("}")
	return out.Flush()
}

// WriteNever writes a Promela never claim that matches the words that a accepts.
// The names become its expressions, so one that could be more than an expression
// is refused.
func (a *Automaton) WriteNever(w io.Writer, title string, names []string) error {
	for _, name := range names {
		if !staysInBrackets(name) {
			return fmt.Errorf("the proposition %q is not a Promela expression", name)
		}
	}
	claim, err := a.degeneralised()
	if err != nil {
		return err
	}
	label := func(s int) string {
		switch state := claim.States[s]; {
		case state.Universal:
			return "accept_all"
		case len(state.Edges) > 0 && len(state.Edges[0].Marks) > 0:
			return "accept_S" + strconv.Itoa(s)
		default:
			return "T0_S" + strconv.Itoa(s)
		}
	}

	promela := promelaNotation(names, oneLine)
	out := printer{bufio.NewWriter(w)}
	out.line("never { /* %s */", commentEscaper.Replace(oneLine(title)))
	for s, state := range claim.States {
		switch {
		case state.Universal:
		case len(state.Edges) == 0:
			out.line("%s:\n\tfalse;", label(s))
		default:
			out.line("%s:\n\tif", label(s))
			for _, edge := range state.Edges {
				out.line("\t:: (%s) -> goto %s", promela.condition(edge.When), label(edge.To))
			}
			out.line("\tfi;")
		}
	}
	// A claim that runs off its end has matched.
	if slices.ContainsFunc(claim.States, func(s State) bool { return s.Universal }) {
		out.line("accept_all:\n\tskip")
	}
	out.line("}")
	return out.Flush()
}

var (
	characterLiteral = regexp.MustCompile(`'(\\.|[^\\'])'`)
	notInExpression  = regexp.MustCompile(`/\*|\*/|//|[;{}"'#\\]|^\s*$`)
)

// staysInBrackets reports whether text, put in brackets, can affect nothing
// outside them.
func staysInBrackets(text string) bool {
	text = characterLiteral.ReplaceAllString(text, "0")
	depth := 0
	for _, r := range text {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth < 0 {
			return false
		}
	}
	return depth == 0 && !notInExpression.MatchString(text)
}
