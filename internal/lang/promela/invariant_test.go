package promela

import (
	"slices"
	"strings"
	"testing"

	"whorl.example/whorl/internal/model"
)

// graphs returns the processes and the claims of m.
func graphs(m *model.Model) []*model.Process {
	all := slices.Clone(m.Processes)
	for _, property := range m.Properties {
		if property.Claim != nil {
			all = append(all, property.Claim)
		}
	}
	return all
}

// checkInvariants tests what package model promises of every control graph.
func checkInvariants(t *testing.T, m *model.Model) {
	t.Helper()
	seen := map[*model.Edge]bool{}
	for _, process := range graphs(m) {
		nodes := map[*model.Node]bool{}
		for _, node := range process.Nodes {
			nodes[node] = true
		}
		if !nodes[process.Start] || process.Start.Indivisible {
			t.Errorf("%s has a bad start", process.Name)
		}
		for _, node := range process.Nodes {
			earlier := map[*model.Edge]bool{}
			for _, edge := range node.Edges {
				problem := ""
				switch {
				case seen[edge]:
					problem = "is in two nodes"
				case edge.To != nil && !nodes[edge.To]:
					problem = "leaves its process"
				case edge.To != nil && edge.To.Indivisible && !edge.Hold:
					problem = "enters a d_step without holding"
				case slices.ContainsFunc(edge.YieldsTo, func(other *model.Edge) bool { return !earlier[other] }):
					problem = "yields to an edge that is not before it"
				case edge.Span.End <= edge.Span.Start || m.Files.File(edge.Span.Start) != m.Files.File(edge.Span.End):
					problem = "has a bad span"
				case edge.Text == "" || strings.ContainsAny(edge.Text, "\r\n"):
					problem = "is not one line of text"
				}
				if problem != "" {
					t.Errorf("%s: `%s` %s", m.Files.Position(edge.Span.Start), edge.Text, problem)
				}
				seen[edge], earlier[edge] = true, true
			}
		}
	}
}
