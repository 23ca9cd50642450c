package shape

import (
	"cmp"
	"math"

	"gavel/internal/document"
)

// A graphKind is a list of edges, a line each: two nodes and perhaps a weight.
// A tree is a connected graph with one edge fewer than it has nodes.
type graphKind struct {
	nodes, edges formula
	base         int
	node         *intKind
	weight       *intKind

	isTree, connected, simple, directed, acyclic bool
}

func (d *declarer) declareGraph(n document.Node, path string, isTree bool) (kind, error) {
	k := &graphKind{base: 1, isTree: isTree, connected: isTree, simple: true}
	fields := document.Fields{
		"base": document.Int(&k.base, 0, 1), "directed": document.Bool(&k.directed),
		"weight": func(n document.Node) error {
			k.weight = &intKind{limits: limits{path: path}}
			return d.span(&k.weight.span, 0, false)(n)
		},
	}
	if isTree {
		fields["tree"] = d.size(&k.nodes)
	} else {
		fields["graph"] = d.sizes(&k.nodes, &k.edges)
		fields["connected"], fields["simple"], fields["acyclic"] = document.Bool(&k.connected), document.Bool(&k.simple), document.Bool(&k.acyclic)
	}
	if err := fields.Read(n); err != nil {
		return nil, err
	}
	if k.acyclic && !k.directed {
		return nil, n.Errorf("acyclic is for directed graphs; add directed: true, or use tree")
	}
	var err error
	if isTree {
		k.edges, err = parseFormula(k.nodes.text+"-1", 0)
	}
	if counter := d.find(k.edges.bare()); counter != nil {
		if number, ok := counter.kind.(*intKind); ok {
			number.edgesOf = k
		}
	}
	if err == nil {
		k.node, err = labelKind(path+" node", k.base, k.nodes)
	}
	return k, err
}

// edgeRange is how many edges the graph can have, if its nodes are known by now.
func (k *graphKind) edgeRange(s *scope) (least, most int64, known bool) {
	for _, name := range k.nodes.names {
		if _, drawn := s.lookup(name); !drawn {
			return 0, 0, false
		}
	}
	count, err := k.nodes.count(s)
	nodes := int64(count)
	switch {
	case nodes == 0 || nodes == 1 && k.acyclic:
	case !k.simple:
		most = math.MaxInt64
	case k.directed && !k.acyclic:
		most = nodes * (nodes - 1)
	default:
		most = nodes * (nodes - 1) / 2
	}
	if k.connected {
		least = max(nodes-1, 0)
	}
	return least, most, err == nil
}

func (k *graphKind) width() int {
	if k.weight != nil {
		return 3
	}
	return 2
}

func (k *graphKind) read(r *reader, s *scope) (Value, error) {
	count, err := k.edges.count(s)
	if err != nil {
		return nil, err
	}
	return r.rows(count, func() (Value, error) { return r.tokens(k.width(), k.node, s) })
}

func (k *graphKind) write(out []byte, v Value) []byte {
	for _, edge := range items(v) {
		out = append(writeTokens(out, edge, k.node), '\n')
	}
	return out
}

// An arc joins two nodes, counted from 0.
type arc struct{ from, to int32 }

func (k *graphKind) key(a arc) arc {
	if !k.directed && a.from > a.to {
		return arc{a.to, a.from}
	}
	return a
}

func (k *graphKind) check(v Value, s *scope) error {
	nodes, err := k.nodes.count(s)
	if err = cmp.Or(err, checkLength(items(v), k.edges, "edge", s)); err != nil {
		return err
	}
	arcs, err := k.checkEdges(items(v), s)
	if err != nil {
		return err
	}
	if k.connected {
		if err := k.checkConnected(arcs, nodes); err != nil {
			return err
		}
	}
	if k.acyclic && hasCycle(arcs) {
		return violation("has a cycle")
	}
	return nil
}

func (k *graphKind) checkEdges(edges []Value, s *scope) ([]arc, error) {
	node, err := k.node.checker(s)
	checks := []func(Value) error{node, node}
	if k.weight != nil && err == nil {
		var weight func(Value) error
		weight, err = k.weight.checker(s)
		checks = append(checks, weight)
	}
	if err != nil {
		return nil, err
	}
	arcs, seen := make([]arc, len(edges)), make(map[arc]int, len(edges))
	for i, edge := range edges {
		parts := items(edge)
		if len(parts) != len(checks) {
			return nil, within(violation("has %d numbers, not %d", len(parts), len(checks)), index(i), i)
		}
		for j, check := range checks {
			if err := check(parts[j]); err != nil {
				return nil, within(err, index(i)+index(j), i)
			}
		}
		arcs[i] = arc{int32(integer(parts[0]) - int64(k.base)), int32(integer(parts[1]) - int64(k.base))}
		if !k.simple {
			continue
		}
		if arcs[i].from == arcs[i].to {
			return nil, within(violation("joins node %d to itself", parts[0]), index(i), i)
		}
		if earlier, twice := seen[k.key(arcs[i])]; twice {
			return nil, within(violation("joins %d and %d, as edge %d does", parts[0], parts[1], earlier), index(i), i)
		}
		seen[k.key(arcs[i])] = i
	}
	return arcs, nil
}

