package store

import (
	"sync"
	"sync/atomic"
)

// hugePage is the size of a huge page on most systems.
const hugePage = 2 << 20

// A Set is a set of keys, at four bytes a slot for all but the widest. It is
// safe for concurrent use, and grows by itself.
type Set struct {
	budget  *Budget
	workers int
	// lock is held for writing while the buckets are replaced.
	lock    sync.RWMutex
	buckets buckets

	_     [cacheLine]byte
	count atomic.Uint64
	// widest has the bits of all keys.
	widest atomic.Uint64
}

// NewSet returns an empty set that grows on up to workers cores. Free it when done.
func NewSet(budget *Budget, workers int) (*Set, error) {
	const leastSlots = 1 << 12
	first, err := newBuckets(newGeometry(leastSlots, 0), budget)
	return &Set{budget: budget, workers: workers, buckets: first}, err
}

// Len returns the number of keys.
func (s *Set) Len() uint64 { return s.count.Load() }

// Free gives the set's memory back.
func (s *Set) Free() { s.buckets.Free() }

// An Adder is one worker's use of a Set.
type Adder struct {
	set            *Set
	hashes         []uint64
	missing, fresh []uint32
}

// NewAdder returns an Adder for s.
func (s *Set) NewAdder() *Adder { return &Adder{set: s} }

// Add adds keys, and returns the indices of those that were new, in order. The
// result is valid until the next call. After an error the set is of no use.
func (a *Adder) Add(keys []Key) ([]uint32, error) {
	s := a.set
	s.lock.RLock()
	defer s.lock.RUnlock()
	a.hashes, a.missing, a.fresh = sized(a.hashes, len(keys)), sized(a.missing, len(keys)), sized(a.fresh, len(keys))[:0]
	for {
		g := s.buckets.geometry
		if a.try(keys) {
			return a.fresh, nil
		}
		err := alone(&s.lock, func() error {
			if s.buckets.geometry != g {
				return nil
			}
			return s.replace()
		})
		if err != nil {
			return nil, err
		}
	}
}

// try adds keys, or stops because the set needs new buckets.
func (a *Adder) try(keys []Key) (complete bool) {
	var widest Key
	b := &a.set.buckets
	hasher, hashes := b.hasher(), a.hashes[:len(keys)]
	for i, key := range keys {
		hashes[i] = hasher.hash(key)
		widest |= key
	}
	if widest&^a.set.widest.Load() != 0 {
		a.set.widest.Or(widest)
	}
	if !b.fits(widest) || a.set.Len() > uint64(b.slots())/5*4 {
		return false
	}
	fresh, count := a.fresh[:len(keys)], len(a.fresh)
	complete = true
	for _, i := range b.absent(hashes, a.missing) {
		outcome := b.insert(hashes[i])
		if outcome == noRoom {
			complete = false
			break
		}
		if count < len(fresh) {
			fresh[count] = i
		}
		count += int(outcome)
	}
	a.set.count.Add(uint64(count - len(a.fresh)))
	a.fresh = fresh[:count]
	return complete
}

// replace moves the keys to buckets that are twice as many, or that fit the widest.
func (s *Set) replace() error {
	old, widest := &s.buckets, s.widest.Load()
	g, rehash := old.geometry, !old.fits(widest)
	if rehash {
		slots := old.slots()
		if s.Len() > uint64(slots)/5*3 {
			slots *= 2
		}
		g = newGeometry(slots, widest)
	} else {
		g.bucketBits++
	}
	// Without a rehash, the new buckets fill in the order that the old ones empty.
	overlap := 0
	if !rehash && old.mapping != nil {
		overlap = old.bytes
	}
	s.budget.Return(overlap)
	next, err := newBuckets(g, s.budget)
	s.budget.Return(-overlap)
	if err != nil {
		return err
	}
	if !old.moveTo(&next, rehash, s.workers) {
		err = ErrMemory
	}
	old.Free()
	s.buckets = next
	return err
}

// moveTo inserts every hash in next, in parallel, and reports whether all fit.
func (b *buckets) moveTo(next *buckets, rehash bool, workers int) bool {
	const share, batch = hugePage / 32, 256
	from, to := b.hasher(), next.hasher()
	var taken atomic.Int64
	var lost atomic.Bool
	var group sync.WaitGroup
	for range min(workers, (len(b.Items)+share-1)/share) {
		group.Go(func() {
			var hashes []uint64
			missing := make([]uint32, batch*2*len(bucket{}))
			for start := int(taken.Add(share)) - share; start < len(b.Items); start = int(taken.Add(share)) - share {
				end := min(start+share, len(b.Items))
				for first := start; first < end; first += batch {
					hashes = b.hashesIn(hashes, first, min(first+batch, end))
					if rehash {
						for i, hash := range hashes {
							hashes[i] = to.hash(from.key(hash))
						}
						next.absent(hashes, missing) // This brings their buckets into the cache.
					}
					for _, hash := range hashes {
						if next.insert(hash) == noRoom {
							lost.Store(true)
						}
					}
				}
				b.discard(start, end)
			}
		})
	}
	group.Wait()
	return !lost.Load()
}
