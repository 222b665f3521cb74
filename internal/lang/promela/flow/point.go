// Package flow turns the statements of a Promela body into a control graph
// that has the same control states as Spin's.
//
// Jumps and the ends of choices are no steps: an edge leads past them. A
// choice or a block is a state of its own, which offers copies of the
// statements that open it. So the entry of "atomic { do ... od }" is not the
// head of the loop.
package flow

import "whorl.example/whorl/internal/model"

// A Kind is the role of a Point.
type Kind uint8

// The kinds of point.
const (
	// Step is a basic statement.
	Step Kind = iota
	// Else is the keyword.
	Else
	// Jump is a goto or a break.
	Jump
	// Join is the end of an if, a do or an unless.
	Join
	// Choice is an if or a do.
	Choice
	// Block is a sequence in braces, atomic or not.
	Block
	// DStep is the entry of a d_step, and Leave its end.
	DStep
	Leave
	// Final is the closing brace of the body.
	Final
)

// A Point is a place in a body.
type Point struct {
	Kind Kind
	// Edge is what a step from here does. Where it leads is left open.
	Edge model.Edge
	// Marks are those of Edge.Labels.
	Marks model.Mark

	// Next follows in the text, and Target is where a Jump goes instead.
	Next, Target *Point
	// Firsts open the options of a Choice, or the body of a Block or a DStep.
	Firsts []*Point
	// Opens is the point that has this one among its Firsts.
	Opens *Point
	// Escapes says that this point opens the escape of an unless.
	Escapes bool
	// Observed says that a remote reference asks for this point.
	Observed bool

	Context
	// EndsAtomic is set on the last point of an outermost atomic.
	EndsAtomic bool

	node *model.Node
	// gained are the marks that labels on guards put here.
	gained model.Mark
	// loops is set on one jump of each cycle of jumps, which makes it a step.
	loops bool
	// landings remember where control comes to rest, outside and inside an atomic.
	landings [2]*Point
}

// A Context is what encloses a point. Inside a d_step it starts afresh.
type Context struct {
	Atomic bool
	DStep  *Point
	Escape *Escape
}

// An Escape is the right side of an unless.
type Escape struct {
	First *Point
	// Outer is the next escape that applies, and Depth the number of those.
	Outer *Escape
	Depth int
}

// holds tells whether control stays inside an atomic after p.
func (p *Point) holds() bool {
	if p.Kind == Jump {
		return p.Atomic && p.Target.Atomic
	}
	return p.Atomic && !p.EndsAtomic
}

func (p *Point) successor() *Point {
	if p.Kind == Jump {
		return p.Target
	}
	return p.Next
}

// passable tells whether control goes through p without a step.
func (p *Point) passable() bool {
	return (p.Kind == Jump || p.Kind == Join) && p.Marks == 0 && !p.Observed && !p.loops
}

// land returns where control that arrives at p comes to rest. Control that is
// held stops before it would be lost, so that losing it is a step.
func (p *Point) land(held bool) *Point {
	mode := int(model.Truth(held))
	var passed []*Point
	for p.passable() && (!held || p.successor().holds()) {
		if known := p.landings[mode]; known != nil {
			p.loops = known == p
			p = known
			break
		}
		p.landings[mode] = p // It is on the path.
		passed = append(passed, p)
		p = p.successor()
	}
	for _, point := range passed {
		point.landings[mode] = p
	}
	return p
}

// Nodes returns the control states in which a process is at p: its own, and
// those of the blocks that it opens. With choices, the choices that it opens
// count as well. It is valid after Build.
func (p *Point) Nodes(choices bool) []*model.Node {
	var nodes []*model.Node
	for ; p != nil; p = p.Opens {
		if p.node != nil {
			nodes = append(nodes, p.node)
		}
		if p.IsGuard() && !choices {
			break
		}
	}
	return nodes
}

// IsGuard tells whether p opens an option.
func (p *Point) IsGuard() bool { return p.Opens != nil && p.Opens.Kind == Choice }
