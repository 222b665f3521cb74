package lint

import (
	"slices"

	"whorl.example/whorl/internal/model"
)

// A class is the variables and message fields among which the id of a queue
// can travel, found by unification (Steensgaard 1996).
type class struct {
	merged *class
	// fields are the classes of the fields of its queues' messages.
	fields []*class
	// forged says that a plain number can get here, which could name any queue.
	forged bool
}

func (c *class) root() *class {
	for c.merged != nil {
		if c.merged.merged != nil {
			c.merged = c.merged.merged
		}
		c = c.merged
	}
	return c
}

func (c *class) field(index int) *class {
	for c = c.root(); len(c.fields) <= index; {
		c.fields = append(c.fields, &class{})
	}
	return c.fields[index]
}

func unify(a, b *class) {
	for work := [][2]*class{{a, b}}; len(work) > 0; work = work[1:] {
		a, b = work[0][0].root(), work[0][1].root()
		if a == b {
			continue
		}
		if len(a.fields) < len(b.fields) {
			a, b = b, a
		}
		b.merged, a.forged = a, a.forged || b.forged
		for i, field := range b.fields {
			work = append(work, [2]*class{a.fields[i], field})
		}
	}
}

// aliases has the class of each variable that names a queue.
type aliases map[*model.Var]*class

func (a aliases) ofVar(v *model.Var) *class {
	if a[v] == nil {
		a[v] = &class{}
	}
	return a[v].root()
}

// of returns the class of the queue that e names.
func (a aliases) of(e model.Expr) *class {
	if v := variable(e); v != nil && v.Type.Kind == model.QueueID {
		return a.ofVar(v)
	}
	if choice, ok := e.(*model.Cond); ok {
		then := a.of(choice.Then)
		unify(then, a.of(choice.Else))
		return then.root()
	}
	return &class{forged: e != model.Const(0)}
}

// variable returns what e reads, if it is no more than that.
func variable(e model.Expr) *model.Var {
	switch e := e.(type) {
	case *model.Ref:
		return e.Var
	case *model.Remote:
		return e.Ref.Var
	}
	return nil
}

func findAliases(m *model.Model) aliases {
	a := aliases{}
	for effects := range m.EffectLists() {
		for _, s := range storesIn(*effects) {
			if s.to.Type.Kind == model.QueueID {
				unify(a.ofVar(s.to), a.of(s.value))
			}
		}
	}
	for _, p := range m.Processes {
		for _, edge := range p.Edges() {
			if send := edge.Send; send != nil {
				for i, arg := range send.Args {
					unify(a.of(send.Queue).field(i), a.of(arg))
				}
			}
			if receive := edge.Receive; receive != nil {
				for i, field := range receive.Fields {
					if field.Into != nil && field.Into.Var.Type.Kind == model.QueueID {
						unify(a.of(receive.Queue).field(i), a.of(field.Into))
					}
				}
			}
		}
	}
	return a
}

// shapes returns the different layouts of the messages of each class.
func (a aliases) shapes(m *model.Model) map[*class][][]model.Type {
	shapes := map[*class][][]model.Type{}
	note := func(vars []*model.Var) {
		for _, v := range vars {
			if v.Queue == nil {
				continue
			}
			if c := a.ofVar(v); !slices.ContainsFunc(shapes[c], func(known []model.Type) bool { return slices.Equal(known, v.Queue.Fields) }) {
				shapes[c] = append(shapes[c], v.Queue.Fields)
			}
		}
	}
	note(m.Globals)
	for _, p := range m.Processes {
		note(p.Locals)
	}
	return shapes
}
