package step

import (
	"fmt"

	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/source"
	"whorl.example/whorl/internal/wasm"
)

// A queueRef is a queue that compiled code has found.
type queueRef struct {
	// declared is set if the text shows which variable's queue it is, and element
	// then says which one of them. Otherwise id is set.
	declared    *model.Var
	element, id operand
	// shapes are those that it can have.
	shapes []*model.Queue
	// offset counts from the record, or from the slot for a declared local.
	offset operand
	// entry is its entry in a queue table.
	entry place
}

// declaredQueue returns the variable whose own queue e names, if the text shows that.
func (c *compiler) declaredQueue(e model.Expr) *model.Var {
	if ref, ok := e.(*model.Ref); ok && ref.Var.Queue != nil && !c.uses.written[ref.Var] {
		return ref.Var
	}
	return nil
}

func (l *Layout) globalQueueCount() int {
	count := 0
	for _, v := range l.globalQueues {
		count += v.Len()
	}
	return count
}

// ownQueueID pushes the id of the queue that was declared with an element of v.
func (c *code) ownQueueID(v *model.Var, element operand) {
	element.constant += c.vars[v].firstQueue + 1
	if c.push(element); v.Owner != nil {
		c.load(c.state.slot.plus(c.queuesBelowAt), 1).Do(wasm.Add)
	}
}

func (c *code) queueID(q queueRef) operand {
	if q.declared == nil {
		return q.id
	}
	c.ownQueueID(q.declared, q.element)
	return inLocal(c.keep())
}

// queue finds the queue that e names.
func (c *code) queue(e model.Expr, span source.Span) queueRef {
	var q queueRef
	if v := c.declaredQueue(e); v != nil {
		q = queueRef{declared: v, element: c.element(e.(*model.Ref)), shapes: []*model.Queue{v.Queue}}
		q.offset = c.scaled(q.element, c.queueSize(v.Queue), c.vars[v].queuesAt)
		q.entry = c.at(c.cell(0), c.scaled(q.element, queueEntrySize, c.queueEntry(v)))
	} else {
		q = c.lookUpQueue(c.operand(e), span)
	}
	if c.logs() {
		c.log(site{kind: usedQueue}, c.queueID(q), known(0))
	}
	return q
}

func (c *code) lookUpQueue(id operand, span source.Span) queueRef {
	missing := Problem{Span: span, describe: func(id int32) string {
		if id == 0 {
			return "the channel has not been set"
		}
		return fmt.Sprintf("channel number %d does not exist, or has gone with its process", id)
	}}
	q := queueRef{id: id, shapes: c.shapes}
	globals := c.globalQueueCount()
	if c.push(id).With(wasm.Sub, 1); c.queueCountAt < 0 {
		c.Const(globals)
	} else {
		c.load(c.state.record.plus(c.queueCountAt), 1)
	}
	c.Do(wasm.GeU)
	c.failIf(missing, id)

	c.push(id).With(wasm.Mul, queueEntrySize).With(wasm.Add, c.queueTables[nil]-queueEntrySize)
	q.entry = place{c.keep(), 0}
	base := c.push(known(0)).keep()
	if c.queueCountAt >= 0 {
		c.push(id).With(wasm.Gt, globals).If(func() {
			c.address(c.state.record).push(id).Call(c.localQueueFunc()).Set(base).Set(q.entry.pointer)
		})
	}
	c.touch(q.entry.pointer, queueEntrySize)
	c.load(q.entry.plus(queueOffset), 4).Get(base).Do(wasm.Add)
	q.offset = inLocal(c.keep())
	return q
}

// localQueueFunc is localQueue(record, id), which returns the table entry of a
// live local queue and the base of its owner.
func (c *compiler) localQueueFunc() *wasm.Func {
	return c.function("localQueue", 2, 2, func(c *code) {
		const record, id = 0, 1
		c.open(record)
		pid := c.processCount().keep()
		var base operand
		index := c.temporary()
		c.Loop(func(lower wasm.Label) {
			c.Increase(pid, -1)
			base = c.baseOf(inLocal(pid))
			below := c.at(c.state.record, base).plus(c.queuesBelowAt)
			c.push(operand{-1, id, true}).load(below, 1).Do(wasm.Sub).Tee(index).With(wasm.Lt, 0).BrIf(lower)
		})
		c.pointFact(c.pointOf(inLocal(pid)), pointQueues).Get(index).With(wasm.Mul, queueEntrySize).Do(wasm.Add)
		c.push(base)
	})
}

