package lang

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/pick"
)

// File is one file of a program, in UTF-8 with LF line ends.
type File struct {
	// Name is the file's own name, or its path inside a submitted folder.
	Name string
	Text string
	// Supplied marks a file that the problem adds to every submission.
	Supplied bool
	// IsFromStarter marks one that was handed out, and not handed in.
	IsFromStarter bool `json:",omitempty"`
	// IsData marks a file that is not code. Its bytes are in Data, as they were, and it has no Text.
	IsData bool   `json:",omitempty"`
	Data   []byte `json:",omitempty"`
	// IsUnnamed marks a data file that no string of the program names. It is no part of the program's identity.
	IsUnnamed bool `json:",omitempty"`
	// Language is set on a program's first file if the files' names do not show the language.
	Language ID `json:",omitempty"`
	// Note says how the file was read, if it was not Unicode. It must stay out of the hashes that gavel has stored.
	Note string `json:"-"`
}

// HasText reports whether the file is more than blanks.
func (f File) HasText() bool { return strings.TrimSpace(f.Text) != "" }

// Source is a program as its author wrote it. It is plain data.
type Source struct {
	Language *Language
	Files    []File
	// LeftOut says which of the student's files gavel has left out or replaced, where that may be why the program fails.
	LeftOut message.Message `json:"-"`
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

	// Instrument is a file of gavel's own, in a source that is to be examined and not judged.
	Instrument *File `json:",omitempty"`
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
type Unusable struct {
	Reason message.Message
	// IsUndecided says that it may be right, and that the course lacks a setting to read it. Its verdict is then JE.
	IsUndecided bool `json:",omitempty"`
}

func (u *Unusable) Error() string { return u.Reason.English }

// NewUnusable takes a message's code and arguments.
func NewUnusable(code string, args ...any) error {
	return &Unusable{Reason: message.New(code, args...)}
}

// WhyUnusable is the message of an error from reading or arranging a source.
func WhyUnusable(err error) message.Message {
	if unusable, ok := errors.AsType[*Unusable](err); ok {
		return unusable.Reason
	}
	return message.Plain(err.Error())
}

// WithoutData is the source less a student's data files of some names.
func (s Source) WithoutData(names ...string) Source {
	s.Files = pick.Filter(s.Files, func(f File) bool {
		isLeftOut := !f.Supplied && f.IsData && slices.Contains(names, f.Name)
		if isLeftOut && !f.IsUnnamed {
			s.LeftOut = s.LeftOut.And(message.New("file_from_trial", f.Name))
		}
		return !isLeftOut
	})
	return s
}

// SplitUnnamed parts some files into those that make a program what it is, and the data that it does not name.
func SplitUnnamed(files []File) (named, unnamed []File) {
	return pick.Filter(files, func(f File) bool { return !f.IsUnnamed }), pick.Filter(files, func(f File) bool { return f.IsUnnamed })
}

// Clash reports whether one folder cannot hold files at both paths.
func Clash(a, b string) bool { return IsWithin(a, b) || IsWithin(b, a) }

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
		i := slices.IndexFunc(supplied, func(staff File) bool { return s.Language.replaces(staff.Name, f.Name) })
		if i >= 0 && !f.IsUnnamed && !bytes.Equal(bytes.TrimSpace(f.Saved()), bytes.TrimSpace(supplied[i].Saved())) {
			s.LeftOut = s.LeftOut.And(message.New("file_replaced", supplied[i].Name))
		}
		return i < 0
	})
	s.Files = append(own, supplied...)
	return s
}

// replaces reports whether the staff's file takes the place of a student's.
func (l *Language) replaces(staff, own string) bool {
	switch {
	case Clash(staff, own):
		return true
	case makefile.MatchString(path.Base(staff)):
		// Make reads a GNUmakefile or a makefile in preference to a Makefile.
		return makefile.MatchString(path.Base(own)) && path.Dir(staff) == path.Dir(own)
	default:
		return l.Dialect.dialect().Shadows(l, staff, own)
	}
}

// ModulePath is the same for stack.py and stack/__init__.py, of which a program can import only one.
func ModulePath(name string) string {
	if own := Stem(name); own != "__init__" && own != "mod" {
		return path.Join(path.Dir(name), own)
	}
	return path.Dir(name)
}

// HasFile reports whether one of the files has a name.
func HasFile(files []File, name string) bool {
	return slices.ContainsFunc(files, func(f File) bool { return f.Name == name })
}

// Saved is the file's text for use outside gavel, where Python would believe a coding line that no longer holds.
func (f File) Saved() []byte {
	switch l := BuiltIn().ForFile(f.Name); {
	case f.IsData:
		return f.Data
	case IsNotebook(f.Name):
		return asNotebook(f.Text)
	case l != nil:
		if reader, ok := Ability[EncodingReader](l); ok {
			return []byte(reader.DeclareUTF8(f.Text))
		}
	}
	return []byte(f.Text)
}

// QuotedText joins the strings of some files' code, and all of any other text.
func (l *Language) QuotedText(files []File) string {
	var all strings.Builder
	for _, file := range files {
		if !l.Takes(file.Name) || l.Dialect == "" {
			all.WriteString(file.Text + "\n")
			continue
		}
		for _, literal := range l.Read(file.Text).Strings {
			all.WriteString(literal.Text + "\n")
		}
	}
	return all.String()
}

// Habits names a set of ways to write programs that only one environment accepts.
type Habits string

// VisualStudio stands for the habits of students who work on Windows.
const VisualStudio Habits = "visual-studio"

// HabitHint is a clause that names a habit and its remedy.
func HabitHint(habit string, remedy message.Message) message.Message {
	return message.New("visual_studio_habit", message.New(habit), remedy, VisualStudio)
}

var localInclude = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<]([^">\n]+)[">]`)

// FilesUsedBy lists paths from the file's own folder. Only a program with shared files has modules looked up.
func (l *Language) FilesUsedBy(file File, withModules bool) (used []string) {
	for _, m := range localInclude.FindAllStringSubmatch(file.Text, -1) {
		if l.IsInclude(m[1]) {
			used = append(used, m[1])
		}
	}
	if finder, ok := Ability[ModuleFinder](l); ok && withModules {
		used = append(used, finder.ModuleFiles(l.Read(file.Text))...)
	}
	return used
}

// IsWithin reports whether a path is a folder or lies below it.
func IsWithin(name, dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }

// OneFileSource is a program of gavel's own.
func OneFileSource(l *Language, text string) Source {
	file := File{Name: "main" + l.Extensions[0], Text: text}
	return Source{Language: l, Files: []File{file}}
}
