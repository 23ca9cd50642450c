package lang

import (
	_ "embed"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template"
)

// Habits names a set of ways to write programs that only one environment accepts.
type Habits string

// VisualStudio stands for the habits of students who work on Windows.
const VisualStudio Habits = "visual-studio"

// habitsDir, below SupportDir, holds headers that are searched before the system's.
const habitsDir = "visual-studio"

//go:embed include/visual-studio.tmpl
var habitsTemplate string

var (
	VoidMain      = regexp.MustCompile(`\bvoid\s+main\s*\(([^;{)]*)\)\s*\{`)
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

	// lastWait matches a call of input whose result is not used, and after which the program only ends.
	lastWait = regexp.MustCompile(`(?m)^[ \t]*(input)[ \t]*\([^()]*\)[ \t]*(?:` +
		`\s*\z` +
		`|\n\s*(?:sys\.)?(?:exit|quit)\(` +
		`|(?:\n[ \t]*)*\n(?:if __name__\b.*\s+)?main\(\)\s*\z)`)
	// lastAssignment matches one whose result nothing can use. In a loop, the next round could.
	lastAssignment = regexp.MustCompile(`(?m)^\w+[ \t]*=[ \t]*(input)[ \t]*\([^()]*\)\s*\z`)
)

func (l *Language) IsCFamily() bool { return l.Dialect == C || l.Dialect == CPP }

// startsAtTmain reports whether a file has Visual Studio's _tmain in place of a main.
func (l *Language) startsAtTmain(source string) bool {
	if !l.IsCFamily() || !strings.Contains(source, "_tmain") {
		return false
	}
	code := l.Code(source)
	return tcharMain.MatchString(code) && !cMain.MatchString(code)
}

// withPlainMain renames a file's _tmain, so that all that holds for a main holds for it.
func (s Source) withPlainMain(file File) File {
	if s.Habits == VisualStudio && s.Language.Takes(file.Name) && s.Language.startsAtTmain(file.Text) {
		file.Text = replaceGroups(file.Text, tcharMain.FindAllStringSubmatchIndex(s.Language.Code(file.Text), -1), "main")
	}
	return file
}

// allowHabits makes a program with Visual Studio's habits do here what it does there.
func (a *arranger) allowHabits() {
	if a.Habits != VisualStudio {
		return
	}
	for i, source := range a.texts {
		switch {
		case !a.Language.Takes(a.Files[i].Name):
		case a.Language.IsCFamily():
			a.texts[i] = wrapVoidMain(source, a.Language.Code(source))
		case a.Language.Dialect == Python:
			a.texts[i] = replaceGroups(source, a.Language.lastWaits(source), quietWait)
		}
	}
	if a.Language.IsCFamily() {
		a.addWindowsHeaders()
	}
}

// quietWait stands in for input. Its prompt is printed only if a line was left to read, as in a loop,
// and not at a terminal, where it would now come after the wait.
const quietWait = `(lambda prompt="", lines=__import__("sys").stdin: ` +
	`lines.readline() and not lines.isatty() and print(prompt, end=""))`

// lastWaits finds the calls of input by which a Python program keeps its window open.
func (l *Language) lastWaits(source string) [][]int {
	code := l.Bare(source)
	return append(lastWait.FindAllStringSubmatchIndex(code, -1), lastAssignment.FindAllStringSubmatchIndex(code, -1)...)
}

