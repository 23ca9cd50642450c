package shape

import (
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
		"base":     document.Int(&k.base, 0, 1),
		"directed": document.Bool(&k.directed),
		"weight": func(n document.Node) error {
			k.weight = &intKind{limits: limits{path: path}}
			return d.span(&k.weight.span, 0, false)(n)
		},
	}
	if isTree {
		fields["tree"] = d.size(&k.nodes)
	} else {
		fields["graph"] = d.sizes(&k.nodes, &k.edges)
		fields["connected"] = document.Bool(&k.connected)
		fields["simple"] = document.Bool(&k.simple)
		fields["acyclic"] = document.Bool(&k.acyclic)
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
		if err != nil {
			return nil, err
		}
	}
	if counter := d.findInt(k.edges.bare()); counter != nil {
		counter.edgesOf = k
	}
	k.node, err = labelKind(path+" node", k.base, k.nodes)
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
	case nodes == 0, nodes == 1 && k.acyclic:
		most = 0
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

func newArc(from, to int) arc { return arc{from: int32(from), to: int32(to)} }

func (a arc) reversed() arc { return arc{from: a.to, to: a.from} }

func (a arc) isLoop() bool { return a.from == a.to }

// key is the same for two arcs that are the same edge.
func (k *graphKind) key(a arc) arc {
	if !k.directed && a.from > a.to {
		return a.reversed()
	}
	return a
}
