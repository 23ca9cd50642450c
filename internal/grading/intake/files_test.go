package intake

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/report/result"
)

const (
	script  = "print(sum(map(int, input().split())))\n"
	module  = "def add(a, b):\n    return a + b\n"
	guard   = "if __name__ == '__main__':\n    pass\n"
	cMain   = "int main(void) { return 0; }\n"
	javaRun = "public static void main(String[] a) {}"
)

func TestWhichFilesAreAProgram(t *testing.T) {
	one, two := []string{"add"}, []string{"add", "mul"}
	tests := []struct {
		name     string
		problems []string
		rules    Rules
		// files are student 101's.
		files files
		// work goes by problem.
		work  map[string]string
		items int
	}{
		{
			name: "a source that is named like a licence", problems: []string{"license-plate"},
			files: files{"license-plate.py": script, "LICENSE": ""},
			work:  map[string]string{"license-plate": "license-plate.py"},
		},
		{
			name: "a problem that is named like a build folder", problems: []string{"target", "mul"},
			files: files{"target/main.py": script}, work: map[string]string{"target": "main.py"},
		},
		{
			name: "an only source under bin", problems: one,
			files: files{"hw/src/bin/add.rs": "fn main() {}", "hw/Cargo.toml": ""},
			work:  map[string]string{"add": "add.rs"},
		},
		{
			name: "an only source under Debug", problems: two,
			files: files{"Debug/add.py": script},
			work:  map[string]string{"add": "add.py"},
		},
		{
			name: "a build's own sources", problems: one,
			files: files{"main.c": cMain, "build/old.c": cMain, "build/CMakeFiles/id.c": cMain, "build/x.ninja": ""},
			work:  map[string]string{"add": "main.c"},
		},
		{
			name: "documents whose extension starts with h", problems: two, items: 1,
			files: files{"homework.hwpx": "", "homework.hs": ""}, work: map[string]string{"add": held, "mul": held},
		},
		{
			name: "a test beside the program", problems: one,
			files: files{"add.py": module + guard, "test_add.py": "import add\n" + guard},
			work:  map[string]string{"add": "add.py"},
		},
		{
			name: "a Maven folder", problems: one,
			files: files{
				"pom.xml":                    "",
				"src/main/java/Main.java":    "class Main { " + javaRun + " }",
				"src/test/java/Checks.java":  "import org.junit.Test;\nclass Checks {}",
				"target/classes/Main.class":  "",
				"target/maven-status/in.lst": "",
			},
			work: map[string]string{"add": "Main.java"},
		},
		{
			name: "a program that is called test", problems: one,
			files: files{"test.py": "import util\n" + script, "util.py": module},
			work:  map[string]string{"add": "test.py util.py"},
		},
		{
			name: "a script that tries the program out", problems: one, items: 1,
			files: files{"add.py": module + guard, "check.py": "import add\n" + guard},
			work:  map[string]string{"add": held},
		},
		{
			name: "two programs", problems: one, items: 1,
			files: files{"main.c": cMain, "old.c": cMain}, work: map[string]string{"add": held},
		},
		{
			name: "two programs in two languages", problems: one, items: 1,
			files: files{"main.c": cMain, "answer.py": script}, work: map[string]string{"add": held},
		},
		{
			name: "a rule chooses one, and its helpers stay", problems: one,
			rules: Rules{Files: []FileRule{{File: "101/new.c", Problem: "add"}}},
			files: files{"main.c": cMain, "new.c": cMain, "stack.c": "int top;", "stack.h": ""},
			work:  map[string]string{"add": "new.c stack.c stack.h"},
		},
		{
			name: "a module with a guard of its own", problems: one,
			files: files{"main.py": "import util\n" + script, "util.py": module + guard},
			work:  map[string]string{"add": "main.py util.py"},
		},
		{
			name: "two problems share a module", problems: two,
			files: files{"add.py": "import util\n" + script, "mul.py": "import util\n" + script, "util.py": module},
			work:  map[string]string{"add": "add.py util.py", "mul": "mul.py util.py"},
		},
		{
			name: "main imports the problem's module", problems: two,
			files: files{"add.py": module, "main.py": "import add\n" + script},
			work:  map[string]string{"add": "add.py main.py"},
		},
		{
			name: "a module that is named for another problem", problems: two,
			files: files{"mul/main.py": "import add\n" + script, "mul/add.py": module},
			work:  map[string]string{"mul": "add.py main.py"},
		},
		{
			name: "Java's classes need no import", problems: two,
			files: files{
				"add/Main.java":  "class Main { Stack s; " + javaRun + " }",
				"add/Stack.java": "class Stack { " + javaRun + " }",
				"mul/Main.java":  "class Main { " + javaRun + " }",
			},
			work: map[string]string{"add": "Main.java Stack.java", "mul": "Main.java"},
		},
		{
			name: "a file that names no problem", problems: two, items: 1,
			files: files{"add.py": script, "homework.py": script},
			work:  map[string]string{"add": "add.py", "mul": held},
		},
		{
			name: "a browser's copy is not for problem 1", problems: []string{"1", "2"}, items: 1,
			files: files{"main (1).py": script}, work: map[string]string{"1": held, "2": held},
		},
		{
			name: "the longer of two ids", problems: []string{"add", "add-two"},
			files: files{"my-add-two.py": script}, work: map[string]string{"add-two": "my-add-two.py"},
		},
		{
			name: "another problem's work beside this one's", problems: one,
			files: files{"main.py": script, "other/main.py": script}, work: map[string]string{"add": "main.py"},
		},
		{
			name: "only another problem's work", problems: one, items: 1,
			files: files{"other.py": script}, work: map[string]string{"add": held},
		},
		{
			name: "only clutter", problems: two, items: 1,
			files: files{"README.md": "", ".add.py": script}, work: map[string]string{"add": held, "mul": held},
		},
		{
			name: "a compiled program in place of one source", problems: two, items: 1,
			files: files{"add.py": script, "mul.exe": ""}, work: map[string]string{"add": "add.py", "mul": held},
		},
		{
			name: "an ignored report", problems: two, rules: Rules{Ignore: []string{"*.pdf", "data/"}},
			files: files{"add.py": script, "Report.PDF": "", "x/data/1.txt": ""},
			work:  map[string]string{"add": "add.py"},
		},
		{
			name: "nothing but an ignored report", problems: one, rules: Rules{Ignore: []string{"*.pdf"}}, items: 1,
			files: files{"report.pdf": ""}, work: map[string]string{"add": held},
		},
		{
			name: "a start that is named like a test", problems: one, items: 1,
			files: files{"test/test.py": "import util\n" + script, "test/util.py": module},
			work:  map[string]string{"add": held},
		},
		{
			name: "unit tests of a module that the staff's program starts", problems: one,
			files: files{"add.py": module, "test_add.py": "import unittest\nimport add\n" + guard},
			work:  map[string]string{"add": "add.py"},
		},
		{
			name: "a start that is named for another problem", problems: one, items: 1,
			files: files{"other.py": "import util\n" + script, "util.py": module},
			work:  map[string]string{"add": held},
		},
		{
			name: "a script that tries the program out, and is named for it", problems: one, items: 1,
			files: files{"add.py": module + script, "check_add.py": "import add\n" + guard},
			work:  map[string]string{"add": held},
		},
		{
			name: "a helper that needs no import, and is named for another problem", problems: one,
			files: files{"main.go": "package main\nfunc main() { f() }\n", "other.go": "package main\nfunc f() {}\n"},
			work:  map[string]string{"add": "main.go other.go"},
		},
		{
			name: "a program under bin that names no problem", problems: two, items: 1,
			files: files{"add.py": script, "bin/homework.py": script},
			work:  map[string]string{"add": "add.py", "mul": held},
		},
		{
			name: "a starter repository", problems: two,
			files: files{"gavel.yaml": "", "problems/mul/starter.py": script, "solutions/add.py": script},
			work:  map[string]string{"add": "add.py"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFolder(test.problems...)
			f.setting.Rules = test.rules
			class, want := files{}, map[string]string{}
			for name, text := range test.files {
				class["101/"+name] = text
			}
			for problem, names := range test.work {
				want["101/"+problem] = names
			}
			outcome := testenv.Must(f.run(download("class", class)))
			f.hasWork(t, outcome, want)
			if len(outcome.Attention) != test.items {
				t.Errorf("want %d items: %+v", test.items, outcome.Attention)
			}
		})
	}
}

