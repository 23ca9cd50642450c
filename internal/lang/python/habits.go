package python

import (
	"regexp"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/pick"
	"gavel/internal/judging/crash"
	"gavel/internal/lang"
)

// lastWait matches a call of input whose result is not used, and after which the program only ends.
var lastWait = regexp.MustCompile(`(?m)^[ \t]*(input)[ \t]*\([^()]*\)[ \t]*(?:` +
	`\s*\z` +
	`|\n\s*(?:sys\.)?(?:exit|quit)\(` +
	`|(?:\n[ \t]*)*\n(?:if __name__\b.*\s+)?main\(\)\s*\z)`)

// lastAssignment matches one whose result nothing can use. In a loop, the next round could.
var lastAssignment = regexp.MustCompile(`(?m)^\w+[ \t]*=[ \t]*(input)[ \t]*\([^()]*\)\s*\z`)

// quietWait stands in for input. Its prompt is printed only if a line was left to read, as in a loop,
// and not at a terminal, where it would now come after the wait.
const quietWait = `(lambda prompt="", lines=__import__("sys").stdin: ` +
	`lines.readline() and not lines.isatty() and print(prompt, end=""))`

// lastWaits finds the calls of input by which a Python program keeps its window open.
func lastWaits(l *lang.Language, source string) [][]int {
	code := l.Bare(source)
	return append(lastWait.FindAllStringSubmatchIndex(code, -1), lastAssignment.FindAllStringSubmatchIndex(code, -1)...)
}

func diedAtLastWait(s lang.Source, stderr string) bool {
	site := crash.Find(s, stderr)
	for _, file := range pick.Filter(s.ByCell().Files, func(f lang.File) bool { return f.Name == site.File }) {
		for _, at := range lastWaits(s.Language, file.Text) {
			if 1+strings.Count(file.Text[:at[2]], "\n") == site.Line {
				return true
			}
		}
	}
	return false
}

func (python) AllowHabits(a *lang.Arranger) {
	if a.Habits == lang.VisualStudio {
		a.Rewrite(a.Language.Takes, func(code *lang.Code, _ int) string {
			return lang.ReplaceGroups(code.Text, lastWaits(a.Language, code.Text), quietWait)
		})
	}
}

func (python) CompileHint(lang.Source, string) message.Message { return message.Message{} }

func (python) ExitHint(s lang.Source, stderr string) message.Message {
	if strings.Contains(stderr, "EOFError") && diedAtLastWait(s, stderr) {
		return lang.HabitHint("habit_last_input", message.New("remove_it"))
	}
	return message.Message{}
}
