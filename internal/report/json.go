package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"whorl.example/whorl/internal/source"
)

// Lint is what reading a model finds, in the form that --json prints.
type Lint struct {
	// Errors is empty unless the model is refused.
	Errors   []*source.Diagnostic `json:"errors"`
	Warnings []*source.Diagnostic `json:"warnings"`
}

// NewLint returns a Lint whose lists are arrays in JSON even when empty.
func NewLint(warnings []*source.Diagnostic, errors ...*source.Diagnostic) Lint {
	none := []*source.Diagnostic{}
	return Lint{Errors: append(none, errors...), Warnings: append(none, warnings...)}
}

// JSON returns a result as one indented JSON document.
func JSON(value any) (string, error) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	// The encoder lets DEL and the C1 controls through, and terminals obey those too.
	var safe strings.Builder
	safe.Grow(encoded.Len())
	for _, r := range encoded.String() {
		if r != '\n' && unicode.IsControl(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String(), nil
}
