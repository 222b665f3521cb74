package index

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"whorl.example/whorl/internal/source"
)

func build(text string) *source.Index {
	files := &source.Set{}
	return Build(files, files.Add("m.pml", text))
}

// In each text, the name after a § must lead to just those after a ¶.
func TestDefinitions(t *testing.T) {
	marks := regexp.MustCompile("[§¶]")
	for _, marked := range []string{
		"byte a = 1, ¶b[2] = {1, 2}, c; init { §b[0] }",
		"chan ¶c = [1] of { mtype, byte }\nbit d\ninit { §c!1, 2 }",
		"chan c = [1] of { byte }\nunsigned ¶u : 3 = 1\ninit { §u++ }",
		"proctype P() { byte i; i++ } proctype Q() { byte ¶i; §i++ }",
		"init { { byte i; i++ }; { byte ¶i; §i++ } }",
		"proctype P(byte a, ¶b; chan c) provided (§b) { c!§b }",
		"mtype = { ask, ¶tell }; init { c!§tell(1); c?§tell }",
		"mtype:¶fruit = { pear }; mtype:§fruit f; chan c = [1] of { mtype:§fruit }",
		"typedef ¶T { bit f }; §T t; chan c = [1] of { §T }; proctype P(§T u) { §T v }",
		"typedef A { bit f }; typedef B { bit ¶f }; typedef C { B b[2] }; C c; A a; bit f; init { c.b[a.f].§f }",
		"typedef A { bit ¶f }; typedef B { bit ¶f }; inline g(r) { r.§f++ }",
		"init { run §P() } proctype ¶P() { l: skip } ltl { §P[1]@l && §P:x }",
		"proctype P() { done: skip } proctype Q() { goto §done; { ¶done: skip } } ltl { <> Q[0]@§done }",
		"proctype P() { byte ¶n } proctype Q() { byte n } never { P[0]:§n > 0 }",
		"byte ¶b, c; init { c = (c -> §b : c); for (§b : 1 .. 2) { skip } }",
		"inline ¶f(x) { x++ } init { §f(y) }",
		"byte x; inline f(¶x) { §x++; goto §x }",
		"inline g() { §n++ } inline f() { g() } proctype P() { byte ¶n; f() } proctype Q() { byte ¶n; g() } proctype R() { byte n }",
		"#define NEXT §n + 1\nproctype P() { byte ¶n = NEXT }",
		"#ifdef A\n#define ¶N 1\n#else\n#define ¶N 2\n#endif\n#if §N > 1\nbyte a[§N]\n#endif",
		"byte x;\n#define F(¶x) \\\n (§x + 1)\n",
		"#define ¶active 1\ninit { byte n = §active }",
		"#define active 1\ninit { byte ¶n = active; §n++ }",
		"#define RECORD(T) typedef T { byte ¶f }\nRECORD(R); R r; init { r.§f++ }",
		"#define word short\nword ¶w; init { §w++ }",
		"#define LOCALS byte ¶t\ninit { LOCALS; §t++ }",
		"#ifdef A\nproctype P(bit b) {\n#else\nproctype P() {\n#endif\nbyte ¶n; §n++ }",

		"byte ¶x; proctype P() { if :: (§x > \nproctype Q() { §x = ",
		"proctype P() { byte n; do :: n = [( \n proctype Q() { byte ¶n\n §n. }",
		"byte a[ ;\nbyte ¶b = \nbit c; init { printf(\"open\n §b /* never closed",
		"typedef T { byte ¶f; byte \n init { T t; t.§f",
		"mtype = { ¶ask, \ninit { c!§ask } } } byte",
		"Missing ¶m; init { §m.f }",
	} {
		var uses, want []int
		for i, mark := range marks.FindAllStringIndex(marked, -1) {
			if at := mark[0] - i*len("§"); strings.HasPrefix(marked[mark[0]:], "§") {
				uses = append(uses, at)
			} else {
				want = append(want, at)
			}
		}
		index := build(marks.ReplaceAllString(marked, ""))
		for _, use := range uses {
			var got []int
			_, symbols := index.At("m.pml", use)
			for _, symbol := range symbols {
				for _, definition := range symbol.Definitions {
					got = append(got, definition.Name.Start)
				}
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Errorf("%s\nthe name at %d leads to %v, want %v", marked, use, got, want)
			}
		}
	}
}

func TestDescriptions(t *testing.T) {
	var got []string
	for _, symbol := range build(`
/* How many
   there are. */
#define N (1 + 1)
byte a[N], b = 2; // the rest
bit c
// One,
// two.
active [N] proctype P(byte n) { end: skip }`).Symbols {
		got = append(got, fmt.Sprintf("%s|%s|%s", symbol.Kind, symbol.Definitions[0].Signature, symbol.Definitions[0].Comment))
	}
	want := []string{
		"macro|#define N (1 + 1)|/* How many\n   there are. */", "variable|byte a[N]|", "variable|byte b = 2|// the rest", "variable|bit c|",
		"process|active [N] proctype P(byte n)|// One,\n// two.", "parameter|byte n|", "label|end:|",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// Whatever the text, each symbol's places spell its name. The seeds are a model at many stages of being typed.
func FuzzIndex(f *testing.F) {
	whole, err := os.ReadFile("../../../../examples/tcp/tcp.pml")
	if err != nil {
		f.Fatal(err)
	}
	for cut := 0; cut < len(whole); cut += 97 {
		f.Add(string(whole[:cut]))
		f.Add(string(whole[cut:]))
	}
	f.Add("mtype:")
	f.Add("mtype:a:=proctype")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "include") { // It would read files that the fuzzer names.
			return
		}
		for _, symbol := range build(text).Symbols {
			places := symbol.Uses
			for _, d := range symbol.Definitions {
				if places = append(places, d.Name); d.Whole.Start > d.Name.Start || d.Whole.End < d.Name.End {
					t.Errorf("%+v does not include its name", d)
				}
			}
			for _, at := range places {
				if spelt := text[at.Start:at.End]; spelt != symbol.Name && !strings.Contains(spelt, `\`) {
					t.Errorf("%q is taken for %q", spelt, symbol.Name)
				}
			}
		}
	})
}
