package shape

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"gavel/internal/course/document"
	"gavel/internal/course/value"
)

// An alphabet is the symbols that a string, a grid or a choice is made of.
type alphabet struct {
	path    string
	spelt   string
	symbols []string
	// values are the symbols as an Input holds them. A grid's digits are numbers.
	values []Value
	index  map[Value]int
	// ascii marks the symbols that are one byte, which are quicker to look up here.
	ascii [utf8.RuneSelf]bool
}

func newAlphabet(path, spelt string, symbols []string, digitsAreNumbers bool) alphabet {
	a := alphabet{path: path, spelt: spelt, index: map[Value]int{}}
	for _, symbol := range symbols {
		v := symbolValue(symbol, digitsAreNumbers)
		if _, twice := a.index[v]; !twice {
			a.index[v] = len(a.values)
			a.symbols = append(a.symbols, symbol)
			a.values = append(a.values, v)
		}
		if len(symbol) == 1 && symbol[0] < utf8.RuneSelf {
			a.ascii[symbol[0]] = true
		}
	}
	return a
}

func (a *alphabet) has(v Value) bool {
	if len(a.values) <= 4 {
		return slices.Contains(a.values, v)
	}
	_, known := a.index[v]
	return known
}

func (a *alphabet) hasChar(c rune) bool {
	if c < utf8.RuneSelf {
		return a.ascii[c]
	}
	return a.has(string(c))
}

// readWeights reads how often each symbol is drawn, as running totals. A symbol that is left out has the given weight.
func (a *alphabet) readWeights(n document.Node, unlisted float64) ([]uint64, error) {
	weights := slices.Repeat([]float64{unlisted}, len(a.symbols))
	err := n.EachPair(func(entry document.Pair) error {
		i := slices.Index(a.symbols, entry.Name)
		if i < 0 {
			return entry.Key.Errorf("%q is not one of the symbols of %s, which are %s", entry.Name, a.path, a.spelt)
		}
		return document.Amount(&weights[i])(entry.Value)
	})
	if err != nil {
		return nil, err
	}
	var total uint64
	totals := make([]uint64, len(weights))
	for i, weight := range weights {
		total += uint64(math.Round(min(weight, 1e8) * 1e6))
		totals[i] = total
	}
	if total == 0 {
		return nil, n.Errorf("give some symbol a weight above 0")
	}
	return totals, nil
}

// only gives running totals by which one symbol alone is drawn.
func (a *alphabet) only(symbol int) []uint64 {
	totals := make([]uint64, len(a.symbols))
	for i := symbol; i < len(totals); i++ {
		totals[i] = 1
	}
	return totals
}

// allDigits reports whether every symbol is held as a number.
func (a *alphabet) allDigits() bool {
	return !slices.ContainsFunc(a.values, func(v Value) bool { return stringOf(v) != "" })
}

// firstVisible is the first symbol that is not a space, if there is one.
func (a *alphabet) firstVisible() string {
	for _, symbol := range a.symbols {
		if symbol != " " {
			return symbol
		}
	}
	return a.symbols[0]
}

func symbolValue(symbol string, digitsAreNumbers bool) Value {
	if digitsAreNumbers && len(symbol) == 1 && '0' <= symbol[0] && symbol[0] <= '9' {
		return int64(symbol[0] - '0')
	}
	return symbol
}

func readAlphabet(into *alphabet, path string, isGrid bool) document.Reader {
	return document.Parsed(into, func(spelt string) (alphabet, error) {
		symbols, err := parseSymbols(spelt, isGrid)
		if err != nil {
			return alphabet{}, err
		}
		return newAlphabet(path, spelt, symbols, isGrid), nil
	})
}

// parseSymbols reads characters and ranges such as a-z.
func parseSymbols(spelt string, isGrid bool) ([]string, error) {
	var symbols []string
	for chars := []rune(spelt); len(chars) > 0; {
		taken := 1
		if startsWithRange(chars) {
			taken = 3
		}
		first, last := chars[0], chars[taken-1]
		if last < first || last-first > 1<<16 {
			return nil, fmt.Errorf("%c-%c is not a range; write it like a-z", first, last)
		}
		for c := first; c <= last; c++ {
			if unicode.IsControl(c) || (isGrid && c == ' ') {
				return nil, fmt.Errorf("%q cannot be a symbol; list the symbols with nothing between them", c)
			}
			symbols = append(symbols, string(c))
		}
		chars = chars[taken:]
	}
	if len(symbols) == 0 {
		return nil, errors.New("list at least one symbol")
	}
	return symbols, nil
}

// startsWithRange reports a dash that joins two letters or digits, or leads up to ~. Any other dash is itself.
func startsWithRange(chars []rune) bool {
	if len(chars) < 3 || chars[1] != '-' {
		return false
	}
	return chars[2] == '~' || (isAlphanumeric(chars[0]) && isAlphanumeric(chars[2]))
}

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

// areChars reports whether a function's char can hold every symbol.
func (a *alphabet) areChars() bool {
	return !slices.ContainsFunc(a.symbols, func(symbol string) bool { return !value.IsChar(symbol) })
}
