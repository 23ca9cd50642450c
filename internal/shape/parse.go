package shape

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/document"
	"gavel/internal/text"
	"gavel/internal/value"
)

// Parse reads a manifest's `input:` and `require:`. function is nil for a problem on standard input.
func Parse(input, require document.Node, function *value.Signature, method Method) (*Shape, error) {
	d := &declarer{function: function}
	top, err := d.block(input)
	if err != nil {
		return nil, err
	}
	s := &Shape{method: method, block: top, function: function}
	if function != nil {
		if err := s.fitFunction(); err != nil {
			return nil, input.Errorf("%w", err)
		}
	}
	return s, require.Each(s.addCondition)
}

// A declarer reads one block's declarations.
type declarer struct {
	function *value.Signature
	prefix   string
	// before lists the fields that formulas may use, the nearest last.
	before []*field
}

var (
	namePattern   = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	reservedWords = strings.Fields("and or not in let if else nil true false matches contains startsWith endsWith")
)

func (d *declarer) block(n document.Node) (block, error) {
	if !n.IsList() {
		return block{}, n.Errorf("expected a list with an entry for each line, like: - n: {int: 1..100}")
	}
	var b block
	err := n.Each(func(entry document.Node) error {
		line, err := d.line(entry)
		if err != nil {
			return err
		}
		b.lines = append(b.lines, line)
		b.fields = append(b.fields, line...)
		return nil
	})
	if err != nil {
		return block{}, err
	}
	if len(b.fields) == 0 {
		return block{}, n.Errorf("the list is empty; give it an entry like: - n: {int: 1..100}")
	}
	return b, nil
}

