package reference

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"gavel/internal/base/content"
	"gavel/internal/base/testenv"
	"gavel/internal/course"
)

func outputKey(settings, manifest string) content.Digest {
	c := testenv.Must(course.Open(fstest.MapFS{
		"gavel.yaml":              {Data: []byte(settings)},
		"problems/p/problem.yaml": {Data: []byte("time_limit: 1s\nmemory_limit: 64MB\n" + manifest)},
		"problems/p/given/a.py":   {Data: []byte("pass")},
		"reference/p/solution.py": {Data: []byte("pass")},
	}, "course"))
	return CurrentSolverKey(testenv.Must(c.Problem("p"))).Output("input")
}

// deciding has two manifests for each key that can change what the solver's run records.
var deciding = map[string][2]string{
	"processes":   {"", "processes: true"},
	"include":     {"", "include: {python: given}"},
	"entry":       {"", "entry: {python: solution.py}"},
	"flags":       {"", "flags: {cpp: [-DFAST]}"},
	"build":       {"build: make\nrun: ./a", "build: make all\nrun: ./a"},
	"run":         {"build: make\nrun: ./a", "build: make\nrun: ./b"},
	"libraries":   {"", "libraries: [numpy]"},
	"habits":      {"", "habits: visual-studio"},
	"function":    {"function: int f(int n)", "function: long f(int n)"},
	"class":       {"class: A()\nmethods: [int f()]", "class: B()\nmethods: [int f()]"},
	"methods":     {"methods: [int f()]", "methods: [long f()]"},
	"exit_status": {"", "exit_status: ignore"},
	"check":       {"", "check: [stdout, exit]"},
	"io":          {"", "io: {input: args}"},
	"prompts":     {"", "prompts: ignore"},
	"compare":     {"", "compare: exact"},
	"verbatim":    {"", "verbatim: true"},
}

var notDeciding = slices.Concat(
	// These decide an input, whose digest is in the key.
	[]string{"input", "require", "draw", "tests"},
	// These make a kind that records nothing.
	[]string{"suite", "interactor", "passes"},
	// These only judge, score or describe.
	[]string{
		"title", "source", "time_limit", "memory_limit", "allowances", "languages", "files", "points", "scoring", "deductions",
		"near_miss", "forbidden", "required", "score_samples", "groups", "reveal", "practice", "hints", "checker", "stress_tests", "validator", "expect",
	},
)

func TestAnOutputsKeyComesFromAllThatDecidesIt(t *testing.T) {
	var schema struct{ Properties map[string]any }
	if err := json.Unmarshal(testenv.Must(os.ReadFile("../scaffold/problem.schema.json")), &schema); err != nil {
		t.Fatal(err)
	}
	for key := range schema.Properties {
		manifests, decides := deciding[key]
		switch {
		case decides == slices.Contains(notDeciding, key):
			t.Errorf("say whether %s decides an output", key)
		case decides && outputKey("", manifests[0]) == outputKey("", manifests[1]):
			t.Errorf("a change to %s leaves the outputs in use", key)
		}
	}
	if outputKey("", "") == outputKey("encoding: cp949", "") {
		t.Error("a change to the encoding leaves the outputs in use")
	}
	if outputKey("", "") != outputKey("", "title: New\npoints: 5\ncompare: {tolerance: 0.1}") {
		t.Error("a change that decides nothing makes the outputs stale")
	}
}
