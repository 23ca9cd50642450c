package shape

import (
	"math"
	"strings"
)

// A partVisitor is given one value of an input, with its kind and the scope of its bounds.
type partVisitor func(at place, of kind, in *scope)

// eachLeaf visits every number, symbol and string that can change by itself.
func (b block) eachLeaf(s *scope, visit partVisitor) {
	var descend partVisitor
	descend = func(at place, of kind, in *scope) {
		switch of := of.(type) {
		case *listKind, *tableKind, *graphKind:
			eachPart(at.get(), of, in, descend)
		case *repeatKind:
			for _, round := range of.over(items(at.get()), in).scopes() {
				of.each.eachLeaf(round, visit)
			}
		default:
			if commandsOf(of) == nil {
				visit(at, of, in)
			}
		}
	}
	for f := range b.present(s.names) {
		descend(place{names: s.names, name: f.name}, f.kind, s)
	}
}

// eachPart visits a list's elements, a table's free cells or a graph's weights.
func eachPart(v Value, of kind, s *scope, visit partVisitor) {
	switch of := of.(type) {
	case *listKind:
		for i := range items(v) {
			visit(place{list: items(v), index: i}, of.of, of.elementScope(items(v), i, s))
		}
	case *tableKind:
		of.eachFreeCell(v, func(at place) { visit(at, of.of, s) })
	case *graphKind:
		for _, edge := range items(v) {
			for i, weight := range of.weights {
				visit(place{list: items(edge), index: 2 + i}, weight, s)
			}
		}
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
	case *patternKind:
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
	return plainerNumbers(n, interval{least: r.least, most: r.most})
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
	values := []Value{simplest}
	number, _ := v.(float64)
	for decimals := range min(k.decimals, 3) {
		shorter := math.Trunc(number*math.Pow10(decimals)) / math.Pow10(decimals)
		if math.Abs(shorter) < math.Abs(number) {
			values = append(values, shorter)
		}
	}
	return values
}

func (k *stringKind) simpler(word string) []Value {
	first := k.chars.symbols[0]
	var values []Value
	for i, c := range word {
		// Each is a copy of the word, so a long word offers only its first few at a time.
		if len(values)*len(word) >= 1<<20 {
			break
		}
		// Cutting by halves misses a pair of brackets that starts at an odd position.
		if _, isBrackets := k.form.(*bracketsForm); isBrackets && i+2 <= len(word) {
			values = append(values, word[:i]+word[i+2:])
		}
		if string(c) == first {
			continue
		}
		plainer := word[:i] + strings.Replace(word[i:], string(c), first, 1)
		if k.form != nil {
			plainer = k.form.mend(plainer)
		}
		// Mending may undo the change, or make a word that is no simpler.
		if k.form == nil || plainer < word {
			values = append(values, plainer)
		}
	}
	return values
}
