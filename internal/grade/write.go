package grade

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"gavel/internal/content"
	"gavel/internal/fault"
	"gavel/internal/report"
	"gavel/internal/result"
	"gavel/internal/sandbox"
	"gavel/internal/text"
)

const (
	resultsFile = "results.json"
	historyDir  = "earlier"
)

// outputs are the names that gavel writes in the output folder. A regrade moves them all to historyDir.
var outputs = []string{"grades.csv", "grades.xlsx", "canvas.csv", "moodle.csv", "index.html", "students", "feedback", "feedback.zip", "sources", resultsFile}

// eachResult reads the results in a results.json one at a time, if the file is there.
func eachResult(name string, use func(earlierResult)) error {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	in := json.NewDecoder(file)
	for _, err = in.Token(); err == nil && in.More(); {
		var key json.Token
		if key, err = in.Token(); key != "results" {
			err = cmp.Or(err, in.Decode(new(json.RawMessage)))
			continue
		}
		for _, err = in.Token(); err == nil && in.More(); {
			var r earlierResult
			err = in.Decode(&r)
			use(r)
		}
		break
	}
	if err != nil {
		return fault.In(name).Errorf("cannot read it: %w; restore it, or move it away", err)
	}
	return nil
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_.-]`)

// fileNames gives each student a name that any file system takes, and that no other has.
func fileNames(rows []result.Row) []string {
	names, taken := make([]string, len(rows)), map[string]bool{}
	for i, row := range rows {
		name := strings.TrimLeft(unsafeInName.ReplaceAllString(text.Clip(row[0].Student, 100), "_"), ".-")
		for name == "" || taken[strings.ToLower(name)] {
			name += "_"
		}
		names[i], taken[strings.ToLower(name)] = name, true
	}
	return names
}

// describeMachines says how the machines differed. The heading names the weakest sandbox that any of them used.
func (f *folder) describeMachines() {
	f.class.Warnings = append(f.class.Warnings, f.class.Differences()...)
	for _, level := range append(sandbox.Confining(), sandbox.None) {
		if slices.ContainsFunc(f.class.Results, func(r result.Graded) bool { return r.Worker != "" && r.Sandbox == string(level) }) {
			f.outcome.Sandbox = level
		}
	}
}

// write makes all the reports apart, and then swaps them in, with results.json last.
func (f *folder) write() error {
	staging := filepath.Join(f.state, "new")
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	put := func(name string, data content.Source) error {
		name = filepath.Join(staging, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		file, err := os.Create(name)
		if err != nil {
			return err
		}
		out := bufio.NewWriter(file)
		return errors.Join(data(out), out.Flush(), file.Close())
	}
	slices.SortStableFunc(f.class.Attention, func(a, b result.Attention) int { return text.CompareNatural(a.Student, b.Student) })
	f.describeMachines()
	rows := f.class.Rows()
	names := fileNames(rows)
	err := errors.Join(
		put(resultsFile, func(w io.Writer) error { return report.ClassJSON(w, f.class) }),
		put("grades.csv", func(w io.Writer) error { return report.DigestClass(f.class).CSV(w) }),
		put("grades.xlsx", func(w io.Writer) error { return report.GradesXLSX(w, f.class) }),
		put("index.html", func(w io.Writer) error { return report.Index(w, f.class, names) }),
		put("feedback.zip", func(w io.Writer) error { return f.writeStudents(w, rows, names, put) }),
	)
	if f.gradebook != nil {
		shares := map[string]float64{}
		for _, row := range rows {
			if total, most, status := row.Total(); status == result.Judged && most > 0 {
				shares[row[0].Student] = float64(total / most)
			}
		}
		f.outcome.Gradebook = f.gradebook.LMS + ".csv"
		err = errors.Join(err, put(f.outcome.Gradebook, func(w io.Writer) error { return f.gradebook.Write(w, shares) }))
	}
	if err != nil {
		return err
	}
	if err := content.JSON(savedStudents{stateSchema, f.students}).Save(filepath.Join(f.state, studentsFile)); err != nil {
		return err
	}
	return f.swapIn(staging)
}

func (f *folder) swapIn(staging string) error {
	history := filepath.Join(f.out, historyDir, time.Now().UTC().Format("2006-01-02T150405.000Z"))
	for _, name := range outputs {
		current := filepath.Join(f.out, name)
		if _, err := os.Lstat(current); err == nil {
			f.outcome.History = history
			// results.json is never absent, so that a crash here cannot lose the scores that a regrade must keep.
			move := map[bool]func(from, to string) error{false: os.Rename, true: copyFile}[name == resultsFile]
			if err := errors.Join(os.MkdirAll(history, 0o755), move(current, filepath.Join(history, name))); err != nil {
				return err
			}
		}
		if err := os.Rename(filepath.Join(staging, name), current); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Remove(staging)
}

func copyFile(from, to string) error { return content.File(from).Save(to) }

// writeStudents writes each student's sources and pages, and zips the feedback into w.
func (f *folder) writeStudents(w io.Writer, rows []result.Row, names []string, put func(string, content.Source) error) error {
	archive := zip.NewWriter(w)
	pages, err := report.NewStudentPages(f.class)
	for i := 0; err == nil && i < len(rows); i++ {
		s, sheets := f.students[rows[i][0].Student], make([]report.Sheet, len(f.pages))
		for j, p := range f.pages {
			sheets[j] = report.Sheet{Graded: &rows[i][j], Title: p.Title, Input: p.start, Reveal: p.Reveal}
			problem := f.class.Problems[j]
			if handed := s.Work[problem]; handed != nil && handed.Hash != "" {
				source, loadErr := f.load(p, handed)
				sheets[j].Source, err = source, errors.Join(err, loadErr)
			}
			for _, file := range sheets[j].Source.Files {
				err = errors.Join(err, put(path.Join("sources", names[i], problem, file.Name), content.Bytes([]byte(file.Text))))
			}
		}
		if len(rows) == 1 {
			f.outcome.Sheets = sheets
		}
		var staff, feedback bytes.Buffer
		err = errors.Join(err, pages.Write(&staff, &feedback, sheets),
			put("students/"+names[i]+".html", content.Bytes(staff.Bytes())), put("feedback/"+names[i]+".html", content.Bytes(feedback.Bytes())))
		if s.Feedback != "" && err == nil {
			var entry io.Writer
			if entry, err = archive.Create(s.Feedback); err == nil {
				_, err = feedback.WriteTo(entry)
			}
		}
	}
	if err != nil {
		return fmt.Errorf("writing the students' pages: %w", err)
	}
	return archive.Close()
}
