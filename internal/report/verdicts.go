package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gavel/internal/result"
	"gavel/internal/text"
	"gavel/internal/unit"
)

// nearMark flags a result near a limit, and cachedMark one that an earlier run gave.
const (
	nearMark   = "*"
	cachedMark = "~"
)

// markedTime shows whether the time was measured now.
func markedTime(cpu *result.Millis, cached bool) cell {
	if c := timeCell(cpu); cached {
		return cell{cachedMark + c.text, faint}
	}
	return timeCell(cpu)
}

func timeCell(cpu *result.Millis) cell {
	if cpu == nil {
		return cell{"-", faint}
	}
	return textCell("%d ms", *cpu)
}

func memoryCell(memory *result.KiB) cell {
	if memory == nil {
		return cell{"-", faint}
	}
	return textCell("%.1f MiB", float64(memory.Bytes())/float64(unit.MiB))
}

func markedVerdict(v result.Verdict, near bool) cell {
	c := verdictCell(v)
	if near {
		c.text += nearMark
	}
	return c
}

func points(p result.Points) string {
	return strconv.FormatFloat(math.Round(float64(p)*100)/100, 'f', -1, 64)
}

func score(earned *result.Points, most result.Points) string {
	if earned == nil {
		return "-"
	}
	return points(*earned) + "/" + points(most)
}

// reason is a case's message, with the start of what was expected and printed.
func reason(c result.Case) string {
	d := c.Detail
	switch {
	case d == nil || c.Verdict != result.WrongAnswer:
	case d.Checker != "" && c.Credit == 0:
		return d.Checker
	case d.Expected != "" && d.Actual != "":
		place := strings.NewReplacer("differs at ", "", "result differs at ", "", "returned another value", "").Replace(c.Message)
		return strings.TrimPrefix(fmt.Sprintf("%s: expected %s, got %s", place, d.Expected, d.Actual), ": ")
	}
	return c.Message
}

// Results prints a row for each case of one result, or for each of several results.
func (t *Terminal) Results(course, title string, results []result.Result) {
	t.prose(bold, "%s", strings.TrimSpace("Problem "+results[0].Problem+" "+title))
	t.prose(faint, "Course: %s", course)
	if len(results) == 1 {
		t.result(&results[0])
	} else {
		t.submissions(results)
	}
	if slices.ContainsFunc(results, func(r result.Result) bool { return r.CachedCases() > 0 }) {
		t.prose(faint, "%s from the cache; --no-cache runs everything again", cachedMark)
	}
	if slices.ContainsFunc(results, func(r result.Result) bool { return r.NearLimit }) {
		t.prose(plain, "%s near a limit: another machine could give another verdict", nearMark)
	}
}

func (t *Terminal) result(r *result.Result) {
	t.prose(plain, "%s", strings.TrimSuffix(r.Submission+": "+cmp.Or(r.Toolchain, r.Language), ": "))
	t.line("")
	if r.Count(result.Is(result.Skipped)) < len(r.Cases) {
		t.cases(r)
		t.groups(r)
	}
	if d := r.Detail; d != nil {
		t.quote(firstLines(d.Compiler, 40))
		t.line("")
	}
	if c := cmp.Or(r.First(result.Is(r.Verdict)), r.First(result.Is(result.JudgeError))); c != nil && (c.Verdict != result.Accepted || c.Detail != nil) {
		t.explain(*c)
	}
	t.prose(verdictStyle(r.Verdict), "%s: %s", r.Verdict, r.Message)
	summary := []string{fmt.Sprintf("%d of %s passed", r.Count(result.Is(result.Accepted)), text.Count(len(r.Cases), "case"))}
	if r.LeftOut > 0 {
		summary[0] += fmt.Sprintf(" (%d more not run)", r.LeftOut)
	}
	if r.Score != nil {
		summary = append(summary, "score "+score(r.Score, r.MaxScore))
	} else {
		summary = append(summary, "no score")
	}
	if r.CPU != nil {
		summary = append(summary, "at most "+timeCell(r.CPU).text+" and "+memoryCell(r.Memory).text)
	}
	t.prose(plain, "%s", strings.Join(summary, ", "))
	t.limits([]result.Result{*r})
}

func firstLines(s string, most int) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = text.Clip(line, 5*Width)
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("… and %d more lines", len(lines)-most))
	}
	return strings.Join(lines, "\n")
}

// firstRows is firstLines for an input, whose long lines count as the rows that they fill.
func firstRows(s string, most int) string {
	lines, rows := 0, 0
	for line := range strings.Lines(s) {
		if rows += 1 + min(len(line)/Width, 5); rows > most && lines > 0 {
			break
		}
		lines++
	}
	return firstLines(s, max(lines, 1))
}

func lastLines(s string, most int) string {
	lines := strings.Split(strings.TrimRight(s, "\n"), "\n")
	return firstLines(strings.Join(lines[max(0, len(lines)-most):], "\n"), most)
}

