package submission

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/message"
	"gavel/internal/base/pick"
	"gavel/internal/base/unit"
	"gavel/internal/lang"
)

// A companion is a file of a program that is not in its language: a data file, or one that describes its build.

var (
	buildFile = regexp.MustCompile(`(?i)^((gnu)?makefile|cmakelists\.txt|meson\.build|go\.mod|cargo\.toml)$` +
		`|\.(mk|cmake|sh|l|y|s|asm)$|\.(h|hpp|c|cpp)\.in$`)
	// neverCompanion matches what builds make, and write-ups.
	neverCompanion = regexp.MustCompile(`(?i)^(cmakecache\.txt|cmake_install\.cmake)$` +
		`|\.(o|obj|a|so|d|gch|exe|dll|class|pyc|pdb|ilk|pdf|docx?|hwpx?|pptx?)$`)
	// trialFile matches what a student keeps to try a program out. Many programs
	// read such a file in place of standard input wherever there is one.
	trialFile = regexp.MustCompile(`(?i)^(in|out|input|output)\d*\.txt$|\.(in|out|ans)$`)
	// projectFile matches what describes a project to people and to their tools.
	projectFile = regexp.MustCompile(`(?i)\.(iml|sln|vcxproj|filters|gradle)$|` +
		`^(readme(\.\w+)?|licen[cs]e(\.\w+)?|makefile|cmakelists\.txt|package(-lock)?\.json|` +
		`pom\.xml|requirements\.txt|.*\.gradle\.kts|gradlew(\.bat)?|mvnw(\.cmd)?)$`)
)

// IsProjectFile reports a file such as a README, a licence or an IDE's project, by its name.
func IsProjectFile(name string) bool { return projectFile.MatchString(path.Base(name)) }

func isBuildFile(name string) bool { return buildFile.MatchString(path.Base(name)) }

// MayAccompany reports whether a student's file could be a companion, by its name.
func MayAccompany(name string) bool {
	base := path.Base(name)
	return !neverCompanion.MatchString(base) && (isBuildFile(name) || !trialFile.MatchString(base))
}

// withCompanions adds those of names that a program needs beside its code.
func (l Loader) withCompanions(fsys fs.FS, dir string, names []string, source lang.Source) (lang.Source, error) {
	budget := l.room(source)
	names = pick.Filter(names, func(name string) bool { return !source.Language.Takes(name) })
	reader, hasManifests := lang.Ability[lang.ManifestReader](source.Language)
	var rest []string
	for _, name := range names {
		if !MayAccompany(name) || !l.mayDescribeBuild(source.Language, name) {
			rest = append(rest, name)
			continue
		}
		left := budget
		file, err := l.read(fsys, name, strings.TrimPrefix(name, dir+"/"), &left)
		if l.Building.Project == nil && (err != nil || !hasManifests || !reader.NeedsManifest(source, file)) {
			continue
		}
		if err != nil {
			return source, err
		}
		budget = left
		source.Files = append(source.Files, file)
	}
	return l.WithData(fsys, dir, rest, source)
}

func (l Loader) mayDescribeBuild(language *lang.Language, name string) bool {
	if l.Building.Project != nil {
		return isBuildFile(name) || l.Known.ForFile(name) != nil && !lang.IsNotebook(name) || l.Known.IsHeader(name)
	}
	return path.Base(name) == language.Traits().Manifest
}

// WithData adds the other files of a program's folder as data. Those that it names come first, in case not all fit.
// A name that fsys lacks stands for a file that is too large.
func (l Loader) WithData(fsys fs.FS, dir string, names []string, source lang.Source) (lang.Source, error) {
	if names == nil {
		return source, nil
	}
	mentions := source.Language.QuotedText(slices.Concat(source.Files, l.Supplied[source.Language.ID]))
	show := func(name string) string { return norm.NFC.String(strings.TrimPrefix(name, dir+"/")) }
	var named, unnamed []string
	for _, name := range names {
		switch {
		case isNamedIn(mentions, show(name), source.Files):
			named = append(named, name)
		case IsProjectFile(name) && l.Building.Project == nil:
			// A program that lists its folder would find it. Only a problem's own build may have a use for it.
		default:
			unnamed = append(unnamed, name)
		}
	}
	budget := l.room(source)
	var leftOut []message.Message
	for i, name := range slices.Concat(named, unnamed) {
		if !MayAccompany(name) {
			if i < len(named) {
				leftOut = append(leftOut, message.New("file_not_copied", show(name)))
			}
			continue
		}
		info, err := fs.Stat(fsys, name)
		if err != nil || unit.Bytes(info.Size()) > budget || len(source.Files) >= l.MaxFiles {
			leftOut = append(leftOut, message.New("file_past_limits", show(name)))
			continue
		}
		data, err := readAtMost(fsys, name, budget)
		if err != nil {
			return source, err
		}
		if !IsCompiled(data) {
			budget -= unit.Bytes(len(data))
			source.Files = append(source.Files, lang.File{Name: show(name), IsData: true, IsUnnamed: i >= len(named), Data: data})
		}
	}
	const mostToName = 3
	for _, note := range leftOut[:min(len(leftOut), mostToName)] {
		source.LeftOut = source.LeftOut.And(note)
	}
	return source, nil
}

// room is how many more bytes a source may have.
func (l Loader) room(source lang.Source) unit.Bytes {
	left := l.MaxSize
	for _, file := range source.WithoutWholeNotebooks().Files {
		left -= unit.Bytes(len(file.Text) + len(file.Data))
	}
	return left
}

// isNamedIn reports whether a text has a file's name, its name without the extension as a
// whole string, or the name of a folder above it that holds no code.
func isNamedIn(mentions, name string, code []lang.File) bool {
	isMentioned := func(part string) bool { return strings.Contains(mentions, lang.Stem(part)) }
	if !slices.ContainsFunc(strings.Split(name, "/"), isMentioned) {
		return false // This spares most files a pattern of their own.
	}
	const quote = "[\"'`]"
	forms := []string{
		`(^|[^\pL\pN_.-])` + regexp.QuoteMeta(path.Base(name)) + `($|[^\pL\pN_-])`,
		quote + regexp.QuoteMeta(lang.Stem(name)) + quote,
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if slices.ContainsFunc(code, func(f lang.File) bool { return strings.HasPrefix(f.Name, dir+"/") }) {
			break
		}
		forms = append(forms, "[\"'`/]"+regexp.QuoteMeta(path.Base(dir))+"[\"'`/]")
	}
	// A name that is not UTF-8 makes no pattern, and no source can hold it.
	found, _ := regexp.MatchString(strings.Join(forms, "|"), mentions)
	return found
}

// IsCompiled reports whether a file that starts so is a compiled program.
func IsCompiled(data []byte) bool {
	for _, s := range signatures {
		if bytes.HasPrefix(data, []byte(s.magic)) {
			return strings.HasPrefix(s.kind, "a compiled")
		}
	}
	return false
}

// IsRunnable reports whether a file that starts so is one that the system can run.
func IsRunnable(start []byte) bool { return IsCompiled(start) || bytes.HasPrefix(start, []byte("#!")) }
