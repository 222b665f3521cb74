package lint

import (
	"fmt"
	"slices"
	"strings"

	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/source"
)

// A transfer is a send, or a receive or poll.
type transfer struct {
	span  source.Span
	queue model.Expr
	sends bool
	// fields has a Match for each value that is sent.
	fields []model.Pattern
	// prefix says that it may name fewer fields than the message has.
	prefix bool
	// watches says that it only describes a transfer, in a property.
	watches bool
}

func receiving(receive *model.Receive, poll bool) transfer {
	return transfer{span: receive.Span, queue: receive.Queue, fields: receive.Fields, prefix: poll || receive.Keep}
}

// transferOf returns how an edge communicates, if it does.
func transferOf(edge *model.Edge) (t transfer, found bool) {
	switch {
	case edge.Receive != nil:
		return receiving(edge.Receive, false), true
	case edge.Send == nil:
		return t, false
	}
	t = transfer{span: edge.Send.Span, queue: edge.Send.Queue, sends: true}
	for _, arg := range edge.Send.Args {
		t.fields = append(t.fields, model.Pattern{Match: arg})
	}
	return t, true
}

func (l *linter) checkMessages() {
	all := newTraffic(l.Model)
	checkPolls := func(condition model.Expr) {
		model.Inspect(condition, func(e model.Expr) {
			if poll, ok := e.(*model.Poll); ok {
				l.checkTransfer(all, receiving(poll.Receive, true))
			}
		})
	}
	checkEdge := func(edge *model.Edge, watches bool) {
		if t, found := transferOf(edge); found {
			t.watches = watches
			l.checkTransfer(all, t)
		}
		checkPolls(edge.Guard)
	}
	for _, p := range l.Processes {
		for _, edge := range l.live[p] {
			checkEdge(edge, false)
		}
	}
	for _, property := range l.Properties {
		for _, proposition := range property.Propositions {
			checkPolls(proposition.Expr)
		}
		if property.Claim != nil {
			for _, edge := range property.Claim.Edges() {
				checkEdge(edge, true)
			}
		}
	}
}

func (l *linter) checkTransfer(all *traffic, t transfer) {
	v, c := variable(t.queue), all.of(t.queue)
	shapes := all.shapes[c]
	switch {
	case v != nil && v.Queue != nil && l.uses[v]&(assigned|given) == 0:
		shapes = [][]model.Type{v.Queue.Fields}
	case v == nil || c.forged || len(shapes) == 0:
		return
	}
	fitting := slices.DeleteFunc(slices.Clone(shapes), func(shape []model.Type) bool {
		return len(t.fields) > len(shape) || len(t.fields) < len(shape) && !t.prefix
	})
	name := strings.TrimSuffix(v.Name, "[]")
	switch {
	case len(fitting) == 0 && len(shapes) == 1:
		l.warn(arity, t.span, "", "messages of `%s` have %s, not %d", name, source.Count(len(shapes[0]), "field"), len(t.fields))
		return
	case len(fitting) == 0:
		l.warn(arity, t.span, "", "no channel that `%s` can be has messages of %s", name, source.Count(len(t.fields), "field"))
		return
	case len(fitting) == 1:
		l.checkFields(all, t, name, fitting[0])
	}
	if !all.forged && !t.watches {
		l.checkPartner(all, t, name, fitting[0])
	}
}

func (l *linter) checkFields(all *traffic, t transfer, name string, shape []model.Type) {
	for i, field := range t.fields {
		if all.smuggles(t, i, shape[i]) {
			continue
		}
		place := func() string { return fmt.Sprintf("field %d of `%s`", i+1, name) }
		if field.Into == nil {
			l.checkValue(t.span, field.Match, shape[i], place)
		} else if into := field.Into.Var; clash(shape[i], into.Type) {
			l.warn(wrongType, t.span, "", "%s is %s, but `%s` is %s", place(), describe(shape[i]), into.Name, describe(into.Type))
		}
	}
}

// checkPartner looks for a statement on the other side that could match t.
func (l *linter) checkPartner(all *traffic, t transfer, name string, shape []model.Type) {
	other := side{all.of(t.queue), !t.sends}
	kind, verb, missing := neverSent, "awaited", "sent"
	if t.sends {
		kind, verb, missing = neverReceived, "sent", "received"
	}
	if all.transfers[other] == 0 {
		if (!t.sends || !all.measured[other.class]) && all.first(other) {
			l.warn(kind, t.span, "", "messages are %s on `%s`, but none is ever %s", verb, name, missing)
		}
		return
	}
	for i, field := range t.fields {
		value, constant := field.Match.(model.Const)
		wanted := word{slot{other, i}, value}
		if !constant || !fits(value, shape[i]) || all.fixed[wanted.slot] < all.transfers[other] || all.words[wanted] {
			continue
		}
		what := show(value, shape[i])
		if i > 0 || shape[i].Kind != model.Symbol {
			what = fmt.Sprintf("a message with %s in field %d", what, i+1)
		}
		if all.first(wanted) {
			l.warn(kind, t.span, "", "%s is %s on `%s`, but never %s", what, verb, name, missing)
		}
		return
	}
}
