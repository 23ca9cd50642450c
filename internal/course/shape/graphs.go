package shape

import (
	"fmt"
	"math"

	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

// A graphKind is a list of edges, a line each: two nodes and any weights.
// A tree is a connected graph with one edge fewer than it has nodes.
type graphKind struct {
	nodes, edges formula
	base         int
	node         *intKind
	weights      []*intKind

	isTree, connected, directed, acyclic bool
	// loops allows an edge from a node to itself, and repeats allows the same edge again.
	loops, repeats bool
	// ordered says that no edge has its higher node first.
	ordered bool
}

// edgeFields are the keys that a tree and a graph share.
func (d *declarer) edgeFields(k *graphKind, path string) document.Fields {
	return document.Fields{
		"base":     document.Int(&k.base, 0, 1),
		"directed": document.Bool(&k.directed),
		"weight": func(n document.Node) error {
			return n.Each(func(n document.Node) error {
				weight := &intKind{limits: limits{path: path}}
				if len(k.weights) > 0 {
					weight.path = fmt.Sprintf("%s weight %d", path, len(k.weights)+1)
				}
				k.weights = append(k.weights, weight)
				return d.span(&weight.span, 0, false)(n)
			})
		},
	}
}

func (d *declarer) declareGraph(n document.Node, path string) (kind, error) {
	k := &graphKind{base: 1}
	simple := true
	var loops *bool
	fields := d.edgeFields(k, path)
	fields["graph"] = d.sizes("give two sizes, like [n, m]", &k.nodes, &k.edges)
	fields["connected"] = document.Bool(&k.connected)
	fields["simple"] = document.Bool(&simple)
	fields["loops"] = func(n document.Node) error {
		loops = new(bool)
		return document.Bool(loops)(n)
	}
	fields["ordered"] = document.Bool(&k.ordered)
	fields["acyclic"] = document.Bool(&k.acyclic)
	if err := fields.Read(n); err != nil {
		return nil, err
	}
	k.repeats = !simple
	k.loops = !simple && !k.acyclic
	if loops != nil {
		k.loops = *loops
	}
	if k.acyclic && k.loops {
		return nil, n.Errorf("a loop is a cycle; remove loops or acyclic")
	}
	if k.isForest() && k.repeats {
		return nil, n.Errorf("a repeated edge is a cycle, unless edges have a direction; remove simple, " +
			"or add directed: true")
	}
	if counter := d.findInt(k.edges.bare()); counter != nil {
		counter.edgesOf = k
	}
	var err error
	k.node, err = labelKind(path+" node", k.base, k.nodes)
	return k, err
}

// isForest reports whether the graph is any number of trees.
func (k *graphKind) isForest() bool { return k.acyclic && !k.directed }

// leadsUpwards reports whether every drawn edge leads to a later node, in some order of the nodes.
func (k *graphKind) leadsUpwards() bool { return k.acyclic || k.ordered }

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
	case nodes == 0, nodes == 1 && !k.loops:
		most = 0
	case k.repeats:
		most = math.MaxInt64
	case k.isForest():
		most = nodes - 1
	case k.directed && !k.leadsUpwards():
		most = nodes * (nodes - 1)
	default:
		most = nodes * (nodes - 1) / 2
	}
	if k.loops && !k.repeats {
		most += nodes
	}
	if k.connected {
		least = max(nodes-1, 0)
	}
	return least, most, err == nil
}

func (k *graphKind) width() int { return 2 + len(k.weights) }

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

func newArc(from, to int) arc { return arc{from: int32(from), to: int32(to)} }

func (a arc) reversed() arc { return arc{from: a.to, to: a.from} }

func (a arc) isLoop() bool { return a.from == a.to }

// upwards is the arc with its lower node first.
func (a arc) upwards() arc { return arc{from: min(a.from, a.to), to: max(a.from, a.to)} }

// key is the same for two arcs that are the same edge.
func (k *graphKind) key(a arc) uint64 {
	if !k.directed {
		a = a.upwards()
	}
	return uint64(a.from)<<32 | uint64(a.to)
}

func (k *graphKind) traits() traits {
	t := traits{takesLines: true, endsLine: true, isSequence: true, isAlwaysValid: true}
	if len(k.weights) > 0 {
		t.values, t.leanings = &k.weights[0].limits, numberLeanings
	}
	return t
}

func (*graphKind) count(v Value, counts map[string]int64) { counts["edge"] += int64(lengthOf(v)) }

func (k *graphKind) repair(at place, s *scope) { k.eachPart(at.get(), s, repairPart) }

// eachPart visits the weights. A node cannot change by itself.
func (k *graphKind) eachPart(v Value, s *scope, visit partVisitor) {
	for _, edge := range items(v) {
		for i, weight := range k.weights {
			visit(place{list: items(edge), index: 2 + i}, weight, s)
		}
	}
}

func (k *graphKind) randomPart(at place, s *scope, r *random) (place, kind, *scope) {
	if len(k.weights) == 0 || r.below(8) == 0 {
		return at, k, s
	}
	edge, i := items(at.pick(r).get()), 0
	if len(k.weights) > 1 {
		i = r.below(len(k.weights))
	}
	return place{list: edge, index: 2 + i}, k.weights[i], s
}

func (k *graphKind) fits(t value.Type) error {
	for _, weight := range k.weights {
		if err := fitsElement(weight, t, 2); err != nil {
			return err
		}
	}
	return fitsElement(k.node, t, 2)
}

func (k *graphKind) measure(v Value, report func(size formula, actual int)) {
	report(k.edges, len(items(v)))
	highest := int64(k.base)
	for _, edge := range items(v) {
		for _, node := range items(edge)[:min(2, len(items(edge)))] {
			highest = max(highest, integer(node))
		}
	}
	report(k.nodes, int(highest)-k.base+1)
}

func (*graphKind) toArgument(v Value, _ value.Type) Value { return v }

func (*graphKind) fromArgument(v Value) (Value, error) { return v, nil }
