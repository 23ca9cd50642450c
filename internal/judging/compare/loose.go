package compare

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"unicode"
	"unicode/utf8"

	"gavel/internal/base/message"
	"gavel/internal/base/text"

	"golang.org/x/text/unicode/norm"
)

// loosely compares two whole outputs in one of the modes that look for something in them.
func (r Rules) loosely(expected, actual io.Reader) (*Difference, error) {
	want, err := io.ReadAll(expected)
	if err != nil {
		return nil, err
	}
	got, err := io.ReadAll(actual)
	if err != nil {
		return nil, err
	}
	switch r.Mode {
	case OnlyNumbers:
		r.Numbers = true
		return inTurn("number", numbersIn(want), numbersIn(got), r.same), nil
	case Words:
		return inTurn("letter_or_digit", lettersIn(want), lettersIn(got), bytes.EqualFold), nil
	case Contains:
		return r.contains(want, got), nil
	case VPL:
		return r.vpl(want, got)
	default:
		return r.matches(want, got)
	}
}

// An item is a part of an output that counts.
type item struct {
	text []byte
	// whole is the output, and start the item's place in it.
	whole []byte
	start int
}

func (i item) line() int { return 1 + bytes.Count(i.whole[:i.start], []byte{'\n'}) }

// inItsLine is the item with what follows it on its line, after a little of what comes before.
func (i item) inItsLine() string {
	const before, length = 20, 60
	from := max(bytes.LastIndexByte(i.whole[:i.start], '\n')+1, i.start-before)
	rest, _, _ := bytes.Cut(i.whole[from:min(len(i.whole), from+4*length)], []byte{'\n'})
	return text.Clip(string(bytes.ToValidUTF8(rest, nil)), length)
}

// inTurn compares two outputs' items, one pair at a time. The noun is the code for one item.
func inTurn(noun string, want, got func() (item, bool), same func(want, got []byte) bool) *Difference {
	for {
		a, moreWanted := want()
		b, morePrinted := got()
		switch {
		case !moreWanted && !morePrinted:
			return nil
		case !morePrinted:
			return &Difference{Message: message.New("item_missing", message.New(noun), a.line()), Expected: a.inItsLine()}
		case !moreWanted:
			return &Difference{Message: message.New("extra_item", message.New(noun), b.line()), Actual: b.inItsLine()}
		case !same(a.text, b.text):
			where := message.New("item_differs", message.New(noun), b.line())
			return &Difference{Message: where, Expected: a.inItsLine(), Actual: b.inItsLine()}
		}
	}
}

// numbersIn gives an output's numbers, one with each call.
func numbersIn(data []byte) func() (item, bool) {
	at := 0
	return func() (item, bool) {
		for ; at < len(data); at++ {
			if end := numberEnd(data, at); end > at {
				found := item{text: data[at:end], whole: data, start: at}
				at = end
				return found, true
			}
		}
		return item{}, false
	}
}

func isDigitAt(data []byte, i int) bool {
	return 0 <= i && i < len(data) && '0' <= data[i] && data[i] <= '9'
}

func digitsEnd(data []byte, i int) int {
	for isDigitAt(data, i) {
		i++
	}
	return i
}

// numberEnd is where a number that starts at i ends, or i if none does.
// A sign or a point starts one only where it does not join two things, as in 1-2, No.5 or ...5.
func numberEnd(data []byte, i int) int {
	joins := i > 0 && (isWordByte(data[i-1]) || data[i-1] == data[i])
	end := i
	if (data[end] == '-' || data[end] == '+') && !joins {
		end++
	}
	digits := end
	end = digitsEnd(data, end)
	if end < len(data) && data[end] == '.' && isDigitAt(data, end+1) && (end > digits || !joins) {
		end = digitsEnd(data, end+1)
	}
	if end == digits {
		return i
	}
	if end+1 < len(data) && data[end]|0x20 == 'e' {
		exponent := end + 1
		if data[exponent] == '-' || data[exponent] == '+' {
			exponent++
		}
		if isDigitAt(data, exponent) {
			return digitsEnd(data, exponent)
		}
	}
	return end
}

func isWordByte(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

func isLetterOrDigit(c rune) bool { return unicode.In(c, unicode.Letter, unicode.Number, unicode.Mark) }

// lettersIn gives an output's letters and digits, one with each call.
func lettersIn(data []byte) func() (item, bool) {
	data = norm.NFC.Bytes(data)
	at := 0
	return func() (item, bool) {
		for at < len(data) {
			c, size := utf8.DecodeRune(data[at:])
			at += size
			// A byte that is not UTF-8 may well be a letter.
			if isLetterOrDigit(c) || c == utf8.RuneError {
				return item{text: data[at-size : at], whole: data, start: at - size}, true
			}
		}
		return item{}, false
	}
}

// CheckPattern finds any mistake in an expected output, in a mode that takes it for a pattern.
func (r Rules) CheckPattern(expected []byte) (err error) {
	if r.Mode == VPL {
		_, err = r.vpl(expected, nil)
	} else {
		_, err = r.expression(expected)
	}
	return err
}

// expression compiles an expected output of the mode Regex.
func (r Rules) expression(expected []byte) (*regexp.Regexp, error) {
	source := string(bytes.TrimRight(expected, "\n"))
	if r.IgnoreCase {
		source = "(?i)" + source
	}
	return regexp.Compile(source)
}

func (r Rules) matches(want, got []byte) (*Difference, error) {
	expression, err := r.expression(want)
	if err != nil {
		return nil, fmt.Errorf("the expected output is not a regular expression: %w", err)
	}
	got = bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n"))
	// Whoever writes $ does not think of the newline that ends an output, and whoever writes \n does.
	if expression.Match(got) || expression.Match(bytes.TrimRight(got, " \t\n")) {
		return nil, nil //nolint:nilnil // There is no difference.
	}
	return unmatched(expression.String(), got), nil
}

func unmatched(pattern string, got []byte) *Difference {
	return &Difference{
		Message:  message.New("pattern_mismatch"),
		Expected: text.Clip(pattern, 60),
		Actual:   text.Clip(string(got[:min(len(got), 240)]), 60),
	}
}
