package draw

import (
	"fmt"
	"strings"
)

var dotShapes = [...]string{
	State:   `shape=box, style=rounded`,
	Resting: `shape=box, style=rounded, peripheries=2`,
	Entry:   `shape=point, width=0.12`,
	Process: `shape=box, style=bold`,
	Medium:  `shape=ellipse`,
}

// Graphviz reads escapes and HTML entities within quotes.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)

// dotLabel quotes lines, each followed by end, which says how it is aligned.
func dotLabel(lines []string, end string) string {
	var label strings.Builder
	for _, line := range lines {
		label.WriteString(dotEscapes.Replace(printable(line)) + end)
	}
	return `"` + label.String() + `"`
}

// DOT returns one Graphviz graph, with a cluster for each of graphs.
func DOT(graphs []*Graph) string {
	var text strings.Builder
	text.WriteString("digraph model {\n\tnode [fontname=\"monospace\", fontsize=11, height=0.3, width=0.3];\n\tedge [fontname=\"monospace\", fontsize=10];\n")
	for i, g := range graphs {
		fmt.Fprintf(&text, "\tsubgraph cluster_%d {\n\t\tlabel=%s;\n", i, dotLabel([]string{g.Title}, ""))
		for n, node := range g.Nodes {
			fmt.Fprintf(&text, "\t\tn%d_%d [label=%s, %s];\n", i, n, dotLabel(node.Label, `\n`), dotShapes[node.Shape])
		}
		for _, edge := range g.Edges {
			style := ""
			if edge.Dashed {
				style = ", style=dashed"
			}
			fmt.Fprintf(&text, "\t\tn%d_%d -> n%d_%d [label=%s%s];\n", i, edge.From, i, edge.To, dotLabel(edge.Label, `\l`), style)
		}
		text.WriteString("\t}\n")
	}
	return text.String() + "}\n"
}
