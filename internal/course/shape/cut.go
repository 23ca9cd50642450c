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
	for f := range b.present(s.names) {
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
		n := integer(v)
		isPosition := !of.isSize && of.high.bare() == c.size
		if isPosition && n > int64(c.from) {
			return max(int64(c.from), n-int64(c.to-c.from))
		}
	case *stringKind:
		length = of.length.low
	case *listKind:
		if of.isPermutation && c.shortens(of.length.low) {
			return renumber(items(c.apply(v)), of)
		}
		if of.parents != nil && c.shortens(of.parents.nodes) {
			return of.parents.cut(items(v), c)
		}
		length = of.length.low
		each(func(item Value) Value { return c.value(of.of, item, s) })
	case *tableKind:
		return c.table(of, v)
	case *repeatKind:
		if of.length.single() {
			length = of.length.low
		}
		for _, round := range of.over(items(v), s).scopes() {
			of.each.cut(round, c)
		}
	case *graphKind:
		length = of.edges
		if c.shortens(of.nodes) {
			return c.nodes(of, items(v), s)
		}
	}
	if c.shortens(length) {
		return c.apply(v)
	}
	return v
}

func (c cut) table(of *tableKind, v Value) Value {
	layers := of.layersOf(v)
	for i, layer := range layers {
		if c.shortens(of.columns) {
			layers[i] = mapEach(layer, c.apply)
		}
		if c.shortens(of.rows) {
			layers[i] = c.apply(layers[i])
		}
	}
	if of.layers != nil && c.shortens(*of.layers) {
		return c.apply(layers)
	}
	return of.fromLayers(layers)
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
	m := &nodeMerger{
		from:       int64(c.from + g.base),
		to:         int64(c.to + g.base),
		mergedInto: map[int64]int64{},
	}
	for _, edge := range edges {
		m.contract(items(edge))
	}
	seen := map[uint64]bool{}
	edges = slices.DeleteFunc(edges, func(edge Value) bool {
		a, survives := m.relabel(items(edge))
		if !survives {
			return true
		}
		repeated := seen[g.key(a)]
		seen[g.key(a)] = true
		if g.ordered && !g.directed {
			slices.SortFunc(items(edge)[:2], compareValues)
		}
		return repeated && !g.repeats || a.isLoop() && !g.loops
	})
	if g.isTree {
		return edges
	}
	s.assign(g.edges.bare(), int64(len(edges)))
	return edges
}

// A nodeMerger removes the nodes numbered from from up to to.
type nodeMerger struct {
	from, to   int64
	mergedInto map[int64]int64
}

func (m *nodeMerger) removes(node int64) bool { return m.from <= node && node < m.to }

// find is the node that node has become.
func (m *nodeMerger) find(node int64) int64 {
	for {
		next, merged := m.mergedInto[node]
		if !merged {
			return node
		}
		// Without this shortcut, the centre of a star would be at the end of a chain through every leaf.
		if further, merged := m.mergedInto[next]; merged {
			m.mergedInto[node] = further
		}
		node = m.mergedInto[node]
	}
}

// contract merges one end of an edge into the other, if it is to be removed.
func (m *nodeMerger) contract(edge []Value) {
	a, b := m.find(integer(edge[0])), m.find(integer(edge[1]))
	switch {
	case a == b:
	case m.removes(b):
		m.mergedInto[b] = a
	case m.removes(a):
		m.mergedInto[a] = b
	}
}

// relabel gives an edge's ends their new numbers. An edge does not survive if an end had nothing to merge into.
func (m *nodeMerger) relabel(edge []Value) (ends arc, survives bool) {
	for i := range 2 {
		node := m.find(integer(edge[i]))
		if m.removes(node) {
			return arc{}, false
		}
		if node >= m.to {
			node -= m.to - m.from
		}
		edge[i] = node
	}
	return arc{from: int32(integer(edge[0])), to: int32(integer(edge[1]))}, true
}
