package cfamily

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/course/value"
	"gavel/internal/lang"
)

// withSourceForHeaders gives a class that is only headers a source that includes them, and that the driver can join.
func withSourceForHeaders(s lang.Source) lang.Source {
	isSource := func(f lang.File) bool { return s.Language.IsSource(f.Name) }
	headers := pick.Filter(s.OwnFiles(), func(f lang.File) bool { return s.Language.IsInclude(f.Name) })
	if len(headers) == 0 || slices.ContainsFunc(s.OwnFiles(), isSource) {
		return s
	}
	staffIncludes := func(header lang.File) bool { return includes(pick.Filter(s.Files, isSource), header) }
	if slices.ContainsFunc(headers, staffIncludes) {
		return s
	}
	// The nodes that the headers leave out are defined before the first declaration.
	code := "struct gavel_headers_;\n"
	for _, header := range pick.Prefer(headers, func(f lang.File) bool { return !includes(headers, f) }) {
		code += `#include "` + header.Name + "\"\n"
	}
	s.Entry = "gavel-headers" + s.Language.Extensions[0]
	s.Files = append(slices.Clone(s.Files), lang.File{Name: s.Entry, Text: code, Supplied: true})
	return s
}

// includes reports whether one of some files includes a header.
func includes(files []lang.File, header lang.File) bool {
	return slices.ContainsFunc(files, func(f lang.File) bool { return includeOf(header.Name).MatchString(f.Text) })
}

// includeOf matches a line that includes a file, from any folder.
func includeOf(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*#\s*include\s*"([^"\n]*/)?` + regexp.QuoteMeta(path.Base(name)) + `"`)
}

var angledInclude = regexp.MustCompile(`(?m)^\s*#\s*include\s*<([^>\n]+)>`)

// findHeaders lets a source include a header from any folder of the program, such as include/.
func findHeaders(a *lang.Arranger) {
	var dirs []string
	for _, name := range a.Paths {
		if !a.Language.IsInclude(name) {
			continue
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			dirs = append(dirs, dir)
		}
	}
	if dirs == nil {
		return
	}
	slices.Sort(dirs)
	angled := angledInclude.FindAllStringSubmatch(strings.Join(a.Texts, "\n"), -1)
	for _, dir := range slices.Compact(dirs) {
		// The system's own headers come before those in angle brackets.
		flag := "-iquote"
		if slices.ContainsFunc(angled, func(m []string) bool { return slices.Contains(a.Paths, path.Join(dir, m[1])) }) {
			flag = "-idirafter"
		}
		a.Layout.HeaderDirs = append(a.Layout.HeaderDirs, lang.HeaderDir{Flag: flag, Path: path.Join(lang.SourceDir, dir)})
	}
}

func (family) Arrange(a *lang.Arranger) {
	findHeaders(a)
	if a.Function != nil {
		// The nodes go before the first declaration and on its line, so that no line moves.
		source := a.Texts[a.Main]
		at := firstDeclaration(a.Language.Bare(source))
		a.Texts[a.Main] = source[:at] + a.MissingNodes() + source[at:]
	}
}

func (d cpp) Arrange(a *lang.Arranger) {
	// A prompt that stays in cout's buffer would come out with the next result, and be compared with it.
	a.Rewrite(a.Language.IsSource, func(code *lang.Code, _ int) string {
		if a.AtTerminal && untiedInput.MatchString(code.Bare) {
			return code.Text + unbufferedCout
		}
		return code.Text
	})
	supplyAllHeaders(a)
	d.family.Arrange(a)
}

// supplyAllHeaders adds <bits/stdc++.h>, in a folder that is searched after the toolchain's own.
func supplyAllHeaders(a *lang.Arranger) { a.Support["bits/stdc++.h"] = a.Language.Support("stdc++.h") }

func (family) Prepare(s lang.Source, function *value.Signature) lang.Source {
	if s.Suite != nil {
		s = withAssertRestored(s)
	}
	if function.HasMethods() {
		s = withSourceForHeaders(s)
	}
	warningsAreErrors := slices.ContainsFunc(s.Language.Flags, func(flag string) bool { return flag == "-Werror" })
	s.Files = slices.Clone(s.Files)
	for i, file := range s.Files {
		// Once it is renamed, all that holds for a main holds for a _tmain.
		if s.Habits == lang.VisualStudio && s.Language.Takes(file.Name) && startsAtTmain(s.Language, file.Text) {
			s.Files[i].Text = s.Language.Read(file.Text).Replace(tcharMain, "main")
		}
		if warningsAreErrors && !file.Supplied && !file.IsData {
			s.Files[i].Text = lang.WithoutSilencers(s.Files[i].Text)
		}
	}
	return s
}

var opensCondition = regexp.MustCompile(`^\s*#\s*if`)

var closesCondition = regexp.MustCompile(`^\s*#\s*endif`)

// firstDeclaration finds the first code that is no directive and under no condition, or else the end.
func firstDeclaration(code string) int {
	at := 0
	conditions := 0
	isContinued := false
	for line := range strings.Lines(code) {
		bare := strings.TrimSpace(line)
		switch {
		case opensCondition.MatchString(line):
			conditions++
		case closesCondition.MatchString(line):
			conditions--
		case bare != "" && bare[0] != '#' && conditions == 0 && !isContinued:
			return at + strings.Index(line, bare)
		}
		isContinued = strings.HasSuffix(bare, `\`)
		at += len(line)
	}
	return at
}

var cMain = regexp.MustCompile(`(\bvoid\s+)?\b(main)\s*\([^;{]*\)\s*\{`)

func (family) RenameMain(file *lang.Code, i int) string {
	source, code, name := file.Text, file.Bare, fmt.Sprint("main_", i)
	for _, at := range slices.Backward(cMain.FindAllStringSubmatchIndex(code, -1)) {
		isVoid := at[2] >= 0
		if end := lang.ClosingBrace(code, at[1]-1); !isVoid && end < len(code) {
			// Only main may leave its result out.
			source = source[:end] + "return 0; " + source[end:]
		}
		// It may be in a header that several sources include.
		source = source[:at[4]] + "__attribute__((weak)) " + name + source[at[5]:]
	}
	return source
}

var untiedInput = regexp.MustCompile(`\btie\s*\(\s*(?:0|NULL|nullptr)\s*\)`)

const unbufferedCout = "\n#include <iostream>\n" +
	"namespace { struct GavelFlush { GavelFlush() { std::cout << std::unitbuf; } } gavel_flush; }\n"
