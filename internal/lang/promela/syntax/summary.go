package syntax

import "whorl.example/whorl/internal/lang/promela/cpp"

// summaryLength is about the most bytes in a Summary.
const summaryLength = 100

// Summary returns the start of the block on one line.
func (b *Block) Summary() string {
	var tokens []cpp.Token
	written, length := cpp.AsWritten(b.Tokens), 0
	for i, token := range written {
		if length += len(token.Text); token.Spacing != cpp.Adjacent {
			length++
		}
		if length > summaryLength && i < len(written)-1 {
			return cpp.Join(tokens) + " ... }"
		}
		if i > 0 && breakSeparates(written[i-1], token) {
			tokens = append(tokens, cpp.Token{Kind: cpp.Operator, Text: ";"})
		}
		tokens = append(tokens, token)
	}
	return cpp.Join(tokens)
}

// breakSeparates tells whether a line break between two tokens stands for a semicolon.
func breakSeparates(before, after cpp.Token) bool {
	if after.Spacing != cpp.LineBreak || after.Kind != cpp.Name || after.Text == "fi" || after.Text == "od" {
		return false
	}
	return before.Kind != cpp.Operator || before.Text == ")" || before.Text == "]" || before.Text == "++" || before.Text == "--"
}