func TestAttentionStaysShort(t *testing.T) {
	class := files{}
	for student := range 120 {
		class[fmt.Sprint(student, "/add.py")] = script
		class[fmt.Sprint(student, "/report.hwp")] = ""
	}
	for i := range 1500 {
		class[fmt.Sprintf("7/data/%d.dat", i)] = ""
	}
	f := newFolder("add")
	outcome := testenv.Must(f.run(download("class", class)))
	block := result.SettlingBlock(outcome.Attention)
	want := []string{"ignore:", `  - "*.hwp"`, `  - "*.dat"`}
	if len(outcome.Attention) != 120 || !slices.Equal(block, want) {
		t.Errorf("%d items, settled by %q", len(outcome.Attention), block)
	}
	f.setting.Rules.Ignore = []string{"*.hwp", "*.dat"}
	if outcome := testenv.Must(f.run()); len(outcome.Attention) > 0 || len(outcome.Files) != len(class) {
		t.Errorf("after ignoring, there are %d items and %d files", len(outcome.Attention), len(outcome.Files))
	}
}

func TestAttempts(t *testing.T) {
	const first, second = "HW_a1_attempt_2026-03-01-09-00-00_", "HW_a1_attempt_2026-03-02-09-00-00_"
	tests := []struct {
		name     string
		problems []string
		files    files
		work     map[string]string
		// holds is in the text of the first problem's program.
		holds string
	}{
		{
			name: "Canvas's number for a file that is sent again", problems: []string{"2", "1"}, holds: "new",
			files: files{"a_101_5001_hw2.py": "old", "a_101_5002_hw2-1.py": "new"},
			work:  map[string]string{"101/2": "hw2.py"},
		},
		{
			name: "the student's own numbers on Canvas", problems: []string{"1", "2"},
			files: files{"a_101_5001_hw-1.py": script, "a_101_5002_hw-2.py": script},
			work:  map[string]string{"101/1": "hw-1.py", "101/2": "hw-2.py"},
		},
		{
			name: "a number that may be either", problems: []string{"1", "2"},
			files: files{"a_101_5001_hw-1.py": script}, work: map[string]string{"101/1": held, "101/2": held},
		},
		{
			name: "a quiz's two questions", problems: []string{"add"},
			files: files{"a101_question_7_5001_main.py": script, "a101_question_8_5002_main.py": script},
			work:  map[string]string{"101/add": held},
		},
		{
			name: "Brightspace's later attempt", problems: []string{"add"}, holds: "new",
			files: files{
				"index.html": "",
				"101-555 - Sample A - Oct 10, 2025 1022 AM/add.py":  "old",
				"101-555 - Sample A - Oct 10, 2025 105 PM - add.py": "new",
			},
			work: map[string]string{"101/add": "add.py"},
		},
		{
			name: "a later attempt under another name", problems: []string{"add"},
			files: files{first + "old.c": cMain, first + "unused.c": "int x;", second + "new.py": script},
			work:  map[string]string{"a1/add": "new.py"},
		},
		{
			name: "a module that was not sent again", problems: []string{"add"},
			files: files{
				first + "main.py":  "old",
				first + "util.py":  module,
				second + "main.py": "import util\n" + script,
			},
			work: map[string]string{"a1/add": "main.py util.py"},
		},
		{
			name: "a later attempt that cannot be read", problems: []string{"add"},
			files: files{first + "add.py": script, second + "add.zip": "broken"},
			work:  map[string]string{"a1/add": held},
		},
		{
			name: "a later program with the name of a test", problems: []string{"add"},
			files: files{first + "add.py": script, second + "add_test.py": script},
			work:  map[string]string{"a1/add": "add_test.py"},
		},
		{
			name: "a later notebook", problems: []string{"add"},
			files: files{first + "add.py": script, second + "add.ipynb": "{}"},
			work:  map[string]string{"a1/add": held},
		},
		{
			name: "only a receipt", problems: []string{"add"},
			files: files{strings.TrimSuffix(first, "_") + ".txt": ""}, work: map[string]string{"a1/add": held},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFolder(test.problems...)
			outcome := testenv.Must(f.run(download("class", test.files)))
			f.hasWork(t, outcome, test.work)
			if text := f.textOf(outcome, "101", test.problems[0]); !strings.Contains(text, test.holds) {
				t.Errorf("the program is %q", text)
			}
		})
	}
}

func TestOneLateFileMakesTheWorkLate(t *testing.T) {
	for _, second := range []string{"LATE_101_5002_util.py", "late_101_5002_report.pdf"} {
		class := files{"a_101_5001_main.py": "import util\n" + script, "a_" + second: module}
		work := testenv.Must(newFolder("add").run(download("class", class))).Students.Work("101", "add")
		if !work.Late || work.OnTime {
			t.Errorf("with %s: %+v", second, work)
		}
	}
}
