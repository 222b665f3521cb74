package syntax

import "whorl.example/whorl/internal/lang/promela/cpp"

// The levels of the binary operators, from the loosest. C's other operators
// follow in their own order from comparisonLevel on.
const (
	implicationLevel = iota + 1
	orLevel
	andLevel
	untilLevel
	comparisonLevel
)

// finish completes an expression that began at the token start.
func (p *parser) finish(expr Expr, start int, operands ...Expr) Expr {
	base := expr.base()
	base.Extent = p.since(start)
	for _, operand := range operands {
		base.temporal = base.temporal || operand.Temporal()
		base.height = max(base.height, operand.base().height+1)
	}
	if base.height > MaxOperators {
		p.files.Fail(base.Pos(), "this expression chains more than the limit of %d operators", MaxOperators)
	}
	return expr
}

func (p *parser) expr() Expr { return p.binary(implicationLevel) }

// binary reads operators of the level loosest or tighter. All group to the left.
func (p *parser) binary(loosest int) Expr {
	start := p.at
	left := p.unary()
	for {
		operator, level, length := p.infix()
		if level < loosest {
			return left
		}
		if operator == "-" && p.onNewLine() {
			p.file.Warnings = p.files.Warn(p.file.Warnings, p.token.Origin, "to subtract, end the line before with the `-`",
				"this line is a statement of its own")
			return left
		}
		for range length {
			p.advance()
		}
		node := &Binary{Op: operator, X: left, Y: p.binary(level + 1)}
		node.temporal = level == untilLevel
		left = p.finish(node, start, node.X, node.Y)
	}
}

// infix returns the binary operator here and its length in tokens, or level zero.
func (p *parser) infix() (operator string, level, length int) {
	if p.inFormula {
		if operator, level, length = p.formulaInfix(); level > 0 {
			return operator, level, length
		}
	}
	switch operator = p.token.Text; operator {
	case "||":
		level = orLevel
	case "&&":
		level = andLevel
	default:
		if level = cpp.Precedence(operator); level > 0 {
			level += comparisonLevel
		}
	}
	return operator, level, 1
}

