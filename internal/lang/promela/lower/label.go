package lower

import (
	"maps"
	"strings"

	"whorl.example/whorl/internal/lang/promela/flow"
	"whorl.example/whorl/internal/lang/promela/syntax"
	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/source"
)

// A pendingGoto waits for the end of the body, when every label is known.
type pendingGoto struct {
	point *flow.Point
	label syntax.Name
	scope *scope
}

func markOf(label string) model.Mark {
	switch {
	case strings.HasPrefix(label, "end"):
		return model.End
	case strings.HasPrefix(label, "progress"):
		return model.Progress
	case strings.HasPrefix(label, "accept"):
		return model.Accept
	}
	return 0
}

func (l *lowerer) labeled(stmt *syntax.Labeled) fragment {
	var inner fragment
	if stmt.Stmt != nil {
		inner = l.statement(stmt.Stmt)
	} else {
		inner = l.skip(stmt)
	}
	point := inner.entry
	for _, name := range stmt.Labels {
		l.defineLabel(name, point)
		point.Edge.Labels = append(point.Edge.Labels, name.Text)
		point.Marks |= markOf(name.Text)
	}
	if point.Marks&model.End != 0 && l.process.syntax.Kind == syntax.Never {
		point.Marks |= model.Final // To Spin, a claim that may end has ended.
	}
	return inner
}

func (l *lowerer) defineLabel(name syntax.Name, point *flow.Point) {
	if earlier := l.scope.labels[name.Text]; earlier != nil {
		l.failTwice("label", name, earlier.pos)
	}
	defined := &label{pos: name.Origin, point: point}
	put(&l.scope.labels, name.Text, defined)
	for outer := l.scope.outer; outer != l.globals; outer = outer.outer {
		l.spend(name.Origin, 1)
		put(&outer.innerLabels, name.Text, defined)
	}
	put(&l.process.labels, name.Text, append(l.process.labels[name.Text], point))
}

// findLabels returns the points of p with a label. Each call of an inline adds its own.
func (l *lowerer) findLabels(p *process, name syntax.Name) []*flow.Point {
	points := p.labels[name.Text]
	if points == nil {
		l.files.FailHint(name.Origin, source.Suggest(name.Text, maps.Keys(p.labels)), "`%s` has no label `%s`", p.Process.Name, name.Text)
	}
	return points
}

func (l *lowerer) resolveGotos() {
	for _, pending := range l.process.gotos {
		l.findLabels(l.process, pending.label)
		l.aim(pending.point, pending.scope.findLabel(pending.label.Text).point, pending.label.Origin)
	}
}

// aim sets the target of a jump.
func (l *lowerer) aim(jump, target *flow.Point, at source.Pos) {
	switch {
	case jump.DStep == target.DStep:
		jump.Target = target
	case jump.DStep != nil:
		l.files.FailHint(at, "use `atomic` instead", "a jump cannot leave a d_step")
	default:
		l.files.FailHint(at, "put the label before the d_step", "a jump cannot enter a d_step")
	}
}
