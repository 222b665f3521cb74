package lsp

import (
	"cmp"
	"slices"
	"strings"

	"whorl.example/whorl"
)

func (v *view) cursor(p *params) int { return v.text(v.path).offset(p.Position) }

// locateAll puts places in the order of the text, each once.
func (v *view) locateAll(places []whorl.Location) []location {
	slices.SortFunc(places, func(a, b whorl.Location) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Start-b.Start) })
	locations := []location{}
	for _, place := range slices.Compact(places) {
		locations = append(locations, v.locate(place))
	}
	return locations
}

func definedAt(symbols []*whorl.Symbol) (places []whorl.Location) {
	for _, symbol := range symbols {
		for _, definition := range symbol.Definitions {
			places = append(places, definition.Name)
		}
	}
	return places
}

func (*server) definition(v *view, p *params) any {
	cursor := v.cursor(p)
	for _, include := range v.index.Includes {
		if include.At.Touches(v.path, cursor) {
			return v.locateAll([]whorl.Location{{File: include.File}})
		}
	}
	_, symbols := v.index.At(v.path, cursor)
	return v.locateAll(definedAt(symbols))
}

func (*server) references(v *view, p *params) any {
	_, symbols := v.index.At(v.path, v.cursor(p))
	var places []whorl.Location
	if p.Context.IncludeDeclaration {
		places = definedAt(symbols)
	}
	for _, symbol := range symbols {
		places = append(places, symbol.Uses...)
	}
	return v.locateAll(places)
}

// maxHovered is the most definitions that a hover shows.
const maxHovered = 5

func (s *server) hover(v *view, p *params) any {
	name, symbols := v.index.At(v.path, v.cursor(p))
	if len(symbols) == 0 {
		return nil
	}
	contents := markup{Kind: "plaintext"}
	quote := func(code string) string { return code }
	if slices.Contains(s.abilities.Hover.ContentFormat, "markdown") {
		contents.Kind, quote = "markdown", fenced
	}
	var parts []string
	for _, symbol := range symbols {
		role := "(" + string(symbol.Kind) + ") "
		if symbol.Parent != nil {
			role = "(" + string(symbol.Kind) + " of " + symbol.Parent.Name + ") "
		}
		for _, definition := range symbol.Definitions {
			if len(parts) < maxHovered {
				parts = append(parts, quote(strings.TrimSpace(definition.Comment+"\n"+role+definition.Signature)))
			}
		}
	}
	contents.Value = strings.Join(parts, "\n\n")
	return hover{Contents: contents, Range: v.locate(name).Range}
}

// fenced makes a Markdown block of code that nothing in it can end.
func fenced(code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += fence
	}
	return fence + "promela\n" + code + "\n" + fence
}

// symbolKinds has the protocol's number for each kind that an outline shows.
var symbolKinds = map[whorl.SymbolKind]int{
	whorl.ProcessSymbol: 5, whorl.PropertySymbol: 7, whorl.FieldSymbol: 8, whorl.RoutineSymbol: 12, whorl.VariableSymbol: 13,
	whorl.MacroSymbol: 14, whorl.LabelSymbol: 20, whorl.ConstantSymbol: 22, whorl.TypeSymbol: 23,
}

func (s *server) outline(v *view, _ *params) any {
	type entry struct {
		*whorl.Symbol
		*whorl.Definition
	}
	var entries []entry
	for _, symbol := range v.index.Symbols {
		for _, definition := range symbol.Definitions {
			if definition.Whole.File == v.path && symbolKinds[symbol.Kind] != 0 {
				entries = append(entries, entry{symbol, definition})
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.Whole.Start - b.Whole.Start })

	tree, flat := []*documentSymbol{}, []symbolInformation{}
	latest := map[*whorl.Symbol]*documentSymbol{}
	for _, e := range entries {
		whole := v.locate(e.Whole)
		item := &documentSymbol{
			Name: e.Symbol.Name, Detail: e.Signature, Kind: symbolKinds[e.Kind], Range: whole.Range, SelectionRange: v.locate(e.Definition.Name).Range,
		}
		latest[e.Symbol] = item
		flat = append(flat, symbolInformation{Name: item.Name, Kind: item.Kind, Location: whole})
		if parent := latest[e.Parent]; parent != nil {
			parent.Children, flat[len(flat)-1].Container = append(parent.Children, item), parent.Name
		} else {
			tree = append(tree, item)
		}
	}
	if s.abilities.DocumentSymbol.HierarchicalDocumentSymbolSupport {
		return tree
	}
	return flat
}
