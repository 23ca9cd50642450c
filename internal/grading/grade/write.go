package grade

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/grading/intake"
	"gavel/internal/grading/ruling"
	"gavel/internal/judging/sandbox"
	"gavel/internal/report"
	"gavel/internal/report/locale"
	"gavel/internal/report/result"
)

const (
	resultsFile = "results.json"
	historyDir  = "earlier"
	// draftDir is in the state's folder.
	draftDir = "new"
)

// outputs are the names that gavel writes in the output folder. A regrade moves them all to historyDir.
var outputs = []string{
	"grades.csv", "grades.xlsx", "canvas.csv", "moodle.csv", "blackboard.csv", "brightspace.csv",
	"index.html", "marking.html", "students", "feedback", "feedback.zip", "sources", resultsFile,
}

// reports is what the reports are made from, besides the results.
type reports struct {
	memory intake.Memory
	// pages has an entry for each of the class's problems.
	pages   []*page
	roster  roster
	marking marking
	// course is its title, and locale the language of the students' pages.
	course string
	locale locale.ID
	// outbox, if set, gets each student's feedback.
	outbox *outbox
	// state has the files that the folder is to remember, by their names. It is never nil.
	state map[string]any
}

// write makes all the reports apart, and then swaps them in. It notes in the grading what it wrote.
func (f folder) write(grading *result.Grading, from reports) error {
	class := grading.Class
	slices.SortStableFunc(class.Attention, func(a, b result.Attention) int {
		return text.CompareNatural(a.Student, b.Student)
	})
	slices.SortStableFunc(class.Files, compareFiles)
	class.Warnings = append(class.Warnings, class.Differences()...)
	if level, found := weakestWorkerSandbox(class); found {
		grading.Sandbox = level
	}

	draft := draftFolder(filepath.Join(f.state, draftDir))
	if err := os.RemoveAll(string(draft)); err != nil {
		return err
	}
	err := f.writeDraft(draft, grading, from)
	if err != nil {
		return err
	}
	if rows := class.Rows(); len(rows) == 1 {
		if grading.Sheets, err = f.sheetsOf(rows[0], from); err != nil {
			return err
		}
	}
	if err := f.saveMemory(from.memory); err != nil {
		return err
	}
	if err := f.saveState(from.state); err != nil {
		return err
	}
	if grading.History, err = f.swapIn(draft); err != nil {
		return err
	}
	return errors.Join(f.saveSpares(from.state), f.clearPending())
}

func (f folder) writeDraft(draft draftFolder, grading *result.Grading, from reports) error {
	class := grading.Class
	// This comes first, since it may add to what the pages list.
	if err := f.draftGradebook(draft, grading, from); err != nil {
		return err
	}
	site, err := report.NewSite(class, from.course, from.locale)
	if err != nil {
		return err
	}
	uploads, err := f.writeStudents(draft, site, class, from)
	if err != nil {
		return err
	}
	class.Warnings = append(class.Warnings, withheldWarnings(uploads)...)
	names := pageNames(class.Rows())
	forIndex := report.IndexSources{PageNames: names, Program: f.programOf(from.memory.Students, class.Problems)}
	marksState := from.marking.nextState(class, from.memory.Students)
	from.state[marksStateFile] = marksState
	forMarking := report.MarkingSources{
		PageNames: names,
		Sheets:    from.marking.Sheets,
		Rows:      from.marking.Rows,
		Unread:    from.marking.Unread,
		History:   marksState.Places,
		SheetOf:   marksState.Shares.SheetOf,
		VersionOf: ruling.VersionOf,
		GroupOf: func(student, problem string) []string {
			if work := from.memory.Students.Work(student, problem); work != nil {
				return work.Group
			}
			return nil
		},
	}
	files := map[string]content.Source{
		resultsFile:    func(w io.Writer) error { return report.ClassJSON(w, class) },
		"grades.csv":   func(w io.Writer) error { return report.DigestClass(class).CSV(w) },
		"grades.xlsx":  func(w io.Writer) error { return report.GradesXLSX(w, class) },
		"index.html":   func(w io.Writer) error { return site.Index(w, forIndex) },
		"marking.html": func(w io.Writer) error { return site.Marking(w, forMarking) },
		"feedback.zip": func(w io.Writer) error { return zipUploads(w, uploads) },
	}
	for name, data := range files {
		if err := draft.put(name, data); err != nil {
			return err
		}
	}
	return os.RemoveAll(draft.path(postDir))
}

func compareFiles(a, b result.FileDecision) int {
	return cmp.Or(text.CompareNatural(a.Student, b.Student), text.CompareNatural(a.Path, b.Path))
}

// weakestWorkerSandbox finds the weakest level that another machine used.
func weakestWorkerSandbox(class *result.Class) (weakest string, found bool) {
	for _, level := range append(sandbox.Confining(), sandbox.None) {
		used := func(r result.Graded) bool { return r.Worker != "" && r.Sandbox == string(level) }
		if slices.ContainsFunc(class.Results, used) {
			weakest = string(level)
		}
	}
	return weakest, weakest != ""
}

// A draftFolder holds reports that nobody sees until they are all there.
type draftFolder string

func (d draftFolder) path(name string) string { return filepath.Join(string(d), name) }

func (d draftFolder) put(name string, data content.Source) error {
	if err := os.MkdirAll(filepath.Dir(d.path(name)), 0o755); err != nil {
		return err
	}
	file, err := os.Create(d.path(name))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	return errors.Join(data(out), out.Flush(), file.Close())
}

// swapIn puts the draft's reports in place, with results.json last.
// It returns the folder that the earlier ones went to, if there were any.
func (f folder) swapIn(draft draftFolder) (history string, err error) {
	moment := time.Now().UTC().Format("2006-01-02T150405.000Z")
	for _, name := range outputs {
		current := filepath.Join(f.out, name)
		if _, err := os.Lstat(current); err == nil {
			history = filepath.Join(f.out, historyDir, moment)
			if err := archive(current, history); err != nil {
				return "", err
			}
		}
		if err := os.Rename(draft.path(name), current); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return history, os.Remove(string(draft))
}

// archive puts a report in the folder of earlier ones.
func archive(report, history string) error {
	if err := os.MkdirAll(history, 0o755); err != nil {
		return err
	}
	name := filepath.Base(report)
	// results.json is never absent, so that a crash here cannot lose the scores that a regrade must keep.
	if name == resultsFile {
		return content.File(report).Save(filepath.Join(history, name))
	}
	return os.Rename(report, filepath.Join(history, name))
}
