package pass

import (
	"slices"

	"whorl.example/whorl/internal/model"
)

// urgent returns the edges that a reduced set of steps may not contain: those
// that a property can see, and those that wait for all others.
func (s *survey) urgent() map[*model.Edge]bool {
	urgent := map[*model.Edge]bool{}
	for _, process := range s.Processes {
		for node, edge := range process.Edges() {
			found := s.visible(node, edge)
			model.Visitor{Read: func(e model.Expr) { found = found || e == model.Timeout }}.Condition(edge)
			if found {
				urgent[edge] = true
			}
		}
	}
	return urgent
}

// cutLoops adds edges to urgent until every cycle of every process has one, so
// that no step is put off for ever (Kurshan et al., "Static Partial Order
// Reduction", 1998).
func (s *survey) cutLoops(urgent map[*model.Edge]bool) {
	free := func(edge *model.Edge) bool { return !urgent[edge] }
	for _, process := range s.Processes {
		nodes := ordered(Reachable(process), free)
		position := positions(nodes)
		for i, node := range nodes {
			for _, edge := range node.Edges {
				if edge.To != nil && position[edge.To] <= i {
					urgent[edge] = true
				}
			}
		}
	}
}

// onward returns edges that no cycle of states can have, since their process
// never comes back to them.
func (s *survey) onward() map[*model.Edge]bool {
	onward := map[*model.Edge]bool{}
	for _, process := range s.Processes {
		if s.population.Unbounded && slices.Contains(s.population.Spawned, process) {
			continue
		}
		looping := inLoops(Reachable(process), anyEdge)
		for node, edge := range process.Edges() {
			if !looping[node] || !looping[edge.To] {
				onward[edge] = true
			}
		}
	}
	return onward
}
