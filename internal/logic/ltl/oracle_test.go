package ltl_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"whorl.example/whorl/internal/logic/ltl"
)

var operators = map[string]ltl.Op{
	"false": ltl.False, "true": ltl.True,
	"!": ltl.Not, "X": ltl.Next, "F": ltl.Eventually, "G": ltl.Always,
	"&": ltl.And, "|": ltl.Or, "->": ltl.Implies, "<->": ltl.Equivalent,
	"U": ltl.Until, "W": ltl.WeakUntil, "R": ltl.Release,
}

// prefix reads a formula in Polish notation, with numbers for propositions.
func prefix(text string) *ltl.Formula {
	words := strings.Fields(text)
	var read func() *ltl.Formula
	read = func() *ltl.Formula {
		word := words[0]
		words = words[1:]
		if atom, err := strconv.Atoi(word); err == nil {
			return &ltl.Formula{Op: ltl.Atom, Atom: atom}
		}
		f := &ltl.Formula{Op: operators[word]}
		switch word {
		case "true", "false":
		case "!", "X", "F", "G":
			f.Left = read()
		default:
			f.Left = read()
			f.Right = read()
		}
		return f
	}
	return read()
}

// repeated joins n copies of pattern with op. Each copy has its own propositions
// for p and q, from 2 up.
func repeated(op string, n int, pattern string) string {
	text := strings.Repeat(op+" ", n-1)
	for i := 1; i <= n; i++ {
		text += strings.NewReplacer("p", strconv.Itoa(2*i), "q", strconv.Itoa(2*i+1)).Replace(pattern) + " "
	}
	return text
}

func translate(t testing.TB, f *ltl.Formula) *ltl.Automaton {
	t.Helper()
	a, err := ltl.Translate(t.Context(), f)
	if err != nil {
		t.Fatalf("%s: %v", f.Format(nil), err)
	}
	return a
}

type lasso struct {
	word [][]bool
	loop int
}

// randomLasso gives each proposition its own bias, so that some are constant.
func randomLasso(r *rand.Rand, atoms int) lasso {
	word := make([][]bool, 1+r.IntN(7))
	for range atoms {
		bias := []float64{0.1, 0.5, 0.5, 0.9}[r.IntN(4)]
		for i := range word {
			word[i] = append(word[i], r.Float64() < bias)
		}
	}
	return lasso{word, r.IntN(len(word))}
}

func (l lasso) after(i int) int {
	if i+1 == len(l.word) {
		return l.loop
	}
	return i + 1
}

// holds is the textbook definition of LTL.
func (l lasso) holds(f *ltl.Formula, i int) bool {
	// until looks len(l.word) steps ahead, by when it has seen every future.
	until := func(wait, goal func(int) bool) bool {
		for j, steps := i, 0; steps < len(l.word); j, steps = l.after(j), steps+1 {
			if goal(j) || !wait(j) {
				return goal(j)
			}
		}
		return false
	}
	anything := func(int) bool { return true }
	left := func(j int) bool { return l.holds(f.Left, j) }
	right := func(j int) bool { return l.holds(f.Right, j) }
	not := func(g func(int) bool) func(int) bool { return func(j int) bool { return !g(j) } }
	switch f.Op {
	case ltl.Atom:
		return l.word[i][f.Atom]
	case ltl.Not:
		return !left(i)
	case ltl.And:
		return left(i) && right(i)
	case ltl.Or:
		return left(i) || right(i)
	case ltl.Implies:
		return !left(i) || right(i)
	case ltl.Equivalent:
		return left(i) == right(i)
	case ltl.Next:
		return left(l.after(i))
	case ltl.Eventually:
		return until(anything, left)
	case ltl.Always:
		return !until(anything, not(left))
	case ltl.Until:
		return until(left, right)
	case ltl.WeakUntil:
		return until(left, right) || !until(anything, not(left))
	case ltl.Release:
		return !until(not(left), not(right))
	default:
		return f.Op == ltl.True
	}
}

// run reports whether a accepts l, and whether it can reach a Universal state on
// it. It strips the product of the nodes that cannot reach some mark, until
// nothing changes (Emerson and Lei 1986).
func (l lasso) run(a *ltl.Automaton) (accepts, universal bool) {
	type node struct{ state, position int }
	type step struct {
		from  int
		marks []int
	}
	nodes, numbers, into := []node{{}}, map[node]int{{}: 0}, [][]step{nil}
	for from := 0; from < len(nodes); from++ {
		state, letter := a.States[nodes[from].state], l.word[nodes[from].position]
		universal = universal || state.Universal
		for _, edge := range state.Edges {
			if !edge.When.Holds(letter) {
				continue
			}
			// One more mark, on every edge, asks for an infinite run.
			marks := append(slices.Clone(edge.Marks), a.Marks)
			for _, c := range edge.MarkedIf {
				if c.When.Holds(letter) {
					marks = append(marks, c.Mark)
				}
			}
			to := node{edge.To, l.after(nodes[from].position)}
			if _, ok := numbers[to]; !ok {
				numbers[to], nodes, into = len(nodes), append(nodes, to), append(into, nil)
			}
			into[numbers[to]] = append(into[numbers[to]], step{from, marks})
		}
	}

	alive := slices.Repeat([]bool{true}, len(nodes))
	for before := []bool(nil); !slices.Equal(before, alive); {
		before = alive
		for mark := range a.Marks + 1 {
			reaches := make([]bool, len(nodes))
			var spread func(n int)
			spread = func(n int) {
				if alive[n] && !reaches[n] {
					reaches[n] = true
					for _, s := range into[n] {
						spread(s.from)
					}
				}
			}
			for n, steps := range into {
				for _, s := range steps {
					if alive[n] && slices.Contains(s.marks, mark) {
						spread(s.from)
					}
				}
			}
			alive = reaches
		}
	}
	return alive[0], universal
}
