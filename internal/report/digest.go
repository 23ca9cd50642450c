package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// A Digest is what run, verify or grade found, in the terms that JUnit,
// Markdown, CSV and CI annotations share. Its texts need not be safe.
type Digest struct {
	title  string
	course string
	// notes are sentences to show above the table, or with each suite.
	notes []string
	// rows starts with the titles. Its cells are strings and numbers.
	rows        [][]any
	suites      []suite
	annotations []Annotation
}

type suite struct {
	name   string
	checks []check
}

// A check is one case or solution. Its verdict is AC if all is as it should be.
type check struct {
	name    string
	verdict result.Verdict
	message string
	detail  string
	time    *result.Millis
}

// failed is the verdict of a check that no submission's verdict describes.
const failed result.Verdict = "FAIL"

// notAGrade is said of the results in a student's repository.
func notAGrade(results []result.Result) string {
	if slices.ContainsFunc(results, func(r result.Result) bool { return r.Practice != nil }) {
		return "These are the samples and practice cases: a check, and not a grade."
	}
	return "These are the samples only: a check, and not a grade."
}

func (d *Digest) addRow(cells ...any) { d.rows = append(d.rows, cells) }

// DigestResults sums up run.
func DigestResults(course string, results []result.Result, samplesOnly bool) *Digest {
	d := &Digest{title: "gavel run", course: course}
	if samplesOnly {
		d.notes = []string{notAGrade(results)}
	}
	d.notes = append(d.notes, widenedInResults(results)...)
	d.addRow("Problem", "Submission", "Language", "Verdict", "Score", "Max score", "CPU ms", "Memory KiB", "Message",
		"Time limit ms", "Speed factor")
	for i := range results {
		r := &results[i]
		var limit, factor any = "", ""
		if r.Limits != nil {
			limit = r.Limits.Stated()
			factor = max(1, r.Limits.SpeedFactor)
		}
		d.addRow(r.Problem, r.Submission, r.Language, string(r.Verdict),
			orEmpty(r.Score), r.MaxScore, orEmpty(r.CPU), orEmpty(r.Memory), r.Message.English, limit, factor)
		d.suites = append(d.suites, resultSuite(r))
		if r.Verdict == result.CompileError {
			message := r.Message.English + "\n" + detailText(r.Detail)
			d.annotations = append(d.annotations, Annotate(result.SeverityError, fault.In(r.Submission), message)...)
		}
	}
	return d
}

// resultSuite has a check for each of a result's cases.
func resultSuite(r *result.Result) suite {
	s := suite{name: r.Problem + ": " + r.Submission}
	// No case shows a compile error, or a judge's failure before the first.
	switch {
	case r.Practice != nil:
		s.checks = append(s.checks, practiceCheck(r.Practice))
	case r.Verdict != result.Accepted && decidingCase(r) == nil:
		s.checks = append(s.checks, resultCheck("build", r))
	}
	for _, c := range r.Cases {
		s.checks = append(s.checks, check{
			name:    c.Name,
			verdict: c.Verdict,
			message: cmp.Or(c.Message, c.Verdict.Words()).English,
			detail:  detailText(c.Detail),
			time:    c.CPU,
		})
	}
	return s
}

// DigestChecks sums up gen or verify.
func DigestChecks(command, course string, reports []*result.CheckReport) *Digest {
	d := &Digest{title: "gavel " + command, course: course, notes: widenedInChecks(reports...)}
	d.addRow("Problem", "Subject", "Outcome", "Must get", "Got", "CPU ms", "Message")
	for _, r := range reports {
		solutions := d.addSolutions(r)
		findings := d.addFindings(r)
		d.suites = append(d.suites, suite{name: r.Problem, checks: slices.Concat(solutions, findings)})
	}
	return d
}

// addSolutions adds a row for each solution, and returns their checks.
func (d *Digest) addSolutions(r *result.CheckReport) []check {
	var checks []check
	for _, solution := range r.Solutions {
		got := &solution.Result
		expected := result.SpellVerdicts(solution.Expected)
		c := resultCheck(got.Submission, got)
		c.message = fmt.Sprintf("it must get %s, and gets %s: %s", expected, got.Verdict, got.Message)
		outcome := "error"
		if solution.OK {
			outcome = "ok"
			c.verdict = result.Accepted
		} else if got.Verdict == result.Accepted {
			c.verdict = failed
		}
		checks = append(checks, c)
		d.addRow(r.Problem, got.Submission, outcome, expected, string(got.Verdict), orEmpty(got.CPU), got.Message.English)
	}
	return checks
}

