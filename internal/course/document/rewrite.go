package document

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// A Draft is a mapping that is being put together from parts of others.
type Draft struct{ node yaml.Node }

// Pick starts a draft with those of a mapping's entries whose keys are wanted. Comments, which may hold secrets, stay behind.
func (n Node) Pick(wanted func(key string) bool) (*Draft, error) {
	d := &Draft{yaml.Node{Kind: yaml.MappingNode}}
	return d, n.EachPair(func(pair Pair) error {
		if wanted(pair.Name) {
			d.set(pair.Name, pair.Value.plain())
		}
		return nil
	})
}

// Get finds a mapping's value. It is absent if there is none.
func (n Node) Get(key string) Node {
	pairs, _ := n.Pairs()
	if i := slices.IndexFunc(pairs, func(pair Pair) bool { return strings.EqualFold(pair.Name, key) }); i >= 0 {
		return pairs[i].Value
	}
	return Node{}
}

// plain copies a value with its aliases expanded, and its scalars as they were typed.
func (n Node) plain() *yaml.Node {
	c := &yaml.Node{Kind: n.node.Kind, Style: n.node.Style, Value: n.node.Value}
	for _, child := range n.node.Content {
		c.Content = append(c.Content, n.child(child).plain())
	}
	return c
}

func (d *Draft) set(key string, value *yaml.Node) {
	d.node.Content = append(d.node.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
}

// Add gives the draft a new key, whose value is plain data, another draft or a list of drafts.
func (d *Draft) Add(key string, value any) {
	node := new(yaml.Node)
	if inner, ok := value.(*Draft); ok {
		node = &inner.node
	} else if list, ok := value.([]*Draft); ok {
		node.Kind = yaml.SequenceNode
		for _, item := range list {
			node.Content = append(node.Content, &item.node)
		}
	} else if err := node.Encode(value); err != nil {
		panic(err)
	}
	d.set(key, node)
}

// YAML spells the draft out.
func (d *Draft) YAML() ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(&d.node), encoder.Close())
	return out.Bytes(), err
}