// storage returns where q is in the open record.
func (c *code) storage(q queueRef) place {
	if q.declared != nil {
		return c.at(c.home(q.declared), q.offset)
	}
	return c.at(c.state.record, q.offset)
}

// common returns what all of shapes agree on, if they do.
func common[T comparable](shapes []*model.Queue, of func(*model.Queue) T) (value T, agreed bool) {
	for i, shape := range shapes {
		if i > 0 && of(shape) != value {
			return value, false
		}
		value = of(shape)
	}
	return value, len(shapes) > 0
}

// property returns a word of q's table entry, as a constant if it can.
func (c *code) property(q queueRef, word int, of func(*model.Queue) int) operand {
	if value, agreed := common(q.shapes, of); agreed {
		return known(value)
	}
	return inLocal(c.load(q.entry.plus(word), 4).keep())
}

func (c *code) capacity(q queueRef) operand {
	return c.property(q, queueCapacity, func(shape *model.Queue) int { return shape.Capacity })
}

func (c *code) arity(q queueRef) operand {
	return c.property(q, queueArity, func(shape *model.Queue) int { return len(shape.Fields) })
}

func (c *code) sizeOfMessage(q queueRef) operand { return c.property(q, queueMessageSize, messageSize) }

// where narrows the shapes of q to those that pass a test which the code has made.
func (q queueRef) where(test func(*model.Queue) bool) queueRef {
	var shapes []*model.Queue
	for _, shape := range q.shapes {
		if test(shape) {
			shapes = append(shapes, shape)
		}
	}
	q.shapes = shapes
	return q
}

func isBuffered(shape *model.Queue) bool { return shape.Capacity > 0 }

// ifRendezvous emits then for the case that q has capacity zero, and returns
// q for the other case. The code of then must not fall through.
func (c *code) ifRendezvous(q queueRef, then func(q queueRef)) queueRef {
	rendezvous := q.where(func(shape *model.Queue) bool { return !isBuffered(shape) })
	if len(rendezvous.shapes) > 0 {
		c.push(c.capacity(q)).Do(wasm.IsZero).If(func() { c.scope(func() { then(rendezvous) }) })
	}
	return q.where(isBuffered)
}

// length pushes the number of messages in q.
func (c *code) length(q queueRef) *code {
	buffered, agreed := common(q.shapes, isBuffered)
	switch {
	case agreed && !buffered:
		c.Const(0)
	case agreed:
		c.load(c.storage(q), c.lengthSize)
	default:
		c.load(c.storage(q), c.lengthSize).Const(0)
		c.push(c.capacity(q)).Do(wasm.Select)
	}
	return c
}

func (c *code) full(q queueRef) {
	capacity := c.capacity(q)
	c.length(q).push(capacity).Do(wasm.Eq)
	c.push(capacity).With(wasm.Ne, 0).Do(wasm.And)
}

// message returns where a message of q is, counting from the oldest.
func (c *code) message(q queueRef, index operand) place {
	first := c.storage(q).plus(c.lengthSize)
	if index == known(0) {
		return first
	}
	c.push(index).push(c.sizeOfMessage(q)).Do(wasm.Mul)
	return c.at(first, inLocal(c.keep()))
}

// checkArity fails if q's messages do not have as many fields as a statement,
// by the comparison bad, and returns q for the case that they do.
func (c *code) checkArity(q queueRef, span source.Span, fields int, bad wasm.Op) queueRef {
	passing := q.where(func(shape *model.Queue) bool {
		return len(shape.Fields) == fields || bad == wasm.Lt && len(shape.Fields) > fields
	})
	if len(passing.shapes) < len(q.shapes) {
		arity := c.arity(q)
		c.push(arity).With(bad, fields)
		c.failIf(wrongArity(span, fields), arity)
	}
	return passing
}

func wrongArity(span source.Span, fields int) Problem {
	return Problem{Span: span, describe: func(arity int32) string {
		return fmt.Sprintf("wrong number of fields: the channel's messages have %d, and this statement has %d", arity, fields)
	}}
}
