package pass

import (
	"cmp"
	"math/big"

	"whorl.example/whorl/internal/model"
)

// longestSplit is the size up to which each element of an array is live or dead
// on its own.
const longestSplit = 64

// units numbers what can be live or dead in one process.
type units struct {
	vars  []*model.Var
	first map[*model.Var]int
	count int
}

func unitsOf(v *model.Var) int {
	if v.Len() > longestSplit {
		return 1
	}
	return v.Len()
}

// constantElement returns the element that ref names, if its indices are constants in range.
func constantElement(ref *model.Ref) (element int, known bool) {
	for i, e := range ref.Indices {
		index, ok := e.(model.Const)
		if !ok || index < 0 || int(index) >= ref.Var.Dims[i] {
			return 0, false
		}
		element = element*ref.Var.Dims[i] + int(index)
	}
	return element, len(ref.Indices) == len(ref.Var.Dims)
}

// of returns the units that ref may name, and whether it covers them all.
func (u *units) of(ref *model.Ref) (set *big.Int, exact bool) {
	first, tracked := u.first[ref.Var]
	if !tracked {
		return new(big.Int), true
	}
	count := unitsOf(ref.Var)
	if element, known := constantElement(ref); known && count == ref.Var.Len() {
		first, count, exact = first+element, 1, true
	}
	set = new(big.Int).SetUint64(1<<count - 1)
	return set.Lsh(set, uint(first)), exact || len(ref.Indices) == 0
}

// A use is what some code reads before it has written it, and what it surely
// and possibly writes.
type use struct{ reads, kills, writes big.Int }

func (u *units) visitor(into *use) model.Visitor {
	return model.Visitor{
		Read: func(e model.Expr) {
			if ref, ok := e.(*model.Ref); ok {
				set, _ := u.of(ref)
				into.reads.Or(&into.reads, set.AndNot(set, &into.kills))
			}
		},
		Write: func(ref *model.Ref) {
			set, exact := u.of(ref)
			if into.writes.Or(&into.writes, set); exact {
				into.kills.Or(&into.kills, set)
			}
		},
	}
}

// forget returns the effects that zero some units.
func (u *units) forget(set *big.Int) (effects []model.Effect) {
	for _, v := range u.vars {
		if set.Sign() == 0 {
			break
		}
		size := v.Len() / unitsOf(v)
		var run *model.Forget
		for unit := range unitsOf(v) {
			switch {
			case set.Bit(u.first[v]+unit) == 0:
				run = nil
			case run == nil:
				run = &model.Forget{Var: v, First: unit * size, Count: size}
				effects = append(effects, run)
			default:
				run.Count += size
			}
		}
	}
	return effects
}

// forgetDead zeroes each private variable as soon as its value cannot be read
// again, so that states which differ only there become one. It reports whether
// the model has any.
func (s *survey) forgetDead() (found bool) {
	private := map[*model.Process][]*model.Var{}
	for _, v := range s.variables() {
		if s.private(v) && v.Queue == nil {
			user := cmp.Or(v.Owner, s.user[v])
			private[user] = append(private[user], v)
		}
	}
	for _, process := range s.Processes {
		u := &units{first: map[*model.Var]int{}}
		for _, v := range private[process] {
			u.vars, u.first[v] = append(u.vars, v), u.count
			u.count += unitsOf(v)
		}
		if u.count > 0 {
			u.forgetIn(process)
			found = true
		}
	}
	return found
}

func (u *units) forgetIn(p *model.Process) {
	nodes := Reachable(p)
	uses, live := map[*model.Edge]*use{}, map[*model.Node]*big.Int{nil: new(big.Int)}
	for _, node := range nodes {
		live[node] = new(big.Int)
		for _, edge := range node.Edges {
			uses[edge] = &use{}
			u.visitor(uses[edge]).Edge(edge)
		}
	}
	var scratch big.Int
	settle(nodes, func(_ int, node *model.Node) (grew bool) {
		for _, edge := range node.Edges {
			scratch.AndNot(live[edge.To], &uses[edge].kills).Or(&scratch, &uses[edge].reads).AndNot(&scratch, live[node])
			live[node].Or(live[node], &scratch)
			grew = grew || scratch.Sign() != 0
		}
		return grew
	})
	for _, node := range nodes {
		for _, edge := range node.Edges {
			edge.Effects = append(edge.Effects, u.forget(scratch.Or(live[node], &uses[edge].writes).AndNot(&scratch, live[edge.To]))...)
		}
	}
	everything := scratch.Lsh(big.NewInt(1), uint(u.count)).Sub(&scratch, big.NewInt(1))
	p.Setup = append(p.Setup, u.forget(everything.AndNot(everything, live[p.Start]))...)
}
