package shape

import "slices"

func (k *graphKind) check(v Value, s *scope) error {
	nodes, err := k.nodes.count(s)
	if err != nil {
		return err
	}
	if err := checkSize(len(items(v)), k.edges, "edge", s); err != nil {
		return err
	}
	arcs, err := k.checkEdges(items(v), s)
	if err != nil {
		return err
	}
	// In a tree, a repeated edge closes a cycle.
	if !k.repeats && !k.isTree {
		if i, earlier := firstRepeated(len(arcs), func(i int) uint64 { return k.key(arcs[i]) }); i >= 0 {
			ends := items(items(v)[i])
			return within(violation("joins %d and %d, as edge %d does", ends[0], ends[1], earlier), index(i), i)
		}
	}
	if k.connected {
		if err := k.checkConnected(arcs, nodes); err != nil {
			return err
		}
	}
	if k.isForest() {
		return checkForest(arcs, nodes)
	}
	if k.acyclic && hasCycle(arcs, nodes) {
		return violation("has a cycle")
	}
	return nil
}

func (k *graphKind) checkEdges(edges []Value, s *scope) ([]arc, error) {
	var checks []func(Value) error
	for _, number := range append([]*intKind{k.node, k.node}, k.weights...) {
		check, err := number.checker(s)
		if err != nil {
			return nil, err
		}
		checks = append(checks, check)
	}
	arcs := make([]arc, len(edges))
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
		if !k.loops && arcs[i].isLoop() {
			return nil, within(violation("joins node %d to itself", parts[0]), index(i), i)
		}
		if k.ordered && arcs[i] != arcs[i].upwards() {
			return nil, within(violation("has node %d before the lower node %d", parts[0], parts[1]), index(i), i)
		}
	}
	return arcs, nil
}

// checkConnected ignores directions, except that in a directed tree every edge leads away from the root.
func (k *graphKind) checkConnected(arcs []arc, nodes int) error {
	if len(arcs) < nodes-1 {
		return violation("has too few edges to be connected")
	}
	if k.isTree && !k.directed && isTree(arcs, nodes) {
		return nil
	}
	components := newDisjointSets(nodes)
	entered := make([]bool, nodes)
	parts := nodes
	for i, a := range arcs {
		if components.join(a.from, a.to) {
			parts--
		} else if k.isTree {
			return within(violation("closes a cycle"), index(i), i)
		}
		if k.isTree && k.directed {
			if entered[a.to] {
				return within(violation("gives node %d a second parent", int(a.to)+k.base), index(i), i)
			}
			entered[a.to] = true
		}
	}
	for node := int32(0); parts > 1; node++ {
		if components.find(node) != components.find(0) {
			return violation("is not connected: no edges lead from node %d to node %d", k.base, int(node)+k.base)
		}
	}
	return nil
}

func checkForest(arcs []arc, nodes int) error {
	trees := newDisjointSets(nodes)
	for i, a := range arcs {
		if !trees.join(a.from, a.to) {
			return within(violation("closes a cycle"), index(i), i)
		}
	}
	return nil
}

// isTree takes leaves away until one node is left. Unlike disjoint sets, which can also say where a tree
// goes wrong, it never waits for one read of memory before the next, and so stays linear in a large tree.
func isTree(arcs []arc, nodes int) bool {
	// neighbours is the exclusive or of a node's neighbours, and so a leaf's only one.
	type node struct{ degree, neighbours int32 }
	all := make([]node, nodes)
	for _, a := range arcs {
		all[a.from].degree++
		all[a.from].neighbours ^= a.to
		all[a.to].degree++
		all[a.to].neighbours ^= a.from
	}
	leaves := make([]arc, 0, nodes)
	for i, n := range all {
		if n.degree == 1 {
			leaves = append(leaves, arc{from: int32(i), to: n.neighbours})
		}
	}
	removed := 0
	for i := 0; i < len(leaves); i++ {
		leaf := leaves[i]
		next := &all[leaf.to]
		next.degree--
		next.neighbours ^= leaf.from
		// The last edge of a tree has a leaf at each end.
		if next.degree == 0 {
			return removed == nodes-2 && len(arcs) == nodes-1
		}
		removed++
		if next.degree == 1 {
			leaves = append(leaves, arc{from: leaf.to, to: next.neighbours})
		}
	}
	return false
}

// disjointSets is a union-find forest. It holds each node's parent, and for a root its set's size, negated.
type disjointSets []int32

func newDisjointSets(nodes int) disjointSets { return slices.Repeat(disjointSets{-1}, nodes) }

func (parent disjointSets) find(node int32) int32 {
	for parent[node] >= 0 {
		if grandparent := parent[parent[node]]; grandparent >= 0 {
			parent[node] = grandparent
		}
		node = parent[node]
	}
	return node
}

// join reports whether two nodes were apart until now.
func (parent disjointSets) join(a, b int32) bool {
	larger, smaller := parent.find(a), parent.find(b)
	if larger == smaller {
		return false
	}
	if parent[larger] > parent[smaller] {
		larger, smaller = smaller, larger
	}
	parent[larger] += parent[smaller]
	parent[smaller] = larger
	return true
}

// hasCycle takes away the arcs of nodes that nothing enters. Only a cycle leaves some over.
func hasCycle(arcs []arc, nodes int) bool {
	// Each node's arcs are a linked list, by their positions counted from 1.
	firstLeaving := make([]int32, nodes)
	nextLeaving := make([]int32, len(arcs))
	entering := make([]int32, nodes)
	for i, a := range arcs {
		nextLeaving[i] = firstLeaving[a.from]
		firstLeaving[a.from] = int32(i + 1)
		entering[a.to]++
	}
	var free []int32
	for node, count := range entering {
		if count == 0 {
			free = append(free, int32(node))
		}
	}
	left := len(arcs)
	for ; len(free) > 0; free = free[1:] {
		for i := firstLeaving[free[0]]; i > 0; i = nextLeaving[i-1] {
			next := arcs[i-1].to
			left--
			entering[next]--
			if entering[next] == 0 {
				free = append(free, next)
			}
		}
	}
	return left > 0
}
