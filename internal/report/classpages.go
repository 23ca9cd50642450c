package report

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"

	"gavel/internal/language"
	"gavel/internal/result"
	"gavel/internal/text"
)

//go:embed class.html
var classTemplates string

func parseClassTemplates() (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{
		"points": points, "score": score, "grade": gradeText, "total": totalText, "safe": text.Safe, "limits": spellLimits,
		"clip":   func(s string) string { return firstLines(s, 12) },
		"time":   func(cpu *result.Millis) string { return timeCell(cpu).text },
		"memory": func(memory *result.KiB) string { return memoryCell(memory).text },
	}).Parse(classTemplates)
}

type tally struct {
	Label string
	Count int
	// Share is the count as a percentage of the largest.
	Share int
}

func withShares(tallies []tally) []tally {
	most := 1
	for _, t := range tallies {
		most = max(most, t.Count)
	}
	for i := range tallies {
		tallies[i].Share = 100 * tallies[i].Count / most
	}
	return tallies
}

// Index writes the class's page. names holds each student's file name.
func Index(w io.Writer, class *result.Class, names []string) error {
	page, err := parseClassTemplates()
	if err != nil {
		return err
	}
	spread := make([]tally, 11, 13)
	for i := range spread {
		spread[i].Label = map[bool]string{true: "100%", false: fmt.Sprintf("%d–%d%%", 10*i, 10*i+9)}[i == 10]
	}
	spread = append(spread, tally{Label: "not judged"}, tally{Label: "missing"})
	failures := map[string]int{}
	for _, row := range class.Rows() {
		total, most, status := row.Total()
		bar := map[result.Status]int{result.NotJudged: 11, result.Missing: 12, result.Judged: min(10, int(10*total/max(most, 1e-9)+1e-9))}[status]
		spread[bar].Count++
		for _, g := range row {
			for _, c := range g.Cases {
				if c.Verdict.Rejects() {
					failures[g.Problem+": "+c.Name]++
				}
			}
		}
	}
	var hardest []tally
	for _, name := range slices.SortedFunc(maps.Keys(failures), func(a, b string) int { return cmp.Or(failures[b]-failures[a], text.CompareNatural(a, b)) }) {
		hardest = append(hardest, tally{Label: name, Count: failures[name]})
	}
	return page.ExecuteTemplate(w, "index", struct {
		*result.Class
		Names           []string
		Spread, Hardest []tally
	}{class, names, withShares(spread), withShares(hardest[:min(len(hardest), len(spread))])})
}

// Sheet is one problem on a student's page.
type Sheet struct {
	*result.Graded
	Title  string
	Source language.Source
	Reveal result.Reveal
	// Input gives the start of a case's input.
	Input func(caseName string) string
}

// shownSheet holds only what its reader may see, so that no template can leak the rest.
type shownSheet struct {
	Title string
	*result.Graded
	Cases []shownCase
	Files []shownFile
	Why   []passage
}

type shownCase struct {
	result.Case
	Input string
}

type shownFile struct {
	Name  string
	Lines []template.HTML
}

// StudentPages writes the pages about single students.
type StudentPages struct {
	templates *template.Template
	class     *result.Class
}

// NewStudentPages prepares the pages for a class.
func NewStudentPages(class *result.Class) (*StudentPages, error) {
	templates, err := parseClassTemplates()
	return &StudentPages{templates, class}, err
}

// Write writes one student's page for the staff, and the one for the student.
func (p *StudentPages) Write(staff, student io.Writer, sheets []Sheet) error {
	whole, hidden := make([]shownSheet, len(sheets)), make([]shownSheet, len(sheets))
	for i, sheet := range sheets {
		var files []shownFile
		for _, file := range sheet.Source.Files {
			files = append(files, shownFile{file.Name, highlight(sheet.Source.Language, text.Safe(file.Text))})
		}
		whole[i], hidden[i] = sheet.show(result.RevealAll, files), sheet.show(sheet.Reveal, files)
	}
	type page struct {
		Course string
		Staff  bool
		Sheets []shownSheet
	}
	return errors.Join(
		p.templates.ExecuteTemplate(staff, "student", page{p.class.Course, true, whole}),
		p.templates.ExecuteTemplate(student, "student", page{Sheets: hidden}),
	)
}

func (s Sheet) show(reveal result.Reveal, files []shownFile) shownSheet {
	g := *s.Graded
	shown := shownSheet{Title: s.Title, Graded: &g, Files: files}
	first, secrets := g.First(result.Verdict.Rejects), 0
	for i, c := range s.Cases {
		if !c.Public {
			secrets++
		}
		switch open := c.Public || reveal == result.RevealAll || reveal == result.RevealFirstFailure && first == &s.Cases[i]; {
		case c.Verdict == result.Skipped:
		case open && c.Verdict.Rejects():
			shown.Cases = append(shown.Cases, shownCase{c, s.Input(c.Name)})
		case open && (c.Verdict == result.Accepted || reveal == result.RevealAll):
			shown.Cases = append(shown.Cases, shownCase{Case: c})
		default:
			name := map[bool]string{true: c.Name, false: fmt.Sprint("secret case ", secrets)}[c.Public]
			shown.Cases = append(shown.Cases, shownCase{Case: result.Case{Name: name, Verdict: c.Verdict, CPU: c.CPU, Memory: c.Memory}})
		}
	}
	if e := g.Explanation; e != nil {
		shown.Why = tell(reveal, *e)
	}
	g.Cases, g.Groups, g.Explanation = nil, slices.Clone(g.Groups), nil
	// These messages name cases, and a JE's may quote the problem's own programs.
	if reveal != result.RevealAll && g.Verdict != result.CompileError && g.Verdict != result.Skipped {
		g.Message, g.Detail = g.Verdict.Words(), nil
		for i := range g.Groups {
			g.Groups[i].Message = ""
		}
	}
	return shown
}

// tell gives as much of an explanation as the setting allows.
func tell(r result.Reveal, e result.Explanation) []passage {
	opensCase := r == result.RevealFirstFailure || r == result.RevealAll
	if e.Secret && !opensCase {
		// Even the size, and the line at which a program chose to crash, tell of the case.
		e.Example, e.Crash, e.Endless = result.Example{}, nil, false
	}
	return passages(&e, opensCase || r == result.RevealCounterexample)
}
