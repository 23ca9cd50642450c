package submission

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/lang"
)

// buildFolders hold what an IDE or build tool made, which is not the student's source.
var buildFolders = []string{"target", "build", "out", "venv", "debug", "release", "x64", "cmakefiles"}

func isSkippedFolder(lowerName string) bool {
	return text.IsClutter(lowerName) ||
		slices.Contains(buildFolders, lowerName) ||
		strings.HasPrefix(lowerName, "cmake-build")
}

func isVirtualEnvironment(fsys fs.FS, dir string) bool {
	_, err := fs.Stat(fsys, path.Join(dir, "pyvenv.cfg"))
	return err == nil
}

func isSkippedFile(lowerName string) bool {
	return text.IsClutter(lowerName) || strings.HasSuffix(lowerName, "_test.go")
}

// listFolder lists the regular files below dir. It follows no link.
func (l Loader) listFolder(fsys fs.FS, dir string) ([]string, error) {
	var names []string
	visited := 0
	err := fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == dir {
			return err
		}
		visited++
		if visited > 100*l.MaxFiles {
			return lang.NewUnusable("folder_too_large", 100*l.MaxFiles)
		}
		lower := strings.ToLower(entry.Name())
		switch {
		case entry.IsDir() && (isSkippedFolder(lower) || isVirtualEnvironment(fsys, name)):
			return fs.SkipDir
		case entry.Type().IsRegular() && !isSkippedFile(lower):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func (l Loader) loadFolder(fsys fs.FS, dir string) (lang.Source, error) {
	names, err := l.listFolder(fsys, dir)
	if err != nil {
		return lang.Source{}, err
	}
	return l.loadNamed(fsys, dir, names)
}

// LoadFiles reads some files as one program, wherever they lie in fsys.
func (l Loader) LoadFiles(fsys fs.FS, names []string) (lang.Source, error) {
	// In the order of a folder's walk, the same files make the same source as they do for Load.
	names = slices.SortedFunc(slices.Values(names), func(a, b string) int {
		return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/"))
	})
	source, err := l.loadNamed(fsys, ".", names)
	if err != nil {
		return source, err
	}
	return source, l.checkAllowed(source.Language)
}

func (l Loader) loadNamed(fsys fs.FS, dir string, names []string) (lang.Source, error) {
	source, err := l.loadCode(fsys, dir, names)
	if err != nil {
		return source, err
	}
	return l.withCompanions(fsys, dir, names, l.withWholeNotebooks(fsys, dir, source))
}

// loadCode finds the language of some files, and reads those that are in it.
func (l Loader) loadCode(fsys fs.FS, dir string, names []string) (lang.Source, error) {
	var sources []lang.Source
	for _, name := range names {
		language := l.languageOf(name)
		if language == nil || !language.IsSource(name) {
			continue
		}
		if slices.ContainsFunc(sources, func(s lang.Source) bool { return s.Language == language }) {
			continue
		}
		isForeign := func(other string) bool { return l.Known.ForFile(other) != nil && !language.IsSource(other) }
		if lang.IsNotebook(name) && slices.ContainsFunc(names, isForeign) {
			continue // Beside a program in another language, it is a write-up.
		}
		source, err := l.gather(fsys, dir, names, language)
		if err != nil {
			return source, err
		}
		sources = append(sources, source)
	}
	// Beside a header that is a whole submission, a script in a language that is not allowed is only clutter.
	mayBeProgram := func(s lang.Source) bool { return !s.Language.IsScript() || slices.Contains(l.Allowed, s.Language) }
	if len(sources) == 0 || !slices.ContainsFunc(sources, mayBeProgram) && slices.ContainsFunc(names, l.TakesHeaderAlone) {
		return l.loadHeaders(fsys, dir, names)
	}
	sources = pick.Prefer(sources, lang.Source.IsMoreThanTests)
	if l.Building.Project != nil {
		// The build says what becomes of each file. The language only chooses the limits and the toolchain.
		sources = pick.Prefer(sources, func(s lang.Source) bool { return slices.Contains(l.Allowed, s.Language) })
		sources = pick.Prefer(sources, func(s lang.Source) bool { return !s.Language.IsScript() })
		return pick.Prefer(sources, lang.Source.HasEntryPoint)[0], nil
	}
	// A script that lies beside a program does not make the language doubtful.
	if programs := pick.Filter(sources, lang.Source.HasEntryPoint); len(programs) == 1 {
		sources = programs
	}
	if len(sources) > 1 {
		first, second := sources[0], sources[1]
		return lang.Source{}, lang.NewUnusable("folder_has_two_languages",
			first.Language.Name, first.Files[0].Name, second.Language.Name, second.Files[0].Name)
	}
	return sources[0], nil
}

// loadHeaders reads a program that has no source file.
func (l Loader) loadHeaders(fsys fs.FS, dir string, names []string) (lang.Source, error) {
	var headers []lang.File
	budget := l.MaxSize
	for _, name := range pick.Filter(names, l.TakesHeaderAlone) {
		file, err := l.read(fsys, name, name, &budget)
		if err != nil {
			return lang.Source{}, err
		}
		headers = append(headers, file)
	}
	language := l.headersLanguage(headers)
	if headers == nil || language == nil {
		return lang.Source{}, l.explainNoSource(fsys, names)
	}
	source, err := l.gather(fsys, dir, names, language)
	if err == nil {
		source.Files[0].Language = language.ID
	}
	return source, err
}

// gather reads those of names that belong to a program in language.
func (l Loader) gather(fsys fs.FS, dir string, names []string, language *lang.Language) (lang.Source, error) {
	source := lang.Source{Language: language}
	budget := l.MaxSize
	// A notebook that cannot be read matters only if there is nothing else.
	var notebookErr error
	for _, name := range names {
		if !language.Takes(name) {
			continue
		}
		if len(source.Files) == l.MaxFiles {
			return source, lang.NewUnusable("too_many_sources", l.MaxFiles)
		}
		file, err := l.read(fsys, name, strings.TrimPrefix(name, dir+"/"), &budget)
		if err != nil && lang.IsNotebook(name) {
			notebookErr = err
			continue
		}
		if err != nil {
			return source, err
		}
		source.Files = append(source.Files, file)
	}
	if source.Files == nil {
		return source, notebookErr
	}
	source = withoutSpareNotebooks(source)
	if !slices.ContainsFunc(source.Files, lang.File.HasText) {
		return source, lang.NewUnusable("file_empty", source.Files[0].Name)
	}
	return source, nil
}

func (l Loader) explainNoSource(fsys fs.FS, names []string) error {
	if len(names) == 0 {
		return lang.NewUnusable("folder_empty")
	}
	if len(names) == 1 {
		_, err := l.loadFile(fsys, names[0])
		if err != nil && !errors.Is(err, ErrUnknownLanguage) {
			return err
		}
	}
	for i, name := range names {
		names[i] = path.Base(name)
	}
	return lang.NewUnusable("folder_without_source", text.List(names))
}
