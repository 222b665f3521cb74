package promela

import (
	"strings"
	"testing"

	"whorl.example/whorl/internal/model"
)

func TestControlGraphs(t *testing.T) {
	tests := []struct{ name, before, body, want string }{
		{"a goto after a statement is no step", "", "a; goto L; b; L: c", "0*: a -> 2\n1: b -> 2\n2: c -> end"},
		{"a goto that opens the body is no step", "", "goto L; a; L: b", "0: a -> 1\n1*: b -> end"},
		{"a jump that opens an option is a step", "", "do :: break :: a -> break od; b", "0*: break -> 1 | a -> 1\n1: b -> end"},
		{"a goto with a mark is a step", "", "L: a; progress: goto L", "0*: a -> 1\n1P: goto L -> 0"},
		{"a goto that a formula asks for is a step", "ltl { <> Main@M }", "L: a; M: goto L", "0*: a -> 1\n1: goto L -> 0"},
		{"a cycle of gotos is a step", "", "a; L: goto M; M: goto L", "0*: a -> 1\n1: goto M -> 1"},
		{"a nested loop has its own head", "", "if :: a :: do :: b od fi", "0*: a -> end | b -> 1\n1: b -> 1"},
		{"a block is not the head of its loop", "", "{ do :: a od }", "0*: a -> 1\n1: a -> 1"},
		{"an inline is a block", "inline f() { end: do :: a od }", "f()", "0*E: a -> 1\n1E: a -> 1"},
		{"a goto to a guard offers only that", "", "if :: L: a :: b fi; goto L", "0*: a -> 1 | b -> 1\n1: a -> 1"},
		{"the mark of a guard goes to its target", "", "do :: progress: a; b :: c od", "0*: a -> 1 | c -> 0\n1P: b -> 0"},
		{"a label alone is a skip", "", "a; end:", "0*: a -> 1\n1E: skip -> end"},
		{"a second skip in an option is dropped", "", "if :: true; skip; a; skip; skip fi", "0*: true -> 1\n1: a -> 2\n2: skip -> 3\n3: skip -> end"},
		{"else goes last", "", "if :: else :: a :: if :: b :: c fi fi", "0*: a -> end | b -> end | c -> end | else ^012 -> end"},
		{"an outer else yields to an inner one", "", "if :: else -> b :: if :: a :: else fi fi", "0*: a -> end | else ^0 -> end | else ^01 -> 1\n1: b -> end"},
		{"an inner else yields to later options too", "", "if :: if :: a :: else fi :: b fi", "0*: a -> end | b -> end | else ^01 -> end"},
		{"atomic", "", "atomic { a; atomic { b }; c }; a", "0*: a => 1\n1: b => 2\n2: c -> 3\n3: a -> end"},
		{"an atomic that ends a block", "", "{ atomic { a; b } }; c", "0*: a => 1\n1: b -> 2\n2: c -> end"},
		{"a loop in an atomic", "", "atomic { do :: a :: b -> break od }; c", "0*: a => 1 | b -> 2\n1: a => 1 | b -> 2\n2: c -> end"},
		{"a goto in front of an atomic loses control", "", "L: atomic { a; goto L }", "0*: a -> 0"},
		{"a goto into an atomic keeps control", "", "atomic { a; goto L }; atomic { b; L: c }", "0*: a => 2\n1: b => 2\n2: c -> end"},
		{"a handshake stops before the end of an atomic", "chan r = [0] of { bit }", "atomic { if :: r!1 :: a fi }; b", "0*: r!1 => 1 | a -> 2\n1: fi -> 2\n2: b -> end"},
		{"d_step", "", "d_step { if :: else :: a :: b fi; c }; goto L; a; L: b", "0*: a => 1 | b ^0 => 1 | else ^01 => 1\n1d: c -> 3\n2: a -> 3\n3: b -> end"},
		{"a loop in a d_step", "", "atomic { d_step { do :: a :: else -> break od }; b }", "0*: a => 1 | else ^0 => 2\n1d: a => 1 | else ^0 => 2\n2: b -> end"},
		{"d_steps do not yield to each other", "", "if :: d_step { if :: a :: b fi } :: d_step { c } :: else fi", "0*: a -> end | b ^0 -> end | c -> end | else ^012 -> end"},
		{"unless", "", "{ a; b } unless { c; a }; b", "0*: c -> 2 | a ^0 -> 1\n1: c -> 2 | b ^0 -> 3\n2: a -> 3\n3: b -> end"},
		{"an outer escape comes first", "", "{ a unless b } unless c", "0*: c -> end | b ^0 -> end | a ^01 -> end"},
		{"an escape is not tried inside a d_step", "", "d_step { a; b } unless c", "0*: c -> end | a ^0 => 1\n1d: b -> end"},
		{"an escape that jumps is the statement at its label", "", "a unless { goto L }; b; L: c", "0*: c -> end | a ^0 -> 1\n1: b -> 2\n2: c -> end"},
		{"out of an atomic, that jump is a step", "", "atomic { a; b } unless { goto L }; L: c", "0*: goto L -> 2 | a ^0 => 1\n1: c -> end | b ^0 -> 2\n2: c -> end"},
		{"for", "", "for (a : 1 .. b) { c }", "0*: a = 1 -> 1\n1: a <= b -> 2 | else ^0 -> end\n2: c -> 3\n3: a++ -> 1"},
		{"for over an array", "byte v[4]", "for (a in v) { break }", "0*: a = 0 -> 1\n1: a <= 3 -> end | else ^0 -> end\n2: a++ -> 1"},
		{
			"for over a channel", "typedef T { bit x }; T m; chan q = [2] of { T }", "for (m in q) { a }",
			"0*: _for = 0 -> 1\n1: _for < len(q) -> 2 | else ^0 -> end\n2: q?m -> 3\n3: q!m -> 4\n4: a -> 5\n5: _for++ -> 1",
		},
		{"a select of numbers is one step", "", "select (a : 1 .. 2)", "0*: a = 1 -> end | a = 2 -> end"},
		{"any other select counts", "", "select (a : 1 .. 1+1)", "0*: a = 1 -> 1\n1: break -> end | a < 1+1 -> 2\n2: a++ -> 1"},
		{"late declarations are steps", "", "byte x = 1; a; byte y, z = 2", "0*: a -> 1\n1: byte y -> 2\n2: byte z = 2 -> end"},
		{"each expansion has its own labels", "inline f(x) { L: x; if :: goto L :: c fi }", "f(a); f(b)", "0*: a -> 2\n1: a -> 2\n2: goto L -> 1 | c -> 3\n3: b -> 5\n4: b -> 5\n5: goto L -> 4 | c -> end"},
		{"lines separate statements", "", "a = b\n!c\na = (b\n- c) +\n1\n&& c", "0*: a = b -> 1\n1: !c -> 2\n2: a = (b - c) + 1 && c -> end"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			m := mustLoad(t, "byte a, b, c\n"+test.before+"\nactive proctype Main() {"+test.body+"}", Options{})
			if got := dumpGraph(m.Processes[0]); got != test.want {
				t.Errorf("got\n%s\nwant\n%s", got, test.want)
			}
		})
	}
}

