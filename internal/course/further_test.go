package course

import (
	"strings"
	"testing"
	"testing/fstest"

	"gavel/internal/base/testenv"
)

func TestMistakesInFurtherChecks(t *testing.T) {
	const group = "scoring: groups\ngroups:\n  - {name: g, points: 1, "
	for manifest, want := range map[string]string{
		group + "memcheck: maybe}":                               "neither true nor false",
		group + "memcheck: {time: 1s}}":                          "time_limit",
		group + "memcheck: true}\nlanguages: python":             "allows neither",
		group + "memcheck: true}\nbuild: make\nrun: sh go.sh":    "memcheck would check sh",
		group + "lint: flake8}":                                  "add {sources}",
		group + `lint: "flake8 {source}"}`:                       "write {sources}",
		group + `lint: "flake8 {sources} | wc"}`:                 "no shell",
		group + `lint: "flake8 {sources}", cases: a}`:            "cases has no effect",
		group + `lint: "flake8 {sources}"}` + "\nlanguages: c":   "none of the problem's languages",
		group + `lint: {pyton: "flake8 {sources}"}}`:             "python",
		group + `lint: "flake8 {sources}", lint_files: absent}`:  "cannot read absent",
		group + `lint: "flake8 {sources}", lint_files: ../some}`: "in the problem's folder",
		group + "lint_files: problem.yaml}":                      "no effect without lint",
		`required: [""]`:                                         "name is empty",
	} {
		files := fstest.MapFS{"problems/p/problem.yaml": {Data: []byte("time_limit: 1\nmemory_limit: 1MB\n" + manifest)}}
		_, err := testenv.Must(Open(files, "")).Problem("p")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "problem.yaml:") {
			t.Errorf("%s: got %v, want %q", manifest, err, want)
		}
	}
}
