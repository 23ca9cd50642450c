package document

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
)

// Node is a value in a document. The zero Node stands for a key that is absent.
type Node struct {
	node *yaml.Node
	file string
	// note says how the file was read, if it is not Unicode.
	note string
}

func (n Node) child(c *yaml.Node) Node {
	for c.Kind == yaml.AliasNode {
		c = c.Alias
	}
	return Node{node: c, file: n.file, note: n.note}
}

// Present reports whether the node was in the document.
func (n Node) Present() bool { return n.node != nil }

// IsMap reports a mapping.
func (n Node) IsMap() bool { return n.Present() && n.node.Kind == yaml.MappingNode }

// IsList reports a sequence.
func (n Node) IsList() bool { return n.Present() && n.node.Kind == yaml.SequenceNode }

func (n Node) isEmpty() bool { return !n.Present() || n.node.Tag == "!!null" && n.node.Value == "" }

// Position is where the node starts.
func (n Node) Position() fault.Position {
	if !n.Present() {
		return fault.In(n.file)
	}
	return fault.Position{File: n.file, Line: n.node.Line}
}

// Errorf reports a mistake at the node.
func (n Node) Errorf(format string, args ...any) error {
	return n.Position().Errorf("%w", withNote(fmt.Errorf(format, args...), n.note))
}

// withNote adds how a file was decoded to a mistake in it, since a wrong encoding may be the real cause.
func withNote(cause error, note string) error {
	if note == "" || strings.Contains(cause.Error(), note) {
		return cause
	}
	return fmt.Errorf("%w (about this file: %s)", cause, note)
}

// Text is a scalar as it was typed, without its quotes.
func (n Node) Text() (string, error) {
	switch {
	case n.isEmpty():
		return "", n.Errorf("a value is missing here")
	case n.node.Kind != yaml.ScalarNode:
		return "", n.Errorf("expected a single value here; if it starts with a bracket or holds a colon, put it in quotes")
	case n.node.Tag != "" && n.node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.node.Tag, "!!"):
		return "", n.Errorf("YAML reads the leading ! as a tag; put the whole value in quotes")
	}
	return n.node.Value, nil
}

// IsCutByComment reports an unquoted scalar that a comment follows on its line, as in all(a, # != 5).
// A caller that cannot make sense of the scalar should then report CommentError.
func (n Node) IsCutByComment() bool {
	return n.Present() && n.node.Kind == yaml.ScalarNode && n.node.Style == 0 && n.node.LineComment != ""
}

// CommentError says that YAML took the end of a scalar for a comment.
func (n Node) CommentError() error {
	return n.Errorf("YAML took the # and all after it for a comment; put the whole value in quotes: %q",
		n.node.Value+" "+n.node.LineComment)
}

// Items lists a sequence. Any other value is a list of one, and an empty one a list of none.
func (n Node) Items() ([]Node, error) {
	if n.isEmpty() {
		return nil, nil
	}
	if !n.IsList() {
		return []Node{n}, nil
	}
	items := make([]Node, len(n.node.Content))
	for i, item := range n.node.Content {
		items[i] = n.child(item)
		if n.node.Style&yaml.FlowStyle != 0 && unclosed(item) && i+1 < len(items) {
			return nil, items[i].splitAtComma(n.node.Content[i+1])
		}
	}
	return items, nil
}

func unclosed(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style == 0 && strings.Count(n.Value, "(") > strings.Count(n.Value, ")")
}

func (n Node) splitAtComma(rest *yaml.Node) error {
	return n.Errorf("inside braces or brackets YAML splits at a comma; put the whole value in quotes: %q", n.node.Value+", "+rest.Value)
}

// Pair is one entry of a mapping.
type Pair struct {
	Name       string
	Key, Value Node
}

