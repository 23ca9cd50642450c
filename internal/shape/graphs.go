package shape

import (
	"fmt"
	"math"

	"gavel/internal/document"
)

// A graphKind is a list of edges, a line each: two nodes and any weights.
// A tree is a connected graph with one edge fewer than it has nodes.
type graphKind struct {
	nodes, edges formula
	base         int
	node         *intKind
	weights      []*intKind

	isTree, connected, simple, directed, acyclic bool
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
	k := &graphKind{base: 1, simple: true}
	fields := d.edgeFields(k, path)
	fields["graph"] = d.sizes(&k.nodes, &k.edges)
	fields["connected"] = document.Bool(&k.connected)
	fields["simple"] = document.Bool(&k.simple)
	fields["acyclic"] = document.Bool(&k.acyclic)
	if err := fields.Read(n); err != nil {
		return nil, err
	}
	if k.acyclic && !k.directed {
		return nil, n.Errorf("acyclic is for directed graphs; add directed: true, or use tree")
	}
	if counter := d.findInt(k.edges.bare()); counter != nil {
		counter.edgesOf = k
	}
	var err error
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

// key is the same for two arcs that are the same edge.
func (k *graphKind) key(a arc) uint64 {
	if !k.directed && a.from > a.to {
		a = a.reversed()
	}
	return uint64(a.from)<<32 | uint64(a.to)
}
