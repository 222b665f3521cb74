package pass

import (
	"maps"
	"slices"

	"whorl.example/whorl/internal/model"
)

// Transient returns the Scratch globals that no process can read, from a node
// where it may be stored, before it has written them. Leaving those out of the
// state changes no verdict.
func Transient(m *model.Model) map[*model.Var]bool {
	transient := map[*model.Var]bool{}
	for _, v := range m.Globals {
		if v.Scratch && v.Queue == nil {
			transient[v] = true
		}
	}
	if len(transient) == 0 {
		return transient
	}
	keep := model.Visitor{Read: func(e model.Expr) {
		if ref, ok := e.(*model.Ref); ok {
			delete(transient, ref.Var)
		}
	}}
	keep.Properties(m)
	for _, process := range m.Processes {
		keep.Effects(process.Setup)
		nodes := Reachable(process)
		resting := restingNodes(m, process, nodes)
		for v := range transient {
			live := liveAt(nodes, v)
			maps.DeleteFunc(live, func(node *model.Node, _ bool) bool { return !resting[node] })
			if len(live) > 0 {
				delete(transient, v)
			}
		}
	}
	return transient
}

// restingNodes returns the nodes at which a stored state may have the process.
func restingNodes(m *model.Model, p *model.Process, nodes []*model.Node) map[*model.Node]bool {
	resting := map[*model.Node]bool{p.Start: true}
	for _, node := range nodes {
		if !node.Indivisible && (m.Priorities || !Total(node)) {
			resting[node] = true
		}
		for _, edge := range node.Edges {
			if edge.To != nil && !edge.To.Indivisible && (!edge.Hold || mayHandOver(m, edge)) {
				resting[edge.To] = true
			}
		}
	}
	return resting
}

// mayHandOver reports whether edge can be the sending half of a rendezvous.
func mayHandOver(m *model.Model, edge *model.Edge) bool {
	if edge.Send == nil {
		return false
	}
	isRendezvous := func(v *model.Var) bool { return v.Queue != nil && v.Queue.Capacity == 0 }
	return slices.ContainsFunc(m.Globals, isRendezvous) ||
		slices.ContainsFunc(m.Processes, func(p *model.Process) bool { return slices.ContainsFunc(p.Locals, isRendezvous) })
}

// liveAt returns the nodes from which v may be read before all of it is written.
func liveAt(nodes []*model.Node, v *model.Var) map[*model.Node]bool {
	reads, kills := map[*model.Edge]bool{}, map[*model.Edge]bool{}
	for _, node := range nodes {
		for _, edge := range node.Edges {
			model.Visitor{
				Read: func(e model.Expr) {
					if ref, ok := e.(*model.Ref); ok && ref.Var == v && !kills[edge] {
						reads[edge] = true
					}
				},
				Write: func(ref *model.Ref) {
					if ref.Var == v && (len(ref.Indices) == 0 || v.Len() == 1) {
						kills[edge] = true
					}
				},
			}.Edge(edge)
		}
	}
	return Reaching(nodes,
		func(node *model.Node) bool {
			return slices.ContainsFunc(node.Edges, func(edge *model.Edge) bool { return reads[edge] })
		},
		func(edge *model.Edge) bool { return !kills[edge] })
}
