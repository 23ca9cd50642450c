package shape

import (
	"cmp"
)

func (k *graphKind) draw(d *drawer, s *scope) (Value, error) {
	nodes, nodesErr := k.nodes.count(s)
	count, edgesErr := k.edges.count(s)
	// A draw that fails is charged too, and later draws depend on what is left.
	budgetErr := d.spend(int64(nodes) + int64(max(4, k.width()))*int64(count))
	err := cmp.Or(nodesErr, edgesErr, budgetErr)
	if err != nil {
		return nil, err
	}
	least, most, _ := k.edgeRange(s)
	if int64(count) < least || int64(count) > most {
		return nil, violation("cannot have %d edges on %d nodes", count, nodes)
	}
	arcs := k.drawArcs(d, nodes, count, most)
	// The first and last nodes keep their numbers, so that a path runs from one to the other.
	labels := counting(int32(k.base), nodes)
	if !d.has(Sorted) {
		shuffle(d.random, arcs)
		// Other numbers would turn such a graph's edges downwards.
		keepsNumbers := k.directed && k.ordered
		if nodes > 2 && !keepsNumbers {
			shuffle(d.random, labels[1:nodes-1])
		}
	}
	for i, a := range arcs {
		arcs[i] = arc{from: labels[a.from], to: labels[a.to]}
	}
	weights := make([][]Value, len(k.weights))
	for i, weight := range k.weights {
		if weights[i], err = drawArranged(weight, d, s, count); err != nil {
			return nil, err
		}
	}
	edges := make([]Value, count)
	for i, a := range arcs {
		if !k.directed && !d.has(Sorted) && d.random.below(2) == 0 {
			a = a.reversed()
		}
		if k.ordered {
			a = a.upwards()
		}
		edge := append(make([]Value, 0, k.width()), int64(a.from), int64(a.to))
		for _, column := range weights {
			edge = append(edge, column[i])
		}
		edges[i] = edge
	}
	return edges, nil
}

// drawArcs starts with a spanning tree, if there is to be one, whose arcs lead away from node 0.
func (k *graphKind) drawArcs(d *drawer, nodes, count int, most int64) []arc {
	if k.isForest() {
		return drawForest(d, nodes, count)
	}
	set := &arcSet{graph: k, arcs: make([]arc, 0, count)}
	if !k.repeats && !k.isTree {
		set.taken = make(map[uint64]struct{}, count)
	}
	if k.connected || d.has(Path) || d.has(Star) {
		for node := 1; node < nodes && len(set.arcs) < count; node++ {
			set.add(newArc(drawParent(d, node), node))
		}
	}
	isDense := !k.repeats && int64(count) > most/2
	if isDense && len(set.arcs) < count {
		// Guessing would seldom find a free pair.
		for _, pair := range d.random.permutation(nodes * nodes) {
			if len(set.arcs) == count {
				break
			}
			set.add(newArc(pair/nodes, pair%nodes))
		}
	}
	for len(set.arcs) < count {
		from := d.random.below(nodes)
		to := d.random.below(nodes)
		set.add(newArc(from, to))
	}
	return set.arcs
}

// drawForest keeps some arcs of a tree. Those of a path or a star stay in one piece.
func drawForest(d *drawer, nodes, count int) []arc {
	var tree []arc
	for node := 1; node < nodes; node++ {
		tree = append(tree, newArc(drawParent(d, node), node))
	}
	if !d.has(Path) && !d.has(Star) {
		shuffle(d.random, tree)
	}
	return tree[:count]
}

// drawParent picks an earlier node. It takes one random step whatever the outline.
func drawParent(d *drawer, node int) int {
	parent := d.random.below(node)
	switch {
	case d.has(Path):
		return node - 1
	case d.has(Star):
		return 0
	}
	return parent
}

// An arcSet collects the arcs that its graph allows, in order.
type arcSet struct {
	graph *graphKind
	arcs  []arc
	// taken is nil where an edge may be repeated, or never is.
	taken map[uint64]struct{}
}

func (s *arcSet) add(a arc) {
	g := s.graph
	if g.leadsUpwards() {
		a = a.upwards()
	}
	if a.isLoop() && !g.loops {
		return
	}
	if s.taken != nil {
		if _, twice := s.taken[g.key(a)]; twice {
			return
		}
		s.taken[g.key(a)] = struct{}{}
	}
	s.arcs = append(s.arcs, a)
}
