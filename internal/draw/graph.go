// Package draw makes pictures of a core model, as SVG or as Graphviz's DOT.
package draw

import (
	"slices"
	"strings"
	"unicode"
)

// A Graph is one picture. Its text may be anything; the writers keep it text.
type Graph struct {
	Title string
	Nodes []Node
	Edges []Edge
}

// A Shape says what a node stands for.
type Shape uint8

// The shapes.
const (
	State Shape = iota
	// Resting is a state in which a process may stay for ever.
	Resting
	// Entry is the dot from which an arrow leads to the initial state.
	Entry
	Process
	// Medium is a channel or a shared variable.
	Medium
)

// A Node has a label of one or more lines, unless it is an Entry.
type Node struct {
	Label []string
	Shape Shape
}

// An Edge joins two nodes, by their indices.
type Edge struct {
	From, To int
	Label    []string
	Dashed   bool
}

func (g *Graph) add(shape Shape, label ...string) int {
	g.Nodes = append(g.Nodes, Node{tidy(label), shape})
	return len(g.Nodes) - 1
}

func (g *Graph) join(from, to int, dashed bool, label ...string) {
	g.Edges = append(g.Edges, Edge{from, to, tidy(label), dashed})
}

// tidy folds and cuts a label to a size that can be read.
func tidy(label []string) (lines []string) {
	const mostLines, mostCharacters = 16, 36
	// Spaces that do not break are the only ones that SVG keeps.
	indent := []rune("\u00a0\u00a0")
	for _, text := range label {
		line := []rune(strings.Join(strings.Fields(text), " "))
		for len(line) > mostCharacters && len(lines) <= mostLines {
			end := mostCharacters
			for end > mostCharacters/2 && line[end] != ' ' {
				end--
			}
			if line[end] != ' ' {
				end = mostCharacters
			}
			lines = append(lines, string(line[:end]))
			line = append(slices.Clone(indent), []rune(strings.TrimPrefix(string(line[end:]), " "))...)
		}
		if lines = append(lines, string(line)); len(lines) > mostLines {
			return append(lines[:mostLines-1], "…")
		}
	}
	return lines
}

// printable replaces what could steer a terminal or turn text around.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
