package report

import (
	"path"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// furtherChecks prints each linter that fails and the first memory check that does, unless it was shown already.
func (t *Terminal) furtherChecks(r *result.Result) {
	shown := caseToShow(r)
	memoryShown := shown != nil && shown.Further == result.Memcheck
	for i := range r.Cases {
		c := &r.Cases[i]
		hasMemoryErrors := c.Detail != nil && len(c.Detail.MemoryErrors) > 0
		switch {
		case c == shown:
		case c.Further == result.Lint && c.Verdict.Rejects():
			t.caseInFull(c)
		case hasMemoryErrors && !memoryShown:
			t.caseInFull(c)
			memoryShown = true
		}
	}
}

// constructs says of a submission, which it calls subject, what rules it breaks.
func (t *Terminal) constructs(subject string, r *result.Result) {
	for _, complaint := range r.Constructs.Complaints() {
		t.prose(yellow, "%s %s", text.SafeLine(subject), text.SafeLine(complaint.English))
	}
}

// caseWidth leaves room for a unit test's own name, or for the name of a further check before a case's own.
func caseWidth(cases []result.Case) int {
	const (
		usual  = 18
		widest = 50
	)
	width := usual
	if slices.ContainsFunc(cases, result.Case.IsFurther) {
		width += len(result.Memcheck.CaseName(""))
	}
	for _, c := range cases {
		if folder, own := path.Split(c.Name); folder != "" {
			width = max(width, min(len(own), widest))
		}
	}
	return width
}

func memoryErrorsText(found []result.MemoryError) string {
	var lines []string
	for _, e := range found {
		lines = append(lines, e.String())
	}
	return strings.Join(lines, "\n")
}
