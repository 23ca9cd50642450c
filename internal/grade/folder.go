package grade

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"gavel/internal/classroom"
	"gavel/internal/content"
	"gavel/internal/fault"
	"gavel/internal/language"
	"gavel/internal/report"
	"gavel/internal/result"
)

// The output folder keeps its own state here: each student's work, and the journal.
const (
	stateDir     = ".gavel"
	studentsFile = "students.json"
	journalFile  = "journal.jsonl"
	workDir      = "work"
	stateSchema  = 1
)

type savedStudents struct {
	Schema   int                 `json:"schema"`
	Students map[string]*student `json:"students"`
}

// A folder is where a class's reports go, with all that they are made from.
type folder struct {
	out, state string
	class      *result.Class
	students   map[string]*student
	// pages has an entry for each of the class's problems.
	pages      []*page
	gradebook  *classroom.Gradebook
	keepScores bool
	outcome    *report.Grading
}

// A page is what students' pages need of a problem.
type page struct {
	Title     string        `json:"title"`
	Reveal    result.Reveal `json:"reveal"`
	Languages language.Set  `json:"languages"`
	// Inputs has the start of each case's input, unless input reads it.
	Inputs map[string]string `json:"inputs"`
	input  func(name string) string
}

func (p *page) start(name string) string {
	if p.input != nil {
		return p.input(name)
	}
	return p.Inputs[name]
}

// open claims the folder, and reads the students that an earlier run left there.
func (f *folder) open() (lock io.Closer, earlier map[string]*student, err error) {
	if lock, err = claim(f.out); err != nil {
		return nil, nil, err
	}
	f.state = filepath.Join(f.out, stateDir)
	saved := savedStudents{Schema: stateSchema}
	if err = readJSON(filepath.Join(f.state, studentsFile), &saved); err == nil && saved.Schema != stateSchema {
		err = fault.In(f.out).Errorf("a newer gavel wrote it; upgrade gavel")
	}
	if err != nil {
		return nil, nil, errors.Join(err, lock.Close())
	}
	return lock, saved.Students, nil
}

// eachUnseen finds the earlier work that nothing replaces, and whose upload was not seen under whatever student or problem.
func (f *folder) eachUnseen(earlier map[string]*student, seen map[string]bool, use func(id, problem string, w *work)) {
	for id, old := range earlier {
		for problem, w := range old.Work {
			if !seen[w.Upload] && (f.students[id] == nil || f.students[id].Work[problem] == nil) {
				use(id, problem, w)
			}
		}
	}
}

// claim makes the output folder, or checks that it is one of gavel's, and locks it.
func claim(out string) (lock *os.File, err error) {
	state := filepath.Join(out, stateDir)
	entries, _ := os.ReadDir(out)
	if _, err := os.Stat(state); err != nil && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return slices.Contains(outputs, e.Name()) || e.Name() == shardFile }) {
		return nil, fault.In(out).Errorf("it holds files that gavel did not write and would replace; choose another --out")
	}
	// The folder holds every student's work and grades.
	if err := os.MkdirAll(filepath.Join(state, workDir), 0o700); err != nil {
		return nil, err
	}
	if lock, err = os.Open(state); err == nil && errors.Is(unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		return nil, errors.Join(fault.In(out).Errorf("another gavel is grading into it; wait for that to end"), lock.Close())
	}
	return lock, err
}

// readJSON reads a file that an earlier run wrote, if there is one.
func readJSON(file string, into any) error {
	in, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		defer in.Close()
		err = json.NewDecoder(in).Decode(into)
	}
	if err != nil {
		return fault.In(file).Errorf("cannot read it: %w; restore it, or choose another --out", err)
	}
	return nil
}

func (f *folder) workPath(hash string) string { return filepath.Join(f.state, workDir, hash+".json") }

func (f *folder) store(hash string, files []language.File) error {
	if _, err := os.Stat(f.workPath(hash)); err == nil {
		return nil
	}
	return content.JSON(files).Save(f.workPath(hash))
}

func (f *folder) stored(w *work) (files []language.File, err error) {
	if err = readJSON(f.workPath(w.Hash), &files); err == nil && string(content.Key(files)) != w.Hash {
		err = fault.In(f.workPath(w.Hash)).Errorf("this copy of %s is lost or changed; delete it, and give its download again", w.Upload)
	}
	return files, err
}

// load reads stored work as a program.
func (f *folder) load(p *page, w *work) (source language.Source, err error) {
	source.Files, err = f.stored(w)
	for _, file := range source.Files {
		source.Language = cmp.Or(source.Language, p.Languages.ForFile(file.Name))
	}
	if err == nil && source.Language == nil {
		err = fault.In(w.Upload).Errorf("the course no longer has its language; add that to gavel.yaml again")
	}
	return source, err
}
