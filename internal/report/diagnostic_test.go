package report

import (
	"errors"
	"strings"
	"testing"

	"whorl.example/whorl/internal/source"
)

func TestDiagnostics(t *testing.T) {
	// pointing returns a diagnostic at the first character of after.
	pointing := func(message, before, after string) *source.Diagnostic {
		return &source.Diagnostic{Position: at(12, len([]rune(before))+1), Message: message, Line: before + after}
	}
	misspelt := pointing("`cuont` is not declared", "\t\tx =\t", "cuont + 1;")
	misspelt.Hint = "did you mean `count`?"
	filler := strings.Repeat("a + ", 1<<18)

	var text strings.Builder
	for _, d := range []*source.Diagnostic{
		misspelt,
		pointing("at the end of the line", "byte x", ""),
		pointing("after wide and combining characters", "/* 送信 e\u0301 */ ", "HERE"),
		pointing("after control characters and Latin-1", "/* \x1b[2J \xe9\r */ ", "HERE"),
		pointing("at the start of a wide line", "x = ", "HERE + "+filler),
		pointing("in the middle of a wide line", filler, "HERE + "+filler),
		pointing("at the end of a wide line", filler, "HERE"),
		{Position: source.Position{File: "gone.pml"}, Message: "no such file or directory"},
		{Message: "nowhere"},
	} {
		text.WriteString(Style{}.Error(d))
	}
	text.WriteString(Style{}.Warning(pointing("256 wraps to 0", "\t", "x++")))
	text.WriteString(Style{}.Failure(errors.New("one\nline")))
	text.WriteString(Style{Colour: true}.Error(misspelt))
	golden(t, "diagnostics", text.String())
}
