package pass

import (
	"slices"

	"whorl.example/whorl/internal/model"
)

// A Symmetry says that the instances of a template can swap places, without any
// process being able to tell (Ip and Dill, "Better Verification Through
// Symmetry", 1996).
//
// Where the template uses its pid, it has the pids from First on, and is known
// by its pid plus Offset. That identity is only copied, compared for equality,
// and used as an index, so a swap must rename it wherever it is kept.
type Symmetry struct {
	Process              *model.Process
	First, Count, Offset int
	// Indexed are arrays whose first index is an identity.
	Indexed []*model.Var
	// Holders are variables that hold an identity, or a constant that is none.
	Holders []*model.Var
	// Fields are those of messages that hold one.
	Fields []Field
}

// A Field is one of the messages in the queues of a variable.
type Field struct {
	Var   *model.Var
	Index int
}

// symmetries finds the templates whose instances can swap. It disables the edges
// that end processes if those are in the way, since only the newest can end.
func (s *survey) symmetries() (found []*Symmetry) {
	if s.prying || s.scheduled {
		return nil
	}
	mustStay := false
	for _, process := range s.Processes {
		spawned := slices.Contains(s.population.Spawned, process)
		if hasQueues(process) || s.instances(process) < 2 && (!spawned || !s.spawnsMany(process)) || s.toldApart(process) {
			continue
		}
		ends := canEnd(process)
		if ends && !s.endsAreInvisible() {
			continue
		}
		if symmetry := s.prove(process, spawned); symmetry != nil {
			found, mustStay = append(found, symmetry), mustStay || ends
		}
	}
	for _, process := range s.Processes {
		for _, edge := range process.Edges() {
			if mustStay && edge.To == nil {
				edge.Guard = model.Const(0)
			}
		}
	}
	return found
}

func (s *survey) spawnsMany(child *model.Process) bool {
	count := s.instances(child)
	for _, process := range s.Processes {
		spawns(process, func(p *model.Process, times int) { count += times * int(model.Truth(p == child)) })
	}
	return count > 1 || s.population.Unbounded
}

// toldApart reports whether the instances of p seem to differ for life, by a
// parameter, so that sorting them would gain nothing.
func (s *survey) toldApart(p *model.Process) (apart bool) {
	read := map[*model.Var]bool{}
	model.Visitor{Read: func(e model.Expr) {
		if ref, ok := e.(*model.Ref); ok {
			read[ref.Var] = true
		}
	}}.Process(p)
	given := map[*model.Var]model.Expr{}
	for effects := range s.EffectLists() {
		for _, spawn := range spawnsIn(*effects) {
			eachArgument(spawn, func(param *model.Var, arg *model.Expr) {
				_, constant := (*arg).(model.Const)
				varies := !constant && (s.declared(*arg) == nil || len(s.declared(*arg).Dims) > 0) || given[param] != nil && !same(given[param], *arg)
				apart, given[param] = apart || read[param] && param.Owner == p && !s.written[param] && varies, *arg
			})
		}
	}
	return apart
}

// endsAreInvisible reports whether nothing changes if processes never end.
func (s *survey) endsAreInvisible() bool {
	if s.countsProcesses || s.population.Unbounded || s.population.Estimate >= model.MaxProcesses {
		return false
	}
	for _, process := range s.Processes {
		if hasQueues(process) && canEnd(process) || slices.Contains(s.population.Spawned, process) && usesSelf(process) {
			return false
		}
		for _, edge := range process.Edges() {
			if edge.To == nil && NewBounds().canFail(edge.Guard) {
				return false
			}
		}
	}
	return !s.keepsPids()
}

func (s *survey) keepsPids() bool {
	for effects := range s.EffectLists() {
		if slices.ContainsFunc(spawnsIn(*effects), func(spawn *model.Spawn) bool { return spawn.Result != nil }) {
			return true
		}
	}
	return false
}

// usesSelf reports whether p reads its pid, other than to end.
func usesSelf(p *model.Process) (uses bool) {
	visitor := model.Visitor{Read: func(e model.Expr) { uses = uses || e == model.Self }}
	visitor.Effects(p.Setup)
	for _, edge := range p.Edges() {
		if edge.To != nil {
			visitor.Edge(edge)
		} else {
			model.Inspect(provision(edge), visitor.Read)
		}
	}
	return uses
}

// provision returns what the guard of an ending edge asks beyond the highest pid, or nil.
func provision(ending *model.Edge) model.Expr {
	if both, ok := ending.Guard.(*model.Binary); ok && both.Op == model.And {
		return both.X
	}
	return nil
}

// prove returns the symmetry of a template's instances, or nil.
func (s *survey) prove(p *model.Process, spawned bool) *Symmetry {
	symmetry := &Symmetry{Process: p}
	if !usesSelf(p) {
		return symmetry
	}
	symmetry.First = slices.IndexFunc(s.Initial, func(instance model.Instance) bool { return instance.Process == p })
	symmetry.Count = s.instances(p)
	if spawned || slices.ContainsFunc(s.Initial[symmetry.First:][:symmetry.Count], func(i model.Instance) bool { return i.Process != p }) {
		return nil
	}
	model.Visitor{Read: func(e model.Expr) {
		if offset, ok := selfOffset(e); ok && offset != 0 {
			symmetry.Offset = offset
		}
	}}.Process(p)
	typing := &typing{survey: s, Symmetry: symmetry, holds: map[carrier]bool{}, indexed: map[*model.Var]bool{}}
	if !typing.infer() {
		return nil
	}
	for _, v := range s.variables() {
		if typing.indexed[v] {
			symmetry.Indexed = append(symmetry.Indexed, v)
		}
		if typing.holds[carrier{v: v}] {
			symmetry.Holders = append(symmetry.Holders, v)
		}
		symmetry.Fields = append(symmetry.Fields, typing.fieldsOf(v)...)
	}
	return symmetry
}

// selfOffset recognises the pid plus or minus a constant.
func selfOffset(e model.Expr) (offset int, ok bool) {
	sum, isSum := e.(*model.Binary)
	if !isSum {
		return 0, e == model.Self
	}
	left, constantLeft := sum.X.(model.Const)
	right, constantRight := sum.Y.(model.Const)
	switch {
	case sum.Op == model.Add && sum.X == model.Self && constantRight:
		return int(right), true
	case sum.Op == model.Add && sum.Y == model.Self && constantLeft:
		return int(left), true
	case sum.Op == model.Sub && sum.X == model.Self && constantRight:
		return -int(right), true
	}
	return 0, false
}
