package submission

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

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
)

func isBuildFile(name string) bool { return buildFile.MatchString(path.Base(name)) }

// MayAccompany reports whether a student's file could be a companion, by its name.
func MayAccompany(name string) bool {
	base := path.Base(name)
	return !neverCompanion.MatchString(base) && (isBuildFile(name) || !trialFile.MatchString(base))
}

// withCompanions adds those of names that a program needs beside its code.
func (l Loader) withCompanions(fsys fs.FS, dir string, names []string, source lang.Source) (lang.Source, error) {
	budget := l.MaxSize
	for _, file := range source.Files {
		budget -= unit.Bytes(len(file.Text))
	}
	names = pick.Filter(names, func(name string) bool { return !source.Language.Takes(name) && MayAccompany(name) })
	reader, hasManifests := lang.Ability[lang.ManifestReader](source.Language)
	var rest []string
	for _, name := range names {
		if !l.mayDescribeBuild(source.Language, name) {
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
	if rest == nil {
		return source, nil
	}
	return l.withData(fsys, dir, rest, source, budget)
}

func (l Loader) mayDescribeBuild(language *lang.Language, name string) bool {
	if l.Building.Project != nil {
		return isBuildFile(name) || l.Known.ForFile(name) != nil && !lang.IsNotebook(name) || l.Known.IsHeader(name)
	}
	return path.Base(name) == language.Traits().Manifest
}

// withData adds the files that the program names. One that does not fit is left out, since the program may do without.
func (l Loader) withData(
	fsys fs.FS, dir string, names []string, source lang.Source, budget unit.Bytes,
) (lang.Source, error) {
	mentions := source.Language.QuotedText(slices.Concat(source.Files, l.Supplied[source.Language.ID]))
	code := source.Files
	for _, name := range names {
		shown := norm.NFC.String(strings.TrimPrefix(name, dir+"/"))
		if !isNamedIn(mentions, shown, code) {
			continue
		}
		data, err := readAtMost(fsys, name, budget+1)
		if err != nil {
			return source, err
		}
		switch {
		case IsCompiled(data):
		case unit.Bytes(len(data)) > budget || len(source.Files) >= l.MaxFiles:
			source.Files[0].Note = fmt.Sprintf(
				"its data file %s is left out (limits.source_size and source_files in gavel.yaml)", shown)
		default:
			budget -= unit.Bytes(len(data))
			source.Files = append(source.Files, lang.File{Name: shown, IsData: true, Data: data})
		}
	}
	return source, nil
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
