package shape

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

// Parse reads a manifest's `input:` and `require:`. function is nil for a problem on standard input.
func Parse(input, require document.Node, function *value.Signature) (*Shape, error) {
	d := &declarer{function: function, backReferences: new([]backReference)}
	top, err := d.block(input)
	if err != nil {
		return nil, err
	}
	if err := d.checkBackReferences(); err != nil {
		return nil, err
	}
	s := &Shape{block: top, function: function}
	switch {
	case function.HasMethods():
		err = s.fitMethods()
	case function != nil:
		err = fitParams(function, top.fields, nil)
	}
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	return s, require.Each(s.addCondition)
}

// A declarer reads one block's declarations.
type declarer struct {
	function *value.Signature
	prefix   string
	// round is the nearest repeat around the block, if any.
	round *sequence
	// before lists the fields that formulas may use, the nearest last.
	before []*field
	// commandValues lists the names that commands have taken. Only their own lines may use them.
	commandValues  []string
	backReferences *[]backReference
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
		line, err := d.fieldsOf(entry)
		if err != nil {
			return err
		}
		if len(line) == 0 {
			return entry.Errorf("this entry is empty; remove it")
		}
		if len(b.fields) > 0 && endsFile(b.fields[len(b.fields)-1]) {
			return entry.Errorf("nothing can follow a repeat with until: eof; move this entry before it")
		}
		if endsFile(line[0]) && d.round != nil {
			return entry.Errorf("only the outermost repeat can have until: eof")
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

// fieldsOf reads names that share a line, with the values of any command among them.
func (d *declarer) fieldsOf(entry document.Node) ([]*field, error) {
	var line []*field
	err := entry.EachPair(func(pair document.Pair) error {
		f, values, err := d.field(pair)
		if err != nil {
			return err
		}
		if d.function == nil {
			if err := follow(line, f); err != nil {
				return pair.Key.Errorf("%w", err)
			}
		}
		line = append(append(line, f), values...)
		d.before = append(d.before, f)
		for _, v := range values {
			d.commandValues = append(d.commandValues, v.name)
		}
		return nil
	})
	return line, err
}

// follow checks that a field can come after others on a line.
// A list of varying length among them leaves one more token for it.
func follow(line []*field, next *field) error {
	for _, f := range line {
		list, isList := f.kind.(*listKind)
		if isList && list.takesRest() && isOneToken(next.kind) {
			list.tokensAfter++
			continue
		}
		if f.kind.traits().endsLine || next.kind.traits().takesLines {
			return fmt.Errorf("%s cannot share a line with %s; start a new entry for it with -", next.name, f.name)
		}
	}
	return nil
}

// field reads one name's declaration. For a command it also returns the values that can follow the word.
func (d *declarer) field(pair document.Pair) (f *field, values []*field, err error) {
	if err := d.checkName(pair.Name, pair.Key); err != nil {
		return nil, nil, err
	}
	f = &field{name: pair.Name, path: d.prefix + pair.Name, sees: d.names()}
	if kindKey(pair.Value) == "one_of" {
		values, err = d.declareCommand(f, pair.Value)
	} else {
		f.kind, err = d.kind(pair.Value, f.path)
	}
	return f, values, err
}

func (d *declarer) checkName(name string, at document.Node) error {
	if !namePattern.MatchString(name) || slices.Contains(reservedWords, name) {
		return at.Errorf("%q cannot be a name; use letters, digits and _, and no word of expr-lang", name)
	}
	if d.find(name) != nil || slices.Contains(d.commandValues, name) {
		return at.Errorf("the name %s is taken; choose another", name)
	}
	return nil
}

func (d *declarer) names() []string {
	var names []string
	for _, f := range d.before {
		names = append(names, f.name)
	}
	return names
}

func (d *declarer) find(name string) *field { return fieldNamed(d.before, name) }

// findInt finds an earlier field that is a whole number, or nil.
func (d *declarer) findInt(name string) *intKind {
	f := d.find(name)
	if f == nil {
		return nil
	}
	return f.number()
}

// span reads a range over earlier names. Those in a length become sizes.
func (d *declarer) span(into *span, decimals int, isLength bool) document.Reader {
	return func(n document.Node) error {
		err := document.Parsed(into, func(typed string) (span, error) { return parseSpan(typed, decimals) })(n)
		if err != nil {
			return err
		}
		if err := d.useNames(*into, isLength); err != nil {
			return n.Errorf("%w", err)
		}
		for _, name := range slices.Concat(into.low.previous, into.high.previous) {
			*d.backReferences = append(*d.backReferences, backReference{name: name, at: n})
		}
		return nil
	}
}

func (d *declarer) useNames(r span, isLength bool) error {
	if (r.low.usesHeld || r.high.usesHeld) && d.round == nil {
		return errors.New("held() counts what the commands of a repeat have added, and there is no repeat around it")
	}
	for _, name := range slices.Concat(r.low.names, r.high.names) {
		f := d.find(name)
		if f == nil {
			return fmt.Errorf("%s is not a name that comes earlier; %s", name, text.Suggest(name, d.names()))
		}
		number := f.number()
		if number == nil && !strings.Contains(r.String(), "len(") {
			return fmt.Errorf("%s is not an int, so a bound cannot use it; say it under require", name)
		}
		if number != nil {
			number.isUsed = true
			number.isSize = number.isSize || isLength
		}
	}
	return nil
}

// size reads one length.
func (d *declarer) size(into *formula) document.Reader { return d.single(into, true) }

// amount reads one number that is not a length.
func (d *declarer) amount(into *formula) document.Reader { return d.single(into, false) }

func (d *declarer) single(into *formula, isLength bool) document.Reader {
	return func(n document.Node) error {
		var r span
		if err := d.span(&r, 0, isLength)(n); err != nil {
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

// sizes reads a list of as many lengths as into has, as in [n, m]. advice is the error for any other number.
func (d *declarer) sizes(advice string, into ...*formula) document.Reader {
	return func(n document.Node) error {
		sizes, err := n.Items()
		if err == nil && len(sizes) != len(into) {
			return n.Errorf("%s", advice)
		}
		for i := 0; err == nil && i < len(sizes); i++ {
			err = d.size(into[i])(sizes[i])
		}
		return err
	}
}
