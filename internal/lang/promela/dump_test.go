package promela

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/source"
)

func loadText(text string, options Options) (*model.Model, error) {
	files := &source.Set{}
	return load(files, files.Add("m.pml", text), options)
}

func mustLoad(t *testing.T, text string, options Options) *model.Model {
	t.Helper()
	m, err := loadText(text, options)
	if err != nil {
		t.Fatal(err)
	}
	checkInvariants(t, m)
	return m
}

// dumpGraph gives a line for each node: its number, "*" if it is the start,
// its marks, and its edges. "=>" holds control, "d" is inside a d_step, and
// "^01" yields to the first two edges. The closing brace is left out.
func dumpGraph(p *model.Process) string {
	var lines []string
	for number, node := range p.Nodes {
		if node.Marks&model.Final != 0 {
			continue
		}
		line := fmt.Sprint(number)
		flags := []bool{node == p.Start, node.Indivisible, node.Marks&model.End != 0, node.Marks&model.Progress != 0, node.Marks&model.Accept != 0}
		for i, set := range flags {
			if set {
				line += "*dEPA"[i : i+1]
			}
		}
		var edges []string
		for _, edge := range node.Edges {
			edges = append(edges, dumpEdge(p, node, edge))
		}
		lines = append(lines, line+": "+strings.Join(edges, " | "))
	}
	return strings.Join(lines, "\n")
}

func dumpEdge(p *model.Process, node *model.Node, edge *model.Edge) string {
	text := edge.Text
	if len(edge.YieldsTo) > 0 {
		text += " ^"
	}
	for _, other := range edge.YieldsTo {
		text += fmt.Sprint(slices.Index(node.Edges, other))
	}
	arrow := " -> "
	if edge.Hold {
		arrow = " => "
	}
	if edge.To.Marks&model.Final != 0 {
		return text + arrow + "end"
	}
	return text + arrow + fmt.Sprint(slices.Index(p.Nodes, edge.To))
}

// dumpMeaning returns what an edge tests and does.
func dumpMeaning(edge *model.Edge) string {
	var parts []string
	if edge.Guard != nil {
		parts = append(parts, dump(edge.Guard))
	}
	if edge.Send != nil {
		parts = append(parts, dump(edge.Send))
	}
	if edge.Receive != nil {
		parts = append(parts, dump(edge.Receive))
	}
	if len(edge.Effects) > 0 {
		parts = append(parts, dumpAll(edge.Effects))
	}
	return strings.Join(parts, " then ")
}

func dumpAll[T any](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = dump(item)
	}
	return strings.Join(texts, ", ")
}

func flag(set bool, text string) string {
	if set {
		return text
	}
	return ""
}

// dump spells out an expression, an effect, or a part of one.
func dump(item any) string {
	operators := strings.Fields("+ - * / % << >> & | ^ == != < <= > >= && || ! - ~")
	switch item := item.(type) {
	case nil:
		return "_"
	case model.Builtin:
		return []string{"self", "count", "timeout", "last"}[item]
	case *model.Ref:
		if item == nil {
			return "_"
		}
		name := item.Var.Name
		for _, index := range item.Indices {
			name = strings.Replace(name, "[]", "["+dump(index)+"]", 1)
		}
		return name
	case *model.Unary:
		return operators[item.Op] + dump(item.X)
	case *model.Binary:
		return "(" + dump(item.X) + " " + operators[item.Op] + " " + dump(item.Y) + ")"
	case *model.Cond:
		return "if(" + dumpAll([]model.Expr{item.If, item.Then, item.Else}) + ")"
	case *model.Length:
		return "len(" + dump(item.Queue) + ")"
	case *model.Full:
		return "full(" + dump(item.Queue) + ")"
	case *model.Poll:
		return "poll(" + dump(item.Receive) + ")"
	case *model.OfProcess:
		return []string{"priority", "enabled", "point"}[item.Fact] + "(" + dump(item.Pid) + ")"
	case *model.FirstPid:
		return "first " + item.Process.Name
	case *model.At:
		var texts []string
		for _, node := range item.Nodes {
			texts = append(texts, node.Edges[0].Text)
		}
		return "at(" + dump(item.Pid) + ": " + strings.Join(texts, ", ") + ")"
	case *model.Remote:
		return "remote(" + dump(item.Pid) + ": " + dump(item.Ref) + ")"
	case *model.AnyAt:
		return "any" + flag(item.Mark == model.Progress, " progress")
	case *model.Send:
		return dump(item.Queue) + "!" + flag(item.Sorted, "!") + dumpAll(item.Args)
	case *model.Receive:
		return dump(item.Queue) + "?" + flag(item.Anywhere, "?") + flag(item.Keep, "keep ") + dumpAll(item.Fields)
	case model.Pattern:
		if item.Match != nil {
			return "=" + dump(item.Match)
		}
		return dump(item.Into)
	case *model.Assign:
		return dump(item.Target) + " = " + dump(item.Value)
	case *model.Fill:
		return item.Var.Name + " = " + dump(item.Value)
	case *model.Assert:
		return "assert " + dump(item.Cond)
	case *model.Print:
		return "print " + dumpAll(item.Parts)
	case model.PrintPart:
		text := fmt.Sprintf("%q%s%s", item.Text, item.Format, flag(item.Unsigned, "u"))
		if item.Symbols != nil {
			text += " " + item.Symbols.Name
		}
		return text + flag(item.Arg != nil, " "+dump(item.Arg))
	case *model.Spawn:
		return fmt.Sprintf("%s = run %s(%s) at %d", dump(item.Result), item.Process.Name, dumpAll(item.Args), item.Priority)
	case *model.SetPriority:
		return "priority(" + dump(item.Pid) + ") = " + dump(item.Value)
	}
	return fmt.Sprint(item)
}
