package promela

import (
	"strings"
	"testing"
)

const macros = `
#define N 3
#define LAST (N - 1)
#define BUSY ((a > LAST))
#define EITHER (a) || (b)
#define AT(i) v[i]
#define ALIAS AT
#define BOTH(x) x = N; b = N
#define FIRST(x, y) x
#define NOTHING
byte a, b, v[N]
inline set(i) { AT(i) = LAST }
inline pass(j) { set(FIRST(j, 0) + N) }
inline both(y) { BOTH(y) }
`

func TestStatementsReadAsWritten(t *testing.T) {
	tests := [][2]string{
		{"a = LAST * N", "a = LAST * N"},
		{"BUSY", "BUSY"},
		{"assert(!BUSY)", "assert(!BUSY)"},
		{"AT( LAST ) = NOTHING __LINE__", "AT( LAST ) = __LINE__"},
		{"ALIAS(1)++", "ALIAS(1)++"},
		{"BOTH(a)", "a = 3"},
		{"set(b + N)", "AT(b + N) = LAST"},
		{"pass(AT(a))", "AT(FIRST(AT(a), 0) + N) = LAST"},
		{"both(AT(0))", "v[0] = 3"},
		{"for (a : LAST .. N) { skip }", "a = LAST"},
		{"d_step { BOTH(a)\n b = N }", "d_step { BOTH(a); b = N }"},
		{"a = FIRST(1, " + strings.Repeat("x ", 200) + ")", "a = 1"},
	}
	for _, test := range tests {
		edge := mustLoad(t, macros+"init {"+test[0]+"}", Options{}).Processes[0].Start.Edges[0]
		got := edge.Text
		if edge.Whole != nil {
			got = edge.Whole.Text
		}
		if got != test[1] {
			t.Errorf("%s reads %s, want %s", test[0], got, test[1])
		}
	}
}

func TestPropositionsReadAsWritten(t *testing.T) {
	m := mustLoad(t, macros+"init { skip } ltl { [] (BUSY -> <> AT(N) == LAST || EITHER) }", Options{})
	var got []string
	for _, proposition := range m.Properties[0].Propositions {
		got = append(got, proposition.Text)
	}
	if got, want := dumpAll(got), "BUSY, AT(N) == LAST, a, b"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
