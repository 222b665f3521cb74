package index

import (
	"slices"

	"whorl.example/whorl/internal/lang/promela/cpp"
	"whorl.example/whorl/internal/source"
)

// A space is a set of names that do not clash with those of another.
type space uint8

const (
	values space = iota
	fields
	labels
	processes
	properties
	types
	routines
	macros
)

type key struct {
	space space
	name  string
}

// A scope is the model, the body of its owner, or a pair of braces at some depth in that.
type scope struct {
	outer *scope
	owner *source.Symbol
	depth int
	names map[key]*source.Symbol
}

// local looks for a name everywhere around s but among the globals.
func (s *scope) local(k key) *source.Symbol {
	for ; s.outer != nil; s = s.outer {
		if found := s.names[k]; found != nil {
			return found
		}
	}
	return nil
}

// A use is a name that defines nothing.
type use struct {
	token cpp.Token
	space space
	scope *scope
	// base is the name before the ".", "@" or ":" that this one follows.
	base *use
	// called says that a round bracket follows.
	called  bool
	symbols []*source.Symbol
}

func isExpanded(owner *source.Symbol) bool {
	return owner != nil && (owner.Kind == source.Routine || owner.Kind == source.Macro)
}

// define adds a definition. A second one in a scope is an alternative to the first.
func (x *indexer) define(in *scope, space space, kind source.SymbolKind, name cpp.Token) (*source.Symbol, *source.Definition) {
	k := key{space, name.Text}
	symbol := in.names[k]
	if symbol == nil {
		symbol = &source.Symbol{Name: name.Text, Kind: kind, Parent: in.owner}
		if in.names == nil {
			in.names = map[key]*source.Symbol{}
		}
		in.names[k], x.index.Symbols = symbol, append(x.index.Symbols, symbol)
		escapes := isExpanded(in.owner) && (kind == source.Label || kind == source.Variable && in.owner.Kind == source.Macro)
		if (kind == source.Field || escapes) && len(x.strays[k]) < maxMeanings {
			x.strays[k] = append(x.strays[k], symbol)
		}
	}
	at := x.files.Locate(name.Span)
	definition := &source.Definition{Name: at, Whole: at}
	symbol.Definitions = append(symbol.Definitions, definition)
	return symbol, definition
}

// maxMeanings bounds the symbols that one use stands for, and maxCallers the
// places where they are looked for.
const (
	maxMeanings = 100
	maxCallers  = 1000
)

// resolve first finds where text is expanded, which its other names depend on.
func (x *indexer) resolve() {
	type call struct {
		callee *source.Symbol
		from   *scope
	}
	known := map[call]bool{}
	for _, u := range x.uses {
		if callee := x.expanded(u); callee != nil {
			if u.symbols = []*source.Symbol{callee}; !known[call{callee, u.scope}] {
				known[call{callee, u.scope}] = true
				x.expansions[callee] = append(x.expansions[callee], u.scope)
			}
		}
	}
	for _, u := range x.uses {
		if u.symbols == nil {
			u.symbols = x.meanings(u)
		}
		for _, symbol := range u.symbols {
			symbol.Uses = append(symbol.Uses, x.files.Locate(u.token.Span))
		}
	}
}

// expanded returns the macro or the inline that u names, if any.
func (x *indexer) expanded(u *use) *source.Symbol {
	name := u.token.Text
	if x.parameter(u) != nil {
		return nil
	}
	if macro := x.globals.names[key{macros, name}]; macro != nil && macro != u.scope.owner {
		// Where a value has its name too, the macro is taken to be one with arguments.
		if k := (key{values, name}); u.called || u.space == macros || u.scope.local(k) == nil && x.globals.names[k] == nil {
			return macro
		}
	}
	if u.called && u.space == values {
		return x.globals.names[key{routines, name}]
	}
	return nil
}

// parameter returns the one of an inline or a macro that u names. It replaces a name of any space.
func (x *indexer) parameter(u *use) *source.Symbol {
	if found := u.scope.local(key{values, u.token.Text}); found != nil && found.Kind == source.Parameter && isExpanded(found.Parent) {
		return found
	}
	return nil
}

func (x *indexer) meanings(u *use) []*source.Symbol {
	k := key{u.space, u.token.Text}
	if parameter := x.parameter(u); parameter != nil {
		return []*source.Symbol{parameter}
	}
	if members := x.members(u.base, k); members != nil {
		return members
	}
	if local := u.scope.local(k); local != nil && k.space != fields {
		return []*source.Symbol{local}
	}
	if global := x.globals.names[k]; global != nil {
		return []*source.Symbol{global}
	}
	if borrowed := x.borrow(u.scope.owner, k); borrowed != nil {
		return borrowed
	}
	if k.space == values && x.strays[k] == nil {
		for _, space := range []space{processes, types, routines} {
			if global := x.globals.names[key{space, k.name}]; global != nil {
				return []*source.Symbol{global}
			}
		}
	}
	if k.space == fields && x.strays[k] == nil { // The typedef may be in a macro.
		k.space = values
	}
	return x.strays[k]
}

// members looks for k in the process or the record that base, which may be nil, stands for.
func (x *indexer) members(base *use, k key) (found []*source.Symbol) {
	if base == nil {
		return nil
	}
	for _, holder := range base.symbols {
		if k.space == fields {
			holder = x.globals.names[key{types, x.typeOf[holder]}]
		} else if holder.Kind != source.Process {
			continue
		}
		if body := x.bodies[holder]; body != nil && body.names[k] != nil && !slices.Contains(found, body.names[k]) {
			found = append(found, body.names[k])
		}
	}
	return found
}

// A borrowing is a name that an inline or a macro takes from where it is expanded.
type borrowing struct {
	owner *source.Symbol
	key
}

// borrow looks for k in the places where the text of owner ends up.
func (x *indexer) borrow(owner *source.Symbol, k key) []*source.Symbol {
	found, known := x.borrowed[borrowing{owner, k}]
	if known || !isExpanded(owner) {
		return found
	}
	seen, left := map[*source.Symbol]bool{owner: true}, maxCallers
	for callees := []*source.Symbol{owner}; len(callees) > 0; callees = callees[1:] {
		places := x.expansions[callees[0]]
		places = places[:min(len(places), left)]
		left -= len(places)
		for _, place := range places {
			switch local := place.local(k); {
			case local != nil && !seen[local] && len(found) < maxMeanings:
				seen[local], found = true, append(found, local)
			case local == nil && isExpanded(place.owner) && !seen[place.owner]:
				seen[place.owner], callees = true, append(callees, place.owner)
			}
		}
	}
	x.borrowed[borrowing{owner, k}] = found
	return found
}
