package report

import (
	"cmp"
	"fmt"
	"strings"

	"gavel/internal/author"
	"gavel/internal/fault"
	"gavel/internal/result"
	"gavel/internal/text"
)

// A Digest is what run, verify or grade found, in the terms that JUnit,
// Markdown, CSV and CI annotations share. Its texts need not be safe.
type Digest struct {
	title, course string
	// notes are sentences to show above the table.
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
	name            string
	verdict         result.Verdict
	message, detail string
	time            *result.Millis
}

func orEmpty[T any](v *T) any {
	if v == nil {
		return ""
	}
	return *v
}

func detailText(d *result.Detail) string {
	var parts []string
	if d == nil {
		return ""
	}
	for _, part := range [][2]string{
		{"", d.Compiler}, {"expected: ", d.Expected}, {"got: ", d.Actual}, {"the checker says: ", d.Checker},
		{"the interaction:\n", d.Transcript}, {"standard output:\n", d.Stdout}, {"standard error:\n", d.Stderr},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+strings.TrimRight(part[1], "\n"))
		}
	}
	return strings.Join(parts, "\n")
}

// whole is a result as one check.
func whole(name string, r *result.Result) check {
	detail := r.Detail
	if c := r.First(result.Is(r.Verdict)); detail == nil && c != nil {
		detail = c.Detail
	}
	return check{name, r.Verdict, r.Message, detailText(detail), r.CPU}
}

// SamplesOnly is said of every result in a student's repository.
const SamplesOnly = "These are the samples only: a check, and not a grade."

// DigestResults sums up run.
func DigestResults(course string, results []result.Result, samplesOnly bool) *Digest {
	d := &Digest{title: "gavel run", course: course}
	if samplesOnly {
		d.notes = []string{SamplesOnly}
	}
	d.rows = [][]any{{"Problem", "Submission", "Language", "Verdict", "Score", "Max score", "CPU ms", "Memory KiB", "Message"}}
	for i := range results {
		r := &results[i]
		d.rows = append(d.rows, []any{r.Problem, r.Submission, r.Language, string(r.Verdict), orEmpty(r.Score), r.MaxScore, orEmpty(r.CPU), orEmpty(r.Memory), r.Message})
		s := suite{name: r.Problem + ": " + r.Submission}
		// No case shows a compile error, or a judge's failure before the first.
		if r.Verdict != result.Accepted && r.First(result.Is(r.Verdict)) == nil {
			s.checks = append(s.checks, whole("build", r))
		}
		for _, c := range r.Cases {
			s.checks = append(s.checks, check{c.Name, c.Verdict, cmp.Or(c.Message, c.Verdict.Words()), detailText(c.Detail), c.CPU})
		}
		d.suites = append(d.suites, s)
		if r.Verdict == result.CompileError {
			d.annotations = append(d.annotations, Annotate(author.Failure, fault.In(r.Submission), r.Message+"\n"+detailText(r.Detail))...)
		}
	}
	return d
}

// DigestChecks sums up gen or verify.
func DigestChecks(command, course string, reports []*author.Report) *Digest {
	d := &Digest{title: "gavel " + command, course: course, rows: [][]any{{"Problem", "Subject", "Outcome", "Must get", "Got", "CPU ms", "Message"}}}
	for _, r := range reports {
		s := suite{name: r.Problem}
		for _, solution := range r.Solutions {
			got := &solution.Result
			c := whole(got.Submission, got)
			if c.message = fmt.Sprintf("it must get %s, and gets %s: %s", author.SpellVerdicts(solution.Expected), got.Verdict, got.Message); solution.OK {
				c.verdict = result.Accepted
			} else if c.verdict == result.Accepted {
				c.verdict = failed
			}
			s.checks = append(s.checks, c)
			d.rows = append(d.rows, []any{
				r.Problem, got.Submission, map[bool]string{true: "ok", false: "error"}[solution.OK],
				author.SpellVerdicts(solution.Expected), string(got.Verdict), orEmpty(got.CPU), got.Message,
			})
		}
		valid := true
		for _, f := range r.Findings {
			headline, detail, _ := strings.Cut(f.Message, "\n")
			d.rows = append(d.rows, []any{r.Problem, f.Position().String(), string(f.Severity), "", "", "", headline})
			d.annotations = append(d.annotations, Annotate(f.Severity, f.Position(), f.Message)...)
			if f.Severity == author.Failure && f.Check != author.CheckSolution {
				valid, s.checks = false, append(s.checks, check{name: cmp.Or(f.Case, f.File), verdict: failed, message: headline, detail: detail})
			}
		}
		if valid {
			s.checks = append(s.checks, check{name: "the cases are valid and current", verdict: result.Accepted})
			d.rows = append(d.rows, []any{r.Problem, text.Count(r.Cases, "case"), "ok", "", "", "", "valid and current"})
		}
		d.suites = append(d.suites, s)
	}
	return d
}

// failed is the verdict of a check that no submission's verdict describes.
const failed result.Verdict = "FAIL"

// DigestClass sums up grade.
func DigestClass(class *result.Class) *Digest {
	d := &Digest{title: "gavel grade", course: class.Course, rows: gradeRows(class), suites: make([]suite, len(class.Problems))}
	if n := len(class.Attention); n > 0 {
		d.notes = []string{fmt.Sprintf("Needs attention: %d. See index.html.", n)}
	}
	for i := range class.Results {
		r, s := &class.Results[i], &d.suites[i%len(class.Problems)]
		c := whole(r.Student, &r.Result)
		if r.Status == result.NotJudged {
			c.verdict = result.JudgeError
		}
		s.name, s.checks = r.Problem, append(s.checks, c)
	}
	return d
}