func TestStatements(t *testing.T) {
	const declarations = `
mtype = { red, green }; mtype = { blue }; mtype:fruit = { pear }
typedef Pair { byte x, y }; typedef Box { Pair p[2] }
byte a, b, v[3]; mtype:fruit f; Box box; chan q = [1] of { byte, byte }, wide = [1] of { Box }
proctype P(Box box_; byte n) { skip }
inline twice(x) { a = x*2 }
inline sum(x, y) { return x + y }
`
	tests := [][2]string{
		{"a = 1 + 2 * 3 << 1 | 1", "a = 15"},
		{"a = -b - ~b % 010", "a = (-b - (~b % 10))"},
		{"a < b == b & 1 || !a && !!b", "((((a < b) == b) & 1) || (!a && !!b))"},
		{"a = (b -> 'a' : '\\n')", "a = if(b, 97, 10)"},
		{"a = red * 100 + green * 10 + blue + pear - 4294967295", "a = 215"},
		{"v[a]--", "v[a] = (v[a] - 1)"},
		{"a[0] = box.p[b].y", "a = box.p[b].y"},
		{"2 > 1", ""},
		{"false", "0"},
		{"_ = v[a]", "_ = v[a]"},
		{"twice(1+2)", "a = 5"},
		{"b = sum(a, 2)", "b = (a + 2)"},
		{"q!red(a)", "q!2, a"},
		{"q!!box.p[a]", "q!!box.p[a].x, box.p[a].y"},
		{"wide?box", "wide?box.p[0].x, box.p[0].y, box.p[1].x, box.p[1].y"},
		{"q?-1(_)", "q?=-1, _"},
		{"q??<eval(a), v[b]>", "q??keep =a, v[b]"},
		{"q?[green, a] && q??[blue]", "(poll(q?=1, _) && poll(q??=3))"},
		{"empty(q) || nempty(q)", "((len(q) == 0) || (len(q) > 0))"},
		{"full(q) || nfull(q)", "(full(q) || !full(q))"},
		{"a = run P(box, 7) priority 3", "a = run P(box.p[0].x, box.p[1].x, box.p[0].y, box.p[1].y, 7) at 3"},
		{"(run Later())", "_ = run Later() at 1"},
		{"assert(run Later() > 1)", "_ = run Later() at 1, assert ((count - 1) > 1)"},
		{"_priority = get_priority(_last)", "priority(self) = priority(last)"},
		{"set_priority(_pid, _nr_pr)", "priority(self) = count"},
		{"timeout || np_", "(timeout || !any progress)"},
		{"assert enabled(0) + pc_value(1)", "assert (enabled(0) + point(1))"},
		{"P:n == P[1]:box_.p[a].x", "(remote(first P: n) == remote(1: box_.p[a].x))"},
		{"Later@there", "at(first Later: a++)"},
		{`printf("%3d%% %e %x\n", a, f, b, 1)`, `print ""%3d a, "% "%d mtype:fruit f, " "%xu b, "\n", "" 1`},
		{`printf("%d %q")`, `print "%d %q"`},
		{"printm(red)", `print ""%d mtype 2`},
		{"{ byte late[2] = 4 }", "late[] = 4"},
		{"{ byte late[3] = { 0, 1 } }", "late[0] = 0, late[1] = 1, late[2] = 1"},
		{"{ Pair late }", ""},
	}
	for _, test := range tests {
		t.Run(test[0], func(t *testing.T) {
			m := mustLoad(t, declarations+"init {"+test[0]+"}\nproctype Later() { there: a++ }", Options{})
			if got := dumpMeaning(m.Processes[1].Start.Edges[0]); got != test[1] {
				t.Errorf("got %s, want %s", got, test[1])
			}
			if want := strings.Contains(test[0], "priority"); m.Priorities != want {
				t.Errorf("Priorities is %t", m.Priorities)
			}
		})
	}
}

