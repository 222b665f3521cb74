package source

// An Index has the names that a model's files define, and where they are used.
// A front end makes one from any text, whether or not it is a valid model.
type Index struct {
	// Texts has each file that was read, by the name that locations give it.
	Texts map[string]string
	// Symbols are in the order of their first definitions.
	Symbols []*Symbol
	// Includes are in the order in which they are read.
	Includes []Include
}

// A Location is the bytes from Start up to End in one of Index.Texts.
type Location struct {
	File       string
	Start, End int
}

// Touches reports whether a cursor at offset in file is in l or at one of its ends.
func (l Location) Touches(file string, offset int) bool {
	return l.Start <= offset && offset <= l.End && l.File == file
}

// An Include is a place that reads in another File.
type Include struct {
	At   Location
	File string
}

// A SymbolKind says what a name stands for.
type SymbolKind string

// The kinds of symbol.
const (
	Variable  SymbolKind = "variable"
	Parameter SymbolKind = "parameter"
	Field     SymbolKind = "field"
	Constant  SymbolKind = "constant"
	Type      SymbolKind = "type"
	Process   SymbolKind = "process"
	// Routine is a piece of behaviour that is called by name.
	Routine  SymbolKind = "routine"
	Label    SymbolKind = "label"
	Macro    SymbolKind = "macro"
	Property SymbolKind = "property"
)

// A Symbol is something that has a name.
type Symbol struct {
	Name string
	Kind SymbolKind
	// Parent is what it is defined in, or nil.
	Parent *Symbol
	// Definitions has at least one, and more if the text has alternatives.
	Definitions []*Definition
	Uses        []Location
}

// A Definition is a place that defines a symbol.
type Definition struct {
	// Whole includes Name, and the body if there is one.
	Name, Whole Location
	// Signature is the definition on one line, without a body. Comment is the
	// one beside or above it, with its delimiters.
	Signature, Comment string
}

// At returns the name that a cursor touches, and what it stands for. That is
// several symbols if the text around it is expanded in several places.
func (x *Index) At(file string, offset int) (name Location, symbols []*Symbol) {
	note := func(at Location, symbol *Symbol) {
		if at.Touches(file, offset) {
			name, symbols = at, append(symbols, symbol)
		}
	}
	for _, symbol := range x.Symbols {
		for _, definition := range symbol.Definitions {
			note(definition.Name, symbol)
		}
		for _, use := range symbol.Uses {
			note(use, symbol)
		}
	}
	return name, symbols
}

// Locate returns span as a location.
func (s *Set) Locate(span Span) Location {
	file := s.File(span.Start)
	return Location{File: file.Name, Start: int(span.Start - file.base), End: int(span.End - file.base)}
}
