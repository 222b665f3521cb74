package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// escape makes text safe to show on one line of a terminal. Control and format
// characters, and bytes that are not UTF-8, are spelt out as in Go.
func escape(text string) string {
	var safe strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\t':
			safe.WriteString("    ")
		case unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1):
			safe.WriteRune(r)
		default:
			quoted := fmt.Sprintf("%+q", text[:size])
			safe.WriteString(quoted[1 : len(quoted)-1])
		}
		text = text[size:]
	}
	return safe.String()
}

// flatten escapes source text, with its line breaks and indentation as single spaces.
func flatten(code string) string {
	return escape(strings.Join(strings.Fields(code), " "))
}