// addFindings adds a row and annotations for each finding, and returns the checks of the cases.
func (d *Digest) addFindings(r *result.CheckReport) []check {
	var failures []check
	for _, f := range r.Findings {
		headline, detail, _ := strings.Cut(f.Message, "\n")
		d.addRow(r.Problem, f.Position().String(), string(f.Severity), "", "", "", headline)
		d.annotations = append(d.annotations, Annotate(f.Severity, f.Position(), f.Message)...)
		// A solution has a check of its own.
		if f.Severity == result.SeverityError && f.Check != result.CheckSolution {
			name := cmp.Or(f.Case, f.File)
			failures = append(failures, check{name: name, verdict: failed, message: headline, detail: detail})
		}
	}
	if len(failures) > 0 {
		return failures
	}
	d.addRow(r.Problem, text.Count(r.Cases, "case"), "ok", "", "", "", "valid and current")
	return []check{{name: "the cases are valid and current", verdict: result.Accepted}}
}

// DigestClass sums up grade, with a suite for each problem and a check for each student.
func DigestClass(class *result.Class) *Digest {
	d := &Digest{
		title:  "gavel grade",
		course: class.Course,
		rows:   gradeRows(class),
		suites: make([]suite, len(class.Problems)),
	}
	if len(class.Attention) > 0 {
		d.notes = []string{fmt.Sprintf("Needs attention: %d. See index.html.", len(class.Attention))}
	}
	d.notes = append(d.notes, widenedInClass(class)...)
	for i := range class.Results {
		graded := &class.Results[i]
		c := resultCheck(graded.Student, &graded.Result)
		if graded.Status == result.NotJudged || graded.FinalStatus() == result.NotJudged {
			c.verdict = result.JudgeError
		}
		// Each student has a result for each problem, in the problems' order.
		s := &d.suites[i%len(class.Problems)]
		s.name = graded.Problem
		s.checks = append(s.checks, c)
	}
	return d
}

// decidingCase is the first case that has the whole result's verdict, or nil.
func decidingCase(r *result.Result) *result.Case { return r.First(result.Is(r.Verdict)) }

// resultCheck is a whole result as one check.
func resultCheck(name string, r *result.Result) check {
	detail := r.Detail
	if c := decidingCase(r); c != nil {
		detail = cmp.Or(detail, c.Detail)
	}
	return check{
		name:    name,
		verdict: r.Verdict,
		message: r.Message.English,
		detail:  detailText(detail),
		time:    r.CPU,
	}
}

func orEmpty[T any](v *T) any {
	if v == nil {
		return ""
	}
	return *v
}

// A titledText is a text, and the words that introduce it.
type titledText struct {
	title string
	text  string
}

func detailText(d *result.Detail) string {
	if d == nil {
		return ""
	}
	parts := []titledText{{text: d.CompilerMessage()}, {title: "$ ", text: d.Command}, {title: "the call: ", text: d.Call}}
	for _, each := range d.AllDifferences() {
		parts = append(parts,
			titledText{text: each.What.English},
			titledText{title: "expected: ", text: each.Expected},
			titledText{title: "got: ", text: each.Actual})
	}
	parts = append(parts, []titledText{
		{title: "the test says:\n", text: d.Test},
		{title: "the checker says: ", text: d.Checker},
		{title: "valgrind finds:\n", text: memoryErrorsText(d.MemoryErrors)},
		{title: "the linter says:\n", text: d.Linter},
		{title: "the dialogue:\n", text: d.MarkedTranscript()},
		{title: "standard output:\n", text: d.Stdout},
		{title: "standard error:\n", text: d.Stderr},
	}...)
	var shown []string
	for _, part := range parts {
		if part.text != "" {
			shown = append(shown, part.title+strings.TrimRight(part.text, "\n"))
		}
	}
	return strings.Join(shown, "\n")
}
