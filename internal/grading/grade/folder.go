package grade

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/lock"
	"gavel/internal/course/stored"
	"gavel/internal/grading/intake"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/engine"
	"gavel/internal/lang"
)

// The output folder keeps its own state in stateDir: the downloads, each student's work,
// the journal of each case's result, and what searches have found.
const (
	stateDir     = ".gavel"
	journalFile  = "journal.jsonl"
	findingsFile = "findings.jsonl"
	workDir      = "work"
)

// A folder is where a class's reports go, and the state that they are made from.
type folder struct {
	out   string
	state string
	// lock keeps other gavels out. A dry run has none.
	lock *lock.Folder
}

// openFolderFor opens the output folder. A dry run only reads it, and needs none.
func openFolderFor(e *engine.Engine, options Options) (folder, error) {
	if options.DryRun && options.Out == "" {
		return folder{}, nil
	}
	if options.DryRun {
		return folder{out: options.Out, state: filepath.Join(options.Out, stateDir)}, nil
	}
	f, err := openFolder(options.Out)
	if err != nil {
		return folder{}, err
	}
	if err := e.Hide(options.Out); err != nil {
		f.close()
		return folder{}, err
	}
	return f, nil
}

// openFolder makes the output folder, or checks that it is one of gavel's, and locks it. The caller closes it.
func openFolder(out string) (folder, error) {
	f := folder{out: out, state: filepath.Join(out, stateDir)}
	if !exists(f.state) && exists(filepath.Join(out, resultsFile)) && exists(filepath.Join(out, "feedback.zip")) {
		return folder{}, fault.In(f.state).Errorf("this hidden folder is missing, and the grades cannot be kept "+
			"without it; copy it from where the reports came from, or %s", startAgain)
	}
	if !exists(f.state) && holdsOutputs(out) {
		return folder{}, fault.In(out).Errorf(
			"it holds files that gavel did not write and would replace; choose another --out")
	}
	// The folder holds every student's work and grades.
	if err := os.MkdirAll(filepath.Join(f.state, workDir), 0o700); err != nil {
		return folder{}, err
	}
	var err error
	if f.lock, err = lock.Open(f.state); err != nil {
		return folder{}, err
	}
	// On a file system without locks, there is no protection.
	if err := f.lock.Take(); errors.Is(err, lock.ErrHeld) {
		f.close()
		return folder{}, fault.In(out).Errorf("another gavel is grading into it; wait for that to end")
	}
	return f, nil
}

// holdsOutputs reports whether a folder has anything under a name that gavel writes.
func holdsOutputs(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return slices.Contains(outputs, entry.Name()) || entry.Name() == shardFile
	})
}

func (f folder) close() {
	if f.lock != nil {
		_ = f.lock.Close()
	}
}

// openLog opens one of the folder's logs. Where results may not be reused, it knows only this run's.
func (f folder) openLog(name string, reuse engine.Reuse) *cache.Log {
	path := filepath.Join(f.state, name)
	if reuse == engine.ReuseResults {
		return cache.OpenLog(path)
	}
	return cache.NewLog(path)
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

func (f folder) workPath(hash string) string { return filepath.Join(f.state, workDir, hash+".json") }

func (f folder) storeWork(hash string, files []lang.File) error {
	if _, err := os.Stat(f.workPath(hash)); err == nil {
		return nil
	}
	return content.JSON(stored.Files(files)).Save(f.workPath(hash))
}

// storedParts has a work's files by their hashes.
func (f folder) storedParts(work *intake.Work) (map[string][]lang.File, error) {
	parts := map[string][]lang.File{}
	for _, hash := range work.Hashes() {
		var frozen []stored.File
		if err := readJSON(f.workPath(hash), &frozen); err != nil {
			return nil, err
		}
		if parts[hash] = stored.Thaw(frozen); string(stored.FilesKey(parts[hash])) != hash {
			return nil, fault.In(f.workPath(hash)).Errorf("this copy of %s is lost or changed; delete it, and give its download again",
				work.Upload)
		}
	}
	return parts, nil
}

// loadWork reads stored work as a program.
func (f folder) loadWork(p *page, work *intake.Work) (lang.Source, error) {
	parts, err := f.storedParts(work)
	if err != nil {
		return lang.Source{}, err
	}
	files := work.Files(parts)
	if l := p.Languages.LanguageOf(files); l != nil {
		return lang.Source{Language: l, Files: files, LeftOut: work.LeftOut}, nil
	}
	return lang.Source{}, fault.In(work.Upload).Errorf(
		"the course no longer has its language; add that to gavel.yaml again")
}
