package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// transcriptTitle introduces a transcript. A run at a terminal has a command, and one with an interactor has none.
func transcriptTitle(command string) message.Message {
	if command != "" {
		return message.New("title_dialogue")
	}
	return message.New("title_interaction")
}

// Results prints a row for each case of one result, or for each of several results.
func (t *Terminal) Results(course, title string, results []result.Result) {
	t.prose(bold, "%s", problemTitle(results[0].Problem, title))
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
	heading := r.Submission
	if toolchain := cmp.Or(r.Toolchain, r.Language); toolchain != "" {
		heading += ": " + toolchain
	}
	t.prose(plain, "%s", heading)
	t.line("")
	someCaseRan := r.Count(result.Is(result.Skipped)) < len(r.Cases)
	if someCaseRan {
		t.cases(r.Cases)
		t.groups(r.Groups)
	}
	if r.Detail != nil {
		t.quote(firstLines(r.Detail.CompilerMessage(), 40))
		t.line("")
	}
	if c := caseToShow(r); c != nil {
		t.caseInFull(c)
	}
	if r.Practice != nil {
		t.practice(r.Practice)
	}
	t.furtherChecks(r)
	t.constructs("It", r)
	t.adviseOnSpeed(r)
	t.prose(verdictStyle(r.Verdict), "%s: %s", r.Verdict, r.Message)
	t.prose(plain, "%s", resultSummary(r))
	t.limits([]result.Result{*r})
}

// caseToShow is the case behind a result's verdict, or nil if there is nothing to say of it.
func caseToShow(r *result.Result) *result.Case {
	c := cmp.Or(decidingCase(r), r.First(result.Is(result.JudgeError)))
	if c != nil && c.Verdict == result.Accepted && c.Detail == nil {
		return nil
	}
	return c
}

func resultSummary(r *result.Result) string {
	passed := r.Count(result.Is(result.Accepted))
	summary := fmt.Sprintf("%d of %s passed", passed, text.Count(len(r.Cases), "case"))
	if r.Practice != nil {
		summary = fmt.Sprintf("%d of %s passed", passed, text.Count(len(r.Cases), "sample"))
	}
	if r.LeftOut > 0 {
		summary += fmt.Sprintf(" (%d more not run)", r.LeftOut)
	}
	if r.Score != nil {
		summary += ", score " + score(r.Score, r.MaxScore)
	} else {
		summary += ", no score"
	}
	if r.CPU != nil {
		summary += ", at most " + timeCell(r.CPU).text + " and " + memoryCell(r.Memory).text
	}
	return summary
}

func (t *Terminal) cases(cases []result.Case) {
	columns := []column{
		{title: "Case", most: caseWidth(cases), path: true},
		{title: "Verdict"},
		{title: "Time", number: true},
		{title: "Memory", number: true},
		{title: "Reason", most: 30},
	}
	var rows [][]cell
	for _, c := range cases {
		rows = append(rows, []cell{
			{text: c.Name},
			markedVerdict(c.Verdict, c.NearLimit),
			markedTime(c.CPU, c.Cached),
			memoryCell(c.Memory),
			{text: reason(c)},
		})
	}
	t.table(columns, rows)
	t.line("")
}

func (t *Terminal) groups(groups []result.GroupResult) {
	if len(groups) == 0 {
		return
	}
	columns := []column{
		{title: "Group", most: 18},
		{title: "Verdict"},
		{title: "Score", number: true},
		{title: "Reason", most: 40},
	}
	var rows [][]cell
	for _, g := range groups {
		rows = append(rows, []cell{
			{text: g.Name},
			verdictCell(g.Verdict),
			{text: score(g.Score, g.MaxScore)},
			{text: g.Message.English},
		})
	}
	t.table(columns, rows)
	t.line("")
}

// caseInFull prints all that is known of one case.
func (t *Terminal) caseInFull(c *result.Case) {
	t.prose(bold, "%s: %s", c.Name, cmp.Or(c.Message, c.Verdict.Words()))
	if c.Detail != nil {
		t.detail(c.Detail)
	}
	t.line("")
}

