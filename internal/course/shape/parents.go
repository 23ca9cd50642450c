package shape

import (
	"slices"
	"strconv"

	"gavel/internal/course/document"
)

// treeForm is how a tree is written.
type treeForm string

const (
	asEdges   treeForm = "edges"
	asParents treeForm = "parents"
)

// parentOrder says whether each parent has a lower number than its children.
type parentOrder string

const (
	// likelyOrdered draws parents first, which suits either statement, and admits any order.
	likelyOrdered parentOrder = ""
	ordered       parentOrder = "true"
	unordered     parentOrder = "false"
)

// noParent is the root's parent, among nodes counted from 0.
const noParent = -1

// A parentTree makes a list the parents of a tree's nodes.
type parentTree struct {
	nodes formula
	base  int
	order parentOrder
	// rootMark, if not nil, is written for the root, which may then be any node.
	// Otherwise the root is the first node, and the list starts at the second.
	rootMark *int64
}

func (d *declarer) declareTree(n document.Node, path string) (kind, error) {
	t := &parentTree{base: 1}
	list := &listKind{sorted: unsorted, parents: t}
	edges := &graphKind{base: 1, isTree: true, connected: true}
	form := asEdges
	fields := d.edgeFields(edges, path)
	fields["tree"] = d.size(&edges.nodes)
	fields["form"] = document.Choice(&form, asEdges, asParents)
	fields["ordered"] = document.Choice(&t.order, ordered, unordered)
	fields["lines"] = document.Bool(&list.lines)
	fields["root"] = func(n document.Node) error {
		var mark int
		err := document.Int(&mark, -1, 0)(n)
		t.rootMark = new(int64(mark))
		return err
	}
	if err := fields.Read(n); err != nil {
		return nil, err
	}
	var err error
	if edges.edges, err = parseFormula(edges.nodes.text+"-1", 0); err != nil {
		return nil, err
	}
	if edges.node, err = labelKind(path+" node", edges.base, edges.nodes); err != nil {
		return nil, err
	}
	if form == asParents {
		return list, t.adopt(edges, list, path, n)
	}
	if t.rootMark != nil || list.lines {
		return nil, n.Errorf("root and lines are for a tree that is given by its parents; add form: parents")
	}
	edges.ordered = t.order == ordered
	return edges, nil
}

// adopt makes list the parents of the tree that edges describes.
func (t *parentTree) adopt(edges *graphKind, list *listKind, path string, at document.Node) error {
	if len(edges.weights) > 0 {
		return at.Errorf(`parents have no weights; use a repeat with index: i, and {int: 1..i} for the parent`)
	}
	t.nodes = edges.nodes
	t.base = edges.base
	length, labels := edges.edges, edges.node
	if t.rootMark != nil {
		if *t.rootMark >= int64(t.base) {
			return at.Errorf("root: %d is also the number of a node; use root: -1", *t.rootMark)
		}
		length = t.nodes
		labels.low = formula{text: strconv.FormatInt(*t.rootMark, 10), constant: *t.rootMark}
	}
	list.of = labels
	list.length = limits{span: span{low: length, high: length}, path: "len(" + path + ")"}
	return nil
}

// unlisted is how many nodes the list leaves out at its start.
func (t *parentTree) unlisted() int {
	if t.rootMark == nil {
		return 1
	}
	return 0
}

// fromList gives each node's parent, with nodes counted from 0.
func (t *parentTree) fromList(list []Value) []int32 {
	parents := slices.Repeat([]int32{noParent}, t.unlisted()+len(list))
	for i, v := range list {
		if t.rootMark == nil || integer(v) != *t.rootMark {
			parents[t.unlisted()+i] = int32(integer(v) - int64(t.base))
		}
	}
	return parents
}

func (t *parentTree) toList(parents []int32) []Value {
	list := make([]Value, 0, len(parents))
	for _, parent := range parents[min(t.unlisted(), len(parents)):] {
		if parent == noParent && t.rootMark != nil {
			list = append(list, *t.rootMark)
		} else {
			list = append(list, int64(parent)+int64(t.base))
		}
	}
	return list
}

// check takes a list whose numbers are within their bounds, and returns the position of the first that is wrong.
func (t *parentTree) check(list []Value) (int, error) {
	parents := t.fromList(list)
	if t.isPlainlyValid(parents, list) {
		return 0, nil
	}
	components := newDisjointSets(len(parents))
	hasRoot := false
	for node, parent := range parents {
		i := node - t.unlisted()
		switch {
		case parent == noParent && i >= 0 && integer(list[i]) != *t.rootMark:
			return i, violation("is %d, which is no node", list[i])
		case parent == noParent && hasRoot:
			return i, violation("marks a second root")
		case parent == noParent:
			hasRoot = true
		case t.order == ordered && int(parent) >= node:
			return i, violation("is %d, but the parent of node %d must have a lower number", list[i], node+t.base)
		case !components.join(parent, int32(node)):
			return i, violation("makes node %d its own ancestor", node+t.base)
		}
	}
	return 0, nil
}

// isPlainlyValid is a quick test for the usual form. Where it is false, a closer look decides.
func (t *parentTree) isPlainlyValid(parents []int32, list []Value) bool {
	if t.rootMark != nil || t.order == ordered {
		return false
	}
	arcs := make([]arc, len(list))
	for i := range arcs {
		arcs[i] = arc{from: parents[i+1], to: int32(i + 1)}
	}
	return isTree(arcs, len(parents))
}

func (t *parentTree) draw(d *drawer, count int) []Value {
	nodes := count + t.unlisted()
	labels := counting[int32](0, nodes)
	if t.order == unordered && !d.has(Sorted) {
		shuffle(d.random, labels[t.unlisted():])
	}
	parents := slices.Repeat([]int32{noParent}, nodes)
	for node := 1; node < nodes; node++ {
		parents[labels[node]] = labels[drawParent(d, node)]
	}
	return t.toList(parents)
}

// cut removes nodes, and gives their children to the nearest ancestor that is left.
func (t *parentTree) cut(list []Value, c cut) []Value {
	parents := t.fromList(list)
	from, to := int32(c.from), int32(min(c.to, len(parents)))
	isRemoved := func(node int32) bool { return from <= node && node < to }
	var kept []int32
	root := int32(noParent)
	for node := range int32(len(parents)) {
		if isRemoved(node) {
			continue
		}
		ancestor := parents[node]
		for isRemoved(ancestor) {
			ancestor = parents[ancestor]
		}
		for skipped := parents[node]; isRemoved(skipped); {
			next := parents[skipped]
			parents[skipped] = ancestor
			skipped = next
		}
		switch {
		case ancestor >= to:
			ancestor -= to - from
		case ancestor == noParent && root == noParent:
			root = int32(len(kept))
		case ancestor == noParent:
			ancestor = root
		}
		kept = append(kept, ancestor)
	}
	return t.toList(kept)
}
