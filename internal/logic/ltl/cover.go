package ltl

import (
	"cmp"
	"slices"
)

// A cover is a disjunction of conjunctions with shared parts, so that its size
// is known before it is spelt out.
type cover struct {
	letters bdd
	size    int // conjunctions, up to maxBytes
	// The conjunctions have atom false, have it true, or leave it out. All
	// three are nil in a constant.
	atom                     int
	negative, positive, rest *cover
}

var (
	falseCover = &cover{letters: noLetter}
	trueCover  = &cover{letters: anyLetter, size: 1}
)

// cover returns an irredundant cover of a set between lower and upper (Minato
// 1992).
func (ab *alphabet) cover(lower, upper bdd) *cover {
	switch {
	case lower == noLetter:
		return falseCover
	case upper == anyLetter:
		return trueCover
	}
	if known, ok := ab.covers[[2]bdd{lower, upper}]; ok {
		return known
	}
	ab.hold(96)
	level := ab.topLevel(lower, upper)
	lower0, lower1 := ab.cofactors(lower, level)
	upper0, upper1 := ab.cofactors(upper, level)
	c := &cover{
		atom:     ab.atomAt[level],
		negative: ab.cover(ab.minus(lower0, upper1), upper0),
		positive: ab.cover(ab.minus(lower1, upper0), upper1),
	}
	uncovered := ab.or(ab.minus(lower0, c.negative.letters), ab.minus(lower1, c.positive.letters))
	c.rest = ab.cover(uncovered, ab.and(upper0, upper1))
	c.letters = ab.or(ab.branch(level, c.negative.letters, c.positive.letters), c.rest.letters)
	c.size = min(c.negative.size+c.positive.size+c.rest.size, maxBytes)
	ab.covers[[2]bdd{lower, upper}] = c
	return c
}

// shortCover is the most conjunctions that determinism is worth in a condition.
const shortCover = 32

func (ab *alphabet) coverSize(letters bdd) int { return ab.cover(letters, letters).size }

// narrow takes needless letters from an edge's, unless that would make its
// condition long: the complement of a short disjunction can be exponential.
func (ab *alphabet) narrow(letters, needless bdd) bdd {
	rest := ab.minus(letters, needless)
	if rest != letters && ab.coverSize(rest) > shortCover && ab.coverSize(rest) > ab.coverSize(letters) {
		return letters
	}
	return rest
}

// A speller turns covers into conditions, each once.
type speller struct {
	*alphabet
	spelt map[*cover]Condition
}

func newSpeller(ab *alphabet) speller { return speller{ab, map[*cover]Condition{}} }

// condition returns a condition that agrees with letters on the set given.
func (s speller) condition(letters, given bdd) Condition {
	c := s.cover(s.and(letters, given), s.or(letters, given.not()))
	if _, ok := s.spelt[c]; !ok {
		s.hold(24 * c.size)
		s.spelt[c] = s.spell(make(Condition, 0, c.size), c, nil)
	}
	return s.spelt[c]
}

// spell appends to out each conjunction of c, joined with prefix.
func (s speller) spell(out Condition, c *cover, prefix []Literal) Condition {
	switch c {
	case falseCover:
		return out
	case trueCover:
		s.hold(16 * len(prefix))
		literals := append([]Literal{}, prefix...)
		slices.SortFunc(literals, func(a, b Literal) int { return cmp.Compare(a.Atom, b.Atom) })
		return append(out, literals)
	}
	out = s.spell(out, c.rest, prefix)
	out = s.spell(out, c.positive, append(prefix, Literal{Atom: c.atom}))
	return s.spell(out, c.negative, append(prefix, Literal{Atom: c.atom, Negated: true}))
}

// letters returns the set that c describes.
func (ab *alphabet) letters(c Condition) bdd {
	union := noLetter
	for _, literals := range c {
		all := anyLetter
		for _, l := range literals {
			all = ab.and(all, ab.literal(l))
		}
		union = ab.or(union, all)
	}
	return union
}
