package document

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"gavel/internal/base/text"
)

// Set gives the key at a path a plain value, in a document as it was saved.
// Every other byte stays, so a person's comments and layout do too.
func Set(saved []byte, encoding text.Encoding, value string, path ...string) ([]byte, error) {
	root, err := parseForEditing(saved, encoding)
	if err != nil {
		return nil, err
	}
	body, hasMark := bytes.CutPrefix(saved, []byte("\uFEFF"))
	e := &editor{lines: strings.SplitAfter(string(body), "\n"), lineEnd: "\n"}
	if bytes.Contains(body, []byte("\r\n")) {
		e.lineEnd = "\r\n"
	}
	e.set(root.node, path, value)
	edited := []byte(strings.Join(e.lines, ""))
	if hasMark {
		edited = append([]byte("\uFEFF"), edited...)
	}
	// YAML has more forms than the editor knows, so the result must be proved right.
	after, err := parseForEditing(edited, encoding)
	if err != nil || !isOnlyChange(root, after, path, value) {
		return nil, errors.New("gavel cannot change it safely; set " + flowEntry(path, value) + " by hand")
	}
	return edited, nil
}

func parseForEditing(saved []byte, encoding text.Encoding) (Node, error) {
	const roomForAliases = 1 << 30
	return parse("", saved, roomForAliases, encoding)
}

// isOnlyChange reports whether two mappings differ just in the value at a path.
func isOnlyChange(before, after Node, path []string, value string) bool {
	if len(path) == 0 {
		got, err := after.Text()
		return err == nil && got == value
	}
	others := func(n Node) (spelt []string) {
		pairs, _ := n.Pairs()
		for _, pair := range pairs {
			if pair.Name != path[0] {
				spelt = append(spelt, pair.Name+": "+pair.Value.Canonical())
			}
		}
		return spelt
	}
	return slices.Equal(others(before), others(after)) && isOnlyChange(before.Get(path[0]), after.Get(path[0]), path[1:], value)
}

// flowEntry spells a key with all that lies below it on one line.
func flowEntry(path []string, value string) string {
	if len(path) > 1 {
		value = "{" + flowEntry(path[1:], value) + "}"
	}
	return path[0] + ": " + value
}

// An editor holds a document's lines, each with its end.
type editor struct {
	lines   []string
	lineEnd string
}

func (e *editor) set(mapping *yaml.Node, path []string, value string) {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, old := mapping.Content[i], mapping.Content[i+1]
		switch {
		case key.Value != path[0]:
			continue
		case len(path) == 1:
			e.replace(old, value)
		case old.Kind == yaml.MappingNode:
			e.set(old, path[1:], value)
		}
		return
	}
	e.add(mapping, path, value)
}

// around parts the line that a node starts on.
func (e *editor) around(n *yaml.Node) (before, from string) {
	line := []rune(e.lines[min(n.Line, len(e.lines))-1])
	// The bytes before a value are ASCII or UTF-8 in any file that this can edit.
	before = string(line[:min(n.Column-1, len(line))])
	from, _ = strings.CutPrefix(e.lines[min(n.Line, len(e.lines))-1], before)
	return before, from
}

func (e *editor) replace(old *yaml.Node, value string) {
	before, from := e.around(old)
	spelt := old.Value
	if old.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 && from != "" {
		spelt = from[:1] + spelt + from[:1]
	}
	if rest, found := strings.CutPrefix(from, spelt); found && old.Line <= len(e.lines) {
		e.lines[old.Line-1] = before + value + rest
	}
}

func (e *editor) add(mapping *yaml.Node, path []string, value string) {
	entry := flowEntry(path, value)
	switch {
	case mapping.Style&yaml.FlowStyle != 0 && mapping.Line <= len(e.lines):
		before, from := e.around(mapping)
		if len(mapping.Content) > 0 {
			entry += ", "
		}
		e.lines[mapping.Line-1] = before + "{" + entry + strings.TrimPrefix(from, "{")
	case len(mapping.Content) > 0 && mapping.Column > 1:
		indented := fmt.Sprintf("%*s%s%s", mapping.Column-1, "", entry, e.lineEnd)
		e.lines = slices.Insert(e.lines, min(mapping.Line-1, len(e.lines)), indented)
	default:
		if last := len(e.lines) - 1; e.lines[last] != "" {
			e.lines[last] += e.lineEnd
		}
		e.lines = append(e.lines, entry+e.lineEnd)
	}
}
