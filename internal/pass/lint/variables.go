package lint

import (
	"slices"
	"strings"

	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/source"
)

// A use is a set of things that the text does with a variable.
type use uint8

const (
	read use = 1 << iota
	// initialised says that its declaration gives it a value, or a queue.
	initialised
	// assigned says that a statement stores a value that it computes.
	assigned
	// given says that it takes a value from elsewhere: a message, an argument or a new pid.
	given
	// tested says that a condition reads it.
	tested
)

// eachRead visits every expression in the text of m, and each of its parts.
func eachRead(m *model.Model, visit func(model.Expr)) {
	model.Visitor{Read: visit}.Model(m)
	model.Visitor{Read: visit}.Properties(m)
	for _, e := range m.Discarded {
		model.Inspect(e, visit)
	}
}

func findUses(m *model.Model) map[*model.Var]use {
	uses := map[*model.Var]use{}
	eachRead(m, func(e model.Expr) {
		if ref, ok := e.(*model.Ref); ok {
			uses[ref.Var] |= read
		}
	})
	note := func(effects []model.Effect, setup bool) {
		for _, s := range storesIn(effects) {
			switch {
			case s.argument:
			case s.value == nil:
				uses[s.to] |= given
			case !setup && s.span.Start != s.to.Span.Start:
				uses[s.to] |= assigned
			case s.value != model.Const(0):
				uses[s.to] |= initialised
			}
		}
	}
	note(m.Setup, true)
	for _, p := range m.Bodies() {
		for _, param := range p.Locals[:p.Params] {
			uses[param] |= given
		}
		note(p.Setup, true)
		for _, edge := range p.Edges() {
			note(edge.Effects, false)
			model.Inspect(edge.Guard, func(e model.Expr) {
				if v := variable(e); v != nil {
					uses[v] |= tested
				}
			})
			if edge.Receive != nil {
				for _, field := range edge.Receive.Fields {
					if field.Into != nil {
						uses[field.Into.Var] |= given
					}
				}
			}
		}
	}
	return uses
}

// A store is an effect's way of putting a value in a variable.
type store struct {
	span source.Span
	to   *model.Var
	// value is nil for the pid of a new process.
	value model.Expr
	// argument says that the variable is a parameter of a new process.
	argument bool
}

func storesIn(effects []model.Effect) []store {
	var stores []store
	for _, effect := range effects {
		switch e := effect.(type) {
		case *model.Assign:
			if e.Target != nil {
				stores = append(stores, store{span: e.Span, to: e.Target.Var, value: e.Value})
			}
		case *model.Fill:
			stores = append(stores, store{span: e.Span, to: e.Var, value: e.Value})
		case *model.Spawn:
			args := e.Args
			for _, param := range e.Process.Locals[:e.Process.Params] {
				for _, arg := range args[:param.Len()] {
					stores = append(stores, store{span: e.Span, to: param, value: arg, argument: true})
				}
				args = args[param.Len():]
			}
			if e.Result != nil {
				stores = append(stores, store{span: e.Span, to: e.Result.Var})
			}
		}
	}
	return stores
}

// A declaration is a variable or a field as it is written. It stands for all
// expansions of its text.
type declaration struct {
	span source.Span
	name string
}

func (l *linter) checkVariables() {
	vars := slices.Clone(l.Globals)
	for _, p := range l.Processes {
		if _, started := l.live[p]; started {
			vars = append(vars, p.Locals...)
		}
	}
	whole := func(v *model.Var) declaration {
		return declaration{v.Span, v.Name[:strings.IndexAny(v.Name+".", ".[")]}
	}
	uses := map[declaration]use{}
	for _, v := range vars {
		u := l.uses[v]
		if v.Queue != nil || v.Preset {
			u |= initialised
		}
		if v.Scratch { // It is meant to be thrown away.
			u |= given
		}
		uses[whole(v)] |= u
		uses[declaration{v.Span, v.Name}] |= u
	}
	const unwritten = "`%s` is read but never written, so it is always 0"
	for _, v := range vars {
		switch d := whole(v); {
		case uses[d]&^tested == read:
			l.warn(neverWritten, d.span, "", unwritten, d.name)
		case uses[d]&^initialised == assigned:
			l.warn(neverRead, d.span, "", "`%s` is written but never read", d.name)
		case uses[declaration{v.Span, v.Name}] == read|tested:
			// Sending a record reads all its fields, so a field must be tested to count.
			l.warn(neverWritten, d.span, "", unwritten, v.Name)
		}
	}
}
