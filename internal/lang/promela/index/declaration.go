package index

import (
	"whorl.example/whorl/internal/lang/promela/cpp"
	"whorl.example/whorl/internal/lang/promela/syntax"
	"whorl.example/whorl/internal/source"
)

// atDeclaration tells whether a type and a name follow, or a list of mtype
// constants. Where no statement can stand, any two names on one line will do.
func (r *reader) atDeclaration(onlyDeclarations bool) bool {
	first, next := r.peek(0), r.peek(1)
	if first.Text == "mtype" {
		if next.Text == ":" {
			next = r.peek(3)
		}
		return syntax.IsName(next) || next.Text == "=" || next.Text == "{"
	}
	sameLine := next.Spacing != cpp.LineBreak
	return syntax.IsName(next) && !r.inFormula && (syntax.IsBasicType(first) || sameLine && (r.types[first.Text] || onlyDeclarations && r.atName()))
}

func (r *reader) declaration(kind source.SymbolKind) {
	start := r.at
	if r.token(); r.peek(-1).Text == "mtype" && r.accept(":") {
		if syntax.IsName(r.peek(1)) {
			r.token()
		} else {
			_, definition := r.define(r.globals, types, source.Type, r.advance())
			r.describe(definition, r.tokens[start:r.at], "")
		}
	}
	prefix := cpp.Join(r.tokens[start:r.at]) + " "
	if r.accept("="); r.accept("{") {
		r.constants(prefix)
		return
	}
	for more := true; more && r.atName(); more = r.accept(",") {
		first, space := r.at, values
		if kind == source.Field {
			space = fields
		}
		symbol, definition := r.define(r.scope, space, kind, r.advance())
		r.typeOf[symbol] = r.tokens[start].Text
		r.declarator()
		r.describe(definition, r.tokens[first:r.at], prefix)
	}
}

func (r *reader) constants(prefix string) {
	for r.atName() {
		_, definition := r.define(r.globals, values, source.Constant, r.advance())
		r.describe(definition, r.tokens[r.at-1:r.at], prefix)
		for r.accept(",") {
		}
	}
	r.accept("}")
}

// declarator reads the length and the initial value of a variable.
func (r *reader) declarator() {
	for depth := 0; r.inUnit(); r.token() {
		token, before := r.peek(0), r.peek(-1)
		switch token.Text {
		case ";", "::", "fi", "od":
			return
		case "(", "[", "{":
			if depth == 0 && token.Text == "{" && before.Text != "=" && before.Text != "of" {
				return
			}
			depth++
		case ")", "]", "}":
			if depth--; depth < 0 {
				return
			}
		case ",", "->":
			if depth == 0 {
				return
			}
		}
		complete := before.Kind != cpp.Operator || before.Text == ")" || before.Text == "]" || before.Text == "}"
		if r.atDeclaration(false) || depth == 0 && complete && token.Kind == cpp.Name && token.Text != "of" {
			return
		}
	}
}
