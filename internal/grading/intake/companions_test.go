package intake

import (
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

func TestWhatReachesAProgram(t *testing.T) {
	const book = `{"nbformat": 4, "cells": [{"cell_type": "code", "source": "print(1)"}]}`
	project := lang.Building{Project: &lang.Project{
		Build: []lang.Command{{"make"}},
		Run:   lang.Command{"./add"},
	}}
	staffStart := map[lang.ID][]lang.File{
		"cpp": {{Name: "main.cpp", Text: cMain, Supplied: true}},
	}
	tests := []struct {
		name     string
		building lang.Building
		supplied map[lang.ID][]lang.File
		ignore   []string
		// files are student 101's, in a class with the problems add and mul.
		files files
		// want lists the files of the program for add.
		want  string
		items int
	}{
		{
			name:  "a data file, and not a note",
			files: files{"add/main.py": "open('words.txt')", "add/words.txt": "a", "add/notes.txt": "b"},
			want:  "main.py words.txt",
			items: 1,
		},
		{
			name:   "a data file that needs no attention",
			ignore: []string{"*.txt"},
			files:  files{"add.py": "open('data/words.txt')", "data/words.txt": "a", "notes.txt": "b"},
			want:   "add.py data/words.txt",
		},
		{
			name:  "a Makefile that no build reads",
			files: files{"add/main.c": cMain, "add/Makefile": "all:"},
			want:  "main.c",
		},
		{
			name:     "a project with two starts, a test and a stale program",
			building: project,
			files: files{
				"Makefile":           "term:",
				"add/Makefile":       "add: src/a.o",
				"add/src/a.c":        cMain,
				"add/src/b.c":        cMain,
				"add/tests/test_a.c": cMain,
				"add/src/a.o":        "",
				"add/build/Makefile": "",
			},
			want: "Makefile src/a.c src/b.c tests/test_a.c",
		},
		{
			name:     "sources that the staff's Makefile looks for in src",
			building: project,
			supplied: map[lang.ID][]lang.File{"c": {{Name: "Makefile", Text: "add: src/a.o", Supplied: true}}},
			files:    files{"add/src/a.c": cMain},
			want:     "src/a.c",
		},
		{
			name:     "a lone header",
			supplied: staffStart,
			files:    files{"add/Stack.h": "class Stack {};"},
			want:     "Stack.h",
		},
		{
			name:     "leftover starts under the staff's",
			supplied: staffStart,
			files:    files{"add/main.cpp": cMain, "add/stack.cpp": cMain},
			want:     "main.cpp stack.cpp",
		},
		{
			name:     "an entry among two starts",
			building: lang.Building{Entry: map[lang.ID]string{"c": "app.c"}},
			files:    files{"add/main.c": cMain, "add/app.c": cMain},
			want:     "app.c",
		},
		{
			name:  "a compiled program beside its source",
			files: files{"add/main.c": cMain, "add/add": "\x7FELF" + strings.Repeat("\x00", 2<<20)},
			want:  "main.c",
		},
		{
			name: "a script that only asserts",
			files: files{
				"add/hw1.py":  "import calc\nprint(calc.sum(input()))",
				"add/calc.py": "def sum(line): pass",
				"add/test.py": "import calc\nassert calc.sum('1 2') == 3\nprint('ok')",
			},
			want: "calc.py hw1.py",
		},
		{
			name:  "a notebook",
			files: files{"add.ipynb": book},
			want:  "add.ipynb",
		},
		{
			name:  "a notebook and its export",
			files: files{"add.ipynb": book, "add.py": script},
			want:  "add.py",
		},
		{
			name: "a Go module",
			files: files{
				"add/go.mod":     "module m",
				"add/main.go":    "package main\nimport \"m/sum\"\nfunc main() {}",
				"add/sum/sum.go": "package sum",
			},
			want: "go.mod main.go sum/sum.go",
		},
		{
			name: "a Cargo package",
			files: files{
				"add/Cargo.toml":  "[package]\nname = 'a'",
				"add/src/main.rs": "fn main() {}",
				"add/src/lib.rs":  "//",
			},
			want: "Cargo.toml src/lib.rs src/main.rs",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFolder("add", "mul")
			f.setting.Rules.Ignore = test.ignore
			f.setting.Problems[0].Loader.Building = test.building
			f.setting.Problems[0].Loader.Supplied = test.supplied
			class := files{"101/mul.py": script}
			for name, text := range test.files {
				class["101/"+name] = text
			}
			first := testenv.Must(f.run(download("class", class)))
			// A later run has only what the output folder kept.
			for _, outcome := range []*Outcome{first, testenv.Must(f.run())} {
				program := f.programs[outcome.Students.Work("101", "add").Hash]
				var names []string
				for _, file := range program {
					names = append(names, file.Name)
				}
				slices.Sort(names)
				if got := strings.Join(names, " "); got != test.want || builtIn.LanguageOf(program) == nil {
					t.Errorf("want %s, got %s", test.want, got)
				}
				if len(outcome.Attention) != test.items {
					t.Errorf("want %d items: %+v", test.items, outcome.Attention)
				}
			}
		})
	}
}

func TestNoProposedPatternHidesAProgram(t *testing.T) {
	tests := []struct{ stray, othersProgram, wantKey string }{
		{stray: "notes", othersProgram: "add.py", wantKey: "ignore"},
		{stray: "notes.txt", othersProgram: "add.py", wantKey: "ignore"},
		{stray: "add", othersProgram: "add.py", wantKey: "files"},
		{stray: "notes", othersProgram: "notes/add.py", wantKey: "files"},
		{stray: "notes.txt", othersProgram: "add.py.txt", wantKey: "files"},
		{stray: "notes.v2", othersProgram: "work.v2/add.py", wantKey: "files"},
	}
	for _, test := range tests {
		class := files{"101/add.py": script, "101/" + test.stray: "words", "102/" + test.othersProgram: script}
		outcome := testenv.Must(newFolder("add").run(download("class", class)))
		block := result.SettlingBlock(outcome.Attention)
		if len(block) != 2 || block[0] != test.wantKey+":" {
			t.Errorf("%s beside %s is settled by %q", test.stray, test.othersProgram, block)
		}
	}
}
