package grade

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/course/statement"
	"gavel/internal/grading/intake"
	"gavel/internal/judging/crash"
	"gavel/internal/lang"
	"gavel/internal/report"
	"gavel/internal/report/result"

	"golang.org/x/sync/errgroup"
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

// writeStudents puts each student's sources and pages in the draft. It returns the feedback for the LMS.
func (f folder) writeStudents(draft draftFolder, site *report.Site, class *result.Class, from reports) ([]upload, error) {
	records := class.Records()
	names := pageNames(class.Rows())
	post := newFeedbackSender(class, from.memory.Students)
	uploads := make([]upload, len(records))
	var writing errgroup.Group
	writing.SetLimit(runtime.GOMAXPROCS(0))
	for i, record := range records {
		writing.Go(func() error {
			sheets, err := f.sheetsOf(record.Results, from)
			if err != nil {
				return err
			}
			files, err := site.Student(record, sheets)
			if err != nil {
				return err
			}
			if err := draft.putStudent(names[i], files, sheets); err != nil {
				return err
			}
			if from.outbox != nil {
				from.outbox.Letters[i] = letter{Page: names[i], Text: files.FeedbackText, Note: files.Attached}
			}
			uploads[i], err = post.prepare(draft, names[i], record, files, sheets)
			return err
		})
	}
	if err := writing.Wait(); err != nil {
		return nil, fmt.Errorf("writing the students' pages: %w", err)
	}
	return uploads, nil
}

func (d draftFolder) putStudent(name string, pages report.StudentFiles, sheets []result.Sheet) error {
	files := map[string][]byte{
		"students/" + name + ".html": pages.Staff,
		"students/" + name + ".js":   pages.Marking,
		"feedback/" + name + ".html": pages.Feedback,
	}
	for _, sheet := range sheets {
		for _, file := range sheet.Files {
			files[path.Join("sources", name, sheet.Problem, file.Name)] = []byte(cmp.Or(file.Notebook, file.Text))
		}
	}
	for path, data := range files {
		if err := d.put(path, content.Bytes(data)); err != nil {
			return err
		}
	}
	return nil
}

// sheetsOf joins one student's results with their sources.
func (f folder) sheetsOf(row result.Row, from reports) (sheets []result.Sheet, err error) {
	for i, p := range from.pages {
		graded := &row[i]
		sheet := result.Sheet{Graded: graded, Title: p.Title, Input: p.input, Reveal: p.Reveal, Topics: p.Topics}
		if work := from.memory.Students.Work(graded.Student, graded.Problem); work != nil && work.Hash != "" {
			source, err := f.loadWork(p, work)
			if err != nil {
				return nil, err
			}
			sheet.Files = shownFiles(source)
			code := sync.OnceValue(source.WithoutNotebookOutputs)
			sheet.FindCrash = func(stderr string) result.Crash {
				site := crash.Find(code(), stderr)
				return result.Crash{File: site.File, Line: site.Line, Cause: message.Cause(site.Cause)}
			}
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

func shownFiles(source lang.Source) (files []result.SourceFile) {
	l := source.Language
	for _, file := range source.Files {
		if file.IsData {
			continue
		}
		files = append(files, result.SourceFile{
			Name:     file.Name,
			Text:     file.Text,
			Language: cmp.Or(string(l.Dialect), string(l.ID)),
			IsCode:   slices.Contains(l.Extensions, strings.ToLower(path.Ext(file.Name))),
			Cells:    shownCells(source, file),
			Notebook: string(source.WholeNotebook(file)),
		})
	}
	return files
}

func shownCells(source lang.Source, file lang.File) (cells []result.SourceCell) {
	const mostOutput = 8 << 10
	pictures := fstest.MapFS{}
	for _, data := range source.Files {
		pictures[data.Name] = &fstest.MapFile{Data: data.Data}
	}
	for _, c := range source.Cells(file) {
		cell := result.SourceCell{Name: c.Name, Code: string(c.Source), First: c.First, Lines: c.Lines}
		if c.Type == "markdown" {
			// What cannot be shown appears as it was written.
			cell.Prose, _ = statement.HTML(text.Safe(c.Markdown()), pictures, path.Dir(file.Name), file.Name)
		}
		for _, o := range c.Outputs {
			cell.Outputs = append(cell.Outputs, result.CellOutput{Text: text.Clip(o.Words(), mostOutput), Picture: o.Shown.Picture()})
		}
		cells = append(cells, cell)
	}
	return cells
}

// programOf gives the first file of a student's program for a problem, or with "" for any. It is "" if there is none.
func (f folder) programOf(students intake.Students, problems []string) func(student, problem string) string {
	return func(student, wanted string) string {
		for _, problem := range problems {
			work := students.Work(student, problem)
			if work == nil || work.Hash == "" || wanted != "" && problem != wanted {
				continue
			}
			// The student's own page has reported any failure.
			if parts, _ := f.storedParts(work); len(parts[work.Hash]) > 0 {
				return parts[work.Hash][0].Text
			}
		}
		return ""
	}
}
