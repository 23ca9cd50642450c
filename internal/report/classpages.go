package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"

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

// A shownSheet is a view, made ready for a page.
type shownSheet struct {
	result.View
	Files []shownFile
	Why   []passage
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
func (p *StudentPages) Write(staff, student io.Writer, sheets []result.Sheet) error {
	type page struct {
		Course string
		Staff  bool
		Sheets []shownSheet
	}
	staffPage := page{Course: p.class.Course, Staff: true}
	var studentPage page
	for _, sheet := range sheets {
		var files []shownFile
		for _, file := range sheet.Files {
			files = append(files, shownFile{Name: file.Name, Lines: highlight(file)})
		}
		staffPage.Sheets = append(staffPage.Sheets, show(sheet.View(result.RevealAll), files))
		studentPage.Sheets = append(studentPage.Sheets, show(sheet.View(sheet.Reveal), files))
	}
	if err := p.templates.ExecuteTemplate(staff, "student", staffPage); err != nil {
		return err
	}
	return p.templates.ExecuteTemplate(student, "student", studentPage)
}

func show(view result.View, files []shownFile) shownSheet {
	return shownSheet{View: view, Files: files, Why: passages(view.Explanation)}
}
