package ltl_test

import (
	"flag"
	"math/rand/v2"
	"reflect"
	"testing"

	"whorl.example/whorl/internal/logic/ltl"
	"whorl.example/whorl/internal/logic/ltl/ltltest"
)

var formulas = flag.Int("formulas", 3000, "how many random formulas each test draws")

func TestEvalFollowsTheDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 10 * *formulas {
		f, l := ltltest.Random(r, 3, 1+i%12, true), randomLasso(r, 3)
		if got, want := ltl.Eval(f, l.word, l.loop), l.holds(f, 0); got != want {
			t.Fatalf("%s on %v: got %v, want %v", f.Format(nil), l, got, want)
		}
	}
}

// checkLanguage compares every form of the automaton of f with Eval.
func checkLanguage(t *testing.T, r *rand.Rand, f *ltl.Formula, atoms int) *ltl.Automaton {
	t.Helper()
	a := translate(t, f)
	claim, err := ltl.Degeneralised(a)
	if err != nil {
		t.Fatal(err)
	}
	plain, err := ltl.WithPlainMarks(a)
	if err != nil {
		t.Fatal(err)
	}
	terminal := a.Terminal()
	for range 12 {
		l := randomLasso(r, atoms)
		want := ltl.Eval(f, l.word, l.loop)
		for name, form := range map[string]*ltl.Automaton{"automaton": a, "never claim": claim, "HOA": plain} {
			accepts, universal := l.run(form)
			if accepts != want || universal && !want || terminal && universal != want {
				t.Fatalf("%s of %s on %v: accepts %v, universal %v, terminal %v, but the formula is %v",
					name, f.Format(nil), l, accepts, universal, terminal, want)
			}
		}
	}
	return a
}

func TestTranslateAgreesWithEval(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for i := range *formulas {
		atoms := 1 + r.IntN(4)
		f := ltltest.Random(r, atoms, 1+i%22, i%3 > 0)
		if a := checkLanguage(t, r, f, atoms); !reflect.DeepEqual(a, translate(t, f)) {
			t.Fatalf("%s has two translations", f.Format(nil))
		}
	}
}
