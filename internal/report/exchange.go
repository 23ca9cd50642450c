package report

import (
	"fmt"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// Exchanged prints what import or export did, and what it could not carry over.
func (t *Terminal) Exchanged(course, verb string, summaries []*result.ExchangeSummary) {
	t.prose(faint, "Course: %s", course)
	for _, s := range summaries {
		cases := text.Count(s.Cases, "case")
		solutions := text.Count(s.Solutions, "solution")
		heading := fmt.Sprintf("%s %s (%s): %s, %s", verb, s.Problem, s.Format, cases, solutions)
		t.Notes(heading, s.Notes)
	}
}
