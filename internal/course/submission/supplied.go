package submission

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/lang"
)

// LoadSupplied reads the files below dir that a problem adds to submissions in the loader's language.
func (l Loader) LoadSupplied(fsys fs.FS, dir string) ([]lang.File, error) {
	names, err := l.listFolder(fsys, dir)
	if err != nil {
		return nil, err
	}
	files := make([]lang.File, len(names))
	budget := l.MaxSize
	for i, name := range names {
		read := l.readData
		if l.isText(name) {
			read = l.read
		}
		files[i], err = read(fsys, name, strings.TrimPrefix(name, dir+"/"), &budget)
		if err != nil {
			return nil, err
		}
		files[i].Supplied = true
	}
	return files, nil
}

// isText reports whether a file is code or describes a build, and so is decoded.
func (l Loader) isText(name string) bool {
	return l.Known.ForFile(name) != nil || l.Known.IsHeader(name) || isBuildFile(name)
}

// headersLanguage is the language of a program that is only headers, which a driver or the staff's files make whole.
// It is nil if the problem has neither.
func (l Loader) headersLanguage(headers []lang.File) *lang.Language {
	candidates := l.Allowed
	if l.Language != nil {
		candidates = lang.Set{l.Language}
	}
	candidates = pick.Filter(candidates, func(language *lang.Language) bool {
		isForeign := func(f lang.File) bool { return !language.IsInclude(f.Name) }
		isTested := l.Building.Suite != nil && (l.Building.Suite.RunsWhole() || l.Building.Suite.Framework.Dialect == language.Dialect)
		isMadeWhole := isTested || len(l.Supplied[language.ID]) > 0 || l.Function.HasMethods() && language.Traits().HasHeaders
		return isMadeWhole && !slices.ContainsFunc(headers, isForeign)
	})
	if len(candidates) == 0 {
		return nil
	}
	if l.Function.HasMethods() {
		// A class in C++ may be a plain struct, but it has no function that makes it, as one in C has.
		candidates = pick.Prefer(candidates, func(language *lang.Language) bool {
			return lang.Matches(language.Definition(l.Function), lang.Source{Language: language, Files: headers}.AllCode())
		})
	}
	candidates = pick.Prefer(candidates, func(language *lang.Language) bool {
		sign := language.Traits().HeaderSign
		return sign != "" && lang.Matches(sign, lang.Source{Language: language, Files: headers}.AllCode())
	})
	return pick.Prefer(candidates, func(language *lang.Language) bool { return language.Traits().HeaderSign == "" })[0]
}

// TakesHeaderAlone reports whether a header of that name could be all of a submission.
func (l Loader) TakesHeaderAlone(name string) bool {
	return l.headersLanguage([]lang.File{{Name: name}}) != nil
}

// Complete adds to a source all that the problem says of building it: the staff's files, and the settings.
func (l Loader) Complete(source lang.Source) lang.Source {
	building := l.Building
	if source.SkipsProject {
		building.Project = nil
	}
	id := source.Language.ID
	source = l.WithStarter(source).With(l.Supplied[id])
	source.Language = building.Adapt(source.Language)
	source = source.WithoutNotebookOutputs()
	source.Language = source.LanguageForNotebooks()
	source.Entry = building.Entry[id]
	source.Habits = building.Habits
	source.Project = building.Project
	source.Suite = building.Suite
	source.Jars = pick.Filter(building.Jars, func(jar lang.File) bool {
		return lang.Need{Name: jar.Name}.IsFor(source.Language)
	})
	return source
}

// HasOwnStart reports whether the problem decides where a program in a language starts, whatever a student hands in.
func (l Loader) HasOwnStart(language *lang.Language) bool {
	return l.Building.Project != nil || l.Building.Suite != nil || l.StaffStart(language) != ""
}

// StaffStart names the staff's file in which a program in a language starts, or is "" if a student's has the start.
func (l Loader) StaffStart(language *lang.Language) string {
	entry := l.Building.Entry[language.ID]
	for _, file := range l.Supplied[language.ID] {
		if lang.HasSameBase(entry, file.Name) || entry == "" && language.MayStart(file, nil) {
			return file.Name
		}
	}
	return ""
}

// IsEntry reports whether a file has the name that the problem gives to the start, in any folder.
func (l Loader) IsEntry(language *lang.Language, name string) bool {
	return lang.HasSameBase(l.Building.Entry[language.ID], name)
}

// LoadSuite reads the tests below dir, and takes the version of their framework that they are written for.
func (l Loader) LoadSuite(fsys fs.FS, dir string, versions []*lang.Framework) (*lang.Suite, error) {
	suite := &lang.Suite{Folder: path.Base(dir)}
	budget := l.MaxSize
	err := fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == dir:
			return err
		case entry.IsDir() && isSkippedFolder(strings.ToLower(entry.Name())):
			return fs.SkipDir
		case entry.IsDir() || text.IsClutter(entry.Name()) || isCopyOfFramework(name, versions):
			return nil
		}
		read := l.readData
		if l.Language.Takes(name) || versions[0].Command != "" && l.isText(name) {
			read = l.read
		}
		file, err := read(fsys, name, path.Join(suite.Folder, strings.TrimPrefix(name, dir+"/")), &budget)
		file.Supplied = true
		suite.Files = append(suite.Files, file)
		return err
	})
	if err != nil {
		return nil, err
	}
	shows := func(sign string) bool {
		return slices.ContainsFunc(suite.Files, func(f lang.File) bool { return lang.Matches(sign, f.Text) })
	}
	if versions[0].Command == "" && !slices.ContainsFunc(suite.Files, func(f lang.File) bool { return l.Language.IsSource(f.Name) }) {
		return nil, fmt.Errorf("it holds no %s file; name the folder beside the manifest that holds the tests",
			l.Language.Name)
	}
	suite.Framework = pick.Filter(versions, func(f *lang.Framework) bool { return shows(f.Sign) })[0]
	for sign, reason := range suite.Framework.Refuses {
		if shows(sign) {
			return nil, errors.New(reason)
		}
	}
	return suite, nil
}

// isCopyOfFramework reports a file such as catch.hpp, whose place the installed framework takes.
func isCopyOfFramework(name string, versions []*lang.Framework) bool {
	return slices.ContainsFunc(versions, func(f *lang.Framework) bool { return f.Includes[lang.Stem(name)+".hpp"] != "" })
}
