package store

import (
	"math"
	"math/bits"
	"sync/atomic"
)

// Bits is a set of hashes that never fills, but takes ever more new ones for
// old (Holzmann, "An Analysis of Bitstate Hashing", 1998). A hash sets a bit in
// each quarter of one word, so it costs one cache miss, and only one worker
// finds it new. It is safe for concurrent use.
type Bits struct{ words Array[uint64] }

// NewBits returns an empty table of about so many bytes. Free it when done.
func NewBits(budget *Budget, bytes uint64) (*Bits, error) {
	words, err := NewArray[uint64](budget, int(max(1, bytes/8)))
	return &Bits{words}, err
}

// Free gives the table's memory back.
func (b *Bits) Free() { b.words.Free() }

func (b *Bits) word(hash uint64) *uint64 {
	index, _ := bits.Mul64(hash, uint64(len(b.words.Items)))
	return &b.words.Items[index]
}

// Add adds hashes, and appends to fresh the indices of those that seem new.
func (b *Bits) Add(hashes []uint64, fresh []uint32) []uint32 {
	for _, hash := range hashes {
		atomic.LoadUint64(b.word(hash))
	}
	for i, hash := range hashes {
		word, mask := b.word(hash), uint64(1)<<(hash&15)|1<<16<<(hash>>4&15)|1<<32<<(hash>>8&15)|1<<48<<(hash>>12&15)
		if atomic.LoadUint64(word)&mask != mask && atomic.OrUint64(word, mask)&mask != mask {
			fresh = append(fresh, uint32(i))
		}
	}
	return fresh
}

// Missed estimates how many new hashes were taken for old, given how many were not.
func (b *Bits) Missed(stored uint64) float64 {
	// kept is how many a word keeps, of so many on average that come to it. It
	// integrates the chance that one of four bits is clear, by inclusion and exclusion.
	kept := func(offered float64) (sum float64) {
		for i, ways := range []float64{4, -6, 4, -1} {
			hit := 1 - math.Pow(15.0/16, float64(i+1))
			sum -= ways * math.Expm1(-offered*hit) / hit
		}
		return sum
	}
	words := float64(len(b.words.Items))
	load := float64(stored) / words
	low, high := load, 1000*load
	for range 64 {
		if middle := (low + high) / 2; kept(middle) < load {
			low = middle
		} else {
			high = middle
		}
	}
	return (low - load) * words
}
