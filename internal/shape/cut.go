package shape

import "slices"

// A cut removes the positions from from up to to of all that has one size.
type cut struct {
	size     string
	from, to int
}

func lengthOf(v Value) int {
	if word, ok := v.(string); ok {
		return len([]rune(word))
	}
	return len(items(v))
}

// apply cuts a list or a string. One that is shorter than its size, as n-1 is, loses its end.
func (c cut) apply(v Value) Value {
	to := min(c.to, lengthOf(v))
	from := max(0, to-(c.to-c.from))
	if word, ok := v.(string); ok {
		return string(slices.Delete([]rune(word), from, to))
	}
	return slices.Delete(items(v), from, to)
}

func (c cut) shortens(f formula) bool { return slices.Contains(f.names, c.size) }

func (b block) cut(s *scope, c cut) {
	for _, f := range b.fields {
		s.names[f.name] = c.value(f.kind, s.names[f.name], s)
	}
}

func (c cut) value(of kind, v Value, s *scope) Value {
	each := func(change func(Value) Value) {
		for i, item := range items(v) {
			items(v)[i] = change(item)
		}
	}
	var length formula
	switch of := of.(type) {
	case *intKind:
		// A position keeps pointing at the same element.
		if n := integer(v); !of.isSize && of.high.bare() == c.size && n > int64(c.from) {
			return max(int64(c.from), n-int64(c.to-c.from))
		}
	case *stringKind:
		length = of.length.low
	case *listKind:
		if of.isPermutation && c.shortens(of.length.low) {
			return renumber(items(c.apply(v)), of)
		}
		length = of.length.low
		each(func(item Value) Value { return c.value(of.of, item, s) })
	case *tableKind:
		if length = of.rows; c.shortens(of.columns) {
			each(c.apply)
		}
	case *repeatKind:
		length = of.count
		for _, round := range items(v) {
			of.each.cut(s.inner(record(round)), c)
		}
	case *graphKind:
		if length = of.edges; c.shortens(of.nodes) {
			return c.nodes(of, items(v), s)
		}
	}
	if c.shortens(length) {
		return c.apply(v)
	}
	return v
}

// renumber makes a list a permutation again, in the same order.
func renumber(list []Value, of *listKind) Value {
	labels, _ := of.of.(*intKind)
	sorted := slices.SortedFunc(slices.Values(list), compareValues)
	for i, item := range list {
		rank, _ := slices.BinarySearchFunc(sorted, item, compareValues)
		list[i] = labels.low.constant + int64(rank)
	}
	return list
}

// nodes merges each removed node into a neighbour, so that a connected graph stays so.
func (c cut) nodes(g *graphKind, edges []Value, s *scope) Value {
	from, to := int64(c.from+g.base), int64(c.to+g.base)
	merged := map[int64]int64{}
	find := func(node int64) int64 {
		for next, gone := merged[node]; gone; next, gone = merged[node] {
			node = next
		}
		return node
	}
	removed := func(node int64) bool { return from <= node && node < to }
	for _, edge := range edges {
		a, b := find(integer(items(edge)[0])), find(integer(items(edge)[1]))
		if a != b && removed(b) {
			merged[b] = a
		} else if a != b && removed(a) {
			merged[a] = b
		}
	}
	seen := map[arc]bool{}
	edges = slices.DeleteFunc(edges, func(edge Value) bool {
		var ends [2]int32
		for i := range ends {
			node := find(integer(items(edge)[i]))
			if removed(node) {
				return true
			} else if node >= to {
				node -= to - from
			}
			items(edge)[i], ends[i] = node, int32(node)
		}
		key := g.key(arc{ends[0], ends[1]})
		repeated := seen[key]
		seen[key] = true
		return g.simple && (repeated || ends[0] == ends[1])
	})
	for owner := s; owner != nil && !g.isTree; owner = owner.parent {
		if _, declared := owner.names[g.edges.bare()]; declared {
			owner.names[g.edges.bare()] = int64(len(edges))
		}
	}
	return edges
}
