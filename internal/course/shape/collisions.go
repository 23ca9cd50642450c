package shape

import "math/bits"

// A hashTable is one whose hash of a whole number is that number, so that collisions can be chosen.
type hashTable int

const (
	gccUnorderedMap hashTable = iota
	pythonDict
	hashTableCount
)

// collidingNumbers gives count numbers in a range that make a table slow, or nil if the range is too narrow for that.
func collidingNumbers(table hashTable, choices interval, count int) []Value {
	if choices.least > 1 || choices.most < 1 {
		return nil
	}
	if table == pythonDict {
		return probeChain(choices.most, count)
	}
	return bucketMultiples(choices.most, count)
}

// gccBucketCounts are the sizes through which libstdc++'s unordered containers grow.
var gccBucketCounts = []int64{541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061}

// bucketMultiples gives as many multiples of a size as make the table grow to that size, over and over.
func bucketMultiples(most int64, count int) []Value {
	var size int64
	for _, buckets := range gccBucketCounts {
		if buckets <= int64(count) && buckets <= most/buckets {
			size = buckets
		}
	}
	if size == 0 {
		return nil
	}
	list := make([]Value, count)
	for i := range list {
		list[i] = size * (1 + int64(i)%size)
	}
	return list
}

// probeChain fills the slots in which CPython's dict looks for the key 1, and then gives that key over and over.
// From slot i it looks in slot 5i+1, once the key's own bits are used up.
func probeChain(most int64, count int) []Value {
	// A table grows to a size when a third of that is filled, and keeps it up to two thirds.
	slots := int64(1) << bits.Len(uint(count)) / 2
	for slots >= most {
		slots /= 2
	}
	if slots < 1024 {
		return nil
	}
	list := append(make([]Value, 0, count), slots+1)
	for slot := int64(6); int64(len(list)) < slots/2; slot = (5*slot + 1) % slots {
		if slot > 1 {
			list = append(list, slot)
		}
	}
	for len(list) < count {
		list = append(list, int64(1))
	}
	return list
}
