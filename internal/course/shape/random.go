package shape

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// Seed fixes what is drawn.
type Seed uint64

// NewSeed makes a seed from names, such as a course's seed and a case's name.
func NewSeed(parts ...string) Seed {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Seed(binary.LittleEndian.Uint64(sum[:]))
}

// random is SplitMix64. It is spelt out here, with all that is made from it,
// because courses' test files must stay the same whatever Go's library does.
type random struct{ state uint64 }

func (r *random) next() uint64 {
	r.state += 0x9E3779B97F4A7C15
	z := r.state
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

// upTo is a number from 0 to most. It takes one step, and scales with most, so
// that a narrower range gives the same draw in proportion. Its bias is below most/2^64.
func (r *random) upTo(most uint64) uint64 {
	if most == math.MaxUint64 {
		return r.next()
	}
	high, _ := bits.Mul64(r.next(), most+1)
	return high
}

func (r *random) below(n int) int { return int(r.upTo(uint64(n - 1))) }

// magnitudeUpTo is most, halved a number of times, so that each magnitude is equally likely.
func (r *random) magnitudeUpTo(most uint64) uint64 { return most >> r.below(bits.Len64(most)+1) }

// weighted is an index into running totals of weights.
func (r *random) weighted(totals []uint64) int {
	i, _ := slices.BinarySearch(totals, 1+r.upTo(totals[len(totals)-1]-1))
	return i
}

// distinct is count different numbers from 0 to most: the start of a shuffle of them all.
func (r *random) distinct(most uint64, count int) []uint64 {
	if most < 4*uint64(count) {
		all := counting[uint64](0, int(most)+1)
		for i := range uint64(count) {
			j := i + r.upTo(most-i)
			all[i], all[j] = all[j], all[i]
		}
		return all[:count]
	}
	// Of a large range, only the places that the shuffle touches are kept.
	moved := make(map[uint64]uint64, count)
	at := func(i uint64) uint64 {
		if v, ok := moved[i]; ok {
			return v
		}
		return i
	}
	picks := make([]uint64, count)
	for i := range uint64(count) {
		j := i + r.upTo(most-i)
		picks[i] = at(j)
		moved[j] = at(i)
	}
	return picks
}

func shuffle[T any](r *random, list []T) {
	for i := len(list) - 1; i > 0; i-- {
		j := r.below(i + 1)
		list[i], list[j] = list[j], list[i]
	}
}

func (r *random) permutation(n int) []int {
	list := counting(0, n)
	shuffle(r, list)
	return list
}

// counting lists count whole numbers, from first upwards.
func counting[T int | int32 | uint64](first T, count int) []T {
	list := make([]T, count)
	for i := range list {
		list[i] = first + T(i)
	}
	return list
}
