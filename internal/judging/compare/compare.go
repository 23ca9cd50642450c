// Package compare decides whether a program's output is the expected one.
package compare

import (
	"bytes"
	"io"
	"math"
	"math/big"
	"strconv"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
)

// Mode is the unit in which outputs are compared.
type Mode string

// The modes.
const (
	// Tokens ignores the amount and kind of white space.
	Tokens Mode = "tokens"
	// Lines ignores only blanks at the end of a line, and empty lines at the end.
	Lines Mode = "lines"
	// Unordered is Lines, in any order.
	Unordered Mode = "unordered"
	// Exact ignores nothing.
	Exact Mode = "exact"
	// OnlyNumbers ignores all but the numbers, and compares those by value.
	OnlyNumbers Mode = "numbers"
	// Words ignores all but the letters and digits, and ignores letter case.
	Words Mode = "words"
	// Contains looks for each expected line in the output, in order.
	Contains Mode = "contains"
	// Regex takes the expected output for a regular expression.
	Regex Mode = "regex"
	// VPL takes the expected output for numbers, words, an exact text or a regular expression, as Moodle VPL does.
	VPL Mode = "vpl"
)

// Modes lists the values of a manifest's compare.
func Modes() []Mode {
	return []Mode{Tokens, Lines, Unordered, Exact, OnlyNumbers, Words, Contains, Regex, VPL}
}

// IsLoose reports a mode that looks for something in an output, and lets the rest be.
func (m Mode) IsLoose() bool { return m == OnlyNumbers || m == Words || m == Contains || m.IsPattern() }

// IsPattern reports a mode whose expected outputs are written by hand, since they are not what a solver prints.
func (m Mode) IsPattern() bool { return m == Regex || m == VPL }

// TakesTolerance reports a mode in which numbers are paired, so that they can be near each other.
func (m Mode) TakesTolerance() bool { return m == OnlyNumbers || !m.IsLoose() && m != Unordered }

// Rules say which outputs count as the same.
type Rules struct {
	Mode Mode
	// IgnoreCase treats A to Z as a to z.
	IgnoreCase bool
	// Numbers makes tokens that are numbers match when they are within either tolerance.
	Numbers            bool
	Absolute, Relative float64
}

// Difference is the first place where two outputs disagree.
type Difference struct {
	// Message says where, and holds nothing of either output.
	Message message.Message
	// place is the path to the element that differs in a value, such as [2][0], or "".
	place string
	// Expected and Actual are short excerpts. One is empty if that output had ended.
	Expected, Actual string
}

// Streams compares two outputs, and returns nil if they match. Tokens and Exact
// need constant memory, Lines one line, Unordered the expected output, and a loose mode both outputs.
func Streams(expected, actual io.Reader, rules Rules) (*Difference, error) {
	if rules.Mode.IsLoose() {
		return rules.loosely(expected, actual)
	}
	want, got := newScanner(expected), newScanner(actual)
	defer want.release()
	defer got.release()
	var difference *Difference
	switch rules.Mode {
	case Lines:
		difference = rules.lines(want, got)
	case Unordered:
		difference = rules.unordered(want, got)
	case Exact:
		difference = rules.tokens(want, got, true)
	default:
		difference = rules.tokens(want, got, false)
	}
	if want.err != nil {
		return nil, want.err
	}
	return difference, got.err
}

// same compares two tokens.
func (r Rules) same(want, got []byte) bool {
	if bytes.Equal(want, got) || r.IgnoreCase && len(want) == len(got) && bytes.Equal(lower(want), lower(got)) {
		return true
	}
	if !r.Numbers {
		return false
	}
	a, okA := parseNumber(want)
	b, okB := parseNumber(got)
	if !okA || !okB {
		return false
	}
	distance := math.Abs(a - b)
	allowed := r.allowance(a, b)
	// Large numbers lose more in the rounding to binary than the tolerance allows. Then their digits decide.
	rounding := 0x1p-51 * max(math.Abs(a), math.Abs(b))
	if math.Abs(distance-allowed) <= rounding {
		distance = exactDistance(want, got)
	}
	return distance <= allowed
}

// exactDistance subtracts two numbers before it rounds. It is infinite for one of absurd length.
func exactDistance(want, got []byte) float64 {
	a, okA := parseExactly(want)
	b, okB := parseExactly(got)
	if !okA || !okB {
		return math.Inf(1)
	}
	distance, _ := a.Sub(a, b).Float64()
	return math.Abs(distance)
}

func parseExactly(token []byte) (*big.Rat, bool) {
	// Any double fits, written in full.
	const longest = 2000
	// A number such as 1e-999999 would take far more room than its token.
	if rough, _ := parseNumber(token); rough == 0 {
		return new(big.Rat), true
	}
	if len(token) > longest {
		return nil, false
	}
	return new(big.Rat).SetString(string(token))
}

func (r Rules) near(want, got float64) bool { return math.Abs(want-got) <= r.allowance(want, got) }

// allowance is how far apart two numbers may be.
func (r Rules) allowance(want, got float64) float64 {
	// The slack covers the rounding of both numbers to binary, so that an
	// error of exactly the tolerance passes.
	tolerance := max(r.Absolute, r.Relative*math.Abs(want))
	slack := min(0x1p-52*max(math.Abs(want), math.Abs(got)), tolerance/1024)
	return tolerance + slack
}

// parseNumber takes finite decimals only: not nan, inf, hexadecimal or underscores.
func parseNumber(token []byte) (float64, bool) {
	for _, b := range token {
		if (b < '0' || b > '9') && b != '.' && b != '-' && b != '+' && b != 'e' && b != 'E' {
			return 0, false
		}
	}
	number, err := strconv.ParseFloat(string(token), 64)
	return number, err == nil
}

func lower(s []byte) []byte {
	out := bytes.Clone(s)
	for i, b := range out {
		if 'A' <= b && b <= 'Z' {
			out[i] = b + 'a' - 'A'
		}
	}
	return out
}

// excerpts cuts two long texts down to the part around their first difference.
func excerpts(want, got []byte) (expected, actual string) {
	const before, length = 20, 60
	start := 0
	if len(want) > length || len(got) > length {
		start = max(0, commonPrefix(want, got)-before)
	}
	for start > 0 && want[start]&0xC0 == 0x80 {
		start--
	}
	cut := func(s []byte) string {
		if start > 0 {
			return "…" + text.Clip(string(s[start:min(len(s), start+2*length)]), length)
		}
		return text.Clip(string(s[:min(len(s), 2*length)]), length)
	}
	return cut(want), cut(got)
}

func commonPrefix(a, b []byte) int {
	n, i := min(len(a), len(b)), 0
	for _, block := range [...]int{1024, 32} {
		for i+block <= n && bytes.Equal(a[i:i+block], b[i:i+block]) {
			i += block
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}
