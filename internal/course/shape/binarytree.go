package shape

import (
	"slices"

	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

// A binary tree is held as a repeat with a round for each node, from left to right. A round has the node's value and a
// depth. The first round of least depth is the root, and those on either side make its subtrees in the same way. So any
// rounds are a tree, and whatever draws, shrinks or changes a repeat does the same for one.

const (
	nodeValue = "value"
	nodeDepth = "depth"
)

// A binaryTree makes a repeat the nodes of a TreeNode.
type binaryTree struct {
	// isSearch says that the values rise from left to right, in whatever order the rounds hold them.
	isSearch bool
}

func (d *declarer) declareBinaryTree(n document.Node, path string) (kind, error) {
	k := &repeatKind{length: limits{path: path}, binary: &binaryTree{}}
	var of document.Node
	var distinct bool
	err := document.Fields{
		"binary_tree": d.span(&k.length.span, 0, true),
		"of":          document.Keep(&of),
		"distinct":    document.Bool(&distinct),
		"search":      document.Bool(&k.binary.isSearch),
	}.Read(n)
	if err != nil {
		return nil, err
	}
	if d.function == nil {
		return nil, n.Errorf("binary_tree describes a function's TreeNode; for a program's input, use tree")
	}
	values, err := d.element(n, of, path+"."+nodeValue)
	if err != nil {
		return nil, err
	}
	if _, isNumber := values.(*intKind); !isNumber {
		return nil, of.Errorf("a tree's nodes hold whole numbers; write it like of: {int: 1..100}")
	}
	depths, err := labelKind(path+"."+nodeDepth, 0, formula{text: "1e9"})
	if err != nil {
		return nil, err
	}
	depths.isInternal = true
	k.each.fields = []*field{
		{name: nodeValue, path: path + "." + nodeValue, kind: values, sees: d.names()},
		{name: nodeDepth, path: depths.path, kind: depths},
	}
	k.each.lines = [][]*field{k.each.fields}
	if distinct || k.binary.isSearch {
		k.keys = []roundKey{k.each.fields[:1]}
	}
	if counter := d.findInt(k.counter()); counter != nil {
		counter.capacities = append(counter.capacities, k.capacity)
	}
	return k, nil
}

// fromLevels turns a TreeNode's value into rounds.
func (t *binaryTree) fromLevels(levels Value) (Value, error) {
	rounds := appendNodes([]Value{}, value.TreeOf(levels), 0)
	for i := 1; t.isSearch && i < len(rounds); i++ {
		left, right := record(rounds[i-1])[nodeValue], record(rounds[i])[nodeValue]
		if integer(left) >= integer(right) {
			return nil, violation("is no search tree: it has %d to the left of %d", left, right)
		}
	}
	return rounds, nil
}

func appendNodes(rounds []Value, tree *value.Tree, depth int64) []Value {
	if tree == nil {
		return rounds
	}
	rounds = appendNodes(rounds, tree.Left, depth+1)
	rounds = append(rounds, Input{nodeValue: tree.Value, nodeDepth: depth})
	return appendNodes(rounds, tree.Right, depth+1)
}

// toLevels turns rounds into a TreeNode's value.
func (t *binaryTree) toLevels(rounds []Value) Value {
	values := make([]int64, len(rounds))
	for i, round := range rounds {
		values[i] = integer(record(round)[nodeValue])
	}
	if t.isSearch {
		slices.Sort(values)
	}
	type placed struct {
		node  *value.Tree
		depth int64
	}
	// The right edge of the tree so far, below a node that stands above its root.
	edge := []placed{{node: &value.Tree{}, depth: -1}}
	for i, round := range rounds {
		next := placed{node: &value.Tree{Value: values[i]}, depth: integer(record(round)[nodeDepth])}
		for edge[len(edge)-1].depth > next.depth {
			edge = edge[:len(edge)-1]
		}
		parent := edge[len(edge)-1].node
		next.node.Left = parent.Right
		parent.Right = next.node
		edge = append(edge, next)
	}
	return edge[0].node.Right.Levels()
}
