package compare

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
)

// contains looks for each expected line after the one before it. Any run of blanks matches any other.
func (r Rules) contains(want, got []byte) *Difference {
	searched := r.plain(got)
	from, number := 0, 0
	for line := range bytes.Lines(want) {
		number++
		wanted := r.plain(line)
		if len(wanted) == 0 {
			continue
		}
		found := indexAlone(searched, wanted, from)
		if found < 0 {
			d := differs(0, bytes.TrimSpace(line), nil)
			d.Actual = "…" + text.Clip(string(searched[from:min(len(searched), from+240)]), 60)
			d.Message = message.New("line_not_found", number)
			if indexAlone(searched, wanted, 0) >= 0 {
				d.Message = message.New("line_out_of_order", number)
			}
			return d
		}
		from = found + len(wanted)
	}
	return nil
}

// plain makes each run of blanks one blank, and trims the ends.
func (r Rules) plain(data []byte) []byte {
	if r.IgnoreCase {
		data = lower(data)
	}
	kept := make([]byte, 0, len(data))
	isInRun := false
	for _, c := range bytes.TrimSpace(data) {
		isBlank := c == ' ' || c == '\t' || c == '\r'
		if !isBlank {
			kept = append(kept, c)
		} else if !isInRun {
			kept = append(kept, ' ')
		}
		isInRun = isBlank
	}
	return kept
}

// indexAlone finds a text where it is not part of a longer word or number. It gives -1 if there is no such place.
// It is Knuth, Morris and Pratt's search, since to start afresh after each place that is refused takes quadratic time.
func indexAlone(data, wanted []byte, from int) int {
	// border[i] is the length of the longest proper prefix of wanted[:i+1] that also ends it.
	border := make([]int, len(wanted))
	extend := func(matched int, next byte) int {
		for matched > 0 && wanted[matched] != next {
			matched = border[matched-1]
		}
		if wanted[matched] == next {
			matched++
		}
		return matched
	}
	for i := 1; i < len(wanted); i++ {
		border[i] = extend(border[i-1], wanted[i])
	}
	matched := 0
	for i := from; i < len(data); i++ {
		matched = extend(matched, data[i])
		if matched < len(wanted) {
			continue
		}
		start := i + 1 - matched
		if !continuesAt(data, start) && !continuesAt(data, i+1) {
			return start
		}
		matched = border[matched-1]
	}
	return -1
}

// continuesAt reports whether a word or a number runs on across the place before byte i.
func continuesAt(data []byte, i int) bool {
	if i == 0 || i == len(data) {
		return false
	}
	before, _ := utf8.DecodeLastRune(data[:i])
	after, _ := utf8.DecodeRune(data[i:])
	switch {
	case isDigitAt(data, i) && (before == '-' || before == '.'):
		return numberEnd(data, i-1) > i || (before == '.' && isDigitAt(data, i-2))
	case isDigitAt(data, i-1) && after == '.':
		return isDigitAt(data, i+1)
	case unicode.IsDigit(before) != unicode.IsDigit(after):
		// Many scripts put a word right beside a number, as in 5입니다.
		return isWordByte(data[i-1]) && isWordByte(data[i])
	}
	return isLetterOrDigit(before) && isLetterOrDigit(after)
}
