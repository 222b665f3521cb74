package flow

import (
	"cmp"
	"slices"
)

// An offer is a statement that a control state can start with.
type offer struct {
	*Point
	// whole is the d_step that the statement opens, if the state lies outside that.
	whole *Point
	// labels are those of the statement and of the blocks that it opens.
	labels []string
	rank   rank
}

// step returns the point whose whole step o begins.
func (o offer) step() *Point { return cmp.Or(o.whole, o.Point) }

// A rank orders the offers of one choice. Each yields to those of a lower rank.
type rank uint8

const (
	ordinary rank = iota
	innerElse
	// outerElse is an else whose own choice offers another else.
	outerElse
)

// tiers returns what a process at p may do, by priority: first the escapes,
// from the outermost inwards, and last the statements at p.
func (b *builder) tiers(p *Point) [][]offer {
	own := b.offers(nil, p, nil)
	var escapes []*Escape
	// An escape that opens with a jump starts where the jump lands.
	starts := map[*Escape]*Point{}
	for _, offered := range own {
		from := offered.step()
		for escape := from.Escape; escape != nil && starts[escape] == nil; escape = escape.Outer {
			starts[escape], escapes = escape.First.land(from.holds()), append(escapes, escape)
		}
	}
	slices.Reverse(escapes) // Of two guards with escapes, Spin prefers the later.
	slices.SortStableFunc(escapes, func(x, y *Escape) int { return x.Depth - y.Depth })
	tiers := make([][]offer, 0, len(escapes)+1)
	for _, escape := range escapes {
		tiers = append(tiers, b.offers(nil, starts[escape], nil))
	}
	return append(tiers, own)
}

// offers appends the statements that p starts with, in the order in which a
// d_step tries them.
func (b *builder) offers(list []offer, p *Point, labels []string) []offer {
	b.Spend(p, 1)
	if p.Kind == Choice {
		return b.options(list, p, labels)
	}
	labels = append(slices.Clip(labels), p.Edge.Labels...)
	b.Spend(p, len(labels))
	switch p.Kind {
	case Block:
		return b.offers(list, p.Firsts[0], labels)
	case DStep:
		for _, tier := range b.tiers(p.Firsts[0]) {
			for _, inner := range tier {
				inner.whole, inner.labels = p, slices.Concat(labels, inner.labels)
				list = append(list, inner)
			}
		}
		return list
	case Else:
		return append(list, offer{Point: p, labels: labels, rank: innerElse})
	default:
		return append(list, offer{Point: p, labels: labels})
	}
}

func (b *builder) options(list []offer, choice *Point, labels []string) []offer {
	start := len(list)
	var otherwise *Point
	for _, first := range choice.Firsts {
		if first.Kind == Else {
			otherwise = first
		} else {
			list = b.offers(list, first, labels)
		}
	}
	if otherwise != nil {
		nested := slices.ContainsFunc(list[start:], func(o offer) bool { return o.rank != ordinary })
		if list = b.offers(list, otherwise, labels); nested {
			list[len(list)-1].rank = outerElse
		}
	}
	if choice.DStep != nil { // There the order alone decides.
		for i := start; i < len(list); i++ {
			list[i].rank = ordinary
		}
	}
	return list
}
