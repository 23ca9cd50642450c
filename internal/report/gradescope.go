package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// gradescopeResults follows docs/specs.md in gradescope/autograder_samples.
type gradescopeResults struct {
	Score        result.Points     `json:"score"`
	Output       string            `json:"output,omitempty"`
	OutputFormat string            `json:"output_format"`
	TestFormat   string            `json:"test_output_format"`
	NameFormat   string            `json:"test_name_format"`
	Stdout       string            `json:"stdout_visibility"`
	Extra        map[string]string `json:"extra_data"`
	Tests        []gradescopeTest  `json:"tests"`
}

type gradescopeTest struct {
	Name       string         `json:"name"`
	Score      *result.Points `json:"score,omitempty"`
	MaxScore   *result.Points `json:"max_score,omitempty"`
	Status     string         `json:"status"`
	Output     string         `json:"output"`
	Visibility string         `json:"visibility"`
}

const unfinishedNotice = "The autograder stopped before it had judged every case. " +
	"This score is only what your work had earned by then, and is not a final grade. " +
	"A faster program may finish; otherwise tell the staff."

// Gradescope writes one student's results.json: a test for each problem, with what the student's feedback would show.
func Gradescope(w io.Writer, g *result.Grading) error {
	if len(g.Sheets) == 0 {
		return errors.New("a gradescope report is about one student; grade with --as")
	}
	results := gradescopeResults{
		OutputFormat: "text",
		TestFormat:   "text",
		NameFormat:   "text",
		// Gradescope then shows standard output to the staff alone, and gavel's names secret cases.
		Stdout: "hidden",
		Extra:  map[string]string{"status": string(result.Judged)},
	}
	for _, sheet := range g.Sheets {
		test := problemTest(sheet)
		if test.Score != nil {
			results.Score = (results.Score + *test.Score).Rounded()
		}
		results.Tests = append(results.Tests, test)
	}
	switch {
	case slices.ContainsFunc(g.Sheets, func(s result.Sheet) bool { return s.Unfinished != nil }):
		results.Output = unfinishedNotice
		results.Extra["status"] = "unfinished"
	case slices.ContainsFunc(g.Sheets, func(s result.Sheet) bool { return s.Verdict == result.JudgeError }):
		results.Output = result.NotJudgedNotice
		results.Extra["status"] = string(result.NotJudged)
	}
	if unused := unusedFiles(g.Class); unused != nil {
		results.Tests = append(results.Tests, gradescopeTest{
			Name:       "Your files",
			Status:     "failed",
			Output:     text.Safe(strings.Join(unused, "\n")),
			Visibility: "visible",
		})
	}
	return writeJSON(w, results)
}

// problemTest is one problem as a test. It has no score if it could not be judged.
func problemTest(sheet result.Sheet) gradescopeTest {
	test := gradescopeTest{
		Name:       text.SafeLine(problemTitle(sheet.Problem, sheet.Title)),
		Status:     "failed",
		Visibility: "visible",
	}
	if soFar := sheet.Unfinished; soFar != nil {
		test.Score = new((sheet.MaxScore * result.Points(soFar.Share)).Rounded())
		test.MaxScore = &sheet.MaxScore
		test.Output = fmt.Sprintf("Unfinished: %d of %d cases were judged, and %d of those passed.",
			soFar.Judged, len(sheet.Cases), soFar.Passed)
		return test
	}
	if sheet.Verdict == result.JudgeError {
		test.Output = result.NotJudgedNotice
		return test
	}
	if sheet.Verdict == result.Accepted {
		test.Status = "passed"
	}
	test.Score = cmp.Or(sheet.FinalScore, new(result.Points))
	test.MaxScore = &sheet.MaxScore
	test.Output = text.Safe(feedbackText(sheet.View(sheet.Reveal)))
	return test
}

// unusedFiles says of each file that was not graded why it was not.
func unusedFiles(class *result.Class) []string {
	var unused []string
	for _, group := range groupFiles(class.Files) {
		if group.Decision == result.FileInDoubt {
			unused = append(unused, firstNames(group.Paths)+": "+group.Reason)
		}
	}
	return unused
}

// feedbackText spells out all that a view shows.
func feedbackText(view result.View) string {
	var out strings.Builder
	if view.Verdict != result.Skipped {
		fmt.Fprintf(&out, "%s: ", view.Verdict)
	}
	fmt.Fprintln(&out, view.Message)
	writeIndented(&out, firstLines(detailText(view.Detail), 40))
	if view.Limits != nil {
		fmt.Fprintln(&out, "Limits:", spellLimits(*view.Limits))
	}
	for _, p := range passages(view.Explanation) {
		fmt.Fprintln(&out, p.Sentence)
		writeIndented(&out, p.Quote)
	}
	if step := nextStep(view); step.English != "" {
		fmt.Fprintln(&out, step)
	}
	for _, complaint := range view.Constructs.Complaints() {
		fmt.Fprintln(&out, "It", complaint)
	}
	for _, g := range view.Groups {
		fmt.Fprintf(&out, "Group %s: %s, %s\n", g.Name, g.Verdict, score(g.Score, g.MaxScore))
	}
	for _, c := range view.Cases {
		cpu := timeCell(c.CPU).text
		memory := memoryCell(c.Memory).text
		line := fmt.Sprintf("%s: %s, %s, %s  %s", c.Name, c.Verdict, cpu, memory, c.Message)
		fmt.Fprintln(&out, strings.TrimSpace(line))
		writeIndented(&out, c.About.English)
		if c.Input != "" {
			writeIndented(&out, "input:\n"+c.Input)
		}
		writeIndented(&out, detailText(c.Detail))
	}
	return out.String()
}

func writeIndented(out *strings.Builder, s string) {
	for line := range strings.Lines(strings.TrimRight(s, "\n")) {
		fmt.Fprintln(out, "    "+strings.TrimSuffix(line, "\n"))
	}
}
