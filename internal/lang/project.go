package lang

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Project is a build by a problem's own commands, in place of the language's.
type Project struct {
	// Build runs on a copy of the program's folder.
	Build []Command
	// Run starts what that made. It starts with a path in that folder, or with a tool.
	Run Command
}

var shellWords = []string{"&&", "||", "|", ";", ">", ">>", "<", "&", "2>&1"}

// isForShell reports a command's first word that names no program.
func isForShell(word string) bool { return word == "cd" || strings.ContainsAny(word, "=(") }

func splitWithoutShell(line string) (Command, error) {
	words, err := SplitCommand(line)
	if err != nil {
		return nil, err
	}
	if len(words) == 0 {
		return nil, errors.New("the command is empty; write one, or remove it")
	}
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(shellWords, word) }) || isForShell(words[0]) {
		return nil, errors.New("no shell runs this; write plain commands, and several as a list")
	}
	return words, nil
}

// ParseBuildStep reads one command of a project's build.
func ParseBuildStep(line string) (Command, error) {
	words, err := splitWithoutShell(line)
	if err == nil && isOwnProgram(words[0]) {
		return nil, fmt.Errorf("a step starts with an installed tool; for a script, write: sh %s", words[0])
	}
	return words, err
}

// ParseRun reads the command that starts a project.
func ParseRun(line string) (Command, error) {
	words, err := splitWithoutShell(line)
	switch {
	case err != nil:
		return nil, err
	case isOwnProgram(words[0]) && !filepath.IsLocal(words[0]):
		return nil, fmt.Errorf("%s is outside the program's folder; name what the build makes", words[0])
	case len(words) == 1 && !isOwnProgram(words[0]):
		return nil, fmt.Errorf("this would run the machine's own %s; write ./%s", words[0], path.Base(words[0]))
	}
	return words, nil
}

// isOwnProgram reports whether a command's first word is a path in the program's folder.
func isOwnProgram(word string) bool { return strings.Contains(word, "/") && !path.IsAbs(word) }

// Target is the file that the build must make, or "" if a tool runs the program.
func (p *Project) Target() string {
	if !isOwnProgram(p.Run[0]) {
		return ""
	}
	return path.Clean(p.Run[0])
}

// products lists the programs that the run command names, which only the build may make.
func (p *Project) products() []string {
	names := []string{p.Target()}
	for _, word := range p.Run {
		if path.Ext(word) == ".jar" {
			names = append(names, path.Clean(word))
		}
	}
	return names
}

// Keep names the part of a build that is needed to run it, or nothing if that is all of it.
func (p *Project) Keep() (names []string) {
	if p.Target() == "" {
		return nil
	}
	for _, word := range p.Run {
		if filepath.IsLocal(word) {
			names = append(names, path.Clean(word))
		}
	}
	return names
}

// ToolPackages has the Debian package of each tool that builds are known to use.
var ToolPackages = map[string]string{
	"make": "make", "gmake": "make", "cmake": "cmake", "ninja": "ninja-build", "meson": "meson",
	"cc": "gcc", "gcc": "gcc", "c++": "g++", "g++": "g++", "clang": "clang", "clang++": "clang",
	"ar": "binutils", "ranlib": "binutils", "nasm": "nasm", "pkg-config": "pkg-config",
	"flex": "flex", "lex": "flex", "bison": "bison", "yacc": "bison",
	"javac": "default-jdk-headless", "java": "default-jdk-headless", "jar": "default-jdk-headless",
	"python3": "python3", "node": "nodejs", "rustc": "rustc",
}

func projectToolName(program string) string { return "project:" + program }

// Tools lists the installed programs that the commands need.
func (p *Project) Tools() (tools []Tool) {
	var programs []string
	for _, command := range append(slices.Clone(p.Build), p.Run) {
		if !isOwnProgram(command[0]) {
			programs = append(programs, command[0])
		}
		if command[0] == "cmake" && !slices.Contains(command, "--build") {
			programs = append(programs, cmakeBackEnd(command))
		}
	}
	slices.Sort(programs)
	for _, program := range slices.Compact(programs) {
		tools = append(tools, Tool{
			Name:    projectToolName(program),
			Find:    []string{program},
			Install: ToolPackages[program],
			Paths:   []string{"/etc/java*"},
		})
	}
	return tools
}

func cmakeBackEnd(command Command) string {
	if strings.Contains(strings.Join(command, " "), "Ninja") {
		return "ninja"
	}
	return "make"
}

// projectCommand puts the path of a command's tool in its place.
func (c Context) projectCommand(command Command) []string {
	args := slices.Clone(command)
	args[0] = c.Toolchain.Places[projectToolName(command[0])]
	return args
}

// projectRun starts a project from another folder, so each word that names a part of the build gets its whole path.
func (c Context) projectRun() []string {
	run := c.Layout.Project.Run
	args := c.projectCommand(run)
	for i, word := range run {
		isTool := i == 0 && !isOwnProgram(word)
		if !isTool && slices.Contains(c.Layout.Built, word) {
			args[i] = path.Join(c.Dir, BuiltDir, word)
		}
	}
	return args
}

// NoteBuilt records which words of the project's run command name what its build has left.
func (u *Unit) NoteBuilt(names []string) {
	for _, word := range u.Layout.Project.Run {
		isOrHolds := func(name string) bool { return IsWithin(name, path.Clean(word)) }
		if word == "." || slices.ContainsFunc(names, isOrHolds) {
			u.Layout.Built = append(u.Layout.Built, word)
		}
	}
}

// arrangeProject leaves each file where it is, since the build's own files name them.
func (a *Arranger) arrangeProject() *Unit {
	if slices.ContainsFunc(a.Files, func(f File) bool { return f.Supplied && a.Language.MayStart(f, nil) }) {
		a.RenameMains(func(i int) bool { return !a.Files[i].Supplied && !a.IsTest(i) })
	}
	a.allowHabits()
	u := a.newUnit()
	u.Layout.Project = a.Project
	for i, file := range a.Files {
		staged := path.Join(SourceDir, file.Name)
		u.Files[staged] = string(File{Name: file.Name, Text: a.Texts[i]}.Saved())
		u.Names[staged] = file.Name
	}
	return u
}

// projectEnvironment offers the language's compiler and flags by the variables that Make and CMake read.
func (c Context) projectEnvironment() []string {
	t := c.Language.Traits()
	if t.MakeCompiler == "" {
		return nil
	}
	flags := strings.Join(c.expand(Command{"{lenient}", "{flags}"}, ""), " ")
	return []string{t.MakeCompiler + "=" + c.Toolchain.Places[t.MakeTool], t.MakeFlags + "=" + flags, "LDFLAGS=" + flags}
}