// line reads one entry of a block, whose fields share a line of the input.
func (d *declarer) line(entry document.Node) ([]*field, error) {
	var line []*field
	err := entry.EachPair(func(pair document.Pair) error {
		f, err := d.field(pair)
		if err != nil {
			return err
		}
		if len(line) > 0 && d.function == nil {
			previous := line[len(line)-1]
			if endsLine(previous.kind) || takesLines(f.kind) {
				return pair.Key.Errorf(
					"%s cannot share a line with %s; start a new entry for it with -", f.name, previous.name)
			}
		}
		line = append(line, f)
		d.before = append(d.before, f)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(line) == 0 {
		return nil, entry.Errorf("this entry is empty; remove it")
	}
	return line, nil
}

func (d *declarer) field(pair document.Pair) (*field, error) {
	if !namePattern.MatchString(pair.Name) || slices.Contains(reservedWords, pair.Name) {
		return nil, pair.Key.Errorf(
			"%q cannot be a name; use letters, digits and _, and no word of expr-lang", pair.Name)
	}
	if d.find(pair.Name) != nil {
		return nil, pair.Key.Errorf("the name %s is taken; choose another", pair.Name)
	}
	path := d.prefix + pair.Name
	k, err := d.kind(pair.Value, path)
	if err != nil {
		return nil, err
	}
	return &field{name: pair.Name, path: path, kind: k, sees: d.names()}, nil
}

func (d *declarer) names() []string {
	var names []string
	for _, f := range d.before {
		names = append(names, f.name)
	}
	return names
}

func (d *declarer) find(name string) *field {
	if i := slices.Index(d.names(), name); i >= 0 {
		return d.before[i]
	}
	return nil
}

// findInt finds an earlier field that is a whole number, or nil.
func (d *declarer) findInt(name string) *intKind {
	f := d.find(name)
	if f == nil {
		return nil
	}
	number, _ := f.kind.(*intKind)
	return number
}

// takesLines reports a kind that is written as whole lines.
func takesLines(k kind) bool {
	switch k.(type) {
	case *tableKind, *graphKind, *repeatKind:
		return true
	}
	return false
}

// endsLine reports a kind that nothing can follow on its line.
func endsLine(k kind) bool {
	switch k := k.(type) {
	case *listKind:
		return !k.length.single()
	case *stringKind:
		return k.wholeLine()
	}
	return takesLines(k)
}

// Kinds lists the keys that name a kind of value.
func Kinds() []string {
	return []string{
		"int", "float", "string", "choice", "list", "permutation", "grid", "matrix", "tree", "graph", "repeat",
	}
}

func (d *declarer) kind(n document.Node, path string) (kind, error) {
	if !n.IsMap() {
		return nil, n.Errorf("say what kind of value %s is, like {int: 1..100}", path)
	}
	pairs, err := n.Pairs()
	if err != nil {
		return nil, err
	}
	for _, pair := range pairs {
		switch strings.ToLower(pair.Name) {
		case "int":
			return d.declareInt(n, path)
		case "float":
			return d.declareFloat(n, path)
		case "string":
			return d.declareString(n, path)
		case "choice":
			return d.declareChoice(n, path)
		case "list":
			return d.declareList(n, path)
		case "permutation":
			return d.declarePermutation(n, path)
		case "grid":
			return d.declareGrid(n, path)
		case "matrix":
			return d.declareMatrix(n, path)
		case "tree", "graph":
			return d.declareGraph(n, path, strings.EqualFold(pair.Name, "tree"))
		case "repeat":
			return d.declareRepeat(n, path)
		}
	}
	if len(pairs) == 0 {
		return nil, n.Errorf("say what kind of value %s is: %s", path, text.List(Kinds()))
	}
	first := pairs[0]
	return nil, first.Key.Errorf("%q is not a kind of value; %s", first.Name, text.Suggest(first.Name, Kinds()))
}

// element reads the `of:` of a list or matrix.
func (d *declarer) element(into *kind, path string) document.Reader {
	return func(n document.Node) error {
		k, err := d.kind(n, path)
		if err != nil {
			return err
		}
		if !d.canBeElement(k) {
			return n.Errorf("an element must be one token: an int, a float, a string or a choice; for more, use repeat")
		}
		*into = k
		return nil
	}
}

// canBeElement admits one token of a line. A function's arguments are JSON, so they admit any scalar or list.
func (d *declarer) canBeElement(k kind) bool {
	_, isScalar := k.(scalar)
	if d.function == nil {
		return isScalar && !endsLine(k)
	}
	_, isList := k.(*listKind)
	return isScalar || isList
}

// span reads a range over earlier names. Those in a length become sizes.
func (d *declarer) span(into *span, decimals int, isLength bool) document.Reader {
	return document.Parsed(into, func(typed string) (span, error) {
		r, err := parseSpan(typed, decimals)
		if err != nil {
			return r, err
		}
		for _, name := range slices.Concat(r.low.names, r.high.names) {
			f := d.find(name)
			if f == nil {
				return r, fmt.Errorf("%s is not a name that comes earlier; %s", name, text.Suggest(name, d.names()))
			}
			number, whole := f.kind.(*intKind)
			if !whole && !strings.Contains(typed, "len(") {
				return r, fmt.Errorf("%s is not an int, so a bound cannot use it; say it under require", name)
			}
			if whole && isLength {
				number.isSize = true
			}
		}
		return r, nil
	})
}

// size reads one length.
func (d *declarer) size(into *formula) document.Reader {
	return func(n document.Node) error {
		var r span
		if err := d.span(&r, 0, true)(n); err != nil {
			return err
		}
		if !r.single() {
			return n.Errorf("a size is one number or formula, not a range; "+
				"declare it first, like n: {int: %s}, and use its name", r)
		}
		*into = r.low
		return nil
	}
}

// sizes reads two lengths, as in [n, m].
func (d *declarer) sizes(first, second *formula) document.Reader {
	return func(n document.Node) error {
		pair, err := n.Items()
		if err != nil {
			return err
		}
		if len(pair) != 2 {
			return n.Errorf("give two sizes, like [n, m]")
		}
		if err := d.size(first)(pair[0]); err != nil {
			return err
		}
		return d.size(second)(pair[1])
	}
}
