package ltl

// A bdd is a set of letters, as a binary decision diagram with complement edges
// (Brace, Rudell and Bryant 1990): a node number, doubled, plus one if negated.
// Equal sets are equal values.
type bdd uint32

const (
	noLetter  bdd = 0
	anyLetter bdd = 1
)

func (a bdd) not() bdd { return a ^ 1 }

// A node tests the variable at its level. The root has the highest level, the
// constant has level 0, and low is never negated.
type node struct {
	level     int32
	low, high bdd
}

type conjunction struct{ a, b, result bdd }

const (
	minCache = 1 << 7
	maxCache = 1 << 20
)

// An alphabet owns the sets of letters over some propositions.
type alphabet struct {
	*budget
	atomAt  []int // by level
	levelOf map[int]int32
	nodes   []node
	unique  map[node]bdd
	cache   []conjunction // direct-mapped
	misses  int
	covers  map[[2]bdd]*cover
}

// newAlphabet returns an alphabet for the given uses of propositions. It puts
// each one next to the one used just before its first use, which keeps related
// ones close and so the diagrams small (Fujii, Ootomo and Hori 1993).
func newAlphabet(b *budget, uses []int) *alphabet {
	const end = -1
	after, previous := map[int]int{end: end}, end
	for _, atom := range uses {
		if _, placed := after[atom]; !placed {
			after[atom], after[previous] = after[previous], atom
		}
		previous = atom
	}
	ab := &alphabet{
		budget:  b,
		atomAt:  []int{end},
		levelOf: map[int]int32{},
		nodes:   []node{{}},
		unique:  map[node]bdd{},
		cache:   make([]conjunction, minCache),
		covers:  map[[2]bdd]*cover{},
	}
	for atom := after[end]; atom != end; atom = after[atom] {
		ab.levelOf[atom] = int32(len(ab.atomAt))
		ab.atomAt = append(ab.atomAt, atom)
	}
	return ab
}

func (ab *alphabet) literal(l Literal) bdd {
	letters := ab.branch(ab.levelOf[l.Atom], noLetter, anyLetter)
	if l.Negated {
		return letters.not()
	}
	return letters
}

func (ab *alphabet) branch(level int32, low, high bdd) bdd {
	if low == high {
		return low
	}
	negated := low & 1
	n := node{level, low ^ negated, high ^ negated}
	found, ok := ab.unique[n]
	if !ok {
		ab.hold(96)
		found = bdd(2 * len(ab.nodes))
		ab.nodes = append(ab.nodes, n)
		ab.unique[n] = found
	}
	return found ^ negated
}

func (ab *alphabet) topLevel(a, b bdd) int32 {
	return max(ab.nodes[a/2].level, ab.nodes[b/2].level)
}

// cofactors returns a with the variable at level false, and with it true.
func (ab *alphabet) cofactors(a bdd, level int32) (low, high bdd) {
	n := ab.nodes[a/2]
	if n.level != level {
		return a, a
	}
	return n.low ^ a&1, n.high ^ a&1
}

func (ab *alphabet) and(a, b bdd) bdd {
	a, b = min(a, b), max(a, b)
	switch a {
	case noLetter, b.not():
		return noLetter
	case anyLetter, b:
		return b
	}
	ab.spend(1)
	if known := ab.cached(a, b); known.a == a && known.b == b {
		return known.result
	}
	level := ab.topLevel(a, b)
	aLow, aHigh := ab.cofactors(a, level)
	bLow, bHigh := ab.cofactors(b, level)
	result := ab.branch(level, ab.and(aLow, bLow), ab.and(aHigh, bHigh))

	ab.spend(2)
	if ab.misses++; ab.misses > len(ab.cache) && len(ab.cache) < maxCache {
		ab.cache = make([]conjunction, 2*len(ab.cache))
	}
	*ab.cached(a, b) = conjunction{a, b, result}
	return result
}

func (ab *alphabet) cached(a, b bdd) *conjunction {
	hash := (uint64(a)<<32 | uint64(b)) * 0x9e3779b97f4a7c15 >> 40
	return &ab.cache[int(hash)&(len(ab.cache)-1)]
}

func (ab *alphabet) or(a, b bdd) bdd { return ab.and(a.not(), b.not()).not() }

func (ab *alphabet) minus(a, b bdd) bdd { return ab.and(a, b.not()) }

func (ab *alphabet) within(a, b bdd) bool { return ab.minus(a, b) == noLetter }
