package step

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"whorl.example/whorl/internal/model"
	"whorl.example/whorl/internal/pass"
)

// Canonical swaps the symmetric processes of a state, in place, into an order
// that all states like it mostly share. It swaps the entries of byPid, which
// may be nil, along with them.
func (s *Stepper) Canonical(state []byte, byPid []int) {
	for _, w := range s.swappers {
		w.sort(s.program.View(state), byPid)
	}
}

// A swapper sorts the instances of one template.
type swapper struct {
	*Layout
	*pass.Symmetry
	template *template
	// rows have a part for each identity, and holders may hold one.
	rows    []row
	holders []holder

	// These are for the state in hand, by member.
	pids, order []int
	keys        []uint64
	before      []byte
}

// An owner is the process whose locals some bytes are, while that is alive. The
// globals have the pid -1.
type owner struct {
	pid      int
	template *template
}

// A row is an array of equal parts.
type row struct {
	owner
	offset, size int
}

type holder struct {
	owner
	offset int
	model.Type
	// In a queue, it is part of a message, which exists if the length exceeds its index.
	lengthAt, message int
	// moves says that its own place depends on the order.
	moves bool
}

func newSwapper(l *Layout, symmetry *pass.Symmetry) *swapper {
	w := &swapper{Layout: l, Symmetry: symmetry, template: l.templates[symmetry.Process]}
	each := func(v *model.Var, visit func(o owner, base int)) {
		if v.Owner == nil && !l.vars[v].transient {
			visit(owner{pid: -1}, 0)
		}
		for pid, instance := range l.model.Initial {
			if instance.Process == v.Owner {
				visit(owner{pid, l.templates[v.Owner]}, l.slots[pid].base)
			}
		}
	}
	moves := func(v *model.Var) bool { return v.Owner == symmetry.Process || slices.Contains(symmetry.Indexed, v) }
	for _, v := range symmetry.Indexed {
		each(v, func(o owner, base int) {
			offset, size := l.vars[v].offset, sizeOf(v.Type)
			if v.Queue != nil {
				offset, size = l.vars[v].queuesAt, l.queueSize(v.Queue)
			}
			size *= v.Len() / v.Dims[0]
			w.rows = append(w.rows, row{o, base + offset + (symmetry.First+symmetry.Offset)*size, size})
		})
	}
	for _, v := range symmetry.Holders {
		each(v, func(o owner, base int) {
			for element := range v.Len() {
				w.holders = append(w.holders, holder{owner: o, offset: base + l.vars[v].offset + element*sizeOf(v.Type), Type: v.Type, moves: moves(v)})
			}
		})
	}
	for _, carrier := range symmetry.Fields {
		v, shape := carrier.Var, carrier.Var.Queue
		each(v, func(o owner, _ int) {
			for i := range v.Len() * shape.Capacity {
				at, message := l.queueAt(Queue{Var: v, Element: i / shape.Capacity, Pid: o.pid}), i%shape.Capacity
				offset := at + l.lengthSize + message*messageSize(shape) + fieldOffset(shape, carrier.Index)
				w.holders = append(w.holders, holder{o, offset, shape.Fields[carrier.Index], at, message, moves(v)})
			}
		})
	}
	return w
}

func (o owner) aliveIn(state State) bool {
	return o.pid < 0 || o.pid < state.Processes() && state.point(state.layout.slots[o.pid]).template == o.template
}

// member returns the index of the process whose identity a holder has, or -1.
func (w *swapper) member(state State, h *holder) int {
	if !h.aliveIn(state) || h.lengthAt > 0 && state.number(h.lengthAt, w.lengthSize) <= h.message {
		return -1
	}
	if member := int(state.value(h.offset, h.Type)) - w.First - w.Offset; member >= 0 && member < w.Count {
		return member
	}
	return -1
}

// own returns the bytes of a process that go with it.
func (w *swapper) own(state []byte, pid int) []byte {
	return state[w.slots[pid].base-w.Header:][w.pointAt:w.template.size]
}

func (w *swapper) part(state []byte, r row, member int) []byte {
	return state[r.offset-w.Header+member*r.size:][:r.size]
}

func mix(key uint64, bytes []byte) uint64 {
	const odd = 0x9e3779b97f4a7c15
	if len(bytes) == 1 {
		return (key + uint64(bytes[0])) * odd
	}
	return (key + xxh3.Hash(bytes)) * odd
}

// sort orders the members by a key that does not depend on their order, except
// by way of the identities that they hold themselves.
func (w *swapper) sort(state State, byPid []int) {
	w.pids, w.keys, w.order = w.pids[:0], w.keys[:0], w.order[:0]
	for pid := range state.Processes() {
		if (owner{pid, w.template}).aliveIn(state) {
			w.order, w.pids, w.keys = append(w.order, len(w.pids)), append(w.pids, pid), append(w.keys, mix(0, w.own(state.bytes, pid)))
		}
	}
	for _, r := range w.rows {
		for member := 0; r.template != w.template && r.aliveIn(state) && member < len(w.keys); member++ {
			w.keys[member] = mix(w.keys[member], w.part(state.bytes, r, member))
		}
	}
	for i := range w.holders {
		if h := &w.holders[i]; !h.moves {
			if member := w.member(state, h); member >= 0 {
				w.keys[member] = (w.keys[member] + uint64(i) + 1) * 0xd6e8feb86659fd93
			}
		}
	}
	sorted := true
	for i := 1; i < len(w.order); i++ {
		for j := i; j > 0 && w.keys[w.order[j]] < w.keys[w.order[j-1]]; j-- {
			w.order[j], w.order[j-1], sorted = w.order[j-1], w.order[j], false
		}
	}
	if !sorted {
		w.permute(state, byPid)
	}
}

// permute puts member order[i] in the place of member i.
func (w *swapper) permute(state State, byPid []int) {
	for i := range w.holders {
		if h := &w.holders[i]; w.member(state, h) >= 0 {
			var renamed [4]byte
			binary.LittleEndian.PutUint32(renamed[:], uint32(w.First+w.Offset+slices.Index(w.order, w.member(state, h))))
			copy(state.bytes[h.offset-w.Header:], renamed[:sizeOf(h.Type)])
		}
	}
	w.before = append(w.before[:0], state.bytes...)
	for _, r := range w.rows {
		for i := 0; r.aliveIn(state) && i < len(w.order); i++ {
			copy(w.part(state.bytes, r, i), w.part(w.before, r, w.order[i]))
		}
	}
	copy(w.before, state.bytes)
	for i, from := range w.order {
		copy(w.own(state.bytes, w.pids[i]), w.own(w.before, w.pids[from]))
	}
	if byPid != nil {
		old := slices.Clone(byPid)
		for i, from := range w.order {
			byPid[w.pids[i]] = old[w.pids[from]]
		}
	}
}
