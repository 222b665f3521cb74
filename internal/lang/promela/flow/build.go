package flow

import (
	"cmp"
	"slices"

	"whorl.example/whorl/internal/model"
)

// A Body is the points of one process or claim.
type Body struct {
	Process *model.Process
	// Points are in the order of the text, so a block comes before its body.
	Points []*Point
	Start  *Point
	// Provided guards every step, and may be nil.
	Provided model.Expr
	// Claim says that the body has no step from its closing brace.
	Claim bool
}

// A Setting is what a body needs to know of the model around it.
type Setting struct {
	// Rendezvous and Priorities say that the model uses them. Either can take
	// control from an atomic in front of a jump, which makes that a stored state.
	Rendezvous, Priorities bool
	// Spend is told of the work done for a point, and may abandon the build.
	Spend func(p *Point, amount int)
	// EarlyElse is told of an else that yields to a later option, which in Spin it does not.
	EarlyElse func(p *Point)
}

// pointersPerEdge weighs a list of edges against the memory of an edge.
const pointersPerEdge = 16

type builder struct {
	*Body
	Setting
	// unbuilt have a node that has no edges yet.
	unbuilt []*Point
}

// Build sets the nodes of the process.
func (body *Body) Build(setting Setting) {
	b := &builder{Body: body, Setting: setting}
	b.spreadMarks()
	body.Process.Start = b.node(body.Start.land(false))
	for _, p := range body.Points {
		// A statement gets a node even if nothing leads there, to be reported as dead.
		if p.Observed || p.Opens == nil && !p.Escapes && p.Kind != Jump && p.Kind != Join && p.Kind != Leave {
			b.node(p)
		}
	}
	for i := 0; i < len(b.unbuilt); i++ {
		b.addEdges(b.unbuilt[i])
	}
	for _, p := range body.Points {
		if p.node != nil {
			body.Process.Nodes = append(body.Process.Nodes, p.node)
		}
	}
}

// spreadMarks gives a block the marks of its first statement. As in Spin, the
// marks of a guard go to the states that it leads to, not to its choice.
func (b *builder) spreadMarks() {
	for _, p := range slices.Backward(b.Points) {
		if p.Kind == Block || p.Kind == DStep {
			p.Marks |= p.Firsts[0].Marks
		}
		if p.Marks != 0 && p.IsGuard() && p.DStep == nil {
			for _, offered := range b.offers(nil, p, nil) {
				if from := offered.step(); from.Kind != Final {
					// Inside an atomic, the end of the choice may be a step before that state.
					from.successor().land(from.holds()).gained |= p.Marks
					from.successor().land(false).gained |= p.Marks
				}
			}
		}
	}
}

func (b *builder) node(p *Point) *model.Node {
	if p.node == nil {
		p.node = &model.Node{Span: p.Edge.Span, Labels: p.Edge.Labels, Marks: p.Marks | p.gained, Indivisible: p.DStep != nil}
		for inner := p; inner.Kind == Block || inner.Kind == DStep; {
			inner = inner.Firsts[0]
			p.node.Labels = append(slices.Clip(p.node.Labels), inner.Edge.Labels...)
		}
		b.unbuilt = append(b.unbuilt, p)
	}
	return p.node
}

func (b *builder) addEdges(p *Point) {
	var edges []*model.Edge
	for _, tier := range b.tiers(p) {
		b.sortByRank(tier)
		// preferred are the edges of the earlier tiers and ranks. Lists of edges
		// to yield to share their memory, since each may be as long as the node.
		preferred := slices.Clip(edges)
		var yieldsTo []*model.Edge
		for i, offered := range tier {
			if offered.Kind == Final && b.Claim {
				continue
			}
			if i > 0 && offered.rank != tier[i-1].rank || offered.Kind == Else && p.DStep != nil {
				preferred = slices.Clip(edges)
			}
			if i > 0 && offered.whole != nil && offered.whole == tier[i-1].whole {
				yieldsTo = append(yieldsTo, edges[len(edges)-1])
			} else if yieldsTo = preferred; offered.whole != nil {
				b.Spend(p, len(preferred)/pointersPerEdge)
			}
			edge := b.edge(offered, p.DStep != nil)
			edge.YieldsTo = slices.Clip(yieldsTo)
			edges = append(edges, edge)
		}
	}
	p.node.Edges = edges
}

func (b *builder) sortByRank(tier []offer) {
	for i := 1; i < len(tier); i++ {
		if tier[i].rank == ordinary && tier[i-1].rank != ordinary {
			b.EarlyElse(tier[i-1].Point)
		}
	}
	slices.SortStableFunc(tier, func(x, y offer) int { return cmp.Compare(x.rank, y.rank) })
}

func (b *builder) edge(offered offer, indivisible bool) *model.Edge {
	edge := offered.Edge
	edge.Silent = offered.Kind == Join || offered.Kind == Leave
	edge.Labels = offered.labels
	if offered.whole != nil {
		edge.Whole = &offered.whole.Edge.Statement
	}
	if !indivisible {
		edge.Guard = model.Both(b.Provided, edge.Guard)
	}
	if offered.Kind != Final {
		var to *Point
		to, edge.Hold = b.follow(offered.Point)
		edge.To = b.node(to)
	}
	return &edge
}

// follow returns where the step at from ends, and whether control stays there.
func (b *builder) follow(from *Point) (to *Point, hold bool) {
	if from.DStep != nil {
		if from.Kind != Leave {
			if to = from.successor().land(false); to.Kind != Leave {
				return to, true
			}
		}
		from = from.DStep
	}
	interruptible := b.Priorities || b.Provided != nil || b.Rendezvous && from.Edge.Send != nil
	for {
		to, hold = from.successor().land(from.holds()), from.holds()
		// A jump that ends an atomic is a step in Spin. It is left out where no one could tell.
		if !hold || interruptible || !to.passable() || to.Escape != nil || to.gained != 0 {
			return to, hold
		}
		from = to
	}
}
