package lower

import (
	"fmt"

	"whorl.example/whorl/internal/lang/promela/flow"
	"whorl.example/whorl/internal/lang/promela/syntax"
	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/source"
)

// widestSelect is the most values that Spin offers in one step.
const widestSelect = 33

// A counter makes the steps of a for or a select, all with the span of its header.
type counter struct {
	*lowerer
	span source.Span
	ref  *model.Ref
	name string
}

// A bound is an expression and its text.
type bound struct {
	value model.Expr
	text  string
}

func (l *lowerer) bound(expr syntax.Expr) bound { return bound{l.expr(expr), expr.Where().Text()} }

func constantBound(value int) bound { return bound{model.Const(value), fmt.Sprint(value)} }

func (l *lowerer) counter(header syntax.Node, index *syntax.Ref) counter {
	return counter{l, header.Where().Span, l.target(index), index.Text()}
}

func (c counter) statement(text string) model.Statement {
	return model.Statement{Span: c.span, Text: text}
}

func (c counter) set(to bound) fragment {
	return c.action(c.statement(c.name+" = "+to.text), &model.Assign{Span: c.span, Target: c.ref, Value: to.value})
}

func (c counter) test(op model.Op, limit bound) fragment {
	text := c.name + " " + binaryOps[op] + " " + limit.text
	return c.step(model.Edge{Statement: c.statement(text), Guard: model.NewBinary(c.span, op, c.ref, limit.value)})
}

func (c counter) increment() fragment {
	next := model.NewBinary(c.span, model.Add, c.ref, model.Const(1))
	return c.action(c.statement(c.name+"++"), &model.Assign{Span: c.span, Target: c.ref, Value: next})
}

// loop adds "c = from; do :: c op limit -> body; c++ :: else -> break od".
func (c counter) loop(from bound, op model.Op, limit bound, body func() fragment) fragment {
	return c.set(from).then(c.branch(c.span, c.statement("od"), true, func(add func(fragment)) {
		add(c.test(op, limit).then(body()).then(c.increment()))
		add(single(c.point(flow.Else, c.statement("else"))).then(c.breakOut(c.statement("break"))))
	}))
}

func (l *lowerer) forLoop(loop *syntax.For) fragment {
	body := func() fragment { return l.scoped(loop.Body) }
	if loop.In == nil {
		return l.counter(loop, loop.Index).loop(l.bound(loop.From), model.LessEqual, l.bound(loop.To), body)
	}
	in := l.resolve(loop.In)
	switch {
	case in.unindexed:
		return l.counter(loop, loop.Index).loop(constantBound(0), model.LessEqual, constantBound(in.length-1), body)
	case in.scalar.Kind != model.QueueID:
		l.files.Fail(loop.In.Pos(), "`%s` is neither an array nor a channel", loop.In.Text())
	}
	return l.forMessages(loop, in, body)
}

// forMessages visits the messages of a channel by receiving each and sending it again.
func (l *lowerer) forMessages(loop *syntax.For, in place, body func() fragment) fragment {
	message, channel := loop.Index.Text(), loop.In.Text()
	switch record := l.resolve(loop.Index).record; {
	case record == nil || in.queue != nil && in.message != record:
		l.files.Fail(loop.In.Pos(), "a `for` over a channel needs messages that are one typedef, and a variable of that typedef")
	case in.queue != nil && in.queue.Capacity == 0:
		l.files.Fail(loop.In.Pos(), "`%s` is a rendezvous channel, which holds no messages", channel)
	}
	l.refuseInNever(loop)
	if l.scope.counter == nil {
		l.scope.counter = l.addVar(model.Var{Name: "_for", Span: loop.Span, Type: model.Type{Bits: 16}})
	}
	c := counter{l, loop.Span, &model.Ref{Span: loop.Span, Var: l.scope.counter}, l.scope.counter.Name}
	length := bound{&model.Length{Span: loop.Span, Queue: in.ref()}, "len(" + channel + ")"}
	return c.loop(constantBound(0), model.Less, length, func() fragment {
		receive := l.receive(&syntax.Receive{Extent: loop.Extent, Channel: loop.In, Patterns: []syntax.Pattern{{Expr: loop.Index}}}, false)
		send := l.send(&syntax.Send{Extent: loop.Extent, Channel: loop.In, Args: []syntax.Expr{loop.Index}})
		return l.step(model.Edge{Statement: c.statement(channel + "?" + message), Receive: receive}).
			then(l.step(model.Edge{Statement: c.statement(channel + "!" + message), Send: send})).
			then(body())
	})
}

func (l *lowerer) selection(stmt *syntax.Select) fragment {
	c, from, to := l.counter(stmt, stmt.Target), l.bound(stmt.From), l.bound(stmt.To)
	low, _ := from.value.(model.Const)
	high, _ := to.value.(model.Const)
	if stmt.Literal && low > high {
		l.files.Fail(stmt.From.Where().Pos(), "the range from %d to %d is empty", low, high)
	}
	if stmt.Literal && int(high)-int(low) < widestSelect {
		return l.branch(c.span, c.statement("fi"), false, func(add func(fragment)) {
			for value := int(low); value <= int(high); value++ {
				add(c.set(constantBound(value)))
			}
		})
	}
	return c.set(from).then(l.branch(c.span, c.statement("od"), true, func(add func(fragment)) {
		add(l.breakOut(c.statement("break")))
		add(c.test(model.Less, to).then(c.increment()))
	}))
}
