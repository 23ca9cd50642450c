package shape

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

// A symbolKind is one symbol of an alphabet: a choice of words, or a grid's cell.
type symbolKind struct {
	scalarDefaults
	alphabet
	// isChoice marks a choice or a command's word, as opposed to a cell.
	isChoice bool
	// commands is nil unless it is a command's word.
	commands *commands
}

func (*declarer) declareChoice(n document.Node, path string) (kind, error) {
	var words []string
	fields := document.Fields{"choice": document.Texts(&words)}
	if err := fields.Read(n); err != nil {
		return nil, err
	}
	notOneWord := func(word string) bool { return len(strings.Fields(word)) != 1 }
	if len(words) == 0 || slices.ContainsFunc(words, notOneWord) {
		return nil, n.Errorf("list single words, like {choice: [push, pop]}")
	}
	return &symbolKind{alphabet: newAlphabet(path, strings.Join(words, ", "), words, false), isChoice: true}, nil
}

func (k *symbolKind) read(r *reader, _ *scope) (Value, error) {
	token, err := r.token()
	// The alphabet's own value takes no new memory.
	if i := slices.Index(k.symbols[:min(len(k.symbols), 16)], string(token)); i >= 0 && k.isChoice {
		return k.values[i], nil
	}
	return string(token), err
}

func (*symbolKind) write(out []byte, v Value) []byte {
	if word, ok := v.(string); ok {
		return append(out, word...)
	}
	return append(out, byte('0'+integer(v)))
}

func (k *symbolKind) check(v Value, s *scope) error {
	if !k.has(v) {
		return violation("is %q, which is not one of %s", text.Clip(fmt.Sprint(v), 30), k.spelt)
	}
	if k.isChoice {
		s.reached.noteWord(k, v)
	}
	if k.commands != nil {
		return k.checkCommand(v, s)
	}
	return nil
}

func (k *symbolKind) checker(s *scope) (func(Value) error, error) {
	return func(v Value) error { return k.check(v, s) }, nil
}

func (k *symbolKind) draw(d *drawer, s *scope) (Value, error) {
	if k.commands != nil {
		return k.drawCommand(d, s)
	}
	return drawOne(k, d, s)
}

func (k *symbolKind) sampler(d *drawer, _ *scope) (func() Value, error) {
	// A few letters make a string's repeats likely, but each word of a choice is worth trying.
	if k.isChoice {
		d = d.copy()
		d.ValueWidth = 0
	}
	next := d.symbols(&k.alphabet)
	return func() Value { return k.values[next()] }, nil
}

func (k *symbolKind) traits() traits {
	t := traits{alphabet: &k.alphabet, leanings: k.leanings(), isAlwaysValid: true}
	if k.isChoice {
		t.choice = k
	}
	return t
}

func (k *symbolKind) simpler(v Value, _ *scope) []Value { return k.values[:k.index[v]] }

func (k *symbolKind) lean(at place, how *leaner, _ *scope) {
	how.set(at, func(l leaning) Value { return k.values[l.symbol(&k.alphabet)] })
}

func (k *symbolKind) fits(t value.Type) error {
	if k.commands != nil {
		return errors.New("a command has values of different shapes, which no type holds; use choice")
	}
	if t.Is(value.Char) && k.areChars() {
		return nil
	}
	if k.allDigits() {
		return fitsOneOf(t, value.Int, value.Long, value.Bool, value.String)
	}
	return fitsOneOf(t, value.String)
}

func (k *symbolKind) toArgument(v Value, t value.Type) Value {
	if t.Base == value.String || t.Base == value.Char {
		return string(k.write(nil, v))
	}
	return k.scalarDefaults.toArgument(v, t)
}
