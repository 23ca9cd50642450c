package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"gavel/internal/exchange"
	"gavel/internal/result"
	"gavel/internal/text"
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

// Gradescope writes one student's results.json: a test for each problem, with what the student's feedback would show.
func Gradescope(w io.Writer, g *result.Grading) error {
	if len(g.Sheets) == 0 {
		return errors.New("a gradescope report is about one student; grade with --as")
	}
	// Gradescope shows standard output to the staff alone, and gavel's names secret cases.
	r := gradescopeResults{OutputFormat: "text", TestFormat: "text", NameFormat: "text", Stdout: "hidden", Extra: map[string]string{"status": string(result.Judged)}}
	for _, sheet := range g.Sheets {
		shown := show(sheet.View(sheet.Reveal), nil)
		test := gradescopeTest{
			Name: text.SafeLine(strings.TrimSpace("Problem " + sheet.Problem + " " + sheet.Title)), Score: cmp.Or(sheet.FinalScore, new(result.Points)), MaxScore: &sheet.MaxScore,
			Status: map[bool]string{true: "passed", false: "failed"}[sheet.Verdict == result.Accepted], Output: text.Safe(shown.plain()), Visibility: "visible",
		}
		if sheet.Verdict == result.JudgeError {
			r.Output, r.Extra["status"], test.Output, test.Score, test.MaxScore = exchange.NotJudged, string(result.NotJudged), exchange.NotJudged, nil, nil
		} else {
			r.Score = (r.Score + *test.Score).Rounded()
		}
		r.Tests = append(r.Tests, test)
	}
	var unused []string
	for _, a := range g.Class.Attention {
		// A JE's reason may quote the problem's own programs.
		if a.Key == "files" {
			unused = append(unused, a.File+": "+a.Reason)
		}
	}
	if unused != nil {
		r.Tests = append(r.Tests, gradescopeTest{Name: "Your files", Status: "failed", Output: text.Safe(strings.Join(unused, "\n")), Visibility: "visible"})
	}
	return writeJSON(w, r)
}

// plain spells out all that a sheet shows.
func (s shownSheet) plain() string {
	var out strings.Builder
	quote := func(text string) {
		for line := range strings.Lines(strings.TrimRight(text, "\n")) {
			fmt.Fprintln(&out, "    "+strings.TrimSuffix(line, "\n"))
		}
	}
	fmt.Fprintln(&out, strings.TrimPrefix(fmt.Sprintf("%s: %s", s.Verdict, s.Message), "SKIP: "))
	quote(firstLines(detailText(s.Detail), 40))
	if s.Limits != nil {
		fmt.Fprintln(&out, "Limits:", spellLimits(*s.Limits))
	}
	for _, p := range s.Why {
		fmt.Fprintln(&out, p.Sentence)
		quote(p.Quote)
	}
	for _, g := range s.Groups {
		fmt.Fprintf(&out, "Group %s: %s, %s\n", g.Name, g.Verdict, score(g.Score, g.MaxScore))
	}
	for _, c := range s.Cases {
		fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("%s: %s, %s, %s  %s", c.Name, c.Verdict, timeCell(c.CPU).text, memoryCell(c.Memory).text, c.Message)))
		if c.Input != "" {
			quote("input:\n" + c.Input)
		}
		quote(detailText(c.Detail))
	}
	return out.String()
}
