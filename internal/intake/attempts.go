package intake

import (
	"regexp"
	"slices"
	"strings"

	"gavel/internal/classroom"
	"gavel/internal/result"
	"gavel/internal/text"
)

// resent is how Canvas renames a file that is sent again.
var resent = regexp.MustCompile(`-\d+(\.\w+)$`)

// attachment is the name of the file or archive that a student attached, as it was when first sent.
func attachment(u classroom.Upload) string {
	name, _, _ := strings.Cut(u.Name, "/")
	return resent.ReplaceAllString(name, "$1")
}

// latest keeps the uploads that a person chose, or else those of the last attempt.
func (s *sorter) latest(student, problem string, uploads []classroom.Upload) (kept []classroom.Upload) {
	isChosen := func(u classroom.Upload) bool { return s.Rules.ruleFor(u.Path).Problem != "" }
	anyChosen := slices.ContainsFunc(uploads, isChosen)
	lastTime := ""
	lastAttempt := map[string]string{}
	for _, u := range uploads {
		lastTime = max(lastTime, u.Time)
		if text.CompareNatural(u.Attempt, lastAttempt[attachment(u)]) > 0 {
			lastAttempt[attachment(u)] = u.Attempt
		}
	}
	for _, u := range uploads {
		counts := u.Time == lastTime && u.Attempt == lastAttempt[attachment(u)]
		if anyChosen && !isHeader(u) {
			counts = isChosen(u)
		}
		if counts {
			kept = append(kept, u)
		} else {
			s.decide(u, student, problem, result.FileIgnored, "another upload takes its place")
		}
	}
	return kept
}