func TestDeclarations(t *testing.T) {
	m := mustLoad(t, `
typedef Port { chan link = [2] of { bool, short }; unsigned tries : 3 = 5; bit seen[2] = { 0, 1 } }
hidden int scratch
byte n = 2, zero = 0
Port ports[n]
active [n] proctype P(Port given) priority 4 provided (n > 0) { pid me = _pid; d_step { me++; me-- } }
`, Options{})
	var names []string
	for _, v := range m.Globals {
		names = append(names, v.Name+dumpAll(v.Dims)+":"+dump(v.Type.Bits)+flag(v.Scratch, " scratch")+flag(v.Queue != nil, " queue"))
	}
	p := m.Processes[0]
	first := p.Start.Edges[0]
	for _, check := range [][2]any{
		{strings.Join(names, "; "), "scratch:32 scratch; n:8; zero:8; ports[].link2:8 queue; ports[].tries2:3; ports[].seen[]2, 2:1"},
		{dumpAll(m.Setup), "n = 2, ports[].tries = 5, ports[0].seen[1] = 1, ports[1].seen[1] = 1"},
		{len(m.Initial), 2},
		{m.Initial[1], model.Instance{Process: p, Priority: 4}},
		{p.Params, 3},
		{p.Locals[0].Queue == nil, true},
		{dumpAll(p.Setup), "me = self"},
		{first.Whole.Text, "d_step { me++; me-- }"},
		{dumpMeaning(first), "(n > 0) then me = (me + 1)"},
		{dumpMeaning(first.To.Edges[0]), "me = (me - 1)"},
		{dumpMeaning(p.Nodes[len(p.Nodes)-1].Edges[0]), "((n > 0) && (self == (count - 1)))"},
	} {
		if check[0] != check[1] {
			t.Errorf("got %v, want %v", check[0], check[1])
		}
	}
}

func TestStatementsKeepTheirPlace(t *testing.T) {
	m := mustLoad(t, strings.ReplaceAll(`#define BUMP(v) v = v + STEP
#define STEP 2
byte a
inline clear(x) {
	x   /* all of it */ = 0
}
init {
	BUMP(a)
	clear(a)
	if :: lose: atomic { a > 1 } fi
	d_step {
		a = 1000001
		a = 1000002; a = 1000003; a = 1000004; a = 1000005; a = 1000006; a = 1000007; a = 1000008; a = 1000009
	}
}`, "\n", "\r\n"), Options{})
	node := m.Processes[0].Start
	for _, want := range []string{"8:2 BUMP(a) is BUMP(a)", "5:2 x   /* all of it */ = 0 is a = 0", "10:23 a > 1 is a > 1 lose"} {
		edge := node.Edges[0]
		got := m.Files.Position(edge.Span.Start).String() + " " + m.Files.Text(edge.Span) + " is " + edge.Text + flag(edge.Labels != nil, " ") + dumpAll(edge.Labels)
		if got != "m.pml:"+want {
			t.Errorf("got %s, want %s", got, want)
		}
		node = edge.To
	}
	if got := node.Edges[0].Whole.Text; !strings.HasPrefix(got, "d_step { a = 1000001; a = 1000002;") || !strings.HasSuffix(got, " ... }") || len(got) > 110 {
		t.Errorf("the d_step reads %s", got)
	}
}
