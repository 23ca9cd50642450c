package compare

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type atomKind int

const (
	numberAtom atomKind = iota
	letterAtom
	punctuationAtom
	blankAtom
	newlineAtom
)

// An atom is a whole number with its sign and decimals, or else one character.
type atom struct {
	kind atomKind
	text []byte
}

func (a atom) isSpace() bool { return a.kind == blankAtom || a.kind == newlineAtom }

func isInvisible(c rune) bool { return unicode.IsSpace(c) || unicode.In(c, unicode.Cc, unicode.Cf) }

func atomsOf(data []byte) []atom {
	atoms := make([]atom, 0, len(data))
	for i := 0; i < len(data); {
		kind, end := numberAtom, numberEnd(data, i)
		if end == i {
			c, size := utf8.DecodeRune(data[i:])
			kind, end = kindOf(c), i+size
		}
		atoms = append(atoms, atom{kind: kind, text: data[i:end]})
		i = end
	}
	return atoms
}

func kindOf(c rune) atomKind {
	switch {
	case c == '\n':
		return newlineAtom
	case isInvisible(c):
		return blankAtom
	case isLetterOrDigit(c), c == utf8.RuneError:
		return letterAtom
	}
	return punctuationAtom
}

// linesOf parts atoms at newlines, and leaves out lines that are blank.
func linesOf(atoms []atom) [][]atom {
	var lines [][]atom
	for len(atoms) > 0 {
		end := slices.IndexFunc(atoms, func(a atom) bool { return a.kind == newlineAtom })
		if end < 0 {
			end = len(atoms)
		}
		if slices.ContainsFunc(atoms[:end], func(a atom) bool { return !a.isSpace() }) {
			lines = append(lines, atoms[:end])
		}
		atoms = atoms[min(end+1, len(atoms)):]
	}
	return lines
}

func spell(atoms []atom) string {
	var spelt strings.Builder
	for _, a := range atoms {
		spelt.Write(a.text)
	}
	return spelt.String()
}

// differingLines gives the first lines in which two outputs differ, with their invisible characters shown.
func differingLines(want, got []byte, rules Rules) (expected, actual string) {
	for {
		a, b := firstLine(want), firstLine(got)
		isSame := bytes.Equal(a, b)
		if rules.Mode == Tokens {
			isSame = slices.EqualFunc(bytes.Fields(a), bytes.Fields(b), rules.same)
		}
		if !isSame || len(a)+len(b) == 0 {
			return excerpts([]byte(showInvisible(a)), []byte(showInvisible(b)))
		}
		want, got = want[len(a):], got[len(b):]
	}
}

func firstLine(data []byte) []byte {
	for line := range bytes.Lines(data) {
		return line
	}
	return nil
}

var visibleForms = map[rune]string{' ': "·", '\t': "→", '\n': "↵", '\r': "␍"}

func showInvisible(line []byte) string {
	var shown strings.Builder
	for _, c := range string(line) {
		switch form, known := visibleForms[c]; {
		case known:
			shown.WriteString(form)
		case isInvisible(c):
			fmt.Fprintf(&shown, "<U+%04X>", c)
		default:
			shown.WriteRune(c)
		}
	}
	return shown.String()
}
