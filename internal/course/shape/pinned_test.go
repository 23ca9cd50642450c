package shape

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// Students' counterexamples and harden's cases come from these edits, so a change to them should be deliberate.
func TestShrinkingAndMutatingArePinned(t *testing.T) {
	sum := sha256.New()
	all := everyDescription()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if strings.HasPrefix(name, "every element") {
			continue // Its 300 rounds only make the test slow.
		}
		s := testenv.Must(parse(all[name])).Shape
		for seed := range Seed(3) {
			if start, err := s.Varied(6, seed).Draw(t.Context(), seed); err == nil {
				writeEdits(t, sum, s, start, seed)
			}
		}
	}
	if got := fmt.Sprintf("%x", sum.Sum(nil)[:8]); got != "e2f95ac37fa12c18" {
		t.Errorf("the digest is %s", got)
	}
}

// writeEdits writes every input that shrinking tries, and what reducing and each mutation give.
func writeEdits(t *testing.T, w io.Writer, s *Shape, start Input, seed Seed) {
	write := func(input Input) { _, _ = fmt.Fprintf(w, "%s%v\n", s.Write(input), s.Size(input)) }
	s.Shrink(t.Context(), start, func(input Input) bool {
		write(input)
		return crc32.ChecksumIEEE(s.Write(input))%3 == 0
	})
	write(s.Reduce(t.Context(), start, 0.5))
	for _, m := range s.Mutations() {
		_, _ = io.WriteString(w, m.Name)
		if changed := m.Apply(start, seed); changed != nil {
			write(changed)
		}
	}
}
