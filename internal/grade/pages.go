package grade

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/content"
	"gavel/internal/intake"
	"gavel/internal/language"
	"gavel/internal/report"
	"gavel/internal/result"
	"gavel/internal/text"
)

var unsafeInName = regexp.MustCompile(`[^\pL\pN_.-]`)

// pageNames gives each student a name that any file system takes, and that no other has.
func pageNames(rows []result.Row) (names []string) {
	taken := map[string]bool{}
	for _, row := range rows {
		name := unsafeInName.ReplaceAllString(text.Clip(row[0].Student, 100), "_")
		name = strings.TrimLeft(name, ".-")
		for name == "" || taken[strings.ToLower(name)] {
			name += "_"
		}
		taken[strings.ToLower(name)] = true
		names = append(names, name)
	}
	return names
}

// writeStudents puts each student's sources and pages in the draft, and zips the feedback into w.
func (f folder) writeStudents(w io.Writer, draft draftFolder, class *result.Class, from reports, names []string) error {
	pages, err := report.NewStudentPages(class)
	if err != nil {
		return err
	}
	feedbackZip := zip.NewWriter(w)
	zipped := map[string]bool{}
	for i, row := range class.Rows() {
		sheets, err := f.sheetsOf(row, from)
		if err != nil {
			return fmt.Errorf("writing the students' pages: %w", err)
		}
		feedback, err := writeStudent(draft, pages, sheets, names[i])
		if err != nil {
			return fmt.Errorf("writing the students' pages: %w", err)
		}
		student := from.memory.Students[row[0].Student]
		if name := student.Feedback; name != "" && !zipped[name] && !isPrivateInGroup(student, row) {
			zipped[name] = true
			if err := addToZip(feedbackZip, name, feedback); err != nil {
				return err
			}
		}
	}
	return feedbackZip.Close()
}

// isPrivateInGroup recognises a page that must not go to a whole group, as the LMS would send it.
func isPrivateInGroup(student *intake.Student, row result.Row) bool {
	return slices.ContainsFunc(row, func(r result.Graded) bool {
		work := student.Work[r.Problem]
		return r.Overridden && work != nil && work.Group != nil
	})
}

// writeStudent returns the page that is for the student.
func writeStudent(draft draftFolder, pages *report.StudentPages, sheets []result.Sheet, name string) ([]byte, error) {
	for _, sheet := range sheets {
		for _, file := range sheet.Files {
			err := draft.put(path.Join("sources", name, sheet.Problem, file.Name), content.Bytes([]byte(file.Text)))
			if err != nil {
				return nil, err
			}
		}
	}
	var staff, feedback bytes.Buffer
	if err := pages.Write(&staff, &feedback, sheets); err != nil {
		return nil, err
	}
	if err := draft.put("students/"+name+".html", content.Bytes(staff.Bytes())); err != nil {
		return nil, err
	}
	return feedback.Bytes(), draft.put("feedback/"+name+".html", content.Bytes(feedback.Bytes()))
}

func addToZip(archive *zip.Writer, name string, data []byte) error {
	entry, err := archive.Create(name)
	if err != nil {
		return err
	}
	_, err = entry.Write(data)
	return err
}

// sheetsOf joins one student's results with their sources.
func (f folder) sheetsOf(row result.Row, from reports) (sheets []result.Sheet, err error) {
	for i, p := range from.pages {
		graded := &row[i]
		sheet := result.Sheet{Graded: graded, Title: p.Title, Input: p.input, Reveal: p.Reveal}
		if work := from.memory.Students.Work(graded.Student, graded.Problem); work != nil && work.Hash != "" {
			source, err := f.loadWork(p, work)
			if err != nil {
				return nil, err
			}
			sheet.Files = shownFiles(source)
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

func shownFiles(source language.Source) (files []result.SourceFile) {
	for _, file := range source.Files {
		if file.IsData {
			continue
		}
		shown := result.SourceFile{Name: file.Name, Text: file.Text}
		if source.Language.Dialect != "" {
			shown.Literals = source.Language.Literals
		}
		files = append(files, shown)
	}
	return files
}
