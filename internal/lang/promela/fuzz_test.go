package promela

import (
	"errors"
	"strings"
	"testing"

	"whorl.example/whorl/internal/source"
)

// FuzzLoad checks that any text is refused with a position, or gives a sound graph.
func FuzzLoad(f *testing.F) {
	for _, seed := range []string{
		"byte x; init { L: do :: x++ :: atomic { x > 1; goto L } :: else -> break od unless { x == 3 }; end: x }",
		"mtype = { a, b }; typedef T { mtype m; bit v[2] = { 1, 0 } }; chan c = [1] of { T }; T t\ninit { c!t; for (t in c) { c??<a, _, eval(1)> }; c?[b] }",
		"inline f(x) { d_step { do :: M: x-- :: goto M :: break od } }\nactive [2] proctype P(byte x) provided (x) { f(x); x = run P(1) priority 2 }",
		"#define N 2\nint x; active proctype P() { short y; select (y : 1 .. N); L: printf(\"%d %e\\n\", x, y) }\nltl { [] (P@L -> <> P[0]:y) }",
		"chan r = [0] of { bit }; init { xr r; { atomic { if :: r!1 fi } } unless r?0 } never { accept: do :: np_ od } trace { r!1; r?_ }",
	} {
		f.Add(seed, "[] (x U X x > 1)")
		f.Add(seed, "")
	}
	f.Fuzz(func(t *testing.T, text, formula string) {
		var options Options
		if formula != "" {
			options.Formulas = []string{strings.ReplaceAll(formula, "#", "")}
		}
		// The model is to read no file of this machine.
		m, err := loadText(strings.ReplaceAll(text, "include", "define"), options)
		if err == nil {
			checkInvariants(t, m)
		} else if diagnostic, _ := errors.AsType[*source.Diagnostic](err); diagnostic == nil || diagnostic.Position.Line == 0 {
			t.Errorf("the error %v has no position", err)
		}
	})
}