// Pairs lists a mapping in its order, with << merges applied.
func (n Node) Pairs() ([]Pair, error) {
	if n.isEmpty() {
		return nil, nil
	}
	if !n.IsMap() {
		return nil, n.Errorf("expected keys and values here, written as key: value with a space after the colon")
	}
	var pairs, merged []Pair
	lines := map[string]int{}
	for i := 0; i+1 < len(n.node.Content); i += 2 {
		key, value := n.child(n.node.Content[i]), n.child(n.node.Content[i+1])
		if key.node.Tag == "!!merge" {
			more, err := value.mergedPairs()
			if err != nil {
				return nil, err
			}
			merged = append(merged, more...)
			continue
		}
		name, err := key.Text()
		if err != nil {
			return nil, err
		}
		if n.node.Style&yaml.FlowStyle != 0 && value.isEmpty() {
			if strings.Contains(name, ":") {
				return nil, key.Errorf("put a space after the colon in %q", name)
			}
			if len(pairs) > 0 && pairs[len(pairs)-1].Value.node.Kind == yaml.ScalarNode {
				return nil, pairs[len(pairs)-1].Value.splitAtComma(key.node)
			}
		}
		if line, twice := lines[name]; twice {
			return nil, key.Errorf("%q is already set on line %d; keep one of the two", name, line)
		}
		lines[name] = key.node.Line
		pairs = append(pairs, Pair{name, key, value})
	}
	for _, pair := range merged {
		if _, set := lines[pair.Name]; !set {
			lines[pair.Name] = pair.Key.node.Line
			pairs = append(pairs, pair)
		}
	}
	return pairs, nil
}

func (n Node) mergedPairs() (merged []Pair, err error) {
	err = n.Each(func(source Node) error {
		pairs, err := source.Pairs()
		merged = append(merged, pairs...)
		return err
	})
	return merged, err
}

// Each reads every item of a list.
func (n Node) Each(read Reader) error {
	items, err := n.Items()
	for i := 0; err == nil && i < len(items); i++ {
		err = read(items[i])
	}
	return err
}

// EachPair reads every entry of a mapping.
func (n Node) EachPair(read func(Pair) error) error {
	pairs, err := n.Pairs()
	for i := 0; err == nil && i < len(pairs); i++ {
		err = read(pairs[i])
	}
	return err
}

// Fields maps the keys that a mapping may have, in lower case, to their readers.
type Fields map[string]Reader

// UnknownKey is the cause of the mistake that Read reports for a key outside Fields.
type UnknownKey struct {
	Name  string
	Known []string
}

func (e *UnknownKey) Error() string {
	return fmt.Sprintf("unknown key %q; %s", text.Clip(e.Name, 60), text.Suggest(e.Name, e.Known))
}

// Read passes each value of a mapping to its key's reader. Letter case does not matter in keys.
func (f Fields) Read(n Node) error {
	seen := map[string]bool{}
	return n.EachPair(func(pair Pair) error {
		name := strings.ToLower(pair.Name)
		read, known := f[name]
		if !known {
			return pair.Key.Errorf("%w", &UnknownKey{pair.Name, slices.Sorted(maps.Keys(f))})
		}
		if seen[name] {
			return pair.Key.Errorf("%q is set twice; keep one of the two", name)
		}
		seen[name] = true
		return read(pair.Value)
	})
}

// ReadKnown reads those keys of a mapping that it has readers for. Another Fields answers for the whole.
func (f Fields) ReadKnown(n Node) error {
	return n.EachPair(func(pair Pair) error {
		if read, known := f[strings.ToLower(pair.Name)]; known {
			return read(pair.Value)
		}
		return nil
	})
}

// Canonical spells out the node's content alone, without comments or layout.
func (n Node) Canonical() string {
	if !n.Present() {
		return ""
	}
	if n.node.Kind == yaml.ScalarNode {
		return fmt.Sprintf("%q", n.node.Value)
	}
	parts := make([]string, len(n.node.Content))
	for i, child := range n.node.Content {
		parts[i] = n.child(child).Canonical()
	}
	return "(" + strings.Join(parts, " ") + ")"
}
