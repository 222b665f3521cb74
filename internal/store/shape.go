package store

import (
	"sort"

	"github.com/zeebo/xxh3"
)

// pieceSize is the most bytes in a leaf.
const pieceSize = 8

// A shaper decides where a tree cuts its states. A node's table grows with the
// number of values that its bytes take, so a cut should leave about as many on
// either side. A sample of states tells how many that is.
type shaper struct {
	// sample has no state twice.
	sample [][]byte
	grain  int
	seen   []uint64
}

func newShaper(sample [][]byte, grain int) *shaper {
	s := &shaper{grain: min(grain, pieceSize)}
	for size := 1; len(s.seen) < 4*len(sample); size *= 2 {
		s.seen = make([]uint64, size)
	}
	for _, state := range sample {
		if s.isNew(state) {
			s.sample = append(s.sample, state)
		}
	}
	return s
}

func (s *shaper) isNew(bytes []byte) bool {
	hash := xxh3.Hash(bytes) | 1<<63
	for i := int(hash) & (len(s.seen) - 1); s.seen[i] != hash; i = (i + 1) & (len(s.seen) - 1) {
		if s.seen[i] == 0 {
			s.seen[i] = hash
			return true
		}
	}
	return false
}

// variety counts the values that some bytes take in the sample.
func (s *shaper) variety(from, to int) int {
	clear(s.seen)
	count := 0
	for _, state := range s.sample {
		count += oneIf(s.isNew(state[from:to]))
	}
	return count
}

func pieces(size int) int { return (size + pieceSize - 1) / pieceSize }

// cut returns where to divide the bytes from one offset to another. Only at
// the root is a good balance worth an extra piece.
func (s *shaper) cut(from, to int, root bool) int {
	var cuts []int
	for cut := from + s.grain; cut < to; cut += s.grain {
		if root || pieces(cut-from)+pieces(to-cut) == pieces(to-from) {
			cuts = append(cuts, cut)
		}
	}
	const fewValues = 16
	switch {
	case len(cuts) == 0:
		return from
	case len(cuts) == 1 || s.variety(from, to) < fewValues:
		return cuts[len(cuts)/2]
	}
	// A sample that tells no cut from another would make the tree a long chain.
	if middle := cuts[len(cuts)/2]; min(s.variety(from, middle), s.variety(middle, to)) == len(s.sample) {
		return middle
	}
	balanced := sort.Search(len(cuts)-1, func(i int) bool { return s.variety(from, cuts[i]) >= s.variety(cuts[i], to) })
	best, least := 0, 0.0
	for _, cut := range cuts[max(0, balanced-3):min(len(cuts), balanced+3)] {
		// The closer a count is to the sample's size, the more values it has missed.
		cost := 0.0
		for _, count := range []int{s.variety(from, cut), s.variety(cut, to)} {
			cost += float64(count) / float64(len(s.sample)+1-count)
		}
		const extraPiece = 2
		if pieces(cut-from)+pieces(to-cut) > pieces(to-from) {
			cost *= extraPiece
		}
		if best == 0 || cost < least {
			best, least = cut, cost
		}
	}
	return best
}
