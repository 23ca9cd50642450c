package lang

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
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

func (f File) HasText() bool { return strings.TrimSpace(f.Text) != "" }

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

func Unusablef(format string, args ...any) error {
	return &Unusable{Reason: fmt.Sprintf(format, args...)}
}

// WithoutData is the source less a student's data files of some names.
func (s Source) WithoutData(names ...string) Source {
	s.Files = pick.Filter(s.Files, func(f File) bool { return f.Supplied || !f.IsData || !slices.Contains(names, f.Name) })
	return s
}

// Clash reports whether one folder cannot hold files at both paths.
func Clash(a, b string) bool {
	return a == b || strings.HasPrefix(a, b+"/") || strings.HasPrefix(b, a+"/")
}

// withStaffTextAsData makes data of the staff's files that only another language or another build could use.
func (s Source) withStaffTextAsData() Source {
	s.Files = slices.Clone(s.Files)
	for i, file := range s.Files {
		if file.Supplied && !file.IsData && !s.Language.Takes(file.Name) && !s.isManifest(file) {
			s.Files[i] = File{Name: file.Name, Supplied: true, IsData: true, Data: []byte(file.Text)}
		}
	}
	return s
}

// With is the source with the staff's files. No file of its own is left that could be taken for one of those.
func (s Source) With(supplied []File) Source {
	if len(supplied) == 0 || len(s.Files) == 0 {
		return s
	}
	own := pick.Filter(s.Files, func(f File) bool {
		return !slices.ContainsFunc(supplied, func(staff File) bool { return s.Language.replaces(staff.Name, f.Name) })
	})
	s.Files = append(own, supplied...)
	return s
}

// replaces reports whether the staff's file takes the place of a student's.
func (l *Language) replaces(staff, own string) bool {
	switch {
	case Clash(staff, own):
		return true
	case l.Dialect == JavaScript && own == modulePath(staff):
		// For require("./helper"), Node tries a file with no extension first.
		return true
	case makefile.MatchString(path.Base(staff)):
		// Make reads a GNUmakefile or a makefile in preference to a Makefile.
		return makefile.MatchString(path.Base(own)) && path.Dir(staff) == path.Dir(own)
	case !l.Takes(staff) || !l.Takes(own):
		return false
	case l.Dialect == C || l.Dialect == CPP:
		return HasSameBase(staff, own)
	case l.Dialect == Python && strings.HasPrefix(staff, strings.TrimSuffix(own, path.Ext(own))+"/"):
		// A module hides a folder of its name.
		return true
	default:
		return modulePath(staff) == modulePath(own)
	}
}

// modulePath is the same for stack.py and stack/__init__.py, of which a program can import only one.
func modulePath(name string) string {
	if own := Stem(name); own != "__init__" && own != "mod" {
		return path.Join(path.Dir(name), own)
	}
	return path.Dir(name)
}

func HasFile(files []File, name string) bool {
	return slices.ContainsFunc(files, func(f File) bool { return f.Name == name })
}

// IsNotebook reports whether a file is named like a Jupyter notebook.
func IsNotebook(name string) bool { return Extension(name) == ".ipynb" }

// Saved is the file's text for use outside gavel, where Python would believe a coding line that no longer holds.
func (f File) Saved() []byte {
	switch {
	case f.IsData:
		return f.Data
	case IsNotebook(f.Name):
		return asNotebook(f.Text)
	case Extension(f.Name) == ".py":
		return []byte(declareUTF8(f.Text))
	default:
		return []byte(f.Text)
	}
}

// asNotebook is a notebook with one cell.
func asNotebook(code string) []byte {
	source, _ := json.Marshal(code) // A string always can be.
	return fmt.Appendf(nil, `{"nbformat":4,"cells":[{"cell_type":"code","source":%s}],"metadata":{}}`, source)
}

// QuotedText joins the strings of some files' code, and all of any other text.
func (l *Language) QuotedText(files []File) string {
	var all strings.Builder
	for _, file := range files {
		if !l.Takes(file.Name) || l.Dialect == "" {
			all.WriteString(file.Text + "\n")
			continue
		}
		for _, literal := range l.literals().FindAllString(file.Text, -1) {
			if literal[0] != '/' && literal[0] != '#' {
				all.WriteString(literal + "\n")
			}
		}
		if l.Dialect == JavaScript {
			all.WriteString(strings.Join(singleQuoted.FindAllString(file.Text, -1), "\n"))
		}
	}
	return all.String()
}

var singleQuoted = regexp.MustCompile(`'[^'\n]*'`)
