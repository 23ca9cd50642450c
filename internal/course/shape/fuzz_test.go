package shape

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"testing"
	"time"

	"gavel/internal/base/testenv"
)

// A description is refused, or else what is drawn from it can be read back.
func FuzzDescription(f *testing.F) {
	for _, source := range everyDescription() {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		r, err := parse(source)
		if err != nil {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		r.SizeWidth = 3
		drawn, err := r.Draw(ctx, 1)
		if err != nil {
			return
		}
		written := r.Shape.Write(drawn)
		if _, err := r.Shape.Read(written, nil); err != nil {
			t.Fatalf("%v in\n%s", err, written)
		}
	})
}

// An input is refused, or else it is valid and keeps its meaning when it is written again.
func FuzzInput(f *testing.F) {
	var shapes []*Shape
	all := everyDescription()
	for i, name := range slices.Sorted(maps.Keys(all)) {
		r := testenv.Must(parse(all[name]))
		r.SizeWidth = 3
		shapes = append(shapes, r.Shape)
		f.Add(uint8(i), r.Shape.Write(testenv.Must(r.Draw(f.Context(), 1))))
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		s := shapes[int(which)%len(shapes)]
		input, err := s.Read(data, nil)
		if err != nil {
			return
		}
		written := s.Write(input)
		again, err := s.Read(written, nil)
		if err != nil || s.Check(input) != nil || !bytes.Equal(s.Write(again), written) {
			t.Fatalf("%q became %q: %v", data, written, err)
		}
	})
}
