package report

import (
	"fmt"

	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/report/result"
)

// solutionsPerTable is how many solutions' verdicts fit beside a case's name.
const solutionsPerTable = 10

// Generated prints what gen did to one problem.
func (t *Terminal) Generated(r *result.CheckReport) {
	t.findings(r.Findings)
	summary := r.Problem + ": " + text.Count(r.Cases, "case") + findingCounts(r.Findings)
	switch {
	case r.Failed():
		t.prose(red, "%s; nothing was changed", summary)
	case len(r.Written)+len(r.Removed) == 0:
		t.prose(green, "%s, all current", summary)
	default:
		t.prose(green, "%s, %s written, %d removed", summary, text.Count(len(r.Written), "file"), len(r.Removed))
	}
}

// Verified prints what verify found in one problem, and with matrix each solution's verdict on each case.
func (t *Terminal) Verified(r *result.CheckReport, matrix bool) {
	t.line("")
	t.solutions(r.Solutions, matrix)
	if matrix {
		t.matrix(r.Solutions)
	}
	t.gaps(r.Gaps)
	t.widened(widenedInChecks(r))
	t.measures(r.Measures, r.Cases)
	t.lazyScores(r.Lazy)
	t.findings(r.Findings)
	summary := text.Count(r.Cases, "case") + ", " + text.Count(len(r.Solutions), "solution")
	summary += findingCounts(r.Findings)
	if r.LimitsWritten {
		summary += "; that was under the old limits, and the proposed ones are now in its manifest: verify again"
	} else if r.SuggestedLimit > 0 {
		summary += "; a time limit of " + unit.Seconds(r.SuggestedLimit.Duration()) + " would do"
	}
	switch {
	case r.Failed():
		t.prose(red, "%s is NOT sound: %s", r.Problem, summary)
	case r.Unchecked:
		t.prose(yellow, "%s is unchecked: %s", r.Problem, summary)
	case r.Weak:
		t.prose(yellow, "%s has weak cases: %s", r.Problem, summary)
	case r.Unproven:
		t.prose(yellow, "%s has cases of unknown strength: %s", r.Problem, summary)
	default:
		t.prose(green, "%s is sound: %s", r.Problem, summary)
	}
}

func (t *Terminal) lazyScores(lazy []result.LazyScore) {
	if lazy == nil {
		return
	}
	var rows [][]cell
	for _, program := range lazy {
		earned := "not judged"
		if program.Score != nil {
			earned = points(*program.Score)
		}
		rows = append(rows, []cell{{text: program.Does}, {text: earned}})
	}
	t.line("")
	t.table([]column{{title: "A program that"}, {title: "Scores", number: true}}, rows)
}

func (t *Terminal) findings(findings []result.Finding) {
	for _, f := range findings {
		as := yellow
		if f.Severity == result.SeverityError {
			as = red
		}
		t.prose(as, "%s: %s: %s", f.Severity, f.Position(), f.Message)
	}
}

// findingCounts continues a list, as in ", 1 error, 2 warnings".
func findingCounts(findings []result.Finding) string {
	counts := map[result.Severity]int{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	words := ""
	for _, severity := range []result.Severity{result.SeverityError, result.SeverityWarning} {
		if counts[severity] > 0 {
			words += ", " + text.Count(counts[severity], string(severity))
		}
	}
	return words
}

// solutions has a row for each solution. With numbered, each has the number of its column in the matrix.
func (t *Terminal) solutions(solutions []result.SolutionReport, numbered bool) {
	if len(solutions) == 0 {
		return
	}
	columns := []column{
		{title: "Solution", most: 26, path: !numbered},
		{title: "Must get"},
		{title: "Got"},
		{title: "Score", number: true},
		{title: "Time", number: true},
		{title: "Fails on", most: 20, path: true},
	}
	var rows [][]cell
	for i, s := range solutions {
		name := s.Result.Submission
		if numbered {
			name = fmt.Sprintf("%d %s", i+1, name)
		}
		rows = append(rows, solutionRow(name, s))
	}
	t.table(columns, rows)
}

func solutionRow(name string, s result.SolutionReport) []cell {
	got := &s.Result
	verdict := markedVerdict(got.Verdict, got.NearLimit)
	verdict.style = red
	if s.OK {
		verdict.style = green
	}
	earned := "-"
	if got.Score != nil {
		earned = points(*got.Score)
	}
	failsOn := ""
	if c := got.First(result.Verdict.Rejects); c != nil {
		failsOn = c.Name
	}
	return []cell{
		{text: name},
		{text: result.SpellVerdicts(s.Expected)},
		verdict,
		{text: earned},
		markedTime(got.CPU, got.CachedCases() > 0),
		{text: failsOn},
	}
}

// matrix has a row for each case and a column for each solution, in as many tables as it takes.
func (t *Terminal) matrix(solutions []result.SolutionReport) {
	for first := 0; first < len(solutions); first += solutionsPerTable {
		columns := []column{{title: "Case", most: 18, path: true}}
		rows := make([][]cell, len(solutions[first].Result.Cases))
		for i, c := range solutions[first].Result.Cases {
			rows[i] = []cell{{text: c.Name}}
		}
		end := min(first+solutionsPerTable, len(solutions))
		for n, s := range solutions[first:end] {
			columns = append(columns, column{title: fmt.Sprint(first + n + 1)})
			for i, c := range s.Result.Cases {
				rows[i] = append(rows[i], verdictCell(c.Verdict))
			}
		}
		t.line("")
		t.table(columns, rows)
	}
}
