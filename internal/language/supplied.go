package language

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/unit"
)

// LoadSupplied reads the files below dir that a problem adds to submissions in the loader's language.
func (l Loader) LoadSupplied(fsys fs.FS, dir string) ([]File, error) {
	names, err := l.listFolder(fsys, dir)
	if err != nil {
		return nil, err
	}
	files := make([]File, len(names))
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

// readData is read for a file that is taken byte for byte.
func (l Loader) readData(fsys fs.FS, name, shown string, budget *unit.Bytes) (File, error) {
	data, err := readAtMost(fsys, name, *budget+1)
	if err != nil {
		return File{}, err
	}
	return File{Name: norm.NFC.String(shown), IsData: true, Data: data}, l.spend(budget, len(data))
}

// With is the source with the staff's files. No file of its own is left that could be taken for one of those.
func (s Source) With(supplied []File) Source {
	if len(supplied) == 0 || len(s.Files) == 0 {
		return s
	}
	own := filter(s.Files, func(f File) bool {
		return !slices.ContainsFunc(supplied, func(staff File) bool { return s.Language.replaces(staff.Name, f.Name) })
	})
	s.Files = append(own, supplied...)
	return s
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
		return hasSameBase(staff, own)
	case l.Dialect == Python && strings.HasPrefix(staff, strings.TrimSuffix(own, path.Ext(own))+"/"):
		// A module hides a folder of its name.
		return true
	default:
		return modulePath(staff) == modulePath(own)
	}
}

// modulePath is the same for stack.py and stack/__init__.py, of which a program can import only one.
func modulePath(name string) string {
	if own := stem(name); own != "__init__" && own != "mod" {
		return path.Join(path.Dir(name), own)
	}
	return path.Dir(name)
}

func hasFile(files []File, name string) bool {
	return slices.ContainsFunc(files, func(f File) bool { return f.Name == name })
}

var looksLikeCPP = regexp.MustCompile(`\b(class|template|namespace)\b|::|#\s*include\s*<\w+>`)

// headersLanguage is the language of a program that is only headers, which a driver or the staff's files make whole.
// It is nil if the problem has neither.
func (l Loader) headersLanguage(headers []File) *Language {
	candidates := l.Allowed
	if l.Language != nil {
		candidates = Set{l.Language}
	}
	candidates = filter(candidates, func(language *Language) bool {
		isForeign := func(f File) bool { return !language.isInclude(f.Name) }
		isTested := l.Building.Suite != nil && l.Building.Suite.Framework.Dialect == language.Dialect
		isMadeWhole := isTested || len(l.Supplied[language.ID]) > 0 || l.Function.HasMethods() && language.isCFamily()
		return isMadeWhole && !slices.ContainsFunc(headers, isForeign)
	})
	if len(candidates) == 0 {
		return nil
	}
	if l.Function.HasMethods() {
		// A class in C++ may be a plain struct, but it has no function that makes it, as one in C has.
		candidates = prefer(candidates, func(language *Language) bool {
			return matches(language.definition(l.Function), Source{Language: language, Files: headers}.allCode())
		})
	}
	for _, language := range candidates {
		isCPP := func(f File) bool { return looksLikeCPP.MatchString(language.code(f.Text)) }
		if slices.ContainsFunc(headers, isCPP) == (language.Dialect == CPP) {
			return language
		}
	}
	return candidates[0]
}

// TakesHeaderAlone reports whether a header of that name could be all of a submission.
func (l Loader) TakesHeaderAlone(name string) bool {
	return l.headersLanguage([]File{{Name: name}}) != nil
}
