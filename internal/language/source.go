package language

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course/value"
)

// File is one file of a program, in UTF-8 with LF line ends.
type File struct {
	// Name is the file's own name, or its path inside a submitted folder.
	Name string
	Text string
	// Supplied marks a file that the problem adds to every submission.
	Supplied bool
	// IsData marks a file that is not code. Its bytes are in Data, as they were, and it has no Text.
	IsData bool   `json:",omitempty"`
	Data   []byte `json:",omitempty"`
	// Language is set on a program's first file if the files' names do not show the language.
	Language ID `json:",omitempty"`
	// Note says how the file was read, if it was not Unicode. It must stay out of the hashes that gavel has stored.
	Note string `json:"-"`
}

func (f File) hasText() bool { return strings.TrimSpace(f.Text) != "" }

// Source is a program as its author wrote it. It is plain data.
type Source struct {
	Language *Language
	Files    []File
	// Home is the folder of a course that its own program's files are named from.
	Home string `json:"-"`
	// SkipsProject marks one of the staff's solutions that the problem's own build is not meant for.
	SkipsProject bool `json:",omitempty"`

	// The rest is what the problem says. Loader.Complete sets it.
	Entry   string   `json:",omitempty"`
	Habits  Habits   `json:",omitempty"`
	Project *Project `json:",omitempty"`
	Suite   *Suite   `json:",omitempty"`
	Jars    []File   `json:",omitempty"`
	// AtTerminal says that the program is to run at a terminal, where its prompts are left out.
	AtTerminal bool `json:",omitempty"`

	// Instrument is set on a source that is to be examined, and not judged.
	Instrument Instrument `json:",omitempty"`
}

// LanguageOf finds the language of files that a Loader has read, or nil.
func (s Set) LanguageOf(files []File) *Language {
	for _, file := range files {
		if file.Language != "" {
			named, _ := s.Lookup(string(file.Language))
			return named
		}
		if l := s.ForFile(file.Name); l != nil {
			return l
		}
	}
	return nil
}

// Unusable says that a submission is not source code that can be built, and why. Its verdict is CE.
type Unusable struct{ Reason string }

func (u *Unusable) Error() string { return u.Reason }

func unusable(format string, args ...any) error {
	return &Unusable{Reason: fmt.Sprintf(format, args...)}
}

// ErrUnknownLanguage says that a file holds text, in no language that its name shows.
var ErrUnknownLanguage = errors.New("its name shows no language that this course knows")

// Loader reads programs from files and folders.
type Loader struct {
	// Known are the course's languages, and Allowed those that may be used here.
	Known, Allowed Set
	// Language, if set, overrides what the files' names say.
	Language *Language
	MaxFiles int
	MaxSize  unit.Bytes
	// Encoding is what files that are not Unicode are in, unless they say so themselves.
	Encoding text.Encoding
	// Supplied holds the staff's files, by language.
	Supplied map[ID][]File
	Building Building
	// Function is the problem's function, class or methods, or nil.
	Function *value.Signature
}

// Load reads the file or folder at name. It never changes them.
func (l Loader) Load(fsys fs.FS, name string) (Source, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return Source{}, err
	}
	var source Source
	if info.IsDir() {
		source, err = l.loadFolder(fsys, name)
	} else {
		source, err = l.loadFile(fsys, name)
	}
	if err != nil {
		return source, err
	}
	return source, l.checkAllowed(source.Language)
}

func (l Loader) checkAllowed(language *Language) error {
	allowed := l.Allowed.IDs()
	if !slices.Contains(allowed, language.ID) {
		return unusable("%s is not allowed for this problem; use %s", language.Name, text.List(allowed))
	}
	return nil
}

func (l Loader) languageOf(name string) *Language {
	if l.Language != nil {
		return l.Language
	}
	return slices.Concat(l.Allowed, l.Known).ForFile(name)
}

func (l Loader) loadFile(fsys fs.FS, name string) (Source, error) {
	source := Source{Language: l.languageOf(name)}
	budget := l.MaxSize
	file, err := l.read(fsys, name, path.Base(name), &budget)
	switch {
	case err != nil:
		return source, err
	case !file.hasText():
		return source, unusable("%s is empty; hand in the source code", file.Name)
	}
	if source.Language == nil {
		source.Language = l.headersLanguage([]File{file})
	}
	if source.Language == nil {
		return source, ErrUnknownLanguage
	}
	source.Files = []File{file}
	return source, nil
}

// read decodes the file at name, calls it shown, and takes its size from budget.
func (l Loader) read(fsys fs.FS, name, shown string, budget *unit.Bytes) (File, error) {
	shown = norm.NFC.String(shown)
	if IsNotebook(name) {
		return l.readNotebook(fsys, name, shown, budget)
	}
	data, err := readAtMost(fsys, name, *budget+1)
	if err != nil {
		return File{}, err
	}
	decoded, note := l.Decode(name, data)
	if kind := identify(name, data, decoded); kind != "" {
		return File{}, unusable("%s is %s, not source code; hand in the source file itself", shown, kind)
	}
	return File{Name: shown, Text: string(decoded), Note: note}, l.spend(budget, len(data))
}

// readNotebook is read for a notebook, of which only the code counts.
func (l Loader) readNotebook(fsys fs.FS, name, shown string, budget *unit.Bytes) (File, error) {
	data, err := readAtMost(fsys, name, largestNotebook)
	if err != nil {
		return File{}, err
	}
	code, err := NotebookCode(shown, l.Encoding.Decode(data))
	if err != nil {
		return File{}, err
	}
	return File{Name: shown, Text: code}, l.spend(budget, len(code))
}

func (l Loader) spend(budget *unit.Bytes, size int) error {
	*budget -= unit.Bytes(size)
	if *budget < 0 {
		return unusable("the sources are larger than %s (limits.source_size in gavel.yaml)", l.MaxSize)
	}
	return nil
}
