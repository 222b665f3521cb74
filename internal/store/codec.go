package store

import (
	"encoding/binary"
	"slices"

	"whorl.example/whorl/internal/step"
)

// A Codec is one worker's use of a Tree. It decodes a batch of states, and then
// encodes their successors by redoing only the nodes above what changed. It
// works through the batch node by node, in loops without unpredictable branches.
type Codec struct {
	tree  *Tree
	batch int
	// decoded has, for each node, its value in each state of the batch.
	decoded []uint64

	// These describe each step that is being encoded.
	records []byte
	changes []uint64
	sources []uint16
	// levels has the work in hand for each depth of the tree.
	levels           []*level
	numbers, missing []uint32
}

// A level lists the steps that need a new value of some node.
type level struct {
	steps []uint32
	// places says where each is in the level above.
	places []uint32
	values []uint64
}

// NewCodec returns a codec for batches of up to the format's BatchSize.
func (t *Tree) NewCodec() *Codec {
	batch := t.format.BatchSize()
	return &Codec{tree: t, batch: batch, decoded: make([]uint64, len(t.nodes)*batch)}
}

func (c *Codec) column(node int) []uint64 { return c.decoded[node*c.batch:][:c.batch] }

// Decode writes the states of keys into records, which become the sources of
// the next Encode. It may zero the first bytes after a record's state.
func (c *Codec) Decode(keys []Key, records step.Records) {
	t := c.tree
	t.lock.RLock()
	defer t.lock.RUnlock()
	copy(c.column(0), keys)
	bytes := records.Bytes[:cap(records.Bytes)]
	for i := range t.nodes {
		n, column := &t.nodes[i], c.column(i)[:len(keys)]
		if n.piece != nil {
			at := n.piece.offset
			for _, value := range column {
				binary.LittleEndian.PutUint64(bytes[at:], value)
				at += records.Size
			}
			continue
		}
		left, right := c.column(n.children[0])[:len(column)], c.column(n.children[1])[:len(column)]
		leftValues, rightValues := t.nodes[n.children[0]].table.values.Items, t.nodes[n.children[1]].table.values.Items
		for j, pair := range column {
			left[j], right[j] = leftValues[uint32(pair)], rightValues[pair>>32]
		}
	}
}

// Encode returns the keys of steps from sources, which is the batch of the last
// Decode. The result is valid until the next call.
func (c *Codec) Encode(steps, sources step.Records) ([]Key, error) {
	c.prepare(steps)
	after, before := c.records, sources.Bytes[:cap(sources.Bytes)]
	size, pieces := steps.Size, c.tree.pieces
	for i := range c.changes {
		record := after[i*size:]
		source := step.Record(record).Source()
		old := before[source*size:]
		var changes uint64
		for j := range pieces {
			p := &pieces[j]
			changes |= p.bit & -uint64(oneIf(p.of(record) != p.of(old)))
		}
		c.changes[i], c.sources[i] = changes, uint16(source)
	}
	return c.encodeAll()
}

// EncodeAny is Encode for states that need not follow from anything.
func (c *Codec) EncodeAny(states step.Records) ([]Key, error) {
	c.prepare(states)
	for i := range c.changes {
		c.changes[i], c.sources[i] = ^uint64(0), 0
	}
	return c.encodeAll()
}

func sized[T any](items []T, count int) []T { return slices.Grow(items[:0], count)[:count] }

func (c *Codec) prepare(records step.Records) {
	count := records.Len()
	c.records = records.Bytes[:cap(records.Bytes)]
	c.changes, c.sources = sized(c.changes, count), sized(c.sources, count)
	c.numbers, c.missing = sized(c.numbers, count), sized(c.missing, count)
}

func (c *Codec) level(depth, count int) *level {
	if depth == len(c.levels) {
		c.levels = append(c.levels, &level{})
	}
	l := c.levels[depth]
	l.steps, l.places, l.values = sized(l.steps, count), sized(l.places, count), sized(l.values, count)
	return l
}

func (c *Codec) encodeAll() ([]Key, error) {
	root := c.level(0, len(c.changes))
	for i := range root.steps {
		root.steps[i] = uint32(i)
	}
	c.tree.lock.RLock()
	defer c.tree.lock.RUnlock()
	return root.values, c.encode(0, 0)
}

// encode finds the values of a node for the steps in the level of its depth.
func (c *Codec) encode(index, depth int) error {
	t, n := c.tree, &c.tree.nodes[index]
	steps, values := c.levels[depth].steps, c.levels[depth].values
	values = values[:len(steps)]
	if n.piece != nil {
		p, records, size := *n.piece, c.records, t.format.Size
		for i, s := range steps {
			values[i] = p.of(records[int(s)*size:])
		}
		return nil
	}
	column, sources := c.column(index), c.sources
	for i, s := range steps {
		values[i] = column[sources[s]]
	}
	for side, index := range n.children {
		child := &t.nodes[index]
		below := c.level(depth+1, len(steps))
		if !below.selectFrom(steps, c.changes, child.bits) {
			continue
		}
		if err := c.encode(index, depth+1); err != nil {
			return err
		}
		if err := child.table.numberAll(below.values[:len(below.steps)], c.numbers, c.missing, &t.lock, t.budget); err != nil {
			return err
		}
		shift := uint(32*side) & 63
		other, numbers := ^(uint64(1<<32-1) << shift), c.numbers[:len(below.steps)]
		for i, place := range below.places[:len(numbers)] {
			values[place] = values[place]&other | uint64(numbers[i])<<shift
		}
	}
	return nil
}

// selectFrom keeps the steps whose changes include one of bits, and reports
// whether there are any.
func (l *level) selectFrom(steps []uint32, changes []uint64, bits uint64) bool {
	kept, places, count := l.steps, l.places[:len(l.steps)], 0
	for place, s := range steps {
		kept[count], places[count] = s, uint32(place)
		count += oneIf(changes[s]&bits != 0)
	}
	l.steps = kept[:count]
	return count > 0
}
