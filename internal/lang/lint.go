package lang

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
)

// A Linter is a group's `lint:`, `forbidden:` and `required:`. It is plain data.
type Linter struct {
	// Commands has no entry for a language that is not checked.
	Commands map[ID]Command
	// Forbidden and Required list names, by language. Keeping to those is a part of the style.
	Forbidden, Required map[ID][]string `json:",omitempty"`
	// Files are the staff's, and lie in the working folder.
	Files []File `json:",omitempty"`
}

// Constructs are the linter's rules on names for a language.
func (l Linter) Constructs(id ID) Constructs {
	return Constructs{Forbidden: l.Forbidden[id], Required: l.Required[id]}
}

// LintDir is where a submission's files lie, below a linter's working folder. There none can pass for
// the tool's settings, one of its modules or an option.
const LintDir = "submission"

const lintTool = "linter"

// ParseLint reads a linter's command.
func ParseLint(line string) (Command, error) {
	words, err := ParseBuildStep(line)
	if err != nil {
		return nil, err
	}
	for _, word := range words {
		if word != "{sources}" && strings.Contains(word, "{source") {
			return nil, fmt.Errorf("%s is not known; write {sources} as a word of its own", word)
		}
	}
	if !slices.Contains(words, "{sources}") {
		return nil, errors.New("the command is given no files; add {sources}, as in: flake8 {sources}")
	}
	return words, nil
}

// CanLint is false if the command's tool is known to be for other languages.
func (l *Language) CanLint(command Command) bool {
	name := path.Base(command[0])
	if len(command) > 2 && command[1] == "-m" {
		name = command[2]
	}
	_, isOwn := l.Traits().Linters[name]
	_, isKnown := linterPackage(name)
	return isOwn || !isKnown
}

// linterPackage is the Debian package of a linter that some dialect knows, if it has one.
func linterPackage(name string) (install string, isKnown bool) {
	for _, d := range dialects {
		if install, isKnown = d.Describe().Linters[name]; isKnown {
			break
		}
	}
	return install, isKnown
}

// ForLint is the language with a command's tool among its own.
func (l *Language) ForLint(command Command) *Language {
	name := path.Base(command[0])
	install, _ := linterPackage(name)
	tool := Tool{
		Name:     lintTool,
		Find:     []string{command[0]},
		Install:  cmp.Or(install, ToolPackages[name]),
		Paths:    []string{"/etc/java*"},
		IsScript: true,
	}
	linting := l.Clone()
	linting.Name = "style in " + l.Name
	linting.Tools = append(linting.Tools, tool)
	return linting
}

// CheckingTool is the tool that ForLint, ForMemcheck or Valgrind has added.
func (l *Language) CheckingTool() Tool { return l.Tools[len(l.Tools)-1] }

// LintArgs fills in a command, for a toolchain of ForLint.
func LintArgs(command Command, chain *Toolchain, files []File) []string {
	args := []string{chain.Places[lintTool]}
	for _, word := range command[1:] {
		if word != "{sources}" {
			args = append(args, word)
			continue
		}
		for _, file := range files {
			args = append(args, file.Name)
		}
	}
	return args
}

// scriptedSettings matches the settings of JavaScript's tools, which are sources by their names.
var scriptedSettings = regexp.MustCompile(`^\.\w+rc\.[cm]?js$|\.config\.[cm]?js$`)

// LintFiles are the student's sources and headers, by their paths in a linter's working folder.
func (s Source) LintFiles() (files []File) {
	l := s.Language
	own := s.judgedFiles()
	isLone := len(own) == 1
	for _, file := range own {
		isCode := l.Takes(file.Name)
		if !isCode && !isLone || scriptedSettings.MatchString(path.Base(file.Name)) {
			continue
		}
		name := file.Name
		file.Text, _ = s.spacedOut(file)
		switch {
		case IsNotebook(name) || !isCode:
			name += l.Extensions[0]
		case l.IsSource(name):
			name = path.Join(path.Dir(name), Stem(name)+Extension(name))
		}
		linted := File{Name: path.Join(LintDir, name), Text: withoutLintDirectives(file.Text)}
		linted.Text = string(linted.Saved())
		files = append(files, linted)
	}
	return files
}

// spacedOut is a notebook's code with two blank lines between cells, as linters want around a definition.
func (s Source) spacedOut(file File) (text string, cells []Cell) {
	if cells = s.Cells(file); cells == nil {
		return file.Text, nil
	}
	lines := slices.Collect(strings.Lines(file.Text))
	var parts []string
	next := 1
	for i, c := range cells {
		cells[i].Lines = 0
		if code := strings.TrimRight(c.Code(lines), " \t\n"); code != "" && c.Lines > 0 {
			parts = append(parts, code+"\n")
			cells[i].First, cells[i].Lines = next, strings.Count(code, "\n")+1
			next += cells[i].Lines + 2
		}
	}
	return strings.Join(parts, "\n\n"), cells
}

// RestoreLint rewrites a linter's output to speak of the author's own files and cells.
func (s Source) RestoreLint(output string) string {
	for _, file := range s.OwnFiles() {
		if _, cells := s.spacedOut(file); cells != nil {
			output = inCells(output, path.Join(LintDir, file.Name)+s.Language.Extensions[0], cells)
		}
	}
	return strings.ReplaceAll(output, LintDir+"/", "")
}

// judgedFiles are the student's own, less the tests and the copies of a framework that a suite leaves out.
func (s Source) judgedFiles() []File {
	if s.Suite != nil {
		s = s.withSuite()
	}
	return s.OwnFiles()
}

// OwnFiles are those that the student wrote.
func (s Source) OwnFiles() []File {
	return pick.Filter(s.Files, func(f File) bool { return !f.Supplied && !f.IsData })
}
