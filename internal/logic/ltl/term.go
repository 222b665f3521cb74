package ltl

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// A kind is the operator of a term. F b is true U b, and G b is false R b.
type kind uint8

const (
	propKind kind = iota // no temporal operator: a set of letters
	nextKind
	andKind
	orKind
	untilKind
	releaseKind
	weakUntilKind
	strongReleaseKind // a M b is b U (a && b)
)

var dual = [...]kind{
	propKind: propKind, nextKind: nextKind,
	andKind: orKind, orKind: andKind,
	untilKind: releaseKind, releaseKind: untilKind,
	weakUntilKind: strongReleaseKind, strongReleaseKind: weakUntilKind,
}

// A term is a formula in negation normal form. Terms are interned, each
// together with its negation, so a rule written for one operator serves its
// dual too.
type term struct {
	kind    kind
	id      int
	letters bdd     // of a propKind
	args    []*term // by id, for andKind and orKind
	not     *term
	// eventual says that the term is equivalent to F of itself (Etessami and
	// Holzmann 2000).
	eventual bool
}

func (t *term) left() *term  { return t.args[0] }
func (t *term) right() *term { return t.args[len(t.args)-1] }

// universal reports that t is equivalent to G t.
func (t *term) universal() bool { return t.not.eventual }

// suspendable reports that no finite prefix matters to t, as with G F a.
func (t *term) suspendable() bool { return t.eventual && t.universal() }

func (t *term) isTrue() bool       { return t.kind == propKind && t.letters == anyLetter }
func (t *term) isUntil() bool      { return t.kind == untilKind || t.kind == weakUntilKind }
func (t *term) isRelease() bool    { return t.not.isUntil() }
func (t *term) isEventually() bool { return t.kind == untilKind && t.left().isTrue() }
func (t *term) isAlways() bool     { return t.not.isEventually() }

// isPersistence reports whether t is F G a.
func (t *term) isPersistence() bool { return t.isEventually() && t.right().isAlways() }

// members returns the operands of t, seen as a conjunction or a disjunction.
func (t *term) members(k kind) []*term {
	if t.kind == k {
		return t.args
	}
	return []*term{t}
}

func byID(a, b *term) int { return cmp.Compare(a.id, b.id) }

func mapped(terms []*term, f func(*term) *term) []*term {
	images := make([]*term, len(terms))
	for i, t := range terms {
		images[i] = f(t)
	}
	return images
}

func negated(terms []*term) []*term { return mapped(terms, func(t *term) *term { return t.not }) }

func every(terms []*term, test func(*term) bool) bool {
	return !slices.ContainsFunc(terms, func(t *term) bool { return !test(t) })
}

func partition(terms []*term, test func(*term) bool) (passed, failed []*term) {
	for _, t := range terms {
		if test(t) {
			passed = append(passed, t)
		} else {
			failed = append(failed, t)
		}
	}
	return passed, failed
}

// A termTable interns terms. Its constructors rewrite no temporal operator.
type termTable struct {
	*alphabet
	interned    map[string]*term
	key         []byte
	top, bottom *term
}

func newTermTable(ab *alphabet) *termTable {
	tt := &termTable{alphabet: ab, interned: map[string]*term{}}
	tt.top = tt.prop(anyLetter)
	tt.bottom = tt.top.not
	return tt
}

func (tt *termTable) prop(letters bdd) *term { return tt.intern(propKind, letters, nil) }

func (tt *termTable) apply(k kind, args ...*term) *term { return tt.intern(k, noLetter, args) }

func (tt *termTable) intern(k kind, letters bdd, args []*term) *term {
	tt.spend(4 + len(args))
	if known, ok := tt.interned[string(tt.keyOf(k, letters, args))]; ok {
		return known
	}
	tt.hold(256 + 24*len(args))
	t := tt.add(k, letters, slices.Clone(args))
	if k == propKind {
		letters = letters.not()
	}
	t.not = tt.add(dual[k], letters, negated(args))
	t.not.not = t
	return t
}

func (tt *termTable) add(k kind, letters bdd, args []*term) *term {
	t := &term{kind: k, id: len(tt.interned), letters: letters, args: args}
	if k == propKind {
		t.eventual = letters == noLetter || letters == anyLetter
	} else {
		t.eventual = t.isEventually() || every(args, func(arg *term) bool { return arg.eventual })
	}
	tt.interned[string(tt.keyOf(k, letters, args))] = t
	return t
}

func (tt *termTable) keyOf(k kind, letters bdd, args []*term) []byte {
	tt.key = binary.AppendUvarint(append(tt.key[:0], byte(k)), uint64(letters))
	for _, arg := range args {
		tt.key = binary.AppendUvarint(tt.key, uint64(arg.id))
	}
	return tt.key
}

// all returns the conjunction of terms, flat, in order, and with its
// propositional members joined into one.
func (tt *termTable) all(terms ...*term) *term {
	letters := anyLetter
	var members []*term
	for _, t := range terms {
		for _, member := range t.members(andKind) {
			if member.kind == propKind {
				letters = tt.and(letters, member.letters)
			} else {
				members = append(members, member)
			}
		}
	}
	if letters == noLetter {
		return tt.bottom
	}
	if letters != anyLetter || len(members) == 0 {
		members = append(members, tt.prop(letters))
	}
	slices.SortFunc(members, byID)
	members = slices.Compact(members)
	for i := 1; i < len(members); i++ {
		if members[i] == members[i-1].not {
			return tt.bottom
		}
	}
	if len(members) == 1 {
		return members[0]
	}
	return tt.apply(andKind, members...)
}

// some returns the disjunction of terms.
func (tt *termTable) some(terms ...*term) *term { return tt.all(negated(terms)...).not }