// checkConnected ignores directions, except that in a directed tree every edge leads away from the root.
func (k *graphKind) checkConnected(arcs []arc, nodes int) error {
	if len(arcs) < nodes-1 {
		return violation("has too few edges to be connected")
	}
	leader, entered := make([]int32, nodes), make([]bool, nodes)
	for i := range leader {
		leader[i] = int32(i)
	}
	find := func(node int32) int32 {
		for leader[node] != node {
			leader[node] = leader[leader[node]]
			node = leader[node]
		}
		return node
	}
	for i, a := range arcs {
		from, to := find(a.from), find(a.to)
		switch {
		case k.isTree && from == to:
			return within(violation("closes a cycle"), index(i), i)
		case k.isTree && k.directed && entered[a.to]:
			return within(violation("gives node %d a second parent", int(a.to)+k.base), index(i), i)
		}
		leader[to], entered[a.to] = from, true
	}
	for node := range int32(nodes) {
		if find(node) != find(0) {
			return violation("is not connected: no edges lead from node %d to node %d", k.base, int(node)+k.base)
		}
	}
	return nil
}

func hasCycle(arcs []arc) bool {
	leaving, entering := map[int32][]int32{}, map[int32]int{}
	for _, a := range arcs {
		leaving[a.from] = append(leaving[a.from], a.to)
		entering[a.to]++
	}
	var free []int32
	for node := range leaving {
		if entering[node] == 0 {
			free = append(free, node)
		}
	}
	left := len(arcs)
	for ; len(free) > 0; free = free[1:] {
		for _, next := range leaving[free[0]] {
			left--
			if entering[next]--; entering[next] == 0 {
				free = append(free, next)
			}
		}
	}
	return left > 0
}

func (k *graphKind) draw(d *drawer, s *scope) (Value, error) {
	nodes, nodesErr := k.nodes.count(s)
	count, err := k.edges.count(s)
	if err = cmp.Or(nodesErr, err, d.spend(int64(nodes)+4*int64(count))); err != nil {
		return nil, err
	}
	least, most, _ := k.edgeRange(s)
	if int64(count) < least || int64(count) > most {
		return nil, violation("cannot have %d edges on %d nodes", count, nodes)
	}
	arcs := k.drawArcs(d, nodes, count, most)
	// The first and last nodes keep their numbers, so that a path runs from one to the other.
	labels := make([]int, nodes)
	for i := range labels {
		labels[i] = i + k.base
	}
	if !d.has(Sorted) {
		shuffle(d.random, arcs)
		if nodes > 2 {
			shuffle(d.random, labels[1:nodes-1])
		}
	}
	var weights []Value
	if k.weight != nil {
		if weights, err = drawMany(k.weight, d, s, count); err != nil {
			return nil, err
		}
		arrange(d, weights, compareValues)
	}
	edges := make([]Value, count)
	for i, a := range arcs {
		if !k.directed && !d.has(Sorted) && d.random.below(2) == 0 {
			a = arc{a.to, a.from}
		}
		edge := append(make([]Value, 0, k.width()), int64(labels[a.from]), int64(labels[a.to]))
		if k.weight != nil {
			edge = append(edge, weights[i])
		}
		edges[i] = edge
	}
	return edges, nil
}

// drawArcs starts with a spanning tree, if there is to be one, whose arcs lead away from node 0.
func (k *graphKind) drawArcs(d *drawer, nodes, count int, most int64) []arc {
	arcs, taken := make([]arc, 0, count), make(map[arc]bool, count)
	add := func(a arc) {
		if k.acyclic && a.from > a.to {
			a = arc{a.to, a.from}
		}
		if a.from == a.to && (k.simple || k.acyclic) || k.simple && taken[k.key(a)] {
			return
		}
		arcs, taken[k.key(a)] = append(arcs, a), true
	}
	for node := 1; node < nodes && len(arcs) < count && (k.connected || d.has(Path) || d.has(Star)); node++ {
		parent := d.random.below(node)
		if d.has(Path) {
			parent = node - 1
		} else if d.has(Star) {
			parent = 0
		}
		add(arc{int32(parent), int32(node)})
	}
	if k.simple && int64(count) > most/2 && len(arcs) < count {
		// Guessing would seldom find a free pair.
		for _, pair := range d.random.permutation(nodes * nodes) {
			if len(arcs) < count {
				add(arc{int32(pair / nodes), int32(pair % nodes)})
			}
		}
	}
	for len(arcs) < count {
		add(arc{int32(d.random.below(nodes)), int32(d.random.below(nodes))})
	}
	return arcs
}
