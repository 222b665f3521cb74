package pass

import (
	"math/big"
	"slices"

	"whorl.example/whorl/internal/model"
)

// Transient returns the Scratch globals that no process can read, from a node
// where it may be stored, before it has written them. Leaving those out of the
// state changes no verdict.
func Transient(m *model.Model) map[*model.Var]bool {
	transient := map[*model.Var]bool{}
	var scratch []*model.Var
	for _, v := range m.Globals {
		if v.Scratch && v.Queue == nil {
			transient[v], scratch = true, append(scratch, v)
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
	u, rendezvous := newUnits(scratch), hasRendezvous(m)
	var outliving big.Int
	for _, process := range m.Processes {
		keep.Effects(process.Setup)
		nodes := Reachable(process)
		live, _ := u.liveness(nodes)
		for node := range restingNodes(m, nodes, rendezvous) {
			outliving.Or(&outliving, live[node])
		}
	}
	for unit := range members(&outliving) {
		delete(transient, u.vars[unit])
	}
	return transient
}

// restingNodes returns the nodes at which a stored state may have a process, out
// of those that are Reachable.
func restingNodes(m *model.Model, nodes []*model.Node, rendezvous bool) map[*model.Node]bool {
	resting := map[*model.Node]bool{nodes[0]: true}
	for _, node := range nodes {
		if !node.Indivisible && (m.Priorities || !Total(node)) {
			resting[node] = true
		}
		for _, edge := range node.Edges {
			if edge.To != nil && !edge.To.Indivisible && (!edge.Hold || rendezvous && edge.Send != nil) {
				resting[edge.To] = true
			}
		}
	}
	return resting
}

func hasRendezvous(m *model.Model) bool {
	isRendezvous := func(v *model.Var) bool { return v.Queue != nil && v.Queue.Capacity == 0 }
	return slices.ContainsFunc(m.Globals, isRendezvous) ||
		slices.ContainsFunc(m.Processes, func(p *model.Process) bool { return slices.ContainsFunc(p.Locals, isRendezvous) })
}
