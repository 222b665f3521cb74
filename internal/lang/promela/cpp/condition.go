package cpp

import (
	"strconv"
	"strings"
)

// Precedence returns how tightly a binary operator of C and Promela binds,
// from 1 for "||" and 2 for "&&", or zero for any other text.
func Precedence(operator string) int {
	switch operator {
	case "||":
		return 1
	case "&&":
		return 2
	case "|":
		return 3
	case "^":
		return 4
	case "&":
		return 5
	case "==", "!=":
		return 6
	case "<", "<=", ">", ">=":
		return 7
	case "<<", ">>":
		return 8
	case "+", "-":
		return 9
	case "*", "/", "%":
		return 10
	}
	return 0
}

// A condition evaluates the expression of an #if, in 64 bits.
type condition struct {
	expander
	directive, token Token
	nesting          int
}

func (p *Preprocessor) evaluate(directive Token, tokens []Token) int64 {
	c := condition{expander: expander{Preprocessor: p, pending: []replacement{{tokens: tokens}}}, directive: directive}
	c.advance()
	value := c.conditional(true)
	if c.token.Kind != EOF {
		c.expected("an operator")
	}
	return value
}

func (c *condition) advance() { c.token = c.next() }

func (c *condition) expected(what string) {
	if c.token.Kind == EOF {
		c.files.Fail(c.directive.Origin, "expected %s before the end of this #%s", what, c.directive.Text)
	}
	c.files.Fail(c.token.Origin, "expected %s in #%s, found `%s`", what, c.directive.Text, c.token.Text)
}

func (c *condition) expect(text string) {
	if c.token.Text != text {
		c.expected("`" + text + "`")
	}
	c.advance()
}

// nest counts one level of nesting, and returns the function that ends it.
func (c *condition) nest() func() {
	if c.nesting++; c.nesting > 2*MaxDepth { // A bracket counts twice.
		c.files.Fail(c.directive.Origin, "this condition is nested deeper than the limit of %d", MaxDepth)
	}
	return func() { c.nesting-- }
}

// conditional reads a whole expression. One that is not needed cannot fail.
func (c *condition) conditional(needed bool) int64 {
	defer c.nest()()
	test := c.binary(1, needed)
	if c.token.Text != "?" {
		return test
	}
	c.advance()
	then := c.conditional(needed && test != 0)
	c.expect(":")
	otherwise := c.conditional(needed && test == 0)
	if test != 0 {
		return then
	}
	return otherwise
}

func (c *condition) binary(loosest int, needed bool) int64 {
	left := c.unary(needed)
	for Precedence(c.token.Text) >= loosest {
		operator := c.token
		c.advance()
		decided := operator.Text == "&&" && left == 0 || operator.Text == "||" && left != 0
		right := c.binary(Precedence(operator.Text)+1, needed && !decided)
		if right == 0 && (operator.Text == "/" || operator.Text == "%") {
			if needed {
				c.files.Fail(operator.Origin, "division by zero in #%s", c.directive.Text)
			}
			continue
		}
		left = apply(operator.Text, left, right)
	}
	return left
}

func (c *condition) unary(needed bool) int64 {
	defer c.nest()()
	token := c.token
	switch token.Text {
	case "defined":
		return c.defined()
	case "(":
		c.advance()
		value := c.conditional(needed)
		c.expect(")")
		return value
	case "+", "-", "~", "!", "!!":
		c.advance()
		return applyPrefix(token.Text, c.unary(needed))
	}
	value, valid := literal(token)
	if !valid {
		c.expected("a number")
	}
	c.advance()
	return value
}

// defined reads the operand of "defined", which is not expanded.
func (c *condition) defined() int64 {
	c.token = c.take()
	bracketed := c.token.Text == "("
	if bracketed {
		c.token = c.take()
	}
	if c.token.Kind != Name {
		c.expected("the name of a macro")
	}
	value := truth(c.macros[c.token.Text] != nil)
	if c.advance(); bracketed {
		c.expect(")")
	}
	return value
}

// literal returns the value of an operand. A name that is no macro is zero.
func literal(token Token) (value int64, valid bool) {
	switch token.Kind {
	case Number:
		number, err := strconv.ParseUint(strings.TrimRight(token.Text, "uUlL"), 0, 64)
		return int64(number), err == nil
	case Char:
		char, _, rest, err := strconv.UnquoteChar(token.Text[1:], '\'')
		return int64(char), err == nil && rest == "'"
	default:
		return 0, token.Kind == Name
	}
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func applyPrefix(operator string, x int64) int64 {
	switch operator {
	case "-":
		return -x
	case "~":
		return ^x
	case "!":
		return truth(x == 0)
	case "!!":
		return truth(x != 0)
	}
	return x
}

func apply(operator string, x, y int64) int64 {
	switch operator {
	case "||":
		return truth(x != 0 || y != 0)
	case "&&":
		return truth(x != 0 && y != 0)
	case "|":
		return x | y
	case "^":
		return x ^ y
	case "&":
		return x & y
	case "==", "!=":
		return truth((x == y) == (operator == "=="))
	case "<", ">=":
		return truth((x < y) == (operator == "<"))
	case ">", "<=":
		return truth((x > y) == (operator == ">"))
	case "<<":
		return x << uint64(y)
	case ">>":
		return x >> uint64(y)
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	}
	return x % y
}
