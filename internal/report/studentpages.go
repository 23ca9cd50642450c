package report

import (
	"html/template"
	"io"

	"gavel/internal/result"
)

// StudentPages writes the pages about single students.
type StudentPages struct {
	templates *template.Template
	class     *result.Class
}

type studentPage struct {
	Course string
	Staff  bool
	Sheets []shownSheet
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

// NewStudentPages prepares the pages for a class.
func NewStudentPages(class *result.Class) (*StudentPages, error) {
	templates, err := parseClassTemplates()
	return &StudentPages{templates: templates, class: class}, err
}

// Write writes one student's page for the staff, and the one for the student.
func (p *StudentPages) Write(staff, student io.Writer, sheets []result.Sheet) error {
	forStaff := studentPage{Course: p.class.Course, Staff: true}
	var forStudent studentPage
	for _, sheet := range sheets {
		files := showFiles(sheet.Files)
		forStaff.Sheets = append(forStaff.Sheets, showSheet(sheet.View(result.RevealAll), files))
		forStudent.Sheets = append(forStudent.Sheets, showSheet(sheet.View(sheet.Reveal), files))
	}
	if err := p.templates.ExecuteTemplate(staff, "student", forStaff); err != nil {
		return err
	}
	return p.templates.ExecuteTemplate(student, "student", forStudent)
}

func showFiles(files []result.SourceFile) []shownFile {
	var shown []shownFile
	for _, file := range files {
		shown = append(shown, shownFile{Name: file.Name, Lines: highlight(file)})
	}
	return shown
}

func showSheet(view result.View, files []shownFile) shownSheet {
	return shownSheet{View: view, Files: files, Why: passages(view.Explanation)}
}
