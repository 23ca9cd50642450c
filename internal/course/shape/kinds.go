package shape

import (
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
)

// A declaration reads the kind that a key names.
type declaration struct {
	key  string
	read func(n document.Node, path string) (kind, error)
}

func (d *declarer) declarations() []declaration {
	return []declaration{
		{"int", d.declareInt},
		{"float", d.declareFloat},
		{"digits", d.declareDigits},
		{"string", d.declareString},
		{"pattern", declarePattern},
		{"brackets", d.declareBrackets},
		{"choice", d.declareChoice},
		{"one_of", refuseCommand},
		{"list", d.declareList},
		{"permutation", d.declarePermutation},
		{"grid", d.declareGrid},
		{"matrix", d.declareMatrix},
		{"tree", d.declareTree},
		{"binary_tree", d.declareBinaryTree},
		{"graph", d.declareGraph},
		{"repeat", d.declareRepeat},
		{"tuple", d.declareTuple},
		{"map", d.declareMap},
		{"maybe", d.declareMaybe},
	}
}

// refuseCommand is reached only for an element, since declarer.field reads a command itself.
func refuseCommand(n document.Node, _ string) (kind, error) {
	return nil, n.Errorf("a command cannot be an element; put it in a repeat")
}

// Kinds lists the keys that name a kind of value.
func Kinds() (keys []string) {
	for _, declared := range new(declarer).declarations() {
		keys = append(keys, declared.key)
	}
	return keys
}

// kindKey is the first key of a declaration that names a kind, or "".
func kindKey(n document.Node) string {
	if !n.IsMap() {
		return ""
	}
	pairs, _ := n.Pairs() // Reading the declaration reports the error.
	for _, pair := range pairs {
		key := strings.ToLower(pair.Name)
		if slices.Contains(Kinds(), key) {
			return key
		}
	}
	return ""
}

func (d *declarer) kind(n document.Node, path string) (kind, error) {
	if i := slices.Index(Kinds(), kindKey(n)); i >= 0 {
		return d.declarations()[i].read(n, path)
	}
	return nil, unknownKind(n, path)
}

func unknownKind(n document.Node, path string) error {
	if !n.IsMap() {
		return n.Errorf("say what kind of value %s is, like {int: 1..100}", path)
	}
	pairs, err := n.Pairs()
	if err != nil {
		return err
	}
	if len(pairs) == 0 {
		return n.Errorf("say what kind of value %s is: %s", path, text.List(Kinds()))
	}
	first := pairs[0]
	return first.Key.Errorf("%q is not a kind of value; %s", first.Name, text.Suggest(first.Name, Kinds()))
}

// isLeaf reports a scalar that can change by itself, which a command's word cannot.
func isLeaf(k kind) bool {
	_, isScalar := k.(scalar)
	return isScalar && commandsOf(k) == nil
}

func isOneToken(k kind) bool { return isLeaf(k) && !k.traits().endsLine }

// commandsOf is nil unless a kind is a command's word.
func commandsOf(k kind) *commands {
	if word, ok := k.(*symbolKind); ok {
		return word.commands
	}
	return nil
}

// element reads the `of:` of a list or matrix, which is declared by n.
func (d *declarer) element(n, of document.Node, path string) (kind, error) {
	if !of.Present() {
		return nil, n.Errorf("say what the elements are, like of: {int: 1..100}")
	}
	k, err := d.kind(of, path)
	if err != nil {
		return nil, err
	}
	if !d.canBeElement(k) {
		return nil, of.Errorf(
			"an element must be one token: an int, a float, a string or a choice; for more, use repeat")
	}
	if number, ok := k.(*intKind); ok {
		number.isOuter = false
	}
	return k, nil
}

// canBeElement admits one token of a line. A function's arguments are JSON, so they admit any scalar, list or tuple.
func (d *declarer) canBeElement(k kind) bool {
	if d.function == nil {
		return isOneToken(k)
	}
	_, isList := k.(*listKind)
	_, isTuple := k.(*tupleKind)
	return isLeaf(k) || isList || isTuple
}

// readToken reads one value of a kind from the manifest, such as a matrix's diagonal.
// It may lie outside the kind's range.
func readToken(of kind, n document.Node) (Value, error) {
	spelt, err := n.Text()
	if err != nil {
		return nil, err
	}
	line := &reader{current: []byte(spelt)}
	v, err := of.read(line, nil)
	if err != nil || line.more() {
		return nil, n.Errorf("%q is not one value of the elements' kind", spelt)
	}
	return v, nil
}
