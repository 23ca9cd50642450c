package shape

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/bits"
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

func shuffle[T any](r *random, list []T) {
	for i := len(list) - 1; i > 0; i-- {
		j := r.below(i + 1)
		list[i], list[j] = list[j], list[i]
	}
}

func (r *random) permutation(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	shuffle(r, list)
	return list
}
