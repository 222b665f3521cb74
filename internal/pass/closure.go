package pass

import (
	"slices"

	"whorl.example/whorl/internal/model"
)

// A guess is a state of a stutter closure: where the claim will be at the end of
// the stretch of one letter, and whether it will have accepted on the way.
type guess struct {
	at, letter int
	accepting  bool
}

// A closure is an automaton over guesses. The first is the initial one.
type closure struct {
	guesses []guess
	// next is indexed by guess and then by letter.
	next [][][]int
}

// StutterClosure returns a claim that accepts every run which differs only by
// repeated states from one that claim accepts, or nil if it cannot make one
// (Michaud and Duret-Lutz, 2015). That claim ignores stuttering, and where it
// accepts nothing, neither does the first.
func StutterClosure(claim *model.Process) *model.Process {
	const mostLetters, mostGuesses = 8, 64
	a := alphabetOf(claim)
	if len(a.letters) == 0 || len(a.letters) > mostLetters {
		return nil
	}
	c := closeOver(a.letters)
	if len(c.guesses) > mostGuesses {
		return nil
	}
	covers := c.simulation()
	closed := &model.Process{Name: claim.Name, Span: claim.Span}
	for _, g := range c.guesses {
		if node := closed.NewNode(claim.Span); g.at == refuted {
			node.Marks = model.Final
		} else if g.accepting {
			node.Marks = model.Accept
		}
	}
	closed.Start = closed.Nodes[0]
	for from, byLetter := range c.next {
		for letter, targets := range byLetter {
			for _, to := range targets {
				// A guess is not needed beside one that can do all that it can.
				if slices.ContainsFunc(targets, func(other int) bool { return covers[other][to] && (other < to || !covers[to][other]) }) {
					continue
				}
				alike := 0
				for !covers[alike][to] || !covers[to][alike] {
					alike++
				}
				closed.Nodes[from].Edges = append(closed.Nodes[from].Edges, &model.Edge{Guard: a.test(letter, 0, 0), To: closed.Nodes[alike]})
			}
		}
	}
	return closed
}

// closeOver makes an automaton that guesses at the start of each stretch of one
// letter, and may then wait for its end.
func closeOver(letters []profile) *closure {
	c := &closure{guesses: []guess{{letter: -1}}}
	for i := 0; i < len(c.guesses); i++ {
		from := c.guesses[i]
		c.next = append(c.next, make([][]int, len(letters)))
		for letter := 0; letter < len(letters) && from.at != refuted; letter++ {
			stretch := letters[letter].repeated()
			for to := range stretch.to {
				if stretch.to[from.at]>>to&1 == 0 && (to != from.at || letter != from.letter) {
					continue
				}
				target := guess{to, letter, stretch.accepting[from.at]>>to&1 != 0}
				if !slices.Contains(c.guesses, target) {
					c.guesses = append(c.guesses, target)
				}
				c.next[i][letter] = append(c.next[i][letter], slices.Index(c.guesses, target))
			}
		}
	}
	return c
}

// simulation returns, for each two guesses, whether the first can match every
// move of the second, and accept whenever that does.
func (c *closure) simulation() (covers [][]bool) {
	for _, better := range c.guesses {
		row := make([]bool, len(c.guesses))
		for i, worse := range c.guesses {
			row[i] = better.at == refuted || worse.at != refuted && (better.accepting || !worse.accepting)
		}
		covers = append(covers, row)
	}
	matches := func(better, worse int) bool {
		for letter, moves := range c.next[worse] {
			for _, move := range moves {
				if !slices.ContainsFunc(c.next[better][letter], func(answer int) bool { return covers[answer][move] }) {
					return false
				}
			}
		}
		return true
	}
	for changed := true; changed; {
		changed = false
		for better, row := range covers {
			for worse := range row {
				if row[worse] && c.guesses[better].at != refuted && !matches(better, worse) {
					row[worse], changed = false, true
				}
			}
		}
	}
	return covers
}
