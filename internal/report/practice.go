package report

import (
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// practice prints how a submission did on the practice cases.
func (t *Terminal) practice(p *result.Practice) {
	if !p.Explanation.Found {
		t.prose(green, "It passes all %s.", text.Count(p.Cases, "practice case"))
	}
	t.passages(p.Explanation)
	t.line("")
}

// practiceCheck is the practice cases as one check.
func practiceCheck(p *result.Practice) check {
	var told []string
	for _, each := range passages(p.Explanation) {
		told = append(told, strings.TrimSuffix(each.Sentence.English+"\n"+each.Quote, "\n"))
	}
	verdict := p.Explanation.Verdict
	if verdict == result.TimeLimit {
		told = append(told, speedAdvice(false, p.Explanation).English)
	}
	return check{name: text.Count(p.Cases, "practice case"), verdict: verdict, message: verdict.Words().English, detail: strings.Join(told, "\n")}
}

const notStarted = "not started"

// NotStarted names the problems whose starter code is untouched.
func (t *Terminal) NotStarted(problems []string) {
	for _, id := range problems {
		t.prose(faint, "Problem %s: %s", id, notStarted)
	}
}

// WithNotStarted adds a row for each of those problems.
func (d *Digest) WithNotStarted(problems []string) *Digest {
	for _, id := range problems {
		d.addRow(id, "", "", string(result.Skipped), "", "", "", "", notStarted, "", "")
		d.suites = append(d.suites, suite{name: id, checks: []check{{name: id, verdict: result.Skipped, message: notStarted}}})
	}
	return d
}
