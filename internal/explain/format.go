package explain

import (
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/crash"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// slipOfFormat finds an answer that is right but for how it is printed.
func (s *Suspect) slipOfFormat(failed engine.Trial, expected string) (cause result.Cause, found bool) {
	var miss compare.NearMiss
	for _, name := range failed.NearMiss {
		slip := compare.Slip(name)
		if !s.isOnlyFormat(slip, expected, failed.Answer) {
			return cause, false
		}
		miss.Kinds = append(miss.Kinds, slip)
	}
	if miss.Kinds == nil {
		return cause, false
	}
	place := crash.PrintsUnwanted(s.job.Program.Source, expected, failed.Answer)
	return causeAt(place, result.CauseFormat, miss.Reason()), true
}

var (
	word     = regexp.MustCompile(`\pL+`)
	fraction = regexp.MustCompile(`\.0*[1-9]`)
)

// isOnlyFormat tells a slip from a wrong result that looks like one on a tiny input, as a loop that goes on too long does.
func (s *Suspect) isOnlyFormat(slip compare.Slip, expected, actual string) bool {
	switch slip {
	case compare.LineOrder:
		return false
	case compare.LetterCase:
		return s.printsOwnWords(expected, actual)
	case compare.Decimals:
		// A whole number in place of a fraction may well come of dividing integers.
		return strings.Contains(actual, ".") || !fraction.MatchString(expected)
	case compare.ExtraLines, compare.Wording:
		isUnwanted := func(w string) bool { return !strings.Contains(expected, w) }
		hasOtherWords := slices.ContainsFunc(word.FindAllString(actual, -1), isUnwanted)
		return (hasOtherWords || slip == compare.Wording) && s.slipsOnEveryCase()
	default:
		return true
	}
}

// slipOnEveryCase names what has cost the cases, where the input that is shown fails for another reason.
func (s *Suspect) slipOnEveryCase() []result.Cause {
	isSample := func(c result.Case) bool { return c.Public && c.NearMiss != nil }
	sample := slices.IndexFunc(s.cases, isSample)
	if sample < 0 || !s.slipsOnEveryCase() {
		return nil
	}
	var miss compare.NearMiss
	for _, name := range s.cases[sample].NearMiss {
		slip := compare.Slip(name)
		// These may as well be a wrong result.
		if slip == compare.LineOrder || slip == compare.Decimals || slip == compare.ExtraLines {
			return nil
		}
		miss.Kinds = append(miss.Kinds, slip)
	}
	aside := causeAt(crash.Place{}, result.CauseFormat, message.New("on_own_cases", miss.Reason()))
	aside.Aside = true
	return []result.Cause{aside}
}

func (s *Suspect) slipsOnEveryCase() bool {
	return !slices.ContainsFunc(s.cases, func(c result.Case) bool { return c.Verdict != result.Skipped && c.NearMiss == nil })
}

// printsOwnWords reports whether each word in the wrong letter case is fixed text: a string of the program's, or a
// Boolean. Any other was worked out, so its case is part of the task.
func (s *Suspect) printsOwnWords(expected, actual string) bool {
	source := s.job.Program.Source
	fixed := []string{"true", "false", "True", "False"}
	for _, file := range source.ByCell().OwnFiles() {
		for _, literal := range source.Language.Read(file.Text).Strings {
			fixed = append(fixed, word.FindAllString(escape.ReplaceAllString(literal.Text, " "), -1)...)
		}
	}
	wanted := word.FindAllString(expected, -1)
	return !slices.ContainsFunc(word.FindAllString(actual, -1), func(got string) bool {
		differsInCase := slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, got) }) && !slices.Contains(wanted, got)
		return differsInCase && !slices.Contains(fixed, got)
	})
}

var escape = regexp.MustCompile(`\\.|%[-+ #\d.*lhzL]*.`)
