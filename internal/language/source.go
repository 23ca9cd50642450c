package language

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/text"
	"gavel/internal/unit"
)

// File is one file of a program, in UTF-8 with LF line ends.
type File struct {
	// Name is the file's own name, or its path inside a submitted folder.
	Name string
	Text string
	// Supplied marks a file that the problem adds to every submission.
	Supplied bool
}

// Source is a program as its author wrote it. It is plain data.
type Source struct {
	Language *Language
	Files    []File
}

// Unusable says that a submission is not source code that can be built, and why. Its verdict is CE.
type Unusable struct{ Reason string }

func (u *Unusable) Error() string { return u.Reason }

func unusable(format string, args ...any) error { return &Unusable{fmt.Sprintf(format, args...)} }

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
	if err == nil && !slices.Contains(l.Allowed.IDs(), source.Language.ID) {
		err = unusable("%s is not allowed for this problem; use %s", source.Language.Name, text.List(l.Allowed.IDs()))
	}
	return source, err
}

func (l Loader) languageOf(name string) *Language {
	if l.Language != nil {
		return l.Language
	}
	return slices.Concat(l.Allowed, l.Known).ForFile(name)
}

func (l Loader) loadFile(fsys fs.FS, name string) (Source, error) {
	source, budget := Source{Language: l.languageOf(name)}, l.MaxSize
	file, err := l.read(fsys, name, path.Base(name), &budget)
	switch {
	case err != nil:
		return source, err
	case strings.TrimSpace(file.Text) == "":
		return source, unusable("%s is empty; hand in the source code", file.Name)
	case source.Language == nil:
		return source, ErrUnknownLanguage
	}
	source.Files = []File{file}
	return source, nil
}

func (l Loader) read(fsys fs.FS, name, shown string, budget *unit.Bytes) (File, error) {
	shown = norm.NFC.String(shown)
	file, err := fsys.Open(name)
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(*budget)+1))
	if err != nil {
		return File{}, err
	}
	decoded := text.Decode(data)
	if kind := identify(name, data, decoded); kind != "" {
		return File{}, unusable("%s is %s, not source code; hand in the source file itself", shown, kind)
	}
	if *budget -= unit.Bytes(len(data)); *budget < 0 {
		return File{}, unusable("the sources are larger than %s (limits.source_size in gavel.yaml)", l.MaxSize)
	}
	return File{Name: shown, Text: string(decoded)}, nil
}

// buildFolders hold what an IDE or build tool made, which is not the student's source.
var buildFolders = []string{"target", "build", "out", "venv", "debug", "release", "x64", "cmakefiles"}

// listFolder lists the regular files below dir. It follows no link.
func (l Loader) listFolder(fsys fs.FS, dir string) (names []string, err error) {
	visited := 0
	err = fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == dir {
			return err
		}
		if visited++; visited > 100*l.MaxFiles {
			return unusable("the folder holds more than %d files; hand in the sources alone", 100*l.MaxFiles)
		}
		lower := strings.ToLower(entry.Name())
		switch {
		case entry.IsDir() && (text.IsClutter(lower) || slices.Contains(buildFolders, lower) || strings.HasPrefix(lower, "cmake-build")):
			return fs.SkipDir
		case entry.Type().IsRegular() && !text.IsClutter(lower) && !strings.HasSuffix(lower, "_test.go"):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func (l Loader) loadFolder(fsys fs.FS, dir string) (Source, error) {
	names, err := l.listFolder(fsys, dir)
	if err != nil {
		return Source{}, err
	}
	var sources []Source
	for _, name := range names {
		language := l.languageOf(name)
		if language == nil || !language.isSource(name) || slices.ContainsFunc(sources, func(s Source) bool { return s.Language == language }) {
			continue
		}
		source, err := l.gather(fsys, dir, names, language)
		if err != nil {
			return source, err
		}
		sources = append(sources, source)
	}
	if len(sources) == 0 {
		return Source{}, l.explainNoSource(fsys, names)
	}
	// A script that lies beside a program does not make the language doubtful.
	if starting := slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return len(s.starting(s.Language.Entry)) == 0 }); len(starting) == 1 {
		sources = starting
	}
	if len(sources) > 1 {
		return Source{}, unusable("the folder holds both %s (%s) and %s (%s); hand in one program, or name its language",
			sources[0].Language.Name, sources[0].Files[0].Name, sources[1].Language.Name, sources[1].Files[0].Name)
	}
	return sources[0], nil
}

func (l Loader) gather(fsys fs.FS, dir string, names []string, language *Language) (Source, error) {
	source, budget := Source{Language: language}, l.MaxSize
	for _, name := range names {
		if !language.isSource(name) && !language.isInclude(name) {
			continue
		}
		if len(source.Files) == l.MaxFiles {
			return source, unusable("there are more than %d source files (limits.source_files in gavel.yaml)", l.MaxFiles)
		}
		file, err := l.read(fsys, name, strings.TrimPrefix(name, dir+"/"), &budget)
		if err != nil {
			return source, err
		}
		source.Files = append(source.Files, file)
	}
	if !slices.ContainsFunc(source.Files, func(f File) bool { return strings.TrimSpace(f.Text) != "" }) {
		return source, unusable("%s is empty; hand in the source code", source.Files[0].Name)
	}
	return source, nil
}

func (l Loader) explainNoSource(fsys fs.FS, names []string) error {
	if len(names) == 0 {
		return unusable("the folder is empty; hand in the source code")
	}
	if _, err := l.loadFile(fsys, names[0]); len(names) == 1 && err != nil && !errors.Is(err, ErrUnknownLanguage) {
		return err
	}
	for i, name := range names {
		names[i] = path.Base(name)
	}
	return unusable("the folder holds no source file, only %s", text.List(names))
}

// signatures are the first bytes of files that students hand in by mistake.
var signatures = []struct{ magic, kind string }{
	{"\xCA\xFE\xBA\xBE", "a compiled Java class"},
	{"\x7FELF", "a compiled Linux executable"},
	{"\xCF\xFA\xED\xFE", "a compiled macOS executable"},
	{"MZ\x90\x00", "a compiled Windows executable"},
	{"MZx\x00", "a compiled Windows executable"},
	{"%PDF-", "a PDF document"},
	{"{\\rtf", "a rich text (RTF) document"},
	{"\xD0\xCF\x11\xE0", "a Word or Hangul (HWP) document"},
	{"\x89PNG", "a PNG picture"},
	{"\xFF\xD8\xFF", "a JPEG picture"},
	{"PK\x03\x04", "a zip archive or an office document"},
	{"7z\xBC\xAF", "a 7z archive"},
	{"Rar!\x1A", "a RAR archive"},
	{"\x1F\x8B", "a gzip archive"},
	{"L\x00\x00\x00\x01\x14\x02\x00", "a Windows shortcut"},
	{"version https://git-lfs", "a Git LFS pointer"},
}

// identify says what a file is, if it is not source code.
func identify(name string, raw, decoded []byte) string {
	for _, s := range signatures {
		if bytes.HasPrefix(raw, []byte(s.magic)) {
			return s.kind
		}
	}
	switch {
	case extension(name) == ".pyc":
		return "compiled Python"
	case bytes.HasPrefix(decoded, []byte("{")) && bytes.Contains(decoded, []byte(`"nbformat"`)):
		return "a Jupyter notebook"
	case bytes.Count(decoded, []byte{0}) > 1:
		return "a binary file"
	}
	return ""
}
