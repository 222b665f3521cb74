package cpp

// An expander replaces the macros in a stream of tokens.
type expander struct {
	*Preprocessor
	// pending is read before the files, the last of it first.
	pending   []replacement
	fromFiles bool
	// depth counts the calls in whose arguments the stream lies.
	depth int
	// spacing is that of the macros replaced since the last token.
	spacing Spacing
}

// A replacement is what is left to read of a macro's expansion, or of plain tokens.
type replacement struct {
	tokens []Token
	macro  *macro
}

// expandAll returns tokens with their macros replaced. The result is never nil.
func (p *Preprocessor) expandAll(tokens []Token, depth int) []Token {
	e := expander{Preprocessor: p, pending: []replacement{{tokens: tokens}}, depth: depth}
	result := make([]Token, 0, len(tokens))
	for token := e.next(); token.Kind != EOF; token = e.next() {
		result = append(result, token)
	}
	return result
}

// raw returns the next token as it is, and the macro to replace it by, if any.
func (e *expander) raw() (Token, *macro) {
	token := e.take()
	if token.Kind != Name || token.inert {
		return token, nil
	}
	m := e.macros[token.Text]
	if m != nil && m.expanding {
		token.inert, m = true, nil
	}
	return token, m
}

func (e *expander) take() Token {
	for len(e.pending) > 0 {
		top := &e.pending[len(e.pending)-1]
		if len(top.tokens) > 0 {
			token := top.tokens[0]
			top.tokens = top.tokens[1:]
			return token
		}
		if top.macro != nil {
			top.macro.expanding = false
		}
		e.pending = e.pending[:len(e.pending)-1]
	}
	if e.fromFiles {
		return e.read()
	}
	return Token{}
}

// next returns the next token that is not a macro.
func (e *expander) next() Token {
	for {
		token, m := e.raw()
		if m == nil || m.params != nil && e.peek().Text != "(" {
			token.Spacing, e.spacing = max(token.Spacing, e.spacing), Adjacent
			return token
		}
		if token.use == nil && e.fromFiles {
			token.use = &use{written: []Token{token}}
		}
		c := call{macro: m, name: token, span: token.Span, depth: e.depth}
		if m.params != nil {
			e.readArguments(&c)
		}
		tokens := e.replace(&c)
		if len(tokens) > 0 {
			tokens[0].Spacing = Adjacent
		}
		m.expanding = true
		e.pending = append(e.pending, replacement{tokens, m})
		e.spacing = max(e.spacing, token.Spacing)
	}
}

// peek returns the next token as it is, and leaves it to be read.
func (e *expander) peek() Token {
	token := e.take()
	e.pending = append(e.pending, replacement{tokens: []Token{token}})
	return token
}

// inCall returns the next token of c, and notes it if it comes from the text proper.
func (e *expander) inCall(c *call) Token {
	token, _ := e.raw()
	token.Spacing = min(token.Spacing, Space)
	e.spend(c.name, token)
	if u := c.name.use; token.use == nil && e.fromFiles {
		u.written = append(u.written, token)
	}
	return token
}

// readArguments reads from the bracket that opens the arguments of c to the one that closes them.
func (e *expander) readArguments(c *call) {
	var arg []Token
	e.inCall(c)
	for open := 1; open > 0; {
		token := e.inCall(c)
		switch token.Text {
		case "":
			e.files.Fail(c.name.Origin, "the arguments of the macro `%s` have no `)`", c.name.Text)
		case "(":
			open++
		case ")":
			open--
			c.span = e.files.Cover(c.name.Span, token.Span)
		}
		if open == 0 || open == 1 && token.Text == "," && (!c.variadic || len(c.args) < len(c.params)-1) {
			c.args, arg = append(c.args, arg), nil
		} else {
			arg = append(arg, token)
		}
	}
	switch {
	case len(c.params) == 0 && len(c.args) == 1 && len(c.args[0]) == 0:
		c.args = nil
	case c.variadic && len(c.args) == len(c.params)-1:
		c.args = append(c.args, nil)
	case len(c.args) != len(c.params):
		e.files.FailArity(c.name.Origin, "the macro `"+c.name.Text+"`", len(c.params), len(c.args))
	}
	c.expanded = make([][]Token, len(c.args))
}
