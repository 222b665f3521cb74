package cpp

import (
	"strings"

	"whorl.example/whorl/internal/source"
)

// A Kind is a class of token.
type Kind uint8

// The kinds of token.
const (
	EOF Kind = iota
	Name
	// Number starts with a digit, and may go on with letters.
	Number
	// Char and String keep their quotes and escapes.
	Char
	String
	Operator
	// Stray is a character that starts no token, or a quote that is not closed.
	Stray
)

// A Token is a word, a literal or an operator.
type Token struct {
	Text string
	// use is the outermost macro call that the token comes from, if any.
	use *use
	// Span is where the token stands in the text. If it replaces a macro or a
	// parameter, it is the span of what it replaces.
	Span source.Span
	// Origin is the place to blame for the token: for one that was passed as an
	// argument, where it was written.
	Origin source.Pos
	Kind   Kind
	Spacing
	// opensLine is set on the first token of a line, after lines are joined.
	opensLine bool
	// inert is set on a macro's name that was met in its own expansion.
	inert bool
}

// Spacing says what stands before a token.
type Spacing uint8

// The spacings, from least to most.
const (
	Adjacent Spacing = iota
	Space
	LineBreak
)

// bytesPerToken is how much text a limit on tokens counts as one.
const bytesPerToken = 32

// Weight counts tokens for a limit, and a long one as several.
func Weight(tokens []Token) int {
	weight := len(tokens)
	for i := range tokens {
		weight += len(tokens[i].Text) / bytesPerToken
	}
	return weight
}

// Join returns tokens as one line, with a space wherever they were set apart.
func Join(tokens []Token) string {
	if len(tokens) == 1 {
		return tokens[0].Text
	}
	size := len(tokens)
	for i := range tokens {
		size += len(tokens[i].Text)
	}
	var text strings.Builder
	text.Grow(size)
	for i, token := range tokens {
		if i > 0 && (token.Spacing != Adjacent || runTogether(tokens[i-1], token)) {
			text.WriteByte(' ')
		}
		text.WriteString(token.Text)
	}
	return text.String()
}

// runTogether tells whether two tokens would read as others without a space between.
func runTogether(left, right Token) bool {
	last, first := left.Text[len(left.Text)-1], right.Text[0]
	return isWordByte(last) && isWordByte(first) || isPair(last, first)
}
