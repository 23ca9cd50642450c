package shape

import (
	"strings"
)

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
func (k *shrinker) simplify() bool {
	if k.ctx.Err() != nil {
		return false
	}
	var options [][]Value
	k.shape.block.eachLeaf(k.shape.newScope(k.best, nil), func(at place, of kind, in *scope) {
		options = append(options, simpler(at.get(), of, in))
	})
	shrunk := false
	for leaf, values := range options {
		for _, v := range values {
			if k.tryLeaf(leaf, v) {
				shrunk = true
				break
			}
		}
	}
	return shrunk
}

// tryLeaf tries another value for one leaf, counted in the order of eachLeaf.
func (k *shrinker) tryLeaf(leaf int, v Value) bool {
	return k.try(func(top *scope) {
		i := 0
		k.shape.block.eachLeaf(top, func(at place, _ kind, _ *scope) {
			if i == leaf {
				at.set(v)
			}
			i++
		})
	})
}

// simpler lists values that are simpler than v, the simplest first.
func simpler(v Value, of kind, in *scope) []Value {
	switch of := of.(type) {
	case *intKind:
		return of.simpler(integer(v), in)
	case *floatKind:
		return of.simpler(v, in)
	case *symbolKind:
		return of.values[:of.index[v]]
	case *stringKind:
		word, _ := v.(string)
		return of.simpler(word)
	}
	return nil
}

func (k *intKind) simpler(n int64, in *scope) []Value {
	r, err := k.resolve(in)
	if err != nil || k.isSize {
		return nil
	}
	var values []Value
	for step := n - r.clamp(0); step != 0; step /= 2 {
		values = append(values, n-step)
	}
	return values
}

func (k *floatKind) simpler(v Value, in *scope) []Value {
	r, err := k.resolve(in)
	if err != nil {
		return nil
	}
	simplest := k.fromUnits(r.clamp(0))
	if v == simplest {
		return nil
	}
	return []Value{simplest}
}

func (k *stringKind) simpler(word string) []Value {
	first := k.chars.symbols[0]
	var values []Value
	for i, c := range word {
		// Each is a copy of the word, so a long word offers only its first few at a time.
		if len(values)*len(word) >= 1<<20 {
			break
		}
		if string(c) != first {
			values = append(values, word[:i]+strings.Replace(word[i:], string(c), first, 1))
		}
	}
	return values
}
