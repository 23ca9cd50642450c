package shape

import "slices"

// cut merges each removed node into a neighbour, so that a connected graph stays so.
func (k *graphKind) cut(v Value, c cut, s *scope) Value {
	if !c.shortens(k.nodes) {
		return c.along(k.edges, v)
	}
	edges := items(v)
	m := &nodeMerger{
		from:       int64(c.from + k.base),
		to:         int64(c.to + k.base),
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
		repeated := seen[k.key(a)]
		seen[k.key(a)] = true
		if k.ordered && !k.directed {
			slices.SortFunc(items(edge)[:2], compareValues)
		}
		return repeated && !k.repeats || a.isLoop() && !k.loops
	})
	if k.isTree {
		return edges
	}
	s.assign(k.edges.bare(), int64(len(edges)))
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
