package ltl_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"whorl.example/whorl/internal/logic/ltl"
)

type writer func(*ltl.Automaton, io.Writer, string, []string) error

var (
	hoa   writer = (*ltl.Automaton).WriteHOA
	dot   writer = (*ltl.Automaton).WriteDOT
	never writer = (*ltl.Automaton).WriteNever
)

func TestWriters(t *testing.T) {
	const title = "a \"b\" */ \\\n&lt;"
	for _, test := range []struct {
		write   writer
		formula string
		names   []string
		want    string
	}{
		{hoa, "& G F 0 G F 1", []string{`"\`, "q"}, `HOA: v1
name: "a \"b\" */ \\ &lt;"
States: 1
Start: 0
AP: 2 "\"\\" "q"
acc-name: generalized-Buchi 2
Acceptance: 2 Inf(0)&Inf(1)
properties: trans-labels explicit-labels trans-acc
--BODY--
State: 0
[0] 0 {0}
[1] 0 {1}
[!0&!1] 0
--END--
`},
		{dot, "& G F 0 G 1", []string{`"\N`, "q"}, `digraph {
	label="a \"b\" */ \\ &amp;lt;"
	labelloc=t
	rankdir=LR
	node [shape=circle]
	start [shape=point]
	start -> 0
	0 -> 0 [label="q\n{0} if (\"\\N)"]
}
`},
		{never, "U 0 1", []string{"c == ';'", "x >\n1"}, `never { /* a "b" * / \ &lt; */
T0_S0:
	if
	:: ((c == ';') && !(x > 1)) -> goto T0_S0
	:: ((x > 1)) -> goto accept_all
	fi;
accept_all:
	skip
}
`},
		{never, "false", nil, `never { /* a "b" * / \ &lt; */
T0_S0:
	false;
}
`},
	} {
		a := translate(t, prefix(test.formula))
		var got strings.Builder
		if err := test.write(a, &got, title, test.names); err != nil || got.String() != test.want {
			t.Errorf("%s: got %v and\n%s\nwant\n%s", test.formula, err, &got, test.want)
		}
		closed, pipe := io.Pipe()
		_ = closed.Close()
		if err := test.write(a, pipe, title, test.names); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v from a closed pipe", test.formula, err)
		}
	}
}

func TestNeverClaimRefusesWhatIsNotAnExpression(t *testing.T) {
	a := translate(t, prefix("G 0"))
	for _, name := range []string{"", "p) -> x = 1 :: (p", "(p", "p /* q", "p // q", "p; q", "c_expr{1}"} {
		var out strings.Builder
		if err := a.WriteNever(&out, "", []string{name}); err == nil || out.Len() > 0 {
			t.Errorf("%q: got %v and %q", name, err, &out)
		}
	}
}