func (t *Terminal) detail(d *result.Detail) {
	if d.Command != "" {
		t.line("  $ " + text.SafeLine(d.Command))
	}
	if d.Call != "" {
		t.line("  the call: " + text.SafeLine(d.Call))
	}
	for _, each := range d.AllDifferences() {
		if each.What.English != "" {
			t.line("  " + text.SafeLine(each.What.English))
		}
		if each.Expected != "" || each.Actual != "" {
			t.differingText("  expected: ", each.Expected)
			t.differingText("  got:      ", each.Actual)
		}
	}
	parts := []titledText{
		{title: "The test says:", text: firstLines(d.Test, 30)},
		{title: "The checker says:", text: firstLines(d.Checker, 12)},
		{title: "valgrind finds:", text: memoryErrorsText(d.MemoryErrors)},
		{title: "The linter says:", text: firstLines(d.Linter, 40)},
		{title: transcriptTitle(d.Command).English, text: firstLines(d.MarkedTranscript(), 200)},
		{title: "The end of standard output:", text: lastLines(d.Stdout, 8)},
		{title: "The end of standard error:", text: lastLines(d.Stderr, 12)},
	}
	for _, part := range parts {
		if !isBlank(part.text) {
			t.line("  " + part.title)
			t.quote(part.text)
		}
	}
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

// differingText prints one side of a difference, on one line.
func (t *Terminal) differingText(label, s string) {
	s = cmp.Or(text.SafeLine(s), "(nothing more)")
	t.line(label + clipEnd(s, Width-len(label)))
}

func (t *Terminal) submissions(results []result.Result) {
	columns := []column{
		{title: "Submission", most: 22, path: true},
		{title: "Verdict"},
		{title: "Score", number: true},
		{title: "Time", number: true},
		{title: "Memory", number: true},
		{title: "Reason", most: 16},
	}
	var rows [][]cell
	accepted := 0
	for _, r := range results {
		if r.Verdict == result.Accepted {
			accepted++
		}
		rows = append(rows, []cell{
			{text: r.Submission},
			markedVerdict(r.Verdict, r.NearLimit),
			{text: score(r.Score, r.MaxScore)},
			markedTime(r.CPU, r.CachedCases() > 0),
			memoryCell(r.Memory),
			{text: shortReason(&r)},
		})
	}
	t.line("")
	t.table(columns, rows)
	t.line("")
	for _, r := range results {
		t.constructs(r.Submission, &r)
		if needsWholeMessage(&r) {
			t.prose(verdictStyle(r.Verdict), "%s: %s", text.SafeLine(r.Submission), r.Message)
		}
	}
	t.prose(plain, "%d of %s accepted", accepted, text.Count(len(results), "submission"))
	t.limits(results)
}

func shortReason(r *result.Result) string {
	if r.Verdict == result.Accepted {
		return ""
	}
	c := decidingCase(r)
	if c != nil && r.Verdict.Rejects() {
		return "on " + c.Name
	}
	return r.Message.English
}

// needsWholeMessage reports a message that the table has no room for, and that nothing else would show.
func needsWholeMessage(r *result.Result) bool {
	if r.Verdict == result.CompileError {
		return r.Message != message.New("does_not_compile")
	}
	return r.Verdict == result.JudgeError
}

func (t *Terminal) limits(results []result.Result) {
	var shown []string
	for _, r := range results {
		if r.Limits == nil {
			continue
		}
		if line := fmt.Sprintf("Limits for %s: %s", r.Language, spellLimits(*r.Limits)); !slices.Contains(shown, line) {
			shown = append(shown, line)
			t.prose(plain, "%s", line)
		}
	}
	t.prose(plain, "Sandbox: %s", results[0].Sandbox)
}

// Samples sums up a run in a student's repository.
func (t *Terminal) Samples(results []result.Result) {
	if len(results) > 1 {
		for _, r := range results {
			t.prose(verdictStyle(r.Verdict), "%-3s %s", r.Verdict, text.SafeLine(r.Submission))
		}
	}
	t.prose(bold, "%s", notAGrade(results))
}
