package ltl_test

import (
	"strings"
	"testing"
)

var names = []string{"p", "q", "r", "x == 1", "user[1]@cs", "(a) + (b)", "len(c)"}

func TestFormat(t *testing.T) {
	for formula, want := range map[string]string{
		"G -> 0 F 1":         "[] (p -> <> q)",
		"G F ! 0":            "[] <> !p",
		"! ! 0":              "!(!p)",
		"& & 0 1 2":          "p && q && r",
		"& 0 & 1 2":          "p && (q && r)",
		"| 0 & 1 2":          "p || q && r",
		"& | 0 1 2":          "(p || q) && r",
		"-> -> 0 1 2":        "(p -> q) -> r",
		"-> 0 <-> 1 2":       "p -> (q <-> r)",
		"& U 0 1 R 1 2":      "p U q && q V r",
		"W 0 U 1 2":          "p W (q U r)",
		"U G 0 X 1":          "([] p) U X q",
		"U ! F 0 ! 1":        "(!<> p) U !q",
		"G U true false":     "[] (true U false)",
		"3":                  "x == 1",
		"F ! 3":              "<> !(x == 1)",
		"& & ! 4 ! 5 & 6 10": "!user[1]@cs && !((a) + (b)) && (len(c) && p10)",
	} {
		if got := prefix(formula).Format(names); got != want {
			t.Errorf("%s: got %s, want %s", formula, got, want)
		}
	}
}

func TestUsesNext(t *testing.T) {
	for formula, want := range map[string]bool{"0": false, "G U 0 F 1": false, "X 0": true, "G -> 0 ! X 1": true} {
		if got := prefix(formula).UsesNext(); got != want {
			t.Errorf("%s: got %v", formula, got)
		}
	}
}

func TestPremises(t *testing.T) {
	for formula, want := range map[string]string{
		"G -> 0 F 1":                        "p",
		"-> G F 2 G -> & 0 1 F 2":           "[] <> r, p && q",
		"& G -> 0 G -> 1 F 2 G -> 2 0":      "p, r, q",
		"& G -> 0 F 1 G -> 0 F 2":           "p",
		"-> G -> 0 F 1 F 2":                 "[] (p -> <> q)",
		"! G -> 0 1":                        "",
		"! F ! -> 0 1":                      "p",
		"<-> -> 0 1 2":                      "",
		"G | ! 0 F 1":                       "p",
		"G | | F 2 ! 0 | 1 ! 2":             "p, r",
		"G ! & 0 G ! 1":                     "p",
		"! F & 0 G ! 1":                     "p",
		"| ! 0 F 1":                         "",
		"F | ! 0 G 1":                       "",
		"G ! & 0 1":                         "",
		"G | ! 0 ! 1":                       "",
		"& G -> 0 G -> 1 F 2 G -> 1 -> 2 0": "p, q, r",
	} {
		var premises []string
		for _, premise := range prefix(formula).Premises() {
			premises = append(premises, premise.Format(names))
		}
		if got := strings.Join(premises, ", "); got != want {
			t.Errorf("%s: got %q, want %q", prefix(formula).Format(names), got, want)
		}
	}
}
