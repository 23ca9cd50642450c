package compare

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"
)

const vplBlanks = " \t\n\v\f\r"

// vpl compares as Moodle VPL does: the form of the expected output says what kind it is.
func (r Rules) vpl(want, got []byte) (*Difference, error) {
	got = withoutReturns(got)
	trimmed := bytes.Trim(want, vplBlanks)
	unstarred, isStarred := bytes.CutPrefix(trimmed, []byte("*"))
	switch {
	case isQuoted(unstarred) && (!isStarred || len(unstarred) > 2):
		return vplExactly(unstarred[1:len(unstarred)-1], got, isStarred)
	case isSlashed(trimmed):
		expression, err := vplExpression(string(trimmed))
		if err != nil || expression.Match(got) {
			return nil, err
		}
		return unmatched(string(trimmed), got), nil
	case isAllNumbers(want):
		return vplInTurn("number", vplNumbersIn(want), vplNumbersIn(got), isStarred, isSameVPLNumber), nil
	default:
		isSameWord := func(a, b []byte) bool { return bytes.Equal(lower(a), lower(b)) }
		return vplInTurn("word", vplWordsIn(want), vplWordsIn(got), true, isSameWord), nil
	}
}

// withoutReturns drops carriage returns, unless they are the only line ends.
func withoutReturns(data []byte) []byte {
	if bytes.IndexByte(data, '\n') < 0 {
		return bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return bytes.ReplaceAll(data, []byte("\r"), nil)
}

func isQuoted(s []byte) bool { return len(s) > 1 && s[0] == '"' && s[len(s)-1] == '"' }

func isSlashed(s []byte) bool { return len(s) > 2 && s[0] == '/' && bytes.IndexByte(s[1:], '/') >= 0 }

// vplExactly forgives one last newline, after a text that has none.
func vplExactly(want, got []byte, onlyTheEnd bool) (*Difference, error) {
	if len(want) > 0 && want[len(want)-1] != '\n' {
		got = bytes.TrimSuffix(got, []byte("\n"))
	}
	if onlyTheEnd && bytes.HasSuffix(got, want) {
		return nil, nil //nolint:nilnil // There is no difference.
	}
	return Streams(bytes.NewReader(want), bytes.NewReader(got), Rules{Mode: Exact})
}

// itemsIn can go through an output's items more than once, and holds none of them.
type itemsIn func() (next func() (item, bool))

func (items itemsIn) count() (n int) {
	next := items()
	for _, more := next(); more; _, more = next() {
		n++
	}
	return n
}

func vplInTurn(noun string, want, got itemsIn, onlyTheEnd bool, same func(want, got []byte) bool) *Difference {
	printed := got()
	if onlyTheEnd {
		for range got.count() - want.count() {
			printed()
		}
	}
	return inTurn(noun, want(), printed, same)
}

// runsIn gives the runs of bytes that begin as starts says, go on as continues says, and pass keep.
func runsIn(data []byte, starts, continues func(byte) bool, keep func([]byte) bool) itemsIn {
	return func() func() (item, bool) {
		at := 0
		return func() (item, bool) {
			for at < len(data) {
				start := at
				at++
				if !starts(data[start]) {
					continue
				}
				for at < len(data) && continues(data[at]) {
					at++
				}
				if keep(data[start:at]) {
					return item{text: data[start:at], whole: data, start: start}, true
				}
			}
			return item{}, false
		}
	}
}

func vplWordsIn(data []byte) itemsIn {
	isInWord := func(c byte) bool { return isWordByte(c) || c >= 0x80 }
	return runsIn(data, isInWord, isInWord, func([]byte) bool { return true })
}

func vplNumbersIn(data []byte) itemsIn {
	starts := func(c byte) bool { return strings.IndexByte("0123456789+-.", c) >= 0 }
	continues := func(c byte) bool { return starts(c) || c == 'e' || c == 'E' }
	return runsIn(data, starts, continues, isVPLNumber)
}

// VPL takes the unfinished start of a number, such as - or 2e, for 0.
var (
	vplInteger = regexp.MustCompile(`^[+-]?\d*$`)
	vplDecimal = regexp.MustCompile(`^(?:[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d*)?|[+-]\.)$`)
)

func isVPLNumber(token []byte) bool { return vplInteger.Match(token) || vplDecimal.Match(token) }

func isAllNumbers(data []byte) bool {
	separates := func(c rune) bool { return strings.ContainsRune(vplBlanks+"*", c) }
	for token := range bytes.FieldsFuncSeq(data, separates) {
		if !isVPLNumber(token) {
			return false
		}
	}
	return true
}

// isSameVPLNumber holds an expected integer to that integer, and any other number to a tolerance.
func isSameVPLNumber(want, got []byte) bool {
	if vplInteger.Match(want) {
		return vplInteger.Match(got) && plainInteger(want) == plainInteger(got)
	}
	const tolerance = 1e-4
	a, _ := strconv.ParseFloat(string(want), 64)
	b, _ := strconv.ParseFloat(string(got), 64)
	if a == 0 {
		return math.Abs(b) < tolerance
	}
	return a == b || math.Abs((a-b)/a) < tolerance
}

// plainInteger is one spelling for each value, however large.
func plainInteger(token []byte) string {
	digits := string(bytes.TrimLeft(token, "+-0"))
	if digits != "" && token[0] == '-' {
		return "-" + digits
	}
	return digits
}
