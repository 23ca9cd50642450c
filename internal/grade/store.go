package grade

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/classroom"
	"gavel/internal/content"
	"gavel/internal/fault"
	"gavel/internal/language"
	"gavel/internal/text"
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

// claim makes the output folder, or checks that it is one of gavel's, and locks it.
func claim(out string) (lock *os.File, err error) {
	state := filepath.Join(out, stateDir)
	entries, _ := os.ReadDir(out)
	if _, err := os.Stat(state); err != nil && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return slices.Contains(outputs, e.Name()) }) {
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

// keep reads a student's files for a problem, and stores them as plain text under their hash.
func (g *grading) keep(id string, p *part, w *work, headers []classroom.Upload, canvas bool) error {
	first := w.uploads[0]
	w.Upload, w.Late, w.OnTime = first.Path, first.Late, canvas && !first.Late
	if first.Time != "" {
		at, err := classroom.ParseTime(first.Time, cmp.Or(g.zone, time.UTC))
		if err != nil {
			return fault.In(first.Path).Errorf("%w", err)
		}
		w.Submitted = &at
	}
	staging, err := os.MkdirTemp(g.temp, "")
	if err != nil {
		return fault.Machine(err)
	}
	defer os.RemoveAll(staging)
	uploads := slices.Concat(w.uploads, headers)
	names := plainNames(uploads, canvas)
	for i, u := range uploads[:min(len(uploads), g.course.Limits.SourceFiles+1)] {
		if err := copyStart(u.Disk, filepath.Join(staging, names[i]), int64(g.course.Limits.SourceSize)+1); fault.IsMachine(err) {
			return err
		} else if err != nil {
			w.Doubt = "its files cannot be put in one folder"
		}
	}
	source, err := p.problem.Loader(nil).Load(os.DirFS(staging), ".")
	var arranged *language.Unit
	if err == nil {
		arranged, err = language.Arrange(source, p.problem.Function)
	}
	if err != nil {
		w.Doubt = strings.ReplaceAll(err.Error(), staging, "")
	}
	switch pick := settleLine("file", first.Path, "problem", p.problem.ID); {
	case w.Doubt != "" && len(w.uploads) > 1:
		g.attend(id, first.Path, w.Doubt, "files", pick)
	case w.Doubt != "":
		g.attend(id, first.Path, w.Doubt, "overrides", settleLine("student", id, "problem", p.problem.ID, "score", "0", "reason", reasonWord))
	case len(arranged.Rivals) > 0:
		entry := arranged.Names[arranged.Layout.Entry]
		g.attend(id, first.Path, fmt.Sprintf("%s was taken for the program, and not %s", entry, text.List(arranged.Rivals)),
			"files", settleLine("file", uploads[max(0, slices.Index(names, entry))].Path, "problem", p.problem.ID))
	}
	if w.Doubt != "" {
		return nil
	}
	w.Hash = string(content.Key(source.Files))
	return fault.Machine(g.store(w.Hash, source.Files))
}

// plainNames drops the folders that all the files share, and Canvas's numbers.
func plainNames(uploads []classroom.Upload, canvas bool) []string {
	shared := path.Dir(uploads[0].Name) + "/"
	for _, u := range uploads {
		for shared != "./" && !strings.HasPrefix(u.Name, shared) {
			shared = path.Dir(path.Dir(shared)) + "/"
		}
	}
	names := make([]string, len(uploads))
	for i, u := range uploads {
		if names[i] = strings.TrimPrefix(u.Name, shared); canvas && !strings.Contains(u.Name, "/") {
			names[i] = resent.ReplaceAllString(names[i], "$1")
		}
	}
	return names
}

func copyStart(from, to string, most int64) error {
	in, err := os.OpenFile(from, os.O_RDONLY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, io.LimitReader(in, most))
	return fault.Machine(errors.Join(err, out.Close()))
}

func (g *grading) workPath(hash string) string { return filepath.Join(g.state, workDir, hash+".json") }

func (g *grading) store(hash string, files []language.File) error {
	if _, err := os.Stat(g.workPath(hash)); err == nil {
		return nil
	}
	return content.JSON(files).Save(g.workPath(hash))
}

// load reads stored work as a program.
func (g *grading) load(p *part, w *work) (source language.Source, err error) {
	if err = readJSON(g.workPath(w.Hash), &source.Files); err == nil && string(content.Key(source.Files)) != w.Hash {
		err = fault.In(g.workPath(w.Hash)).Errorf("this copy of %s is lost or changed; delete it, and give its download again", w.Upload)
	}
	for _, file := range source.Files {
		source.Language = cmp.Or(source.Language, slices.Concat(p.problem.Languages, g.course.Languages).ForFile(file.Name))
	}
	if err == nil && source.Language == nil {
		err = fault.In(w.Upload).Errorf("the course no longer has its language; add that to gavel.yaml again")
	}
	return source, err
}
