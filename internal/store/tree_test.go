package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"whorl.example/whorl/internal/step"
)

func formatOf(width int) step.Format {
	return step.Format{Size: step.HeaderSize + (width+7)/8*8, Header: step.HeaderSize, Width: width}
}

func newRecords(format step.Format, count int) step.Records {
	return step.Records{Format: format, Bytes: make([]byte, count*format.Size, count*format.Size+8)}
}

// mutate returns three steps for each source, with headers as a stepper writes them.
func mutate(random *rand.Rand, sources step.Records) step.Records {
	steps := newRecords(sources.Format, 3*sources.Len())
	for i := range steps.Len() {
		state, changes := steps.StateAt(i), uint64(0)
		copy(state, sources.StateAt(i/3))
		for range random.IntN(3) {
			at := []int{0, len(state) - 1, random.IntN(len(state))}[random.IntN(3)]
			state[at], changes = byte(85*random.IntN(4)), changes|1<<(at/steps.Grain())
		}
		binary.LittleEndian.PutUint16(steps.At(i), uint16(i/3))
		binary.LittleEndian.PutUint64(steps.At(i)[8:], changes)
		// What follows a state in its record is no part of it.
		copy(steps.At(i)[steps.Header+steps.Width:], bytes.Repeat([]byte{byte(i)}, 7))
	}
	return steps
}

func randomStates(count, width int) (states [][]byte) {
	random := rand.NewChaCha8([32]byte{})
	for range count {
		state := make([]byte, width)
		must(random.Read(state))
		states = append(states, state)
	}
	return states
}

// A ledger checks that states and keys stand for each other.
type ledger struct {
	sync.Mutex
	keys   map[string]Key
	states map[Key]string
}

func (l *ledger) agrees(state []byte, key Key) bool {
	l.Lock()
	defer l.Unlock()
	if l.keys[string(state)] == 0 && l.states[key] == "" {
		l.keys[string(state)], l.states[key] = key, string(state)
	}
	return key != 0 && l.keys[string(state)] == key
}

// walk decodes, changes and encodes batches of states.
func (l *ledger) walk(tree *Tree, seed, rounds int) error {
	random, codec := rand.New(rand.NewPCG(uint64(seed), 0)), tree.NewCodec()
	first, err := codec.EncodeAny(newRecords(tree.format, 1))
	if err != nil {
		return err
	}
	for keys := slices.Clone(first); rounds > 0; rounds-- {
		sources := newRecords(tree.format, len(keys))
		codec.Decode(keys, sources)
		for i, key := range keys {
			if !l.agrees(sources.StateAt(i), key) {
				return fmt.Errorf("key %#x decodes to another state", key)
			}
		}
		steps := mutate(random, sources)
		for _, encode := range []func(step.Records) ([]Key, error){codec.Encode, codec.EncodeAny} {
			if keys, err = encode(steps); err != nil {
				return err
			}
			for i, key := range keys {
				if !l.agrees(steps.StateAt(i), key) {
					return fmt.Errorf("key %#x is not that of one state", key)
				}
			}
		}
		random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		keys = slices.Clone(keys[:min(len(keys), tree.format.BatchSize())])
	}
	return nil
}

func walkTogether(tree *Tree) error {
	l := &ledger{keys: map[string]Key{}, states: map[Key]string{}}
	var errs [goroutines]error
	together(func(worker int) { errs[worker] = l.walk(tree, worker/2, 12) })
	return errors.Join(errs[:]...)
}

func TestTreeAgreesWithMap(t *testing.T) {
	for _, width := range []int{1, 8, 9, 63, 64, 65, 513, 10_000} {
		// The last sample varies only at its end, which moves the cuts.
		skewed := randomStates(50, width)
		for _, state := range skewed {
			clear(state[:max(0, width-3)])
		}
		for i, sample := range [][][]byte{nil, randomStates(50, width), skewed} {
			tree := must(NewTree(formatOf(width), sample, newTestBudget(t, ample)))
			if err := walkTogether(tree); err != nil {
				t.Errorf("width %d, sample %d: %v", width, i, err)
			}
			tree.Free()
		}
	}
}

func TestTreeStaysShallowIfAllBytesVary(t *testing.T) {
	tree := must(NewTree(formatOf(8<<8), randomStates(50, 8<<8), newTestBudget(t, ample)))
	defer tree.Free()
	codec := tree.NewCodec()
	if must(codec.EncodeAny(newRecords(tree.format, 1))); len(codec.levels) > 10 {
		t.Errorf("256 pieces are %d levels deep", len(codec.levels))
	}
}

func TestTreeSaysWhenMemoryIsSpent(t *testing.T) {
	for _, limit := range []uint64{100, 2000, 10_000} {
		tree, err := NewTree(formatOf(65), nil, newTestBudget(t, limit))
		if err == nil {
			err = walkTogether(tree)
			tree.Free()
		}
		if !errors.Is(err, ErrMemory) {
			t.Errorf("in %d bytes got %v", limit, err)
		}
	}
}

func TestNumberingAgreesWithMap(t *testing.T) {
	values := append(randomKeys(50_000, func(int) Key { return 0xff00_0000_0000_00ff }), 0)
	numbering := must(NewNumbering(newTestBudget(t, ample)))
	defer numbering.Free()
	var numbers [goroutines][]uint32
	together(func(worker int) {
		var room Numbers
		for batch := range slices.Chunk(values, 50+worker) {
			numbers[worker] = append(numbers[worker], must(room.Of(numbering, batch))...)
		}
	})
	distinct := map[uint64]bool{}
	for i, value := range values {
		distinct[value] = true
		for _, own := range numbers {
			if own[i] == 0 || own[i] != numbers[0][i] || numbering.Value(own[i]) != value {
				t.Fatalf("%#x has the numbers %d and %d", value, own[i], numbers[0][i])
			}
		}
	}
	if numbering.Len() != len(distinct) {
		t.Errorf("%d values have %d numbers", len(distinct), numbering.Len())
	}
}
