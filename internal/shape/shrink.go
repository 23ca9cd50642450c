package shape

import (
	"context"
	"math"
	"slices"
	"strings"
)

// Shrink returns a valid input, as small as it can find, for which fails still
// holds. It removes rows, columns, elements, rounds, nodes and edges with their
// counts kept right, and then simplifies values. fails must hold for input, and
// is asked about valid inputs only. If ctx ends, Shrink returns the best so far.
func (s *Shape) Shrink(ctx context.Context, input Input, fails func(Input) bool) Input {
	k := &shrinker{ctx: ctx, shape: s, best: input, fails: fails}
	// Large pieces go from every size before small ones go from any, so that a large input gets cheap to try.
	for _, k.pieces = range []int{2, 4, 16} {
		for shrunk := true; shrunk; {
			shrunk = k.removeWithin(s.block, outermost)
		}
	}
	k.pieces = math.MaxInt
	// Values wait until nothing more can be removed, since each costs a call of fails.
	for shrunk := true; shrunk; {
		shrunk = k.removeWithin(s.block, outermost) || k.simplify()
	}
	return k.best
}

func outermost(top *scope) *scope { return top }

type shrinker struct {
	ctx context.Context
	// pieces is the most that a length is cut into.
	pieces int
	shape  *Shape
	best   Input
	fails  func(Input) bool
}

func deepCopy(v Value) Value {
	switch v := v.(type) {
	case []Value:
		list, _ := mapItems(v, func(item Value) (Value, error) { return deepCopy(item), nil })
		return list
	case Input:
		names := make(Input, len(v))
		for name, item := range v {
			names[name] = deepCopy(item)
		}
		return names
	}
	return v
}

// try keeps an edit if its result is valid and still fails.
func (k *shrinker) try(edit func(top *scope)) bool {
	if k.ctx.Err() != nil {
		return false
	}
	top := k.shape.newScope(record(deepCopy(k.best)), nil)
	edit(top)
	// A smaller size may leave numbers outside their bounds.
	k.shape.block.eachLeaf(top, func(at place, of kind, in *scope) {
		if number, ok := of.(*intKind); ok && !number.isSize {
			if r, err := number.resolve(in); err == nil {
				at.set(max(r.least, min(r.most, integer(at.get()))))
			}
		}
	})
	kept := k.shape.Check(top.names) == nil && k.fails(top.names)
	if kept {
		k.best = top.names
	}
	return kept
}

// removeWithin shortens each size of a block, which enter finds from the top of an input.
func (k *shrinker) removeWithin(b block, enter func(top *scope) *scope) (shrunk bool) {
	for _, f := range b.fields {
		current := func() Value { return enter(k.shape.newScope(k.best, nil)).names[f.name] }
		switch of := f.kind.(type) {
		case *intKind:
			shrunk = of.isSize && k.removeRuns(func() int { return int(integer(current())) }, func(top *scope, from, to int) {
				in := enter(top)
				in.names[f.name] = integer(in.names[f.name]) - int64(to-from)
				b.cut(in, cut{f.name, from, to})
			}) || shrunk
		case *listKind, *stringKind:
			shrunk = k.removeRuns(func() int { return lengthOf(current()) }, func(top *scope, from, to int) {
				enter(top).names[f.name] = cut{from: from, to: to}.apply(enter(top).names[f.name])
			}) || shrunk
		case *repeatKind:
			for i := range items(current()) {
				shrunk = k.removeWithin(of.each, func(top *scope) *scope { return enter(top).inner(record(items(enter(top).names[f.name])[i])) }) || shrunk
			}
		}
	}
	return shrunk
}

// removeRuns tries to remove runs of ever smaller length.
func (k *shrinker) removeRuns(length func() int, remove func(top *scope, from, to int)) (shrunk bool) {
	for run := length(); run > 0 && run >= length()/k.pieces; run /= 2 {
		for from := 0; from+run <= length() && k.ctx.Err() == nil; {
			if k.try(func(top *scope) { remove(top, from, from+run) }) {
				shrunk = true
			} else {
				from += run
			}
		}
	}
	return shrunk
}

// eachLeaf visits every number, symbol and string that can change by itself.
func (b block) eachLeaf(s *scope, visit func(at place, of kind, in *scope)) {
	var descend func(at place, of kind)
	each := func(list Value, of kind) {
		for i := range items(list) {
			descend(place{list: items(list), index: i}, of)
		}
	}
	descend = func(at place, of kind) {
		switch of := of.(type) {
		case *listKind:
			each(at.get(), of.of)
		case *tableKind:
			for _, row := range items(at.get()) {
				each(row, of.of)
			}
		case *graphKind:
			for _, edge := range items(at.get()) {
				each(items(edge)[2:], of.weight)
			}
		case *repeatKind:
			for _, round := range items(at.get()) {
				of.each.eachLeaf(s.inner(record(round)), visit)
			}
		default:
			visit(at, of, s)
		}
	}
	for _, f := range b.fields {
		descend(place{names: s.names, name: f.name}, f.kind)
	}
}

// simplify moves each value towards zero, or towards its alphabet's first symbol.
func (k *shrinker) simplify() (shrunk bool) {
	if k.ctx.Err() != nil {
		return false
	}
	var options [][]Value
	k.shape.block.eachLeaf(k.shape.newScope(k.best, nil), func(at place, of kind, in *scope) {
		options = append(options, simpler(at.get(), of, in))
	})
	for leaf, values := range options {
		shrunk = slices.ContainsFunc(values, func(v Value) bool {
			return k.try(func(top *scope) {
				i := 0
				k.shape.block.eachLeaf(top, func(at place, _ kind, _ *scope) {
					if i++; i == leaf+1 {
						at.set(v)
					}
				})
			})
		}) || shrunk
	}
	return shrunk
}

// simpler lists values that are simpler than v, the simplest first.
func simpler(v Value, of kind, in *scope) (values []Value) {
	switch of := of.(type) {
	case *intKind:
		r, err := of.resolve(in)
		n := integer(v)
		for step := n - max(r.least, min(r.most, 0)); err == nil && !of.isSize && step != 0; step /= 2 {
			values = append(values, n-step)
		}
	case *floatKind:
		if r, err := of.resolve(in); err == nil && v != of.fromUnits(max(r.least, min(r.most, 0))) {
			values = append(values, of.fromUnits(max(r.least, min(r.most, 0))))
		}
	case *symbolKind:
		values = of.values[:of.index[v]]
	case *stringKind:
		word, _ := v.(string)
		for i, c := range word {
			// Each is a copy of the word, so a long word offers only its first few at a time.
			if first := of.chars.symbols[0]; string(c) != first && len(values)*len(word) < 1<<20 {
				values = append(values, word[:i]+strings.Replace(word[i:], string(c), first, 1))
			}
		}
	}
	return values
}
