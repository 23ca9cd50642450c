package shape

func (k *graphKind) check(v Value, s *scope) error {
	nodes, err := k.nodes.count(s)
	if err != nil {
		return err
	}
	if err := checkLength(items(v), k.edges, "edge", s); err != nil {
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

// edgeCheckers returns what checks each number of an edge.
func (k *graphKind) edgeCheckers(s *scope) ([]func(Value) error, error) {
	node, err := k.node.checker(s)
	if err != nil {
		return nil, err
	}
	checks := []func(Value) error{node, node}
	if k.weight == nil {
		return checks, nil
	}
	weight, err := k.weight.checker(s)
	return append(checks, weight), err
}

func (k *graphKind) checkEdges(edges []Value, s *scope) ([]arc, error) {
	checks, err := k.edgeCheckers(s)
	if err != nil {
		return nil, err
	}
	arcs := make([]arc, len(edges))
	seen := make(map[arc]int, len(edges))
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
		arcs[i] = newArc(int(integer(parts[0]))-k.base, int(integer(parts[1]))-k.base)
		if !k.simple {
			continue
		}
		if arcs[i].isLoop() {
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
	components := newDisjointSets(nodes)
	entered := make([]bool, nodes)
	for i, a := range arcs {
		from, to := components.find(a.from), components.find(a.to)
		switch {
		case k.isTree && from == to:
			return within(violation("closes a cycle"), index(i), i)
		case k.isTree && k.directed && entered[a.to]:
			return within(violation("gives node %d a second parent", int(a.to)+k.base), index(i), i)
		}
		components[to] = from
		entered[a.to] = true
	}
	for node := range int32(nodes) {
		if components.find(node) != components.find(0) {
			return violation("is not connected: no edges lead from node %d to node %d", k.base, int(node)+k.base)
		}
	}
	return nil
}

// disjointSets is a union-find forest. It holds each node's parent, and a root is its own.
type disjointSets []int32

func newDisjointSets(nodes int) disjointSets {
	parent := make(disjointSets, nodes)
	for i := range parent {
		parent[i] = int32(i)
	}
	return parent
}

func (parent disjointSets) find(node int32) int32 {
	for parent[node] != node {
		parent[node] = parent[parent[node]]
		node = parent[node]
	}
	return node
}

// hasCycle takes away the arcs of nodes that nothing enters. Only a cycle leaves some over.
func hasCycle(arcs []arc) bool {
	leaving := map[int32][]int32{}
	entering := map[int32]int{}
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
			entering[next]--
			if entering[next] == 0 {
				free = append(free, next)
			}
		}
	}
	return left > 0
}
