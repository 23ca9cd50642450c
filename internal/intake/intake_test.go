package intake

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"gavel/internal/classroom"
	"gavel/internal/language"
	"gavel/internal/testenv"
)

// nameProgram takes any files for a program, and names it by their names.
func nameProgram(_ string, files []ProgramFile) (Program, error) {
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	return Program{Hash: strings.Join(names, " ")}, nil
}

func TestSort(t *testing.T) {
	tests := []struct {
		name  string
		files []string
		rules Rules
		// work maps STUDENT/PROBLEM to the program's files, or to "" if it is in doubt.
		work      map[string]string
		attention []string
	}{
		{
			name:  "a folder or a file for each student",
			files: []string{"101/add.py", "101/mul/main.c", "101/util.h", "102_add.cpp"},
			work:  map[string]string{"101/add": "add.py util.h", "101/mul": "mul/main.c util.h", "102/add": "102_add.cpp"},
		},
		{
			name:  "by-products and other problems' work",
			files: []string{"101/add.py", "101/README.md", "101/build/x.c", "101/sub.py"},
			work:  map[string]string{"101/add": "add.py"},
		},
		{
			name:      "a file that names no problem",
			files:     []string{"101/add.py", "101/homework.py"},
			work:      map[string]string{"101/add": "add.py", "101/mul": ""},
			attention: []string{"101/homework.py"},
		},
		{
			name:  "a rule settles it",
			files: []string{"101/add.py", "101/homework.py"},
			rules: Rules{Files: []FileRule{{File: "101/homework.py", Problem: "mul"}}},
			work:  map[string]string{"101/add": "add.py", "101/mul": "homework.py"},
		},
		{
			name:  "Canvas's last attempt",
			files: []string{"samplea_101_5001_add.py", "samplea_101_5002_add-1.py"},
			work:  map[string]string{"101/add": "add.py"},
		},
		{
			name: "Blackboard's last attempt",
			files: []string{
				"HW_a1_attempt_2026-03-01-09-00-00_add.c", "HW_a1_attempt_2026-03-02-09-00-00_add.py",
				"HW_b2_attempt_2026-03-01-09-00-00_mul.py",
			},
			work: map[string]string{"a1/add": "add.py", "b2/mul": "mul.py"},
		},
		{
			name:  "an alias",
			files: []string{"Sample A_7_assignsubmission_file/add.py"},
			rules: Rules{Aliases: map[string]string{"7": "101"}},
			work:  map[string]string{"101/add": "add.py"},
		},
		{
			name:  "a starter repository",
			files: []string{"101/gavel.yaml", "101/problems/add/starter.py", "101/solutions/add.py"},
			work:  map[string]string{"101/add": "add.py"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			setting := Setting{
				Problems:      []Problem{{ID: "add"}, {ID: "mul"}},
				OtherProblems: []string{"sub"},
				Languages:     language.BuiltIn(),
				Rules:         test.rules,
				ReadProgram:   nameProgram,
			}
			download := Download{Source: Source{Path: "class"}}
			for _, name := range test.files {
				download.Files = append(download.Files, classroom.File{Path: name})
			}
			outcome := testenv.Must(Sort(setting, []Download{download}, nil))

			work := map[string]string{}
			for _, s := range outcome.Students.Submissions() {
				work[s.Student+"/"+s.Problem] = s.Work.Hash
			}
			if !maps.Equal(work, test.work) {
				t.Errorf("the work is %q, want %q", work, test.work)
			}
			var attention []string
			for _, item := range outcome.Attention {
				attention = append(attention, item.File)
			}
			if !slices.Equal(attention, test.attention) {
				t.Errorf("%q need attention, want %q", attention, test.attention)
			}
			if len(outcome.Files) != len(test.files) {
				t.Errorf("%d files have %d decisions", len(test.files), len(outcome.Files))
			}
		})
	}
}
