package store

import (
	"math/bits"
	"sync/atomic"
)

// A bucket is four words, each with one or two lanes. A lane is zero, or the
// rest of a hash above the distance from its home bucket, counted from 1.
type bucket [4]uint64

const (
	distanceBits = 7
	farthest     = 1<<distanceBits - 1
)

// A geometry says how keys are kept in buckets. A key is packed, and scrambled
// by a bijection. The high bits of that hash choose the bucket, so only the
// others are stored, and yet the key can be recovered (Cleary, 1984).
type geometry struct {
	bucketBits, laneBits uint8
	// lowBits and highBits are the room for the two halves of a key.
	lowBits, highBits uint8
}

// The inverses of golden and mixer modulo 2^64.
const ungolden, unmixer = 0xf1de83e19937733d, 0xcfee444d8b59a89b

// newGeometry fits keys like widest into the narrowest lanes, with what room is
// left shared between their halves.
func newGeometry(slots int, widest Key) geometry {
	g := geometry{bucketBits: uint8(bits.Len(uint(slots/8 - 1))), laneBits: 32}
	low, high := bits.Len32(uint32(widest)|1), bits.Len32(uint32(widest>>32)|1)
	room := min(64, int(g.bucketBits)+32-distanceBits)
	if room < low+high+2 {
		return geometry{bucketBits: g.bucketBits + 1, laneBits: 64, lowBits: 32, highBits: 32}
	}
	g.lowBits = uint8(min(32, max(room-32, low+1+(room-low-high-2)*low/(low+high))))
	g.highBits = uint8(room) - g.lowBits
	return g
}

func (g geometry) slots() int { return len(bucket{}) * 64 / int(g.laneBits) << g.bucketBits }

func (g geometry) fits(key Key) bool { return uint64(uint32(key))>>g.lowBits|key>>32>>g.highBits == 0 }

func (g geometry) hasher() hasher {
	width := g.lowBits + g.highBits
	return hasher{
		lowShift: 64 - width, highShift: 64 - g.highBits, fold: (width + 1) / 2, used: ^uint64(0) << (64 - width),
	}
}

// A hasher maps keys to hashes, which fill a word from the top.
type hasher struct {
	lowShift, highShift, fold uint8
	used                      uint64
}

func (h *hasher) hash(key Key) uint64 {
	x := (uint64(uint32(key))<<(h.lowShift&63) | key>>32<<(h.highShift&63)) * golden
	return (x ^ x>>(h.fold&63)&h.used) * mixer
}

func (h *hasher) key(hash uint64) Key {
	x := hash * unmixer
	x = (x ^ x>>h.fold&h.used) * ungolden
	return x>>h.highShift<<32 | x&(1<<h.highShift-1)>>h.lowShift
}

// buckets is a table of hashes in which a full bucket overflows into the next.
type buckets struct {
	geometry
	Array[bucket]
	// ones and tops have the lowest and the highest bit of each lane.
	ones, tops uint64
}

func newBuckets(g geometry, budget *Budget) (buckets, error) {
	b := buckets{geometry: g, ones: 1}
	if g.laneBits == 32 {
		b.ones = 1<<32 | 1
	}
	b.tops = b.ones << (g.laneBits - 1)
	var err error
	b.Array, err = NewArray[bucket](budget, 1<<g.bucketBits)
	return b, err
}

// split returns the home bucket of a hash, and the lane that it has there.
func (g geometry) split(hash uint64) (home, lane uint64) {
	return hash >> (-g.bucketBits & 63), hash<<(g.bucketBits&63)>>(-g.laneBits&63) + 1
}

// zeroLanes has the top bit of the lowest lane of word that is zero, if any is.
func zeroLanes(word, ones uint64) uint64 { return (word - ones) &^ word }

// absent lists the hashes that are not in their home bucket. It has no branch
// that depends on a load, so that cache misses overlap.
func (b *buckets) absent(hashes []uint64, missing []uint32) []uint32 {
	g, items, ones, tops := b.geometry, b.Items, b.ones, b.tops
	missing = missing[:len(hashes)]
	misses := 0
	for i, hash := range hashes {
		home, lane := g.split(hash)
		at, wanted := &items[home], lane*ones
		found := zeroLanes(atomic.LoadUint64(&at[0])^wanted, ones) | zeroLanes(atomic.LoadUint64(&at[1])^wanted, ones) |
			zeroLanes(atomic.LoadUint64(&at[2])^wanted, ones) | zeroLanes(atomic.LoadUint64(&at[3])^wanted, ones)
		missing[misses] = uint32(i)
		misses += oneIf(found&tops == 0)
	}
	return missing[:misses]
}

type insertion uint8

const (
	present insertion = iota
	inserted
	noRoom
)

// insert adds a hash unless it is there. Lanes fill in order and never empty,
// so two workers with the same hash contend for the same lane.
func (b *buckets) insert(hash uint64) insertion {
	home, lane := b.split(hash)
	ones, tops := b.ones, b.tops
	for lane&farthest != 0 {
		at, wanted := &b.Items[home], lane*ones
		words := bucket{atomic.LoadUint64(&at[0]), atomic.LoadUint64(&at[1]), atomic.LoadUint64(&at[2]), atomic.LoadUint64(&at[3])}
		found := zeroLanes(words[0]^wanted, ones) | zeroLanes(words[1]^wanted, ones) |
			zeroLanes(words[2]^wanted, ones) | zeroLanes(words[3]^wanted, ones)
		if found&tops != 0 {
			return present
		}
		// A word is full when its highest lane is in use.
		spare := -b.laneBits & 63
		open := oneIf(words[0]>>spare == 0) | oneIf(words[1]>>spare == 0)<<1 |
			oneIf(words[2]>>spare == 0)<<2 | oneIf(words[3]>>spare == 0)<<3
		if open == 0 {
			home, lane = (home+1)&uint64(len(b.Items)-1), lane+1
			continue
		}
		i := bits.TrailingZeros8(uint8(open)) & 3
		if atomic.CompareAndSwapUint64(&at[i], words[i], words[i]|lane<<(uint(32*oneIf(words[i] != 0))&63)) {
			return inserted
		}
	}
	return noRoom
}

// hashesIn returns the hashes that are in some buckets, reusing a slice.
func (b *buckets) hashesIn(hashes []uint64, from, to int) []uint64 {
	count := 0
	hashes = sized(hashes, (to-from)*2*len(bucket{}))
	for index := from; index < to; index++ {
		for _, word := range &b.Items[index] {
			for shift := uint8(0); shift < 64; shift += b.laneBits {
				lane := word >> (shift & 63) << (-b.laneBits & 63)
				distance := lane >> (-b.laneBits & 63) & farthest
				rest := lane &^ (farthest << (-b.laneBits & 63))
				hashes[count] = (uint64(index)+1-distance)<<(-b.bucketBits&63) | rest>>(b.bucketBits&63)
				count += oneIf(lane != 0)
			}
		}
	}
	return hashes[:count]
}
