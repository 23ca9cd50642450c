package compare

import (
	"bytes"
	"slices"

	"gavel/internal/base/message"
)

// NearMissSize is the length up to which outputs are searched for a near miss.
const NearMissSize = 16 << 10

// A Slip is one way in which a wrong output would be right under a looser rule.
type Slip string

// The slips, as a manifest's near_miss names them.
const (
	Spacing      Slip = "spacing"
	LetterCase   Slip = "case"
	Punctuation  Slip = "punctuation"
	Decimals     Slip = "decimals"
	LeadingZeros Slip = "zeros"
	Prompt       Slip = "prompt"
	ExtraLines   Slip = "extra_lines"
	LineOrder    Slip = "order"
	// Wording is an output whose numbers are all right, and whose words are not.
	Wording Slip = "wording"
)

// SlipsOfForm lists the slips that hardly ever hide a wrong result.
func SlipsOfForm() []Slip {
	return []Slip{Spacing, LetterCase, Punctuation, Decimals, LeadingZeros, Prompt}
}

// Slips lists them all.
func Slips() []Slip { return append(SlipsOfForm(), ExtraLines, LineOrder, Wording) }

// A NearMiss is a wrong output that only slips part from the expected one.
type NearMiss struct {
	Kinds []Slip
	// Expected and Actual are the first lines that differ, with their invisible characters shown.
	Expected, Actual string
}

// Reason names the slips, and holds nothing of either output.
func (m *NearMiss) Reason() message.Message {
	slips := message.New("slip_" + string(m.Kinds[0]))
	for i, kind := range m.Kinds[1:] {
		joiner := "list_comma"
		if i == len(m.Kinds)-2 {
			joiner = "list_and"
		}
		slips = message.New(joiner, slips, message.New("slip_"+string(kind)))
	}
	return message.New("near_miss", slips)
}

// FindNearMiss names the fewest slips by which an output that the rules reject differs, or returns nil.
func FindNearMiss(want, got []byte, rules Rules) *NearMiss {
	if rules.Mode.IsLoose() {
		return nil
	}
	kinds := findSlips(want, got, rules)
	if len(kinds) == 0 {
		return nil
	}
	miss := &NearMiss{Kinds: kinds}
	miss.Expected, miss.Actual = differingLines(want, got, rules)
	return miss
}

func findSlips(want, got []byte, rules Rules) []Slip {
	ofAtoms := []Slip{Decimals, LeadingZeros, Punctuation, LetterCase, Spacing}
	wanted, printed := atomsOf(want), atomsOf(got)
	for _, ofLines := range [][]Slip{nil, {Prompt}, {Prompt, ExtraLines}, {LineOrder}} {
		allowed := leniency{rules: rules, slips: slices.Concat(ofLines, ofAtoms)}
		if !allowed.matches(wanted, printed) {
			continue
		}
		// Extra lines are tried without first, so that a prompt on a line of its own is called a prompt.
		for _, slip := range slices.Concat(ofAtoms, ofLines) {
			if stricter := allowed.without(slip); stricter.matches(wanted, printed) {
				allowed = stricter
			}
		}
		return slices.DeleteFunc(Slips(), func(slip Slip) bool { return !allowed.allows(slip) })
	}
	if differsInSpacesAlone(want, got) {
		return []Slip{Spacing}
	}
	return slipsAroundNumbers(wanted, printed, rules)
}

// differsInSpacesAlone finds numbers that have run together, or been taken apart. 1 23 is not taken for 12 3.
func differsInSpacesAlone(want, got []byte) bool {
	a, b := bytes.Fields(want), bytes.Fields(got)
	if !bytes.Equal(bytes.Join(a, nil), bytes.Join(b, nil)) {
		return false
	}
	if len(a) < len(b) {
		a, b = b, a
	}
	for _, word := range b {
		length := 0
		for ; length < len(word); a = a[1:] {
			length += len(a[0])
		}
		if length > len(word) {
			return false
		}
	}
	return true
}

// slipsAroundNumbers finds an output whose numbers are right, if there are any.
func slipsAroundNumbers(wanted, printed []atom, rules Rules) []Slip {
	isNotNumber := func(a atom) bool { return a.kind != numberAtom }
	wanted = slices.DeleteFunc(slices.Clone(wanted), isNotNumber)
	printed = slices.DeleteFunc(slices.Clone(printed), isNotNumber)
	for _, slips := range [][]Slip{nil, {Decimals}, {LeadingZeros}} {
		allowed := leniency{rules: rules, slips: slips}
		if len(wanted) > 0 && slices.EqualFunc(wanted, printed, allowed.same) {
			return append(slips, Wording)
		}
	}
	return nil
}
