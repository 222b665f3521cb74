package ltl

import "slices"

// Premises returns the subformulas that guard an obligation of f, which is met
// trivially if its guard is never true. They are the left side of each
// implication in positive position and, under an always, the p of !p || q and
// of !(p && q) where q is temporal and p is not. The outermost come first, and
// no two are alike.
func (f *Formula) Premises() []*Formula {
	var premises []*Formula
	for queue := []occurrence{{Formula: f}}; len(queue) > 0; queue = queue[1:] {
		for _, guard := range queue[0].guards() {
			if !slices.ContainsFunc(premises, guard.equal) {
				premises = append(premises, guard)
			}
		}
		queue = append(queue, queue[0].operands()...)
	}
	return premises
}

// An occurrence is a subformula with its context.
type occurrence struct {
	*Formula
	negative bool // under an odd number of negations
	always   bool // required at every step
}

// operands returns the operands that have a polarity, taking a chain of && or
// of || as one operator.
func (o occurrence) operands() []occurrence {
	if o.Left == nil || o.Op == Equivalent {
		return nil
	}
	always := o.always || o.Op == Always && !o.negative || o.Op == Eventually && o.negative
	var operands []occurrence
	var add func(f *Formula, negative bool)
	add = func(f *Formula, negative bool) {
		if f.Op == o.Op && (f.Op == And || f.Op == Or) {
			add(f.Left, negative)
			add(f.Right, negative)
			return
		}
		operands = append(operands, occurrence{f, negative, always})
	}
	add(o.Left, o.negative != (o.Op == Not || o.Op == Implies))
	if o.Right != nil {
		add(o.Right, o.negative)
	}
	return operands
}

func (o occurrence) guards() []*Formula {
	if o.Op == Implies && !o.negative {
		return []*Formula{o.Left}
	}
	disjunction := o.Op == Or && !o.negative || o.Op == And && o.negative
	if !disjunction || !o.always || !o.isTemporal() {
		return nil
	}
	var guards []*Formula
	for _, operand := range o.operands() {
		switch {
		case operand.isTemporal():
		case o.Op == And:
			guards = append(guards, operand.Formula)
		case operand.Op == Not:
			guards = append(guards, operand.Left)
		}
	}
	return guards
}

func (f *Formula) equal(other *Formula) bool {
	if f == nil || other == nil {
		return f == other
	}
	return f.Op == other.Op && (f.Op != Atom || f.Atom == other.Atom) &&
		f.Left.equal(other.Left) && f.Right.equal(other.Right)
}

// AsksAtStart reports whether part is a subformula of f that stands under no
// temporal operator, so that only its value at the start of a run matters.
func (f *Formula) AsksAtStart(part *Formula) bool {
	if f == nil || f == part {
		return f == part
	}
	return f.Op < Next && (f.Left.AsksAtStart(part) || f.Right.AsksAtStart(part))
}
