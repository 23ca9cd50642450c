package cfamily

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"gavel/internal/base/message"
	"gavel/internal/lang"
)

var (
	voidMain      = regexp.MustCompile(`\bvoid\s+main\s*\(([^;{)]*)\)\s*\{`)
	mainCall      = regexp.MustCompile(`(?:^|[^\w.>])(main)\s*\(`)
	tcharMain     = regexp.MustCompile(`\b(_tmain)\s*\(`)
	windowsHeader = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*` +
		`[<"]((?i:conio|windows|stdafx|pch|tchar|targetver|sdkddkver)\.h)[>"]`)
	windowsName = regexp.MustCompile(`\b((?:f|s)?scanf_s|(?:f|s|sn)?printf_s|gets_s|fopen_s|freopen_s|` +
		`str(?:n?cpy|n?cat|tok|nlen)_s|mem(?:cpy|move)_s|_strn?icmp|_strdup|_countof|errno_t|__int64|` +
		`_TCHAR|_tprintf|_tscanf|SetConsole(?:OutputCP|CP|TextAttribute|Title[AW]?))\b`)
	pauseCall = regexp.MustCompile(`\bsystem\s*\(\s*"(?i:pause|cls)`)
	// consoleCall matches a command that only sets the window up.
	consoleCall = regexp.MustCompile(`\bsystem\s*\(\s*"(?i:chcp|color|title) `)
)

// startsAtTmain reports whether a file has Visual Studio's _tmain in place of a main.
func startsAtTmain(l *lang.Language, source string) bool {
	if !strings.Contains(source, "_tmain") {
		return false
	}
	code := l.Bare(source)
	return tcharMain.MatchString(code) && !cMain.MatchString(code)
}

// wrapVoidMain renames a main that returns nothing, and adds one that calls it and returns 0.
func wrapVoidMain(source, code string) string {
	m := voidMain.FindStringSubmatch(code)
	if m == nil {
		return source
	}
	source = lang.ReplaceGroups(source, mainCall.FindAllStringSubmatchIndex(code, -1), "Main_")
	arguments := ""
	switch parameters := m[1]; {
	case strings.Contains(parameters, "const char"):
		arguments = "argc, (const char **)argv"
	case strings.Contains(parameters, ","):
		arguments = "argc, argv"
	case strings.Contains(parameters, "int"):
		arguments = "argc"
	}
	body := "(void)argc; (void)argv; Main_(" + arguments + "); return 0;"
	return source + "\n\nint main(int argc, char **argv) { " + body + " }\n"
}

// addWindowsHeaders supplies what the program uses of Microsoft's library, and does not define itself.
func addWindowsHeaders(a *lang.Arranger) {
	all := strings.Join(a.Texts, "\n")
	code := a.Language.Bare(all)
	headers := windowsHeader.FindAllStringSubmatch(all, -1)
	if headers == nil && !windowsName.MatchString(code) && !pauseCall.MatchString(all) && !consoleCall.MatchString(all) {
		return
	}
	lacks := func(name string) bool {
		definition := `#\s*define\s+` + name + `\b|\btypedef\b[^;]*\b` + name + `\s*;` +
			`|\w[\s*]+` + name + `\s*\([^;{()]*\)\s*\{`
		return lang.Matches(`\b`+name+`\b`, code) && !lang.Matches(definition, code)
	}
	includes := func(name string) bool {
		return slices.ContainsFunc(headers, func(m []string) bool { return strings.EqualFold(m[1], name) })
	}
	var header strings.Builder
	functions := template.FuncMap{"lacks": lacks, "includes": includes}
	parsed := template.Must(template.New("").Funcs(functions).Parse(a.Language.Support("visual-studio.tmpl")))
	if err := parsed.Execute(&header, nil); err != nil {
		panic(err) // The template is part of gavel.
	}
	const include = "#include <gavel-habits.h>\n"
	a.Support[path.Join(lang.HabitsDir, "gavel-habits.h")] = header.String()
	for _, name := range []string{"stdio.h", "stdlib.h", "string.h"} {
		a.Support[path.Join(lang.HabitsDir, name)] = "#include_next <" + name + ">\n" + include
	}
	for _, m := range headers {
		isOwn := slices.ContainsFunc(a.Paths, func(name string) bool { return path.Base(name) == m[1] })
		if !isOwn {
			a.Support[path.Join(lang.HabitsDir, m[1])] = "#include <stdio.h>\n"
		}
	}
	a.Layout.WindowsHeaders = true
}

// ownText joins the files that the student wrote.
func ownText(s lang.Source) (all string) {
	for _, file := range s.OwnFiles() {
		all += file.Text + "\n"
	}
	return all
}

func (family) HasOtherMain(l *lang.Language, source string) bool { return startsAtTmain(l, source) }

// AllowHabits makes a program with Visual Studio's habits do here what it does there.
func (family) AllowHabits(a *lang.Arranger) {
	matchHeaderNames(a)
	if a.Habits == lang.VisualStudio {
		a.Rewrite(a.Language.Takes, func(code *lang.Code, _ int) string { return wrapVoidMain(code.Text, code.Bare) })
		addWindowsHeaders(a)
	}
}

func (family) CompileHint(s lang.Source, output string) message.Message {
	all := ownText(s)
	code := s.Language.Bare(all)
	for _, m := range windowsHeader.FindAllStringSubmatch(all, -1) {
		if strings.Contains(output, m[1]) {
			return lang.HabitHint(strings.ToLower(m[1]), message.New("do_without_it"))
		}
	}
	for _, name := range windowsName.FindAllString(code, -1) {
		if strings.Contains(output, name) {
			return lang.HabitHint(name, message.New("use_standard", s.Language.Name))
		}
	}
	if startsAtTmain(s.Language, all) && strings.Contains(output, "main") {
		return lang.HabitHint("_tmain", message.New("write_int_main"))
	}
	if voidMain.MatchString(code) && lang.Matches(`main.{1,3} (must return|is not)`, output) {
		return lang.HabitHint("void main", message.New("write_int_main"))
	}
	return message.Message{}
}

func (family) ExitHint(s lang.Source, _ string) message.Message {
	switch all := ownText(s); {
	case voidMain.MatchString(s.Language.Bare(all)):
		return lang.HabitHint("void main", message.New("write_int_main"))
	case pauseCall.MatchString(all):
		return lang.HabitHint(`system("pause")`, message.New("remove_it"))
	}
	return message.Message{}
}
