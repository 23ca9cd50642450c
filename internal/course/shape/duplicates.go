package shape

import "math/bits"

// firstRepeated finds the first of count keys that is the same as an earlier one. It gives -1 if there is none.
//
// One table of millions of keys outgrows the processor's cache, and then takes more than linear time.
// So the keys are first dealt into buckets, each of which is small enough.
func firstRepeated(count int, keyAt func(int) uint64) (position, earlier int) {
	type entry struct {
		key      uint64
		position int
	}
	const bucketSize = 1 << 12
	bucketBits := bits.Len(uint(count / bucketSize))
	buckets := make([][]entry, 1<<bucketBits)
	for i := range buckets {
		buckets[i] = make([]entry, 0, count>>bucketBits*9/8)
	}
	for i := range count {
		key := keyAt(i)
		bucket := (&random{state: key}).next() >> (64 - bucketBits)
		buckets[bucket] = append(buckets[bucket], entry{key: key, position: i})
	}
	position = -1
	seen := make(map[uint64]int, min(count, bucketSize))
	for _, bucket := range buckets {
		clear(seen)
		for _, e := range bucket {
			first, twice := seen[e.key]
			if !twice {
				seen[e.key] = e.position
				continue
			}
			if position < 0 || e.position < position {
				position, earlier = e.position, first
			}
			break
		}
	}
	return position, earlier
}
