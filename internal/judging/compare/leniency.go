package compare

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A leniency is a problem's rules, loosened to forgive some slips.
type leniency struct {
	rules Rules
	slips []Slip
}

func (l leniency) allows(slip Slip) bool { return slices.Contains(l.slips, slip) }

func (l leniency) without(slip Slip) leniency {
	l.slips = slices.DeleteFunc(slices.Clone(l.slips), func(other Slip) bool { return other == slip })
	return l
}

func (l leniency) matches(wanted, printed []atom) bool {
	skipsText := l.allows(Prompt) || l.allows(ExtraLines)
	isUnordered := l.allows(LineOrder) || l.rules.Mode == Unordered
	if !skipsText && !isUnordered {
		return l.sameText(wanted, printed)
	}
	// Going by lines would overlook a missing newline at the end.
	if l.rules.Mode == Exact && !l.allows(Spacing) && spell(trailingSpace(wanted)) != spell(trailingSpace(printed)) {
		return false
	}
	wantedLines, printedLines := linesOf(wanted), linesOf(printed)
	if len(wantedLines) == 0 {
		return false
	}
	if skipsText {
		return l.findsLines(wantedLines, printedLines)
	}
	return slices.EqualFunc(l.sorted(wantedLines), l.sorted(printedLines), l.sameText)
}

func trailingSpace(atoms []atom) []atom {
	start := len(atoms)
	for start > 0 && atoms[start-1].isSpace() {
		start--
	}
	return atoms[start:]
}

func (l leniency) sameText(wanted, printed []atom) bool {
	if l.allows(Punctuation) && swapsOperators(wanted, printed) {
		return false
	}
	wanted = l.counted(wanted)
	// An answer that is all punctuation, such as a drawing, is not forgiven its punctuation.
	if l.allows(Punctuation) && !slices.ContainsFunc(wanted, func(a atom) bool { return !a.isSpace() }) {
		return false
	}
	return slices.EqualFunc(wanted, l.counted(printed), l.same)
}

// swapsOperators finds another result, such as 3 > 5 for 3 < 5, that would pass for a slip of punctuation.
func swapsOperators(wanted, printed []atom) bool {
	got := operatorsIn(printed)
	if got == "" {
		return false
	}
	want := operatorsIn(wanted)
	return want != "" && want != got
}

func operatorsIn(atoms []atom) string {
	var found []byte
	for i, a := range atoms {
		isBeforeEquals := i+1 < len(atoms) && atoms[i+1].text[0] == '='
		switch c := a.text[0]; {
		case a.kind != punctuationAtom:
		case isBeforeEquals && strings.IndexByte("<>!=", c) >= 0:
			found = append(found, c, '=')
		case strings.IndexByte("<>+-*/%^", c) >= 0:
			found = append(found, c)
		}
	}
	return string(found)
}

// counted leaves out the atoms that do not count.
func (l leniency) counted(atoms []atom) []atom {
	kept := make([]atom, 0, len(atoms))
	for _, a := range atoms {
		isForgiven := a.isSpace() && l.allows(Spacing) || a.kind == punctuationAtom && l.allows(Punctuation)
		if !isForgiven {
			kept = l.appendByMode(kept, a)
		}
	}
	if l.rules.Mode == Exact {
		return kept
	}
	return kept[:len(kept)-len(trailingSpace(kept))]
}

var oneBlank = atom{kind: blankAtom, text: []byte{' '}}

// appendByMode leaves out the white space that the problem's own mode ignores.
func (l leniency) appendByMode(kept []atom, next atom) []atom {
	isOrdinarySpace := len(next.text) == 1 && isSpace[next.text[0]]
	switch {
	case l.rules.Mode == Exact || !isOrdinarySpace:
		return append(kept, next)
	case l.rules.Mode == Tokens && (len(kept) == 0 || kept[len(kept)-1].isSpace()):
		return kept
	case l.rules.Mode == Tokens:
		return append(kept, oneBlank)
	}
	for next.kind == newlineAtom && len(kept) > 0 && kept[len(kept)-1].kind == blankAtom {
		kept = kept[:len(kept)-1]
	}
	return append(kept, next)
}

