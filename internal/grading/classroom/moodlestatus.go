package classroom

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// A Submission is what a row of Moodle's worksheet says of a student's latest attempt. Its times are as they are spelt.
type Submission struct {
	Status Status
	// Label is the status in the worksheet's own words, and FullStatus that with the remarks after it.
	Label      string
	FullStatus string
	// Time is when the attempt last changed. It is "" if there is none.
	Time string
	// Due is the student's due date. The worksheet has it only if somebody has an override.
	Due string
	// Extension is the remark that an extension was granted, with its date.
	Extension string
	// Delay has the numbers of a remark such as "10 hours 5 mins late". With no Time, it is how long that is overdue.
	Delay []int
}

// Status is the state of an attempt.
type Status int

// The states.
const (
	NotSubmitted Status = iota
	Submitted
	Draft
	// Reopened is a new, empty attempt. Its time is when it was opened.
	Reopened
	// UnknownStatus is a label in a language that gavel lacks, which most of the class does not have.
	UnknownStatus
)

// statusParts splits a status into its label and the remarks after it.
func statusParts(cell string) []string { return strings.Split(norm.NFKC.String(cell), " - ") }

var digits = regexp.MustCompile(`\d+`)

// addSubmissions tells each row what the worksheet says of its attempt, if the assignment takes any.
func (w *moodleWorksheet) addSubmissions(rows []Row) {
	if w.submittedColumn == noColumn {
		return
	}
	uses := map[string]int{}
	for i := range rows {
		s := w.submission(rows[i].index)
		rows[i].Submission = s
		if s.Status == Submitted {
			uses[s.Label]++
		}
	}
	for _, row := range rows {
		if s := row.Submission; s.Status == Submitted && !isCommonest(s.Label, uses) {
			s.Status = UnknownStatus
		}
	}
}

func isCommonest(label string, uses map[string]int) bool {
	for other, count := range uses {
		if other != label && count >= uses[label] {
			return false
		}
	}
	return true
}

func (w *moodleWorksheet) submission(row int) *Submission {
	status := w.sheet.cell(row, w.statusColumn)
	parts := statusParts(status)
	s := &Submission{Label: parts[0], FullStatus: status, Time: w.submitted(row), Due: w.sheet.cell(row, w.dueColumn)}
	switch {
	case s.Time == "":
		s.Status = NotSubmitted
	// Each language explains a draft in brackets, as in "Draft (not submitted)", and no other status.
	case strings.Contains(s.Label, "("):
		s.Status = Draft
	case slices.Contains(reopenedWords, fold(s.Label)):
		s.Status = Reopened
	default:
		s.Status = Submitted
	}
	for _, remark := range parts[1:] {
		if timeOrDash.MatchString(remark) {
			s.Extension = remark
			continue
		}
		for _, spelt := range digits.FindAllString(remark, -1) {
			number, _ := strconv.Atoi(spelt)
			s.Delay = append(s.Delay, number)
		}
	}
	return s
}

// ExtendedUntil reads the date among the words of the remark on an extension.
func (s *Submission) ExtendedUntil(zone *time.Location) (Moment, error) {
	words := strings.Fields(wordBeforeColon.ReplaceAllString(s.Extension, "$1 "))
	for length := len(words); length > 0; length-- {
		for start := 0; start+length <= len(words); start++ {
			if moment, err := ParseTime(strings.Join(words[start:start+length], " "), zone); err == nil {
				return moment, nil
			}
		}
	}
	return ParseTime(s.Extension, zone)
}

var wordBeforeColon = regexp.MustCompile(`(\pL):`)

// IsLateBy reports whether Moodle's remark fits a delay, give or take two minutes.
// It compares only the numbers, since the units are in the site's language.
func (s *Submission) IsLateBy(delay time.Duration) bool {
	const slack = 2 * time.Minute
	for d := delay - slack; d <= delay+slack; d += time.Second {
		if slices.Equal(s.Delay, delayNumbers(d)) {
			return true
		}
	}
	return false
}

// delayNumbers follows Moodle's format_time, which gives the largest unit, and the next unless that is zero.
func delayNumbers(delay time.Duration) (numbers []int) {
	const day = 24 * time.Hour
	units := []time.Duration{365 * day, day, time.Hour, time.Minute, time.Second}
	largest := slices.IndexFunc(units, func(unit time.Duration) bool { return delay >= unit })
	if largest < 0 {
		return nil
	}
	for _, unit := range units[largest:min(largest+2, len(units))] {
		if delay >= unit {
			numbers = append(numbers, int(delay/unit))
		}
		delay %= unit
	}
	return numbers
}