func (p *parser) formulaInfix() (operator string, level, length int) {
	switch {
	case p.isPair("<", "->"):
		return "<->", implicationLevel, 2
	case p.isPair(`\`, "/"):
		return "||", orLevel, 2
	case p.isPair("/", `\`):
		return "&&", andLevel, 2
	}
	switch p.token.Text {
	case "->", "implies":
		return "->", implicationLevel, 1
	case "equivalent":
		return "<->", implicationLevel, 1
	case "U", "until", "stronguntil":
		return "U", untilLevel, 1
	case "W", "weakuntil":
		return "W", untilLevel, 1
	case "V", "R", "release":
		return "V", untilLevel, 1
	}
	return "", 0, 0
}

// temporalPrefix returns the unary temporal operator here, if any, and its length.
func (p *parser) temporalPrefix() (operator string, length int) {
	switch {
	case p.isPair("[", "]"):
		return "[]", 2
	case p.isPair("<", ">"):
		return "<>", 2
	case p.is("always"):
		operator = "[]"
	case p.is("eventually"):
		operator = "<>"
	case p.is("X") || p.is("next"):
		operator = "X"
	default:
		return "", 0
	}
	// A word that no operand follows is the name of a variable.
	after := p.cursor
	after.advance()
	if after.isPair("[", "]") || after.isPair("<", ">") || after.atOperand() {
		return operator, 1
	}
	return "", 0
}

// atOperand tells whether an expression may start here.
func (c *cursor) atOperand() bool {
	switch c.token.Text {
	case "(", "!", "!!", "-", "~":
		return true
	}
	return c.token.Kind == cpp.Name || c.token.Kind == cpp.Number || c.token.Kind == cpp.Char
}

func (p *parser) unary() Expr {
	start := p.at
	operator, length := "", 0
	if p.inFormula {
		operator, length = p.temporalPrefix()
	}
	if length == 0 && !p.is("!") && !p.is("!!") && !p.is("-") && !p.is("~") {
		return p.operand()
	}
	p.nest()
	defer p.unnest()
	node := &Unary{Op: operator}
	if length > 0 {
		for range length {
			p.advance()
		}
		node.temporal, node.X = true, p.binary(comparisonLevel)
		return p.finish(node, start, node.X)
	}
	node.Op = p.advance().Text
	node.X = p.unary()
	if node.Op == "!!" {
		node.Op, node.X = "!", p.finish(&Unary{Op: "!", X: node.X}, start, node.X)
	}
	return p.finish(node, start, node.X)
}

func (p *parser) operand() Expr {
	start := p.at
	switch p.token.Text {
	case "(":
		return p.bracketed()
	case "len", "empty", "nempty", "full", "nfull", "enabled", "pc_value", "get_priority":
		call := &Call{Function: p.advance().Text, Arg: p.argument()}
		return p.finish(call, start, call.Arg)
	case "timeout", "np_":
		return p.finish(&Ref{Path: []Selector{{Name: p.advance()}}}, start)
	case "run":
		return p.run()
	}
	switch {
	case p.atLiteral():
		return p.literal()
	case !isName(p.token):
		p.expected("an expression")
	}
	ref := p.ref()
	switch {
	case p.isPair("?", "[") || p.isPair("??", "["):
		poll := &Poll{Receive: p.receive(start, ref)}
		operands := []Expr{ref}
		for _, pattern := range poll.Receive.Patterns {
			operands = append(operands, pattern.Expr)
		}
		return p.finish(poll, start, operands...)
	case len(ref.Path) == 1 && (p.is("@") || p.is(":") && (p.inFormula || p.file.processes[ref.Path[0].Name.Text])):
		return p.remote(start, ref)
	}
	return ref
}

func (p *parser) bracketed() (expr Expr) {
	start := p.at
	var conditional *Conditional
	p.enclosed("(", ")", func() {
		if expr = p.expr(); p.accept("->") {
			conditional = &Conditional{If: expr, Then: p.expr()}
			p.expect(":")
			conditional.Else = p.expr()
		} else if p.is("=") {
			p.expectedHint("`)`", "to compare, write `==`")
		}
	})
	if conditional != nil {
		return p.finish(conditional, start, conditional.If, conditional.Then, conditional.Else)
	}
	return expr
}

// argument reads an expression in round brackets.
func (p *parser) argument() (expr Expr) {
	p.enclosed("(", ")", func() { expr = p.expr() })
	return expr
}

// index reads an expression in square brackets.
func (p *parser) index() (expr Expr) {
	p.enclosed("[", "]", func() { expr = p.expr() })
	return expr
}

func (p *parser) ref() *Ref {
	start := p.at
	ref := &Ref{}
	var indices []Expr
	for more := true; more; more = p.accept(".") {
		selector := Selector{Name: p.name("the name of a variable")}
		if p.is("[") {
			selector.Index = p.index()
			indices = append(indices, selector.Index)
		}
		ref.Path = append(ref.Path, selector)
	}
	p.finish(ref, start, indices...)
	return ref
}

func (p *parser) remote(start int, process *Ref) Expr {
	remote := &Remote{Process: process.Path[0].Name, Pid: process.Path[0].Index}
	if p.advance().Text == "@" {
		remote.Label = p.name("a label")
		return p.finish(remote, start, process)
	}
	remote.Variable = p.ref()
	return p.finish(remote, start, process, remote.Variable)
}

func (p *parser) run() Expr {
	start := p.at
	p.advance()
	run := &Run{Process: p.name("the name of a proctype")}
	p.enclosed("(", ")", func() {
		if !p.is(")") {
			run.Args = commaList(p, p.expr)
		}
	})
	p.nest()
	run.Priority = p.priority()
	p.unnest()
	return p.finish(run, start, run.Args...)
}
