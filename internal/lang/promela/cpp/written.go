package cpp

import "iter"

// longestSurplus is how many more tokens than its expansion a call may have and
// still be remembered, so that texts grow no faster than the model.
const longestSurplus = 100

// A use is a call of a macro in the text proper. The tokens of its expansion share it.
type use struct {
	// written is the name and the arguments.
	written []Token
	// length counts the tokens of the expansion, and brackets the pairs that enclose all the rest.
	length, brackets int
}

// runs cuts tokens wherever their use changes.
func runs(tokens []Token) iter.Seq[[]Token] {
	return func(yield func([]Token) bool) {
		for start, end := 0, 0; start < len(tokens); start = end {
			for end < len(tokens) && tokens[end].use == tokens[start].use {
				end++
			}
			if !yield(tokens[start:end]) {
				return
			}
		}
	}
}

// remember records that expansion is all that the call written stands for.
func remember(expansion, written []Token) {
	var u *use
	if Weight(written) <= Weight(expansion)+longestSurplus {
		u = &use{written: written, length: len(expansion), brackets: enclosingBrackets(expansion)}
	}
	for i := range expansion {
		expansion[i].use = u
	}
}

// enclosingBrackets counts the pairs of round brackets that enclose all other tokens.
func enclosingBrackets(tokens []Token) int {
	pairs := 0
	for 2*pairs+2 < len(tokens) && tokens[pairs].Text == "(" && tokens[len(tokens)-1-pairs].Text == ")" {
		pairs++
	}
	depth, lowest := pairs, pairs
	for _, token := range tokens[pairs : len(tokens)-pairs] {
		switch token.Text {
		case "(":
			depth++
		case ")":
			depth--
			lowest = min(lowest, depth)
		}
	}
	return max(lowest, 0)
}

// AsWritten puts each macro call back in place of its expansion, if tokens hold
// all of that but perhaps its outer brackets. The brackets in tokens must match.
func AsWritten(tokens []Token) []Token {
	result := make([]Token, 0, len(tokens))
	for run := range runs(tokens) {
		start, spacing := len(result), run[0].Spacing
		if u := run[0].use; u != nil {
			if missing := u.length - len(run); missing >= 0 && missing%2 == 0 && missing/2 <= u.brackets {
				run = u.written
			}
		}
		result = append(result, run...)
		result[start].Spacing = spacing
	}
	return result
}

// Substitute returns tokens with each replaced by its argument, if it has one.
// It does the same in the macro calls that they come from.
func Substitute(tokens []Token, argument func(Token) []Token) []Token {
	result := make([]Token, 0, len(tokens)+1)
	for run := range runs(tokens) {
		start, changed := len(result), false
		for _, token := range run {
			replacement := argument(token)
			if len(replacement) == 0 {
				result = append(result, token)
				continue
			}
			first := len(result)
			for _, pasted := range replacement {
				pasted.Span, pasted.Spacing = token.Span, min(pasted.Spacing, Space)
				result = append(result, pasted)
			}
			result[first].Spacing, changed = token.Spacing, true
		}
		if u := run[0].use; u != nil && changed {
			remember(result[start:], AsWritten(Substitute(u.written, argument)))
		}
	}
	return result
}