// wrapVoidMain renames a main that returns nothing, and adds one that calls it and returns 0.
func wrapVoidMain(source, code string) string {
	m := VoidMain.FindStringSubmatch(code)
	if m == nil {
		return source
	}
	source = replaceGroups(source, mainCall.FindAllStringSubmatchIndex(code, -1), "Main_")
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
func (a *arranger) addWindowsHeaders() {
	all := strings.Join(a.texts, "\n")
	code := a.Language.Code(all)
	headers := windowsHeader.FindAllStringSubmatch(all, -1)
	if headers == nil && !windowsName.MatchString(code) && !pauseCall.MatchString(all) && !consoleCall.MatchString(all) {
		return
	}
	lacks := func(name string) bool {
		definition := `#\s*define\s+` + name + `\b|\btypedef\b[^;]*\b` + name + `\s*;` +
			`|\w[\s*]+` + name + `\s*\([^;{()]*\)\s*\{`
		return Matches(`\b`+name+`\b`, code) && !Matches(definition, code)
	}
	includes := func(name string) bool {
		return slices.ContainsFunc(headers, func(m []string) bool { return strings.EqualFold(m[1], name) })
	}
	var header strings.Builder
	functions := template.FuncMap{"lacks": lacks, "includes": includes}
	parsed := template.Must(template.New("").Funcs(functions).Parse(habitsTemplate))
	if err := parsed.Execute(&header, nil); err != nil {
		panic(err) // The template is part of gavel.
	}
	const include = "#include <gavel-habits.h>\n"
	a.support[path.Join(habitsDir, "gavel-habits.h")] = header.String()
	for _, name := range []string{"stdio.h", "stdlib.h", "string.h"} {
		a.support[path.Join(habitsDir, name)] = "#include_next <" + name + ">\n" + include
	}
	for _, m := range headers {
		isOwn := slices.ContainsFunc(a.paths, func(name string) bool { return path.Base(name) == m[1] })
		if !isOwn {
			a.support[path.Join(habitsDir, m[1])] = "#include <stdio.h>\n"
		}
	}
	a.hasWindowsHeaders = true
}

// habitsEnvironment has any compiler find those headers, also one that Make starts.
func (c Context) habitsEnvironment(scratch string) []string {
	if !c.Layout.WindowsHeaders {
		return nil
	}
	// A build may change its folder, so the path must be whole.
	dir := path.Join(scratch, c.Dir, SupportDir, habitsDir)
	return []string{"C_INCLUDE_PATH=" + dir, "CPLUS_INCLUDE_PATH=" + dir}
}

func habitHint(habit, remedy string) string {
	return "; " + habit + " is a habit from Visual Studio: " + remedy +
		", or ask the staff for habits: " + string(VisualStudio)
}

// ownText joins the files that the student wrote, if the problem accepts no habits.
func (s Source) ownText() string {
	var all strings.Builder
	for _, file := range s.Files {
		if s.Habits == "" && !file.Supplied {
			all.WriteString(file.Text + "\n")
		}
	}
	return all.String()
}

// CompileHint is a clause on the habit that a compiler's message is about, or "".
func (s Source) CompileHint(message string) string {
	if !s.Language.IsCFamily() {
		return ""
	}
	all := s.ownText()
	code := s.Language.Code(all)
	for _, m := range windowsHeader.FindAllStringSubmatch(all, -1) {
		if strings.Contains(message, m[1]) {
			return habitHint(strings.ToLower(m[1]), "do without it")
		}
	}
	for _, name := range windowsName.FindAllString(code, -1) {
		if strings.Contains(message, name) {
			return habitHint(name, "use standard "+s.Language.Name+" in its place")
		}
	}
	if s.Language.startsAtTmain(all) && strings.Contains(message, "main") {
		return habitHint("_tmain", "write int main")
	}
	if VoidMain.MatchString(code) && Matches(`main.{1,3} (must return|is not)`, message) {
		return habitHint("void main", "write int main")
	}
	return ""
}

// ExitHint is a clause on the habit that may have ended a run with a status other than 0, or "".
func (s Source) ExitHint(stderr string) string {
	all := s.ownText()
	switch {
	case s.Language.IsCFamily() && VoidMain.MatchString(s.Language.Code(all)):
		return habitHint("void main", "write int main")
	case s.Language.IsCFamily() && pauseCall.MatchString(all):
		return habitHint(`system("pause")`, "remove it")
	case s.Language.Dialect == Python && strings.Contains(stderr, "EOFError") && s.diedAtLastWait(stderr):
		return habitHint("a last input() that waits for Enter", "remove it")
	}
	return ""
}

// diedAtLastWait reports whether the innermost call of a traceback is one of lastWaits.
func (s Source) diedAtLastWait(stderr string) bool {
	for _, file := range s.Files {
		for _, at := range s.Language.lastWaits(file.Text) {
			line := 1 + strings.Count(file.Text[:at[2]], "\n")
			if s.Habits == "" && strings.Contains(stderr, fmt.Sprintf("%q, line %d,", file.Name, line)) {
				return true
			}
		}
	}
	return false
}
