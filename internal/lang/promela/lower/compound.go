package lower

import (
	"whorl.example/whorl/internal/lang/promela/flow"
	"whorl.example/whorl/internal/lang/promela/syntax"
	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/source"
)

// sequence lowers statements in order. In an option of a process, Spin drops
// a skip that follows another skip or a printf, unless it ends the option.
func (l *lowerer) sequence(stmts []syntax.Stmt, option bool) (whole fragment) {
	for i, stmt := range stmts {
		if option && !l.process.Claim && i > 0 && i < len(stmts)-1 && isSkip(stmt) {
			if _, afterPrint := stmts[i-1].(*syntax.Print); afterPrint || isSkip(stmts[i-1]) {
				continue
			}
		}
		whole = whole.then(l.statement(stmt))
	}
	return whole
}

func isSkip(stmt syntax.Stmt) bool {
	condition, isCondition := stmt.(*syntax.Condition)
	if !isCondition {
		return false
	}
	number, isNumber := condition.Expr.(*syntax.Number)
	return isNumber && number.Value == 1
}

// orSkip returns f, or a skip at node if f is empty.
func (l *lowerer) orSkip(f fragment, node syntax.Node) fragment {
	if f.entry == nil {
		return l.skip(node)
	}
	return f
}

// scoped lowers statements in a scope of their own.
func (l *lowerer) scoped(stmts []syntax.Stmt) fragment {
	l.enterScope()
	body := l.sequence(stmts, false)
	l.leaveScope()
	return body
}

// closing returns the last token of node as a statement.
func closing(node syntax.Node) model.Statement {
	tokens := node.Where().Tokens
	last := tokens[len(tokens)-1]
	return model.Statement{Span: last.Span, Text: last.Text}
}

// open makes body a sequence that point starts with.
func open(point *flow.Point, body fragment) {
	point.Firsts = append(point.Firsts, body.entry)
	body.entry.Opens = point
}

// branch adds an if, or a do if loop is set. Options adds each of its options.
func (l *lowerer) branch(span source.Span, end model.Statement, loop bool, options func(add func(fragment))) fragment {
	head, exit := l.point(flow.Choice, model.Statement{Span: span}), l.newPoint(flow.Join, end)
	outerExit, afterOption := l.process.loopExit, exit
	if loop {
		l.process.loopExit, afterOption = exit, head
	} else {
		exit.Escape = nil // Spin tries no escape at the end of an if.
	}
	options(func(option fragment) {
		open(head, option)
		option.exit.Next = afterOption
	})
	l.process.loopExit = outerExit
	return fragment{head, l.add(exit)}
}

func (l *lowerer) choice(choice *syntax.Choice) fragment {
	return l.branch(choice.Span, closing(choice), choice.Loop, func(add func(fragment)) {
		hasElse := false
		for _, stmts := range choice.Options {
			option := l.orSkip(l.sequence(stmts, true), stmts[0])
			at := stmts[0].Where().Pos()
			if option.entry.Kind == flow.Else {
				if hasElse {
					l.files.Fail(at, "this choice already has an `else`")
				}
				hasElse = true
			}
			if option.entry.Marks&model.End != 0 && option.entry.Kind != flow.Choice && (!choice.Loop || len(stmts) > 1) {
				l.warn(at, "to let the process wait at this choice, put the label before the `"+choice.Tokens[0].Text+"`",
					"an `end` label on the first statement of an option marks the state after that statement")
			}
			add(option)
		}
	})
}

func (l *lowerer) breakOut(stmt model.Statement) fragment {
	if l.process.loopExit == nil {
		l.files.Fail(stmt.Span.Start, "this `break` is not inside a loop")
	}
	point := l.point(flow.Jump, stmt)
	l.aim(point, l.process.loopExit, stmt.Span.Start)
	return single(point)
}

// contents lowers what is between the braces of block.
func (l *lowerer) contents(block *syntax.Block) fragment {
	for _, name := range block.Passed {
		if v := l.scope.lookUp(name.Text).variable; v != nil && v.length > 0 {
			l.files.FailHint(name.Origin, "use a macro, or put the array in a typedef", "the array `%s` cannot be passed to an inline", name.Text)
		}
	}
	return l.orSkip(l.scoped(block.Body), block)
}

func (l *lowerer) block(block *syntax.Block) fragment {
	p := l.process
	outer := p.context
	defer func() { p.context = outer }()
	if block.Kind == syntax.DStep && outer.DStep == nil {
		entry := l.point(flow.DStep, model.Statement{Span: block.Span, Text: block.Summary()})
		p.context = flow.Context{DStep: entry}
		body := l.contents(block)
		open(entry, body)
		body.exit.Next = l.point(flow.Leave, closing(block))
		return single(entry)
	}
	entry := l.point(flow.Block, model.Statement{Span: block.Span})
	p.context.Atomic = outer.Atomic || block.Kind == syntax.Atomic && outer.DStep == nil
	body := l.contents(block)
	open(entry, body)
	if p.context.Atomic && !outer.Atomic {
		body.exit.EndsAtomic = true
	}
	return fragment{entry, body.exit}
}

func (l *lowerer) unless(stmt *syntax.Unless) fragment {
	context := &l.process.context
	escape := &flow.Escape{Outer: context.Escape}
	if escape.Outer != nil {
		escape.Depth = escape.Outer.Depth + 1
	}
	context.Escape = escape
	main := l.side(stmt.Main)
	context.Escape = escape.Outer
	handler := l.side(stmt.Escape)
	escape.First, handler.entry.Escapes = handler.entry, true
	exit := l.point(flow.Join, closing(stmt))
	exit.Escape = nil
	handler.exit.Next = exit
	return main.then(single(exit))
}

// side lowers one side of an unless, whose braces are no control state.
func (l *lowerer) side(stmt syntax.Stmt) fragment {
	if block, isBlock := stmt.(*syntax.Block); isBlock && (block.Kind == syntax.Braces || block.Kind == syntax.Inline) {
		return l.contents(block)
	}
	return l.statement(stmt)
}
