package course_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
)

func TestMistakesInBuilding(t *testing.T) {
	for manifest, want := range map[string]string{
		"build: make":                                   "run is missing",
		"run: ./a":                                      "build is missing",
		"build: make && make all\nrun: ./a":             "no shell",
		"build: ./configure\nrun: ./a":                  "sh ./configure",
		"build: make\nrun: head":                        "write ./head",
		"build: make\nrun: ../a":                        "outside",
		"build: make\nrun: ./a\nentry: {c: a.c}":        "no effect",
		"build: make\nrun: ./a\nfunction: int f(int n)": "build does not apply",
		"entry: {c: a.py}":                              "like main.c",
		"flags: {cobol: -x}":                            "unknown language",
		"flags: {c: '-I{nowhere}'}":                     "unknown placeholder",
		"habits: xcode":                                 "visual-studio",
	} {
		data := []byte("time_limit: 1s\nmemory_limit: 64MB\n" + manifest)
		c := testenv.Must(course.Open(fstest.MapFS{"problems/p/problem.yaml": {Data: data}}, ""))
		if _, err := c.Problem("p"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want %q, got %v", manifest, want, err)
		}
	}
}
