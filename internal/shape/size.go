package shape

import (
	"context"
	"math"
)

// Size is how large an input is.
type Size struct {
	// Count is the number of its cells, characters, edges and other elements. For an
	// input of a few numbers only, it is the largest of them.
	Count int64
	// Unit names what Count counts, in the singular, or is "" for a number's own size.
	Unit string
}

// Size measures an input.
func (s *Shape) Size(input Input) Size {
	counts := map[string]int64{}
	s.block.count(input, counts)
	var size Size
	for _, unit := range []string{"cell", "character", "edge", "value"} {
		if n, has := counts[unit]; has {
			size.Count += n
			size.Unit = map[bool]string{true: unit, false: "value"}[size.Unit == ""]
		}
	}
	for _, f := range s.block.fields {
		if n := integer(input[f.name]); size.Unit == "" {
			size.Count = max(size.Count, n, -max(n, -math.MaxInt64))
		}
	}
	return size
}

func (b block) count(names Input, counts map[string]int64) {
	for _, f := range b.fields {
		v := names[f.name]
		switch k := f.kind.(type) {
		case *stringKind:
			counts["character"] += int64(lengthOf(v))
		case *graphKind:
			counts["edge"] += int64(lengthOf(v))
		case *listKind:
			counts["value"] += int64(lengthOf(v))
		case *tableKind:
			for _, row := range items(v) {
				counts[map[bool]string{true: "cell", false: "value"}[k.cells != nil]] += int64(lengthOf(row))
			}
		case *repeatKind:
			counts["value"] += int64(lengthOf(v))
			for _, round := range items(v) {
				k.each.count(record(round), counts)
			}
		}
	}
}

// Reduce cuts the middle out of each of an input's lengths, so that about a share of
// it is left, and the input keeps its character. A length stays if the result would not be valid.
func (s *Shape) Reduce(ctx context.Context, input Input, share float64) Input {
	k := &shrinker{ctx: ctx, shape: s, best: input, fails: func(Input) bool { return true }}
	numbersOnly := s.Size(input).Unit == ""
	reduce := func(top *scope, f *field) {
		if _, number := f.kind.(*intKind); number && numbersOnly {
			top.names[f.name] = int64(float64(integer(input[f.name])) * share)
		} else {
			s.block.reduce(top, f, input[f.name], share)
		}
	}
	all := k.try(func(top *scope) {
		for _, f := range s.block.fields {
			reduce(top, f)
		}
	})
	for _, f := range s.block.fields {
		if !all {
			k.try(func(top *scope) { reduce(top, f) })
		}
	}
	return k.best
}

// reduce shortens one field to a share of what it once was, which an earlier field's cut may have begun.
func (b block) reduce(in *scope, f *field, once Value, share float64) {
	middle := func(length, former int) cut {
		kept := min(length, max(1, int(float64(former)*share)))
		return cut{f.name, (kept + 1) / 2, length - kept/2}
	}
	shorten := func(length limits) {
		if !length.single() {
			in.names[f.name] = middle(lengthOf(in.names[f.name]), lengthOf(once)).apply(in.names[f.name])
		}
	}
	switch of := f.kind.(type) {
	case *intKind:
		if c := middle(int(integer(in.names[f.name])), int(integer(once))); of.isSize && c.from < c.to {
			in.names[f.name] = integer(in.names[f.name]) - int64(c.to-c.from)
			b.cut(in, c)
		}
	case *listKind:
		shorten(of.length)
	case *stringKind:
		shorten(of.length)
	case *repeatKind:
		for _, round := range items(in.names[f.name]) {
			for _, inner := range of.each.fields {
				of.each.reduce(in.inner(record(round)), inner, record(round)[inner.name], share)
			}
		}
	}
}