func (t *Terminal) cases(r *result.Result) {
	var rows [][]cell
	for _, c := range r.Cases {
		rows = append(rows, []cell{{text: c.Name}, markedVerdict(c.Verdict, c.NearLimit), markedTime(c.CPU, c.Cached), memoryCell(c.Memory), {text: reason(c)}})
	}
	t.table([]column{
		{title: "Case", most: 18, path: true}, {title: "Verdict"}, {title: "Time", number: true}, {title: "Memory", number: true}, {title: "Reason", most: 30},
	}, rows)
	t.line("")
}

func (t *Terminal) groups(r *result.Result) {
	var rows [][]cell
	for _, g := range r.Groups {
		rows = append(rows, []cell{{text: g.Name}, verdictCell(g.Verdict), {text: score(g.Score, g.MaxScore)}, {text: g.Message}})
	}
	if rows != nil {
		t.table([]column{{title: "Group", most: 18}, {title: "Verdict"}, {title: "Score", number: true}, {title: "Reason", most: 40}}, rows)
		t.line("")
	}
}

// explain prints all that is known of one case.
func (t *Terminal) explain(c result.Case) {
	t.prose(bold, "%s: %s", c.Name, cmp.Or(c.Message, c.Verdict.Words()))
	if d := c.Detail; d != nil {
		if d.Expected != "" || d.Actual != "" {
			t.line("  expected: " + shorten(cmp.Or(text.SafeLine(d.Expected), "(nothing more)"), Width-12, false))
			t.line("  got:      " + shorten(cmp.Or(text.SafeLine(d.Actual), "(nothing more)"), Width-12, false))
		}
		for _, part := range [][2]string{
			{"The checker says:", firstLines(d.Checker, 12)},
			{"The interaction (> from the submission, < to it):", firstLines(d.Transcript, 200)},
			{"The end of standard output:", lastLines(d.Stdout, 8)},
			{"The end of standard error:", lastLines(d.Stderr, 12)},
		} {
			if strings.TrimSpace(part[1]) != "" {
				t.line("  " + part[0])
				t.quote(part[1])
			}
		}
	}
	t.line("")
}

func (t *Terminal) submissions(results []result.Result) {
	var rows [][]cell
	accepted := 0
	for _, r := range results {
		why := r.Message
		if c := r.First(result.Is(r.Verdict)); c != nil && r.Verdict.Rejects() {
			why = "on " + c.Name
		}
		if r.Verdict == result.Accepted {
			why = ""
			accepted++
		}
		rows = append(rows, []cell{
			{text: r.Submission}, markedVerdict(r.Verdict, r.NearLimit), {text: score(r.Score, r.MaxScore)}, markedTime(r.CPU, r.CachedCases() > 0), memoryCell(r.Memory), {text: why},
		})
	}
	t.line("")
	t.table([]column{
		{title: "Submission", most: 22, path: true}, {title: "Verdict"}, {title: "Score", number: true},
		{title: "Time", number: true}, {title: "Memory", number: true}, {title: "Reason", most: 16},
	}, rows)
	t.line("")
	for _, r := range results {
		// The table has no room for these, and nothing else would show them.
		if r.Verdict == result.JudgeError || r.Verdict == result.CompileError && r.Message != "does not compile" {
			t.prose(verdictStyle(r.Verdict), "%s: %s", text.SafeLine(r.Submission), r.Message)
		}
	}
	t.prose(plain, "%d of %s accepted", accepted, text.Count(len(results), "submission"))
	t.limits(results)
}

func (t *Terminal) limits(results []result.Result) {
	var shown []string
	for _, r := range results {
		if r.Limits != nil && !slices.Contains(shown, r.Language) {
			shown = append(shown, r.Language)
			t.prose(plain, "Limits for %s: %s", r.Language, spellLimits(*r.Limits))
		}
	}
	t.prose(plain, "Sandbox: %s", results[0].Sandbox)
}

func spellLimits(l result.Limits) string {
	s := unit.Seconds(l.CPU.Duration()) + ", " + (l.Memory - l.Overhead).Bytes().String()
	if l.Overhead > 0 {
		s += fmt.Sprintf(" + %s for the runtime", l.Overhead.Bytes())
	}
	if l.Allowance {
		s += " (with its allowance)"
	}
	return s
}

// Samples sums up a run in a student's repository.
func (t *Terminal) Samples(results []result.Result) {
	for _, r := range results {
		if len(results) > 1 {
			t.prose(verdictStyle(r.Verdict), "%-3s %s", r.Verdict, text.SafeLine(r.Submission))
		}
	}
	t.prose(bold, "%s", SamplesOnly)
}

func problemTitle(id, title string) string { return strings.TrimSpace("Problem " + id + " " + title) }
