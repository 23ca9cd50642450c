package shape

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gavel/internal/document"
	"gavel/internal/text"
)

// A symbolKind is one symbol of an alphabet: a choice of words, or a grid's cell.
type symbolKind struct {
	alphabet
	// isChoice marks a choice or a command's word, as opposed to a cell.
	isChoice bool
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

func (*symbolKind) read(r *reader, _ *scope) (Value, error) {
	token, err := r.token()
	return string(token), err
}

func (*symbolKind) write(out []byte, v Value) []byte {
	if word, ok := v.(string); ok {
		return append(out, word...)
	}
	return append(out, byte('0'+integer(v)))
}

func (k *symbolKind) check(v Value, s *scope) error {
	if k.isChoice {
		s.reached.noteWord(k, v)
	}
	if len(k.values) <= 4 && slices.Contains(k.values, v) {
		return nil
	}
	if _, known := k.index[v]; !known {
		return violation("is %q, which is not one of %s", text.Clip(fmt.Sprint(v), 30), k.spelt)
	}
	return nil
}

func (k *symbolKind) checker(s *scope) (func(Value) error, error) {
	return func(v Value) error { return k.check(v, s) }, nil
}

func (k *symbolKind) draw(d *drawer, s *scope) (Value, error) { return drawOne(k, d, s) }

func (k *symbolKind) sampler(d *drawer, _ *scope) (func() Value, error) {
	next := d.symbols(&k.alphabet)
	return func() Value { return k.values[next()] }, nil
}

type stringKind struct {
	length limits
	chars  alphabet
}

func (d *declarer) declareString(n document.Node, path string) (kind, error) {
	k := &stringKind{length: limits{path: path}}
	k.chars = newAlphabet(path, "a-z", strings.Split("abcdefghijklmnopqrstuvwxyz", ""), false)
	return k, document.Fields{
		"string": d.span(&k.length.span, 0, true),
		"chars":  readAlphabet(&k.chars, path, false),
	}.Read(n)
}

// wholeLine reports a string that may hold spaces or be empty, and so takes the rest of its line.
func (k *stringKind) wholeLine() bool {
	_, spaces := k.chars.index[" "]
	mayBeEmpty := k.length.low.isConstant() && k.length.low.constant == 0
	return spaces || mayBeEmpty
}

func (k *stringKind) read(r *reader, _ *scope) (Value, error) {
	if !k.wholeLine() {
		token, err := r.token()
		return string(token), err
	}
	r.skipBlanks()
	line := string(r.current)
	r.current = nil
	return line, nil
}

func (*stringKind) write(out []byte, v Value) []byte {
	word, _ := v.(string)
	return append(out, word...)
}

func (k *stringKind) check(v Value, s *scope) error { return checkOne(k, v, s) }

func (k *stringKind) checker(s *scope) (func(Value) error, error) {
	r, err := k.length.resolve(s)
	return func(v Value) error {
		word, _ := v.(string)
		length := utf8.RuneCountInString(word)
		if outside := r.admit(int64(length)); outside != "" {
			return violation("has a length of %d, %s", length, outside)
		}
		for _, c := range word {
			if _, known := k.chars.index[string(c)]; !known {
				return violation("holds %q, which is not one of %s", c, k.chars.spelt)
			}
		}
		if s.shape.function == nil && strings.Trim(word, " ") != word {
			return violation("starts or ends with a space")
		}
		return nil
	}, err
}

func (k *stringKind) draw(d *drawer, s *scope) (Value, error) { return drawOne(k, d, s) }

func (k *stringKind) sampler(d *drawer, s *scope) (func() Value, error) {
	lengths, err := d.intervalIn(&k.length, s, roleSize)
	// This may take a random step, so it comes before any return.
	next := d.symbols(&k.chars)
	if err != nil {
		return nil, err
	}
	return func() Value {
		length := max(0, d.pick(lengths))
		if d.spend(length) != nil {
			return ""
		}
		picks := make([]int, length)
		for i := range picks {
			picks[i] = next()
		}
		arrange(d, picks, func(a, b int) int { return a - b })
		return k.spell(picks, s.shape.function == nil)
	}, nil
}

// spell makes a word from indices into the alphabet.
// Blanks at the ends of a line do not survive in a test file, so a word on a line has none there.
func (k *stringKind) spell(picks []int, onLine bool) string {
	var word strings.Builder
	for i, pick := range picks {
		symbol := k.chars.symbols[pick]
		atEnd := i == 0 || i == len(picks)-1
		if onLine && atEnd && symbol == " " {
			symbol = k.chars.firstVisible()
		}
		word.WriteString(symbol)
	}
	return word.String()
}
