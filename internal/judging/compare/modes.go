package compare

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"gavel/internal/base/message"
)

func differs(line int, want, got []byte) *Difference {
	d := &Difference{Message: message.New("differs_at_line", line)}
	d.Expected, d.Actual = excerpts(want, got)
	return d
}

func endsEarly(printed bool, expectedLine int, want []byte) *Difference {
	d := differs(0, want, nil)
	d.Message = message.New("output_ends_early", expectedLine)
	if !printed {
		d.Message = message.New("printed_nothing")
	}
	return d
}

func goesOn(line int, got []byte) *Difference {
	d := differs(0, nil, got)
	d.Message = message.New("extra_output", line)
	return d
}

// tokens compares token by token. With spaces, the white space must match as well.
func (r Rules) tokens(want, got *scanner, spaces bool) *Difference {
	printed := false
	for {
		// Most of an accepted output is the same byte for byte, and is passed in blocks.
		want.fill()
		got.fill()
		if !spaces && passEqualTokens(want, got) {
			printed = true
			continue
		}
		same := commonPrefix(want.window, got.window)
		for same > 0 && !isSpace[want.window[same-1]] {
			same--
		}
		if same > 0 {
			printed = printed || len(bytes.TrimSpace(got.window[:same])) > 0
			want.skip(same)
			got.skip(same)
			continue
		}
		if !spaces {
			want.skipSpace()
			got.skipSpace()
		}
		switch {
		case len(want.window) == 0 && len(got.window) == 0:
			return nil
		case spaces && (startsWithSpace(want.window) || startsWithSpace(got.window)):
			d := differs(got.line, want.window[:min(len(want.window), 8)], got.window[:min(len(got.window), 8)])
			if wanted, given := nextInk(want.window), nextInk(got.window); bytes.Equal(wanted, given) {
				d.Message = message.New("white_space_differs", got.line)
			}
			return d
		case len(got.window) == 0:
			return endsEarly(printed, want.line, want.piece())
		case len(want.window) == 0:
			return goesOn(got.line, got.piece())
		}
		printed = true
		for rules := r; ; rules.Numbers = false {
			a, b := want.piece(), got.piece()
			rules.Numbers = rules.Numbers && len(a) < pieceSize && len(b) < pieceSize
			if !rules.same(a, b) {
				return differs(got.line, a, b)
			}
			if len(a) < pieceSize {
				break
			}
		}
	}
}

// passEqualTokens passes the tokens that both windows hold whole and alike, whatever white space
// lies between them, eight bytes at a time. It reports whether there were any.
func passEqualTokens(want, got *scanner) bool {
	a, b := want.window, got.window
	// doneA and doneB lie just after the last token that was passed.
	var i, j, doneA, doneB int
	for i+8 <= len(a) && j+8 <= len(b) {
		differing := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[j:])
		if differing == 0 {
			if i, j = i+8, j+8; i-doneA > 256 {
				break // Blocks are faster.
			}
			continue
		}
		alike := bits.TrailingZeros64(differing) / 8
		i, j = i+alike, j+alike
		// The difference must not be inside a token, nor end one of them alone.
		if between := i == 0 || isSpace[a[i-1]]; !isSpace[a[i]] && !isSpace[b[j]] || !between && isSpace[a[i]] != isSpace[b[j]] {
			break
		}
		doneA, doneB = i, j
		for i < len(a) && isSpace[a[i]] {
			i++
		}
		for j < len(b) && isSpace[b[j]] {
			j++
		}
	}
	if len(bytes.TrimSpace(a[:doneA])) == 0 {
		return false
	}
	want.skip(doneA)
	got.skip(doneB)
	return true
}

func startsWithSpace(s []byte) bool { return len(s) > 0 && isSpace[s[0]] }

func (r Rules) lines(want, got *scanner) *Difference {
	var a, b []byte
	for line, printed := 1, false; ; line++ {
		var moreWanted, morePrinted bool
		a, moreWanted = want.nextLine(a[:0])
		b, morePrinted = got.nextLine(b[:0])
		switch {
		case !moreWanted && !morePrinted:
			return nil
		case r.sameLine(a, b):
			printed = printed || len(b) > 0
		case !morePrinted:
			return endsEarly(printed, line, a)
		case !moreWanted:
			return goesOn(line, b)
		default:
			return differs(line, a, b)
		}
	}
}

func (r Rules) sameLine(want, got []byte) bool {
	if r.Numbers && !bytes.Equal(want, got) {
		return slices.EqualFunc(bytes.Fields(want), bytes.Fields(got), r.same)
	}
	return r.same(want, got)
}

// unordered matches lines as a multiset. Empty lines do not count.
func (r Rules) unordered(want, got *scanner) *Difference {
	key := func(line []byte) string {
		if r.IgnoreCase {
			line = lower(line)
		}
		return string(line)
	}
	var order []string
	owed := map[string]int{}
	for line, ok := want.nextLine(nil); ok; line, ok = want.nextLine(line[:0]) {
		if k := key(line); k != "" {
			if owed[k]++; owed[k] == 1 {
				order = append(order, k)
			}
		}
	}
	number := 0
	for line, ok := got.nextLine(nil); ok; line, ok = got.nextLine(line[:0]) {
		number++
		if k := key(line); k != "" {
			if owed[k]--; owed[k] < 0 {
				d := differs(0, nil, line)
				d.Message = message.New("unexpected_line", number)
				return d
			}
		}
	}
	for _, k := range order {
		if owed[k] > 0 {
			d := differs(0, []byte(k), nil)
			d.Message = message.New("expected_line_missing")
			return d
		}
	}
	return nil
}

// nextInk is the first byte that is no white space, if there is one.
func nextInk(window []byte) []byte {
	rest := bytes.TrimSpace(window)
	return rest[:min(len(rest), 1)]
}
