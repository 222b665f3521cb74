package store

import "math/bits"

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

// hash fills a word from the top with the hashes of keys, and returns their union.
//
//go:noinline
func (g geometry) hash(keys []Key, hashes raw[uint64]) (widest Key) {
	used := ^uint64(0) << (64 - g.lowBits - g.highBits)
	low, high := -used*golden, uint64(golden)<<(64-g.highBits)
	for i, key := range keys {
		x := uint64(uint32(key))*low + key>>32*high
		*hashes.at(uint64(i)) = (x ^ x>>32&used) * mixer
		widest |= key
	}
	return widest
}

// unhash turns hashes back into their keys.
func (g geometry) unhash(hashes []uint64) {
	unused, highShift := 64-g.lowBits-g.highBits, 64-g.highBits
	for i, hash := range hashes {
		x := hash * unmixer
		x = (x ^ x>>32>>unused<<unused) * ungolden
		hashes[i] = x>>highShift<<32 | x&(1<<highShift-1)>>unused
	}
}
