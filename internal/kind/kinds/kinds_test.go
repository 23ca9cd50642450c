package kinds_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/kind/kinds"
)

func load(defaults, manifest string) (*course.Problem, error) {
	c, err := course.Open(fstest.MapFS{
		"gavel.yaml":                 {Data: []byte("defaults:\n  time_limit: 1s\n  memory_limit: 64MB\n  " + defaults)},
		"problems/p/problem.yaml":    {Data: []byte("title: P\n" + manifest)},
		"problems/p/tests/test_a.py": {Data: []byte("def test_a(): pass")},
	}, "course")
	if err != nil {
		return nil, err
	}
	return c.Problem("p")
}

const function, suite = "function: int f(int n)\n", "suite: {framework: pytest}\n"

func TestAManifestsKind(t *testing.T) {
	for _, row := range []struct{ defaults, manifest, want string }{
		{"", "", "stdio"},
		{"", "check: [stdout]\nprompts: compare", "stdio"},
		{"", "Exit_Status: ignore", "command"},
		{"prompts: ignore", "", "command"},
		{"prompts: ignore", "prompts: compare", "stdio"},
		{"prompts: ignore", function, "function"},
		{"", "FUNCTION: int f(int n)", "function"},
		{"", "class: C()\nmethods: [int f()]", "class"},
		{"check: [exit]", "interactor: i.py", "interactive"},
		{"", "checker: c.py\npasses: 2", "multi-pass"},
		{"near_miss: 0.5", suite + "tests: []", "suite"},
	} {
		p, err := load(row.defaults, row.manifest)
		if err != nil || p.Traits.Style != row.want {
			t.Fatalf("%+v: got %v, %v", row, p, err)
		}
		var sent kinds.Any
		data := testenv.Must(json.Marshal(kinds.Any{Kind: p.Kind}))
		if err := json.Unmarshal(data, &sent); err != nil || reflect.TypeOf(sent.Kind) != reflect.TypeOf(p.Kind) {
			t.Fatalf("%+v: %s came back as %#v, %v", row, data, sent, err)
		}
		if again := testenv.Must(json.Marshal(sent)); string(again) != string(data) {
			t.Errorf("%+v: %s came back as %s", row, data, again)
		}
	}
}

func TestAKeyThatAKindDoesNotUseIsRefused(t *testing.T) {
	for manifest, want := range map[string]string{
		function + "interactor: i.py":       ":3: interactor does not apply to a function-style problem",
		function + "near_miss: 0.5":         ":3: near_miss does not apply",
		function + "passes: 2":              ":3: passes does not apply",
		suite + "exit_status: ignore":       ":3: exit_status does not apply to a suite",
		suite + "Checker: c.py":             ":3: checker does not apply",
		"interactor: i.py\nprompts: ignore": ":3: prompts does not apply to an interactive problem",
		"checker: c.py\nnear_miss: 0.5":     ":3: near_miss has no effect beside a checker",
		"check: [exit]\nchecker: c.py":      ":3: checker judges standard output, which is not checked",
		"passes: 2":                         ":2: passes needs",
	} {
		if _, err := load("", manifest); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", manifest, err, want)
		}
	}
}

func TestAMistakeInADefaultIsFoundBeforeAnyProblemIsRead(t *testing.T) {
	if _, err := load("prompts: never", function); err == nil || !strings.Contains(err.Error(), "gavel.yaml:4") {
		t.Errorf("got %v", err)
	}
}

func TestAStudentsRepositoryOpensWithAKeyThatHasNoEffect(t *testing.T) {
	for _, manifest := range []string{function + "near_miss: 0.5", "checker: c.py\nnear_miss: 0.5", "check: [exit]\nnear_miss: 0.5"} {
		if _, err := load("\nstudent: true", manifest); err != nil {
			t.Error(err)
		}
	}
}
