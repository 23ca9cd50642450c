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
func Parse(input, require document.Node, function *value.Signature) (*Shape, error) {
	s := &Shape{function: function}
	var err error
	if s.block, err = (&declarer{function: function}).block(input); err != nil {
		return nil, err
	}
	if function != nil {
		if err := s.fitFunction(); err != nil {
			return nil, input.Errorf("%w", err)
		}
	}
	return s, require.Each(s.addCondition)
}

// Narrow returns the description with tighter bounds and further conditions. Either node may be absent.
func (s *Shape) Narrow(bounds, require document.Node) (*Shape, error) {
	narrow := s.clone()
	err := bounds.EachPair(func(pair document.Pair) error {
		f := s.field(pair.Name)
		if f == nil {
			return pair.Key.Errorf("input has no name %q; %s", pair.Name, text.Suggest(pair.Name, s.paths()))
		}
		declared := rangeOf(f.kind)
		if declared == nil {
			return pair.Key.Errorf("%s has no range to narrow; narrow its size, or give it weights", pair.Name)
		}
		var r span
		if err := document.Parsed(&r, func(text string) (span, error) { return parseSpan(text, declared.decimals) })(pair.Value); err != nil {
			return err
		}
		if err := s.checkNarrowing(f, r); err != nil {
			return pair.Value.Errorf("%w", err)
		}
		narrow.narrowed[f.path] = append(slices.Clone(narrow.narrowed[f.path]), r)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return narrow, require.Each(narrow.addCondition)
}

func (s *Shape) checkNarrowing(f *field, r span) error {
	for _, name := range slices.Concat(r.low.names, r.high.names) {
		if !slices.Contains(f.sees, name) {
			return fmt.Errorf("%s does not come before %s in input; %s", name, f.path, text.Suggest(name, f.sees))
		}
	}
	declared := rangeOf(f.kind)
	for _, end := range []formula{r.low, r.high} {
		if end.tree == nil && (declared.low.tree == nil && end.constant < declared.low.constant || declared.high.tree == nil && end.constant > declared.high.constant) {
			return fmt.Errorf("%s reaches outside the range of %s, which is %s; keep within it", r, f.path, declared.span)
		}
	}
	return nil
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

func (d *declarer) block(n document.Node) (b block, err error) {
	if !n.IsList() {
		return b, n.Errorf("expected a list with an entry for each line, like: - n: {int: 1..100}")
	}
	err = n.Each(func(entry document.Node) error {
		var line []*field
		err := entry.EachPair(func(pair document.Pair) error {
			if !namePattern.MatchString(pair.Name) || slices.Contains(reservedWords, pair.Name) {
				return pair.Key.Errorf("%q cannot be a name; use letters, digits and _, and no word of expr-lang", pair.Name)
			}
			if d.find(pair.Name) != nil {
				return pair.Key.Errorf("the name %s is taken; choose another", pair.Name)
			}
			f := &field{name: pair.Name, path: d.prefix + pair.Name, sees: d.names()}
			if f.kind, err = d.kind(pair.Value, f.path); err != nil {
				return err
			}
			if len(line) > 0 && d.function == nil && (endsLine(line[len(line)-1].kind) || takesLines(f.kind)) {
				return pair.Key.Errorf("%s cannot share a line with %s; start a new entry for it with -", f.name, line[len(line)-1].name)
			}
			line, b.fields, d.before = append(line, f), append(b.fields, f), append(d.before, f)
			return nil
		})
		if err == nil && len(line) == 0 {
			err = entry.Errorf("this entry is empty; remove it")
		}
		b.lines = append(b.lines, line)
		return err
	})
	if err == nil && len(b.fields) == 0 {
		err = n.Errorf("the list is empty; give it an entry like: - n: {int: 1..100}")
	}
	return b, err
}

func (d *declarer) names() (names []string) {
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
	return []string{"int", "float", "string", "choice", "list", "permutation", "grid", "matrix", "tree", "graph", "repeat"}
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
	return nil, pairs[0].Key.Errorf("%q is not a kind of value; %s", pairs[0].Name, text.Suggest(pairs[0].Name, Kinds()))
}

// element reads the `of:` of a list or matrix.
func (d *declarer) element(into *kind, path string) document.Reader {
	return func(n document.Node) (err error) {
		if *into, err = d.kind(n, path); err != nil {
			return err
		}
		_, nested := (*into).(*listKind)
		if _, single := (*into).(scalar); (!single || endsLine(*into) && d.function == nil) && (!nested || d.function == nil) {
			return n.Errorf("an element must be one token: an int, a float, a string or a choice; for more, use repeat")
		}
		return nil
	}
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
		if *into = r.low; !r.single() {
			return n.Errorf("a size is one number or formula, not a range; declare it first, like n: {int: %s}, and use its name", r)
		}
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
