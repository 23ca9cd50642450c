package program

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/unit"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// A Folder is the working folder as a run has left it. Nothing in it is trusted.
type Folder struct {
	root *os.Root
	// own holds the names of the program's data files that the run has left as they were.
	own map[string]bool
}

// ErrTooLarge says that a file holds more than may be read.
var ErrTooLarge = errors.New("the file is too large")

// Read gives a file's content. A name that is not that of an ordinary file gives fs.ErrNotExist.
func (f Folder) Read(name string, most unit.Bytes) ([]byte, error) {
	// Nothing runs any more, so the file stays what Lstat finds. To open a pipe would wait for ever.
	info, err := f.root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	if unit.Bytes(info.Size()) > most {
		return nil, ErrTooLarge
	}
	if info.Mode()&0o400 == 0 {
		_ = f.root.Chmod(name, 0o600) // Opening it says whether this worked.
	}
	file, err := f.root.Open(name)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fs.ErrNotExist
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(most)))
}

// Names lists the ordinary files, less the program's own data files that are unchanged, and those that runtimes leave.
func (f Folder) Names() []string { return f.namesBut(isRuntimeLitter) }

// AllNames is Names with the hidden files.
func (f Folder) AllNames() []string { return f.namesBut(func(string) bool { return false }) }

func (f Folder) namesBut(isLeftOut func(name string) bool) []string {
	var names []string
	_ = fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case isLeftOut(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case entry.Type().IsRegular() && !isLeftOut(entry.Name()) && !f.own[name]:
			names = append(names, name)
		}
		return nil // A folder that the program has locked holds nothing for anyone.
	})
	return names
}

// isRuntimeLitter recognises what a runtime writes to its home or its temporary folder, which are the working folder.
func isRuntimeLitter(name string) bool {
	return strings.HasPrefix(name, ".") || name == "__pycache__" || strings.HasPrefix(name, "hsperfdata_")
}

// startingFiles are a run's own files and those of the program's that they leave room for, with the room that all take.
func (p *Program) startingFiles(run Run) (files []sandbox.File, room unit.Bytes) {
	const block = 4 * unit.KiB
	for _, own := range p.data {
		if !run.replaces(own.Name) {
			files = append(files, own)
		}
	}
	for _, f := range run.Start {
		files = append(files, sandbox.File{Name: f.Name, Data: f.Data})
	}
	for _, name := range slices.Sorted(maps.Keys(run.Links)) {
		files = append(files, sandbox.File{Name: name, SameAs: run.Links[name]})
	}
	for _, f := range files {
		room += unit.Bytes(len(f.Data)) + block
		if info, err := os.Stat(f.Path); err == nil {
			room += unit.Bytes(info.Size())
		}
	}
	return files, room
}

// replaces reports whether one of a run's own files or links takes the place of a program's data file.
func (run Run) replaces(own string) bool {
	for name := range run.Links {
		if lang.Clash(name, own) {
			return true
		}
	}
	return slices.ContainsFunc(run.Start, func(f casedata.File) bool { return lang.Clash(f.Name, own) })
}

func (p *Program) inspect(box *sandbox.Box, run Run) error {
	root, err := box.OpenScratch()
	if err != nil {
		return err
	}
	defer root.Close()
	folder := Folder{root: root, own: map[string]bool{}}
	for _, f := range p.data {
		left, err := folder.Read(f.Name, unit.Bytes(len(f.Data)))
		isUnchanged := f.Path != "" || err == nil && bytes.Equal(left, f.Data)
		folder.own[f.Name] = isUnchanged && casedata.Find(run.Start, f.Name) == nil && run.Links[f.Name] == ""
	}
	return run.Inspect(folder)
}

// Typed is the start of the command by which a student would run the program in its folder.
func (p *Program) Typed() []string {
	if p.Source.Project != nil {
		return slices.Clone(p.Source.Project.Run)
	}
	const dir = "/program"
	c := p.context(dir, 0)
	c.Layout.Start = c.Layout.Entry
	words := c.RunCommand()
	first, isOwn := strings.CutPrefix(words[0], dir+"/")
	if isOwn {
		return append([]string{"./" + path.Base(first)}, words[1:]...)
	}
	return []string{path.Base(first), path.Base(words[len(words)-1])}
}
