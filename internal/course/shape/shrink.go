package shape

import (
	"context"
	"math"
	"reflect"
)

// Shrink returns a valid input, as small as it can find, for which fails still
// holds. It removes rows, columns, elements, rounds, nodes and edges with their
// counts kept right, and then simplifies values. fails must hold for input, and
// is asked about valid inputs only. If ctx ends, Shrink returns the best so far.
func (s *Shape) Shrink(ctx context.Context, input Input, fails func(Input) bool) Input {
	k := &shrinker{ctx: ctx, shape: s, best: input, fails: fails}
	// Large pieces go from every size before small ones go from any, so that a large input gets cheap to try.
	for _, pieces := range []int{2, 4, 16} {
		k.pieces = pieces
		for shrunk := true; shrunk; {
			shrunk = k.removeWithin(s.block, outermost)
		}
	}
	k.pieces = math.MaxInt
	// Values wait until nothing more can be removed, since each costs a call of fails.
	for shrunk := true; shrunk; {
		shrunk = k.removeWithin(s.block, outermost) || k.shortenParts() || k.simplify() || k.removeAndLower()
	}
	return k.best
}

// A scopeFinder finds one block's scope in any copy of an input, from its top.
type scopeFinder func(top *scope) *scope

func outermost(top *scope) *scope { return top }

type shrinker struct {
	ctx context.Context
	// pieces is the most that a length is cut into.
	pieces int
	shape  *Shape
	best   Input
	fails  func(Input) bool
	// lowered, if not "", names a number that each edit lowers by one.
	lowered string
}

func deepCopy(v Value) Value {
	switch v := v.(type) {
	case []Value:
		return mapEach(v, deepCopy)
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
	if k.lowered != "" {
		top.names[k.lowered] = integer(top.names[k.lowered]) - 1
	}
	k.shape.block.repair(top)
	// Repair may have undone the edit.
	isNew := !reflect.DeepEqual(top.names, k.best)
	kept := isNew && k.shape.checkWith(top.names, newMeter(k.ctx)) == nil && k.fails(top.names)
	if kept {
		k.best = top.names
	}
	return kept
}

// removeAndLower removes elements along with lowering a small number, such as a capacity that they have to fill.
func (k *shrinker) removeAndLower() bool {
	const largestInput = 64
	size := k.shape.Size(k.best).Count
	if size > largestInput {
		return false
	}
	defer func() { k.lowered = "" }()
	for f := range k.shape.block.present(k.best) {
		if f.number() == nil || isSize(f) {
			continue
		}
		if current := integer(k.best[f.name]); current < 1 || current > size {
			continue
		}
		k.lowered = f.name
		if k.removeWithin(k.shape.block, outermost) {
			return true
		}
	}
	return false
}

// removeWithin shortens each size of a block, and reports whether any got shorter.
func (k *shrinker) removeWithin(b block, enter scopeFinder) bool {
	shrunk := false
	for f := range b.present(enter(k.shape.newScope(k.best, nil)).names) {
		if k.removeFrom(b, f, enter) {
			shrunk = true
		}
	}
	return shrunk
}

// removeFrom is removeWithin for one of b's fields.
func (k *shrinker) removeFrom(b block, f *field, enter scopeFinder) bool {
	current := func() Value { return enter(k.shape.newScope(k.best, nil)).names[f.name] }
	if isSize(f) {
		length := func() int { return int(integer(current())) }
		return k.removeRuns(length, func(top *scope, from, to int) {
			b.cutSize(enter(top), cut{size: f.name, from: from, to: to})
		})
	}
	repeat, shrunk := f.repeat(), false
	if f.kind.traits().length != nil && (repeat == nil || !repeat.length.single()) {
		shrunk = k.removeRuns(func() int { return lengthOf(current()) }, func(top *scope, from, to int) {
			names := enter(top).names
			names[f.name] = cut{from: from, to: to}.apply(names[f.name])
		})
	}
	for i := 0; repeat != nil && i < len(items(current())); i++ {
		if k.removeWithin(repeat.each, repeat.roundFinder(enter, f.name, i)) {
			shrunk = true
		}
	}
	return shrunk
}

// roundFinder finds round i of the repeat called name, in the block that enter finds.
func (k *repeatKind) roundFinder(enter scopeFinder, name string, i int) scopeFinder {
	return func(top *scope) *scope {
		outer := enter(top)
		return k.over(items(outer.names[name]), outer).scopeAt(i)
	}
}

// cutSize lowers the size that c names, and cuts all that has that size.
func (b block) cutSize(in *scope, c cut) {
	in.names[c.size] = integer(in.names[c.size]) - int64(c.to-c.from)
	b.cut(in, c)
}

// removeRuns tries to remove runs of ever smaller length.
func (k *shrinker) removeRuns(length func() int, remove func(top *scope, from, to int)) bool {
	shrunk := false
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
