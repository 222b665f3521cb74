package draw

import (
	"slices"

	"whorl.example/whorl/internal/model"
)

// aliases says which declared channels each variable, and each field of a
// message, may name. It ignores the order of statements and the indices of
// arrays (Andersen, "Program Analysis and Specialization for C", 1994).
type aliases struct {
	sets    map[holder][]*model.Var
	changed bool
}

// A holder is a variable, or a field, counted from 1, of a channel's messages.
type holder struct {
	v     *model.Var
	field int
}

func findAliases(m *model.Model) *aliases {
	a := &aliases{sets: map[holder][]*model.Var{}, changed: true}
	for a.changed {
		a.changed = false
		for effects := range m.EffectLists() {
			for _, effect := range *effects {
				a.effect(effect)
			}
		}
		for _, process := range m.Processes {
			for _, edge := range process.Edges() {
				a.message(edge)
			}
		}
	}
	return a
}

// of returns the channels that an expression may name.
func (a *aliases) of(e model.Expr) []*model.Var {
	switch e := e.(type) {
	case *model.Ref:
		held := a.sets[holder{v: e.Var}]
		if e.Var.Queue != nil && !slices.Contains(held, e.Var) {
			return append([]*model.Var{e.Var}, held...)
		}
		return held
	case *model.Remote:
		return a.of(e.Ref)
	case *model.Cond:
		return slices.Concat(a.of(e.Then), a.of(e.Else))
	}
	return nil
}

func (a *aliases) store(into holder, channels []*model.Var) {
	for _, channel := range channels {
		if !slices.Contains(a.sets[into], channel) {
			a.sets[into], a.changed = append(a.sets[into], channel), true
		}
	}
}

func (a *aliases) effect(effect model.Effect) {
	switch effect := effect.(type) {
	case *model.Assign:
		if effect.Target != nil {
			a.store(holder{v: effect.Target.Var}, a.of(effect.Value))
		}
	case *model.Fill:
		a.store(holder{v: effect.Var}, a.of(effect.Value))
	case *model.Spawn:
		for i, arg := range effect.Args {
			a.store(holder{v: effect.Process.Locals[i]}, a.of(arg))
		}
	}
}

func (a *aliases) message(edge *model.Edge) {
	if send := edge.Send; send != nil {
		for _, channel := range a.of(send.Queue) {
			for i, arg := range send.Args {
				a.store(holder{channel, i + 1}, a.of(arg))
			}
		}
	}
	if receive := edge.Receive; receive != nil {
		for _, channel := range a.of(receive.Queue) {
			for i, field := range receive.Fields {
				if field.Into != nil {
					a.store(holder{v: field.Into.Var}, a.sets[holder{channel, i + 1}])
				}
			}
		}
	}
}
