package shape

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gavel/internal/document"
	"gavel/internal/text"
)

// An alphabet is the symbols that a string, a grid or a choice is made of.
type alphabet struct {
	path    string
	spelt   string
	symbols []string
	// values are the symbols as an Input holds them. A grid's digits are numbers.
	values []Value
	index  map[Value]int
}

func newAlphabet(path, spelt string, symbols []string, digitsAreNumbers bool) alphabet {
	a := alphabet{path: path, spelt: spelt, index: map[Value]int{}}
	for _, symbol := range symbols {
		v := symbolValue(symbol, digitsAreNumbers)
		if _, twice := a.index[v]; !twice {
			a.index[v] = len(a.values)
			a.symbols, a.values = append(a.symbols, symbol), append(a.values, v)
		}
	}
	return a
}

func symbolValue(symbol string, digitsAreNumbers bool) Value {
	if digitsAreNumbers && len(symbol) == 1 && '0' <= symbol[0] && symbol[0] <= '9' {
		return int64(symbol[0] - '0')
	}
	return symbol
}

// readAlphabet reads characters and ranges such as a-z. A dash that joins no two letters or digits is itself.
func readAlphabet(into *alphabet, path string, isGrid bool) document.Reader {
	return document.Parsed(into, func(spelt string) (alphabet, error) {
		var symbols []string
		for chars := []rune(spelt); len(chars) > 0; {
			first, last, taken := chars[0], chars[0], 1
			if len(chars) > 2 && chars[1] == '-' && (isAlphanumeric(first) && isAlphanumeric(chars[2]) || chars[2] == '~') {
				last, taken = chars[2], 3
			}
			if last < first || last-first > 1<<16 {
				return alphabet{}, fmt.Errorf("%c-%c is not a range; write it like a-z", first, last)
			}
			for c := first; c <= last; c++ {
				if unicode.IsControl(c) || isGrid && c == ' ' {
					return alphabet{}, fmt.Errorf("%q cannot be a symbol; list the symbols with nothing between them", c)
				}
				symbols = append(symbols, string(c))
			}
			chars = chars[taken:]
		}
		if len(symbols) == 0 {
			return alphabet{}, errors.New("list at least one symbol")
		}
		return newAlphabet(path, spelt, symbols, isGrid), nil
	})
}

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

// A symbolKind is one symbol of an alphabet: a choice of words, or a grid's cell.
type symbolKind struct{ alphabet }

func (*declarer) declareChoice(n document.Node, path string) (kind, error) {
	var words []string
	if err := (document.Fields{"choice": document.Texts(&words)}).Read(n); err != nil {
		return nil, err
	}
	if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return len(strings.Fields(word)) != 1 }) {
		return nil, n.Errorf("list single words, like {choice: [push, pop]}")
	}
	return &symbolKind{newAlphabet(path, strings.Join(words, ", "), words, false)}, nil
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

func (k *symbolKind) check(v Value, _ *scope) error {
	if len(k.values) <= 4 && slices.Contains(k.values, v) {
		return nil
	}
	if _, known := k.index[v]; !known {
		return violation("is %q, which is not one of %s", text.Clip(fmt.Sprint(v), 30), k.spelt)
	}
	return nil
}

func (k *symbolKind) checker(*scope) (func(Value) error, error) {
	return func(v Value) error { return k.check(v, nil) }, nil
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
	return k, document.Fields{"string": d.span(&k.length.span, 0, true), "chars": readAlphabet(&k.chars, path, false)}.Read(n)
}

// wholeLine reports a string that may hold spaces or be empty, and so takes the rest of its line.
func (k *stringKind) wholeLine() bool {
	_, spaces := k.chars.index[" "]
	return spaces || k.length.low.tree == nil && k.length.low.constant == 0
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
	r, err := k.length.resolve(s)
	lengths, err := d.interval(r, roleSize, err)
	next := d.symbols(&k.chars)
	// Blanks at the ends of a line do not survive in a test file.
	solid := k.chars.symbols[max(0, slices.IndexFunc(k.chars.symbols, func(symbol string) bool { return symbol != " " }))]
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
		var word strings.Builder
		for i, pick := range picks {
			symbol := k.chars.symbols[pick]
			if symbol == " " && s.shape.function == nil && (i == 0 || i == len(picks)-1) {
				symbol = solid
			}
			word.WriteString(symbol)
		}
		return word.String()
	}, err
}
