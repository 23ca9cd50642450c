package shape

import (
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
)

// Kinds lists the keys that name a kind of value.
func Kinds() []string {
	return []string{
		"int", "float", "digits", "string", "pattern", "brackets", "choice", "one_of",
		"list", "permutation", "grid", "matrix", "tree", "binary_tree", "graph", "repeat",
	}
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
	switch kindKey(n) {
	case "int":
		return d.declareInt(n, path)
	case "float":
		return d.declareFloat(n, path)
	case "digits":
		return d.declareDigits(n, path)
	case "string":
		return d.declareString(n, path)
	case "pattern":
		return declarePattern(n)
	case "brackets":
		return d.declareBrackets(n, path)
	case "choice":
		return d.declareChoice(n, path)
	case "one_of":
		return nil, n.Errorf("a command cannot be an element; put it in a repeat")
	case "list":
		return d.declareList(n, path)
	case "permutation":
		return d.declarePermutation(n, path)
	case "grid":
		return d.declareGrid(n, path)
	case "matrix":
		return d.declareMatrix(n, path)
	case "tree":
		return d.declareTree(n, path)
	case "binary_tree":
		return d.declareBinaryTree(n, path)
	case "graph":
		return d.declareGraph(n, path)
	case "repeat":
		return d.declareRepeat(n, path)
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

// takesLines reports a kind that is written as whole lines.
func takesLines(k kind) bool {
	switch k := k.(type) {
	case *tableKind, *graphKind, *repeatKind:
		return true
	case *listKind:
		return k.lines
	}
	return false
}

// endsLine reports a kind that takes all that is left of its line.
func endsLine(k kind) bool {
	switch k := k.(type) {
	case *listKind:
		return k.lines || k.takesRest()
	case *stringKind:
		return k.wholeLine()
	case *patternKind:
		return k.wholeLine
	}
	return takesLines(k)
}

func isOneToken(k kind) bool {
	_, isScalar := k.(scalar)
	return isScalar && !endsLine(k) && commandsOf(k) == nil
}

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

// canBeElement admits one token of a line. A function's arguments are JSON, so they admit any scalar or list.
func (d *declarer) canBeElement(k kind) bool {
	if d.function == nil {
		return isOneToken(k)
	}
	_, isScalar := k.(scalar)
	_, isList := k.(*listKind)
	return isScalar || isList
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
