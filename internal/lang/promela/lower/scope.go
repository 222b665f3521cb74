package lower

import (
	"iter"
	"maps"
	"slices"

	"whorl.example/whorl/internal/lang/promela/flow"
	"whorl.example/whorl/internal/lang/promela/syntax"
	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/source"
)

// A scope is the model, a process, or a pair of braces.
type scope struct {
	outer *scope
	names map[string]binding
	// labels has those defined here, and innerLabels those of the scopes within.
	labels, innerLabels map[string]*label
	// counter is shared by the loops over channels here, as it is in Spin.
	counter *model.Var
}

// A binding is a variable, an mtype constant, or nothing if pos is zero.
type binding struct {
	pos      source.Pos
	variable *variable
	constant model.Const
	symbols  *model.Symbols
}

// A label is a name for a point.
type label struct {
	pos   source.Pos
	point *flow.Point
}

func (s *scope) lookUp(name string) binding {
	for ; s != nil; s = s.outer {
		if found, exists := s.names[name]; exists {
			return found
		}
	}
	return binding{}
}

// visible yields the names that can be used in s.
func (s *scope) visible() iter.Seq[string] {
	names := []string{"_pid", "_nr_pr", "_last", "_priority", "timeout", "np_", "true", "false", "skip", "else", "break"}
	for ; s != nil; s = s.outer {
		names = slices.AppendSeq(names, maps.Keys(s.names))
	}
	return slices.Values(names)
}

// findLabel returns the nearest label, so that each expansion of an inline has its own.
func (s *scope) findLabel(name string) *label {
	for ; s != nil; s = s.outer {
		if found := s.labels[name]; found != nil {
			return found
		}
		if found := s.innerLabels[name]; found != nil {
			return found
		}
	}
	return nil
}

// put sets a key in a map that may not exist yet.
func put[V any](table *map[string]V, key string, value V) {
	if *table == nil {
		*table = map[string]V{}
	}
	(*table)[key] = value
}

// bind declares name. As in Spin it may hide nothing, except a global variable
// whose name is also a parameter of some inline.
func (l *lowerer) bind(name syntax.Name, meaning binding) {
	if isPredefined(name.Text) {
		l.files.Fail(name.Origin, "`%s` is predefined", name.Text)
	}
	switch earlier := l.scope.lookUp(name.Text); {
	case earlier.pos == 0:
	case l.process != nil && l.inlineParams[name.Text] && earlier.variable != nil && earlier == l.globals.names[name.Text]:
		l.warn(name.Origin, "Spin would take the two for one variable; rename one", "`%s` hides a global", name.Text)
	default:
		l.failTwice("name", name, earlier.pos)
	}
	meaning.pos = name.Origin
	put(&l.scope.names, name.Text, meaning)
}

func (l *lowerer) enterScope() { l.scope = &scope{outer: l.scope} }

func (l *lowerer) leaveScope() { l.scope = l.scope.outer }