func (l leniency) same(want, got atom) bool {
	switch {
	case want.kind != got.kind:
		return false
	case l.rules.same(want.text, got.text):
		return true
	case want.kind == numberAtom:
		return l.sameNumber(want.text, got.text)
	}
	return l.allows(LetterCase) && bytes.EqualFold(want.text, got.text)
}

func (l leniency) sameNumber(want, got []byte) bool {
	if l.allows(LeadingZeros) && bytes.Equal(bytes.TrimLeft(want, "0"), bytes.TrimLeft(got, "0")) {
		return true
	}
	wantedPlaces, printedPlaces := decimalPlaces(want), decimalPlaces(got)
	if !l.allows(Decimals) || wantedPlaces == printedPlaces {
		return false
	}
	// A whole number in place of 2.5 comes of a whole-number division, and not of a format.
	rounding := Rules{Numbers: true}
	if min(wantedPlaces, printedPlaces) > 0 {
		rounding.Absolute = 0.5 * max(lastPlaceValue(want), lastPlaceValue(got))
	}
	return rounding.same(want, got)
}

func decimalPlaces(number []byte) int {
	_, fraction, _ := bytes.Cut(number, []byte{'.'})
	return digitsEnd(fraction, 0)
}

// lastPlaceValue is what the last digit of a number counts, such as 0.01 in 2.33, and 10 in 2.33e3.
func lastPlaceValue(number []byte) float64 {
	_, written, _ := strings.Cut(strings.ToLower(string(number)), "e")
	exponent, _ := strconv.ParseInt(written, 10, 16) // It is 0 if there is none.
	value := math.Pow10(int(exponent) - decimalPlaces(number))
	// No rounding explains a number that is out of range.
	if math.IsInf(value, 0) {
		return 0
	}
	return value
}

func (l leniency) sorted(lines [][]atom) [][]atom {
	type keyed struct {
		key  string
		line []atom
	}
	all := make([]keyed, len(lines))
	for i, line := range lines {
		all[i] = keyed{key: strings.ToLower(spell(l.counted(line))), line: line}
	}
	slices.SortFunc(all, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	for i := range all {
		lines[i] = all[i].line
	}
	return lines
}

// findsLines reports whether the expected lines are printed in order, with only prompts or extra lines beside them.
func (l leniency) findsLines(wanted, printed [][]atom) bool {
	visible := l.countVisible(wanted[0])
	for _, line := range printed {
		switch {
		case len(wanted) > 0 && l.endsWith(line, wanted[0], visible):
			wanted = wanted[1:]
			if len(wanted) > 0 {
				visible = l.countVisible(wanted[0])
			}
		case l.allows(ExtraLines):
		case !l.allows(Prompt) || !isPrompt(line, false) || len(wanted) == 0:
			return false
		}
	}
	return len(wanted) == 0
}

func (l leniency) isVisible(a atom) bool {
	return !a.isSpace() && (a.kind != punctuationAtom || !l.allows(Punctuation))
}

func (l leniency) countVisible(atoms []atom) (count int) {
	for _, a := range atoms {
		if l.isVisible(a) {
			count++
		}
	}
	return count
}

// endsWith reports whether a line is the wanted one, which has so many visible atoms, perhaps after a prompt.
func (l leniency) endsWith(line, wanted []atom, visible int) bool {
	// The wanted text can only start where just as many are left.
	start := len(line)
	for ; visible > 0 && start > 0; start-- {
		if l.isVisible(line[start-1]) {
			visible--
		}
	}
	switch {
	case visible > 0:
		return false
	case l.sameText(wanted, line):
		return true
	}
	return l.allows(Prompt) && isPrompt(line[:start], wanted[0].kind == letterAtom) && l.sameText(wanted, line[start:])
}

// isPrompt tells a request for input from a value on show, and from words that change
// the words after them, as "it is not" does.
func isPrompt(atoms []atom, wordsFollow bool) bool {
	const leastWords = 3
	said := strings.TrimSpace(spell(atoms))
	hasLetters := slices.ContainsFunc(atoms, func(a atom) bool { return a.kind == letterAtom })
	last, _ := utf8.DecodeLastRuneInString(said)
	if strings.ContainsRune(":?>：？", last) {
		return hasLetters || last == '>'
	}
	return hasLetters && !wordsFollow && !unicode.IsDigit(last) && len(strings.Fields(said)) >= leastWords
}
