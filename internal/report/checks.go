package report

import (
	"fmt"
	"strings"

	"gavel/internal/result"
	"gavel/internal/text"
	"gavel/internal/unit"
)

// Heading names the course and the sandbox, above the reports of gen or verify.
func (t *Terminal) Heading(course string, level string) {
	t.prose(faint, "Course: %s", course)
	t.prose(faint, "Sandbox: %s", level)
}

func (t *Terminal) findings(r *result.CheckReport) (summary string) {
	counts := map[result.Severity]int{}
	for _, f := range r.Findings {
		counts[f.Severity]++
		t.prose(map[result.Severity]style{result.SeverityError: red, result.SeverityWarning: yellow}[f.Severity], "%s: %s: %s", f.Severity, f.Position(), f.Message)
	}
	for _, severity := range []result.Severity{result.SeverityError, result.SeverityWarning} {
		if counts[severity] > 0 {
			summary += ", " + text.Count(counts[severity], string(severity))
		}
	}
	return summary
}

// Generated prints what gen did to one problem.
func (t *Terminal) Generated(r *result.CheckReport) {
	summary, as := t.findings(r), green
	switch {
	case r.Failed():
		summary, as = summary+"; nothing was changed", red
	case len(r.Written)+len(r.Removed) == 0:
		summary += ", all current"
	default:
		summary += fmt.Sprintf(", %s written, %d removed", text.Count(len(r.Written), "file"), len(r.Removed))
	}
	t.prose(as, "%s: %s%s", r.Problem, text.Count(r.Cases, "case"), summary)
}

// Verified prints what verify found in one problem, and with matrix each solution's verdict on each case.
func (t *Terminal) Verified(r *result.CheckReport, matrix bool) {
	t.line("")
	var rows [][]cell
	for i, s := range r.Solutions {
		got, name := markedVerdict(s.Result.Verdict, s.Result.NearLimit), s.Result.Submission
		got.style = map[bool]style{true: green, false: red}[s.OK]
		if matrix {
			name = fmt.Sprintf("%d %s", i+1, name)
		}
		on := ""
		if c := s.Result.First(result.Verdict.Rejects); c != nil {
			on = c.Name
		}
		rows = append(rows, []cell{
			{text: name}, {text: result.SpellVerdicts(s.Expected)}, got, {text: strings.Split(score(s.Result.Score, 0), "/")[0]}, markedTime(s.Result.CPU, s.Result.CachedCases() > 0), {text: on},
		})
	}
	if rows != nil {
		t.table([]column{
			{title: "Solution", most: 26, path: !matrix}, {title: "Must get"}, {title: "Got"},
			{title: "Score", number: true}, {title: "Time", number: true}, {title: "Fails on", most: 20, path: true},
		}, rows)
	}
	if matrix {
		t.matrix(r.Solutions)
	}
	summary := t.findings(r)
	if r.SuggestedLimit > 0 {
		summary += "; a time limit of " + unit.Seconds(r.SuggestedLimit.Duration()) + " would do"
	}
	outcome, as := "sound", green
	if r.Failed() {
		outcome, as = "NOT sound", red
	}
	t.prose(as, "%s is %s: %s, %s%s", r.Problem, outcome, text.Count(r.Cases, "case"), text.Count(len(r.Solutions), "solution"), summary)
}

// matrix has a row for each case and a column for each solution, in as many tables as it takes.
func (t *Terminal) matrix(solutions []result.SolutionReport) {
	const perTable = 10
	for first := 0; first < len(solutions); first += perTable {
		columns := []column{{title: "Case", most: 18, path: true}}
		rows := make([][]cell, len(solutions[first].Result.Cases))
		for i, c := range solutions[first].Result.Cases {
			rows[i] = []cell{{text: c.Name}}
		}
		for n, s := range solutions[first:min(first+perTable, len(solutions))] {
			columns = append(columns, column{title: fmt.Sprint(first + n + 1)})
			for i, c := range s.Result.Cases {
				rows[i] = append(rows[i], verdictCell(c.Verdict))
			}
		}
		t.line("")
		t.table(columns, rows)
	}
}

// Doctor prints the state of the machine.
func (t *Terminal) Doctor(course string, r *result.Diagnosis) {
	t.prose(faint, "Course: %s", course)
	machine := fmt.Sprintf("Machine: %s, %s", r.System, text.Count(r.CPUs, "CPU"))
	if r.Memory > 0 {
		machine += fmt.Sprintf(", %s free", r.Memory.Bytes())
	}
	t.prose(plain, "%s", machine)
	for _, section := range []struct {
		title  string
		trials []result.MachineTrial
	}{{"Sandboxes", r.Levels}, {"Languages", r.Languages}, {"Cache", []result.MachineTrial{r.Cache}}} {
		t.line("")
		t.prose(bold, "%s", section.title)
		for _, trial := range section.trials {
			mark, as := "ok", green
			if !trial.OK {
				mark, as = "no", yellow
			}
			t.prose(as, "%s  %-11s %s", mark, trial.Name, trial.Message)
		}
	}
	t.line("")
	switch {
	case r.Sandbox == "":
		t.prose(red, "%s", r.Advice)
	case r.Cgroup:
		t.prose(plain, "Sandbox: %s, with a delegated cgroup as a hard cap", r.Sandbox)
	default:
		t.prose(plain, "Sandbox: %s; no cgroup is delegated, and none is needed", r.Sandbox)
	}
}

// Exchanged prints what import or export did, and what it could not carry over.
func (t *Terminal) Exchanged(course, verb string, summaries []*result.ExchangeSummary) {
	t.prose(faint, "Course: %s", course)
	for _, s := range summaries {
		t.Notes(fmt.Sprintf("%s %s (%s): %s, %s", verb, s.Problem, s.Format, text.Count(s.Cases, "case"), text.Count(s.Solutions, "solution")), s.Notes)
	}
}

// Notes prints a heading and a list.
func (t *Terminal) Notes(heading string, notes []string) {
	t.prose(plain, "%s", heading)
	for _, note := range notes {
		t.prose(yellow, "- %s", note)
	}
}
