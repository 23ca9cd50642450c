package shape

import (
	"context"
	"math"
	"slices"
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
	if s.function.IsClass() && s.calls.rounds != nil {
		return s.calls.size(input)
	}
	counts := map[string]int64{}
	s.block.count(input, counts)
	var size Size
	for _, unit := range []string{"cell", "character", "edge", "value"} {
		n, has := counts[unit]
		if !has {
			continue
		}
		size.Count += n
		if size.Unit == "" {
			size.Unit = unit
		} else {
			size.Unit = "value" // Elements of several sorts have no better name.
		}
	}
	if size.Unit != "" {
		return size
	}
	for f := range s.block.present(input) {
		n := max(integer(input[f.name]), -math.MaxInt64) // The lowest int64 has no opposite.
		size.Count = max(size.Count, n, -n)
	}
	return size
}

// size counts a class's calls, unless their arguments have lengths of their own.
func (c *callList) size(input Input) Size {
	counts := map[string]int64{}
	block{fields: append(slices.Clone(c.outer), c.rounds)}.count(input, counts)
	var all int64
	for _, n := range counts {
		all += n
	}
	if all == int64(lengthOf(input[c.rounds.name])) {
		return Size{Count: all, Unit: "call"}
	}
	return Size{Count: all, Unit: "value"}
}

func (b block) count(names Input, counts map[string]int64) {
	for f := range b.present(names) {
		f.kind.count(names[f.name], counts)
	}
}

// Reduce cuts the middle out of each of an input's lengths, so that about a share of
// it is left, and the input keeps its character. A length stays if the result would not be valid.
func (s *Shape) Reduce(ctx context.Context, input Input, share float64) Input {
	k := &shrinker{ctx: ctx, shape: s, best: input, fails: func(Input) bool { return true }}
	numbersOnly := s.Size(input).Unit == ""
	reduce := func(top *scope, f *field) {
		if f.number() != nil && numbersOnly {
			top.names[f.name] = int64(float64(integer(input[f.name])) * share)
		} else {
			s.block.reduce(top, f, input[f.name], share)
		}
	}
	all := k.try(func(top *scope) {
		for f := range s.block.present(input) {
			reduce(top, f)
		}
	})
	if all {
		return k.best
	}
	for f := range s.block.present(input) {
		k.try(func(top *scope) { reduce(top, f) })
	}
	return k.best
}

// reduce shortens one field to a share of what it once was, which an earlier field's cut may have begun.
func (b block) reduce(in *scope, f *field, once Value, share float64) {
	middle := func(length, former int) cut {
		kept := min(length, max(1, int(float64(former)*share)))
		return cut{size: f.name, from: (kept + 1) / 2, to: length - kept/2}
	}
	v := in.names[f.name]
	if c := middle(int(integer(v)), int(integer(once))); isSize(f) && c.from < c.to {
		b.cutSize(in, c)
	}
	if length := f.kind.traits().length; length != nil && !length.single() {
		in.names[f.name] = middle(lengthOf(v), lengthOf(once)).apply(v)
	}
	if repeat := f.repeat(); repeat != nil {
		for _, round := range repeat.over(items(in.names[f.name]), in).scopes() {
			for inner := range repeat.each.present(round.names) {
				repeat.each.reduce(round, inner, round.names[inner.name], share)
			}
		}
	}
}
