package course

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"gavel/internal/base/testenv"
	"gavel/internal/course/casedata"
)

func TestSplitCaseFile(t *testing.T) {
	for file, want := range map[string]string{
		"a.in":                  "a.in",
		"g/a.b.ANS.txt":         "g/a.b.out",
		"a.YML":                 "a.yaml",
		"a.exit.txt":            "a.exit",
		"a.alt2.gz":             "a.alt2",
		"g/a.Files/d/b.in.gz":   "g/a.files/d/b.in.gz",
		"a.after/b.files/c.txt": "a.after/b.files/c.txt",
		"a.altered":             "",
		"generated.json":        "",
	} {
		got := ""
		if name, slot, ok := SplitCaseFile(file); ok {
			got = slot.FileName(name)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func openProblem(manifest string, cases map[string]string) (*Problem, error) {
	files := fstest.MapFS{"problems/p/problem.yaml": {Data: []byte("time_limit: 1\nmemory_limit: 1MB\n" + manifest)}}
	for name, data := range cases {
		files["testcases/p/"+name] = &fstest.MapFile{Data: []byte(data)}
	}
	return testenv.Must(Open(files, "")).Problem("p")
}

// A course from before there were commands may hold such files for its own reasons.
func TestFilesThatCheckDoesNotNameAreLeftAlone(t *testing.T) {
	p := testenv.Must(openProblem("", map[string]string{
		"1.in": "1", "1.out": "2", "1.err": "a log", "1.exit": "?", "1.after/x": "", "1.yaml": "hint: [", "notes.yaml": "a: b",
	}))
	cases := testenv.Must(p.CaseFolder().All())
	if len(cases) != 1 || cases[0].Others != nil || casedata.IsPacked(p.CaseFolder().ExpectedOf(cases[0])) {
		t.Errorf("got %+v", cases)
	}
}

func TestMistakesInACommand(t *testing.T) {
	for _, test := range []struct {
		manifest string
		cases    map[string]string
		want     string
	}{
		{manifest: "check: []", want: "at least one thing"},
		{manifest: "check: [status]", want: "choose from"},
		{manifest: "io: {input: ../a}", want: "not a file in the working folder"},
		{manifest: "io: {output: a}\ncheck: [exit]", want: "add stdout to check"},
		{manifest: "function: int f(int a)\ncheck: [exit]", want: "check does not apply"},
		{manifest: "function: int f(int a)\ncompare: words", want: "use tokens"},
		{manifest: "compare: {mode: contains, absolute: 1}", want: "cannot have a tolerance"},
		{manifest: "near_miss: 1", want: "below 1"},
		{manifest: "near_miss: {spaces: 0.5}", want: "punctuation, spacing"},
		{manifest: "tests: [{name: a, args: -n 2}]", want: "no shell splits"},
		{manifest: "tests: [{name: a, files: {/etc/a: x}}]", want: "not a file in the working folder"},
		{manifest: "tests: [{name: a, files: {d: x, d/e: y}}]", want: "rename it"},
		{manifest: "tests: [{name: a, stdin: x, count: 2}]", want: "remove stdin"},
		{cases: map[string]string{"1.yaml": "arguments: [a]", "1.out": ""}, want: "1.yaml:1: the key is args"},
		{cases: map[string]string{"1.files/a": ""}, want: "has no expected output"},
		{cases: map[string]string{"1.alt": "", "1.out": ""}, want: "has no input"},
		{manifest: "check: [exit]", cases: map[string]string{"1.in": "", "1.exit": "-1"}, want: "1.exit:1: \"-1\" is not"},
		{manifest: "check: [files]", cases: map[string]string{"1.in": ""}, want: "no case expects any"},
	} {
		if err := readWhole(test.manifest, test.cases); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s %v: got %v, want %s", test.manifest, test.cases, err, test.want)
		}
	}
}

// readWhole reads a problem, and both sides of its first case.
func readWhole(manifest string, files map[string]string) error {
	p, err := openProblem(manifest, files)
	if err != nil {
		return err
	}
	cases, err := p.CaseFolder().All()
	if err != nil {
		return err
	}
	if _, err := p.CaseFolder().InputOf(cases[0]).ReadAll(); err != nil {
		return err
	}
	_, err = p.CaseFolder().ExpectedOf(cases[0]).ReadAll()
	return err
}

func TestCheckAndPromptsUnderDefaults(t *testing.T) {
	const settings = "defaults: {time_limit: 1, memory_limit: 1MB, check: [stdout, exit], prompts: ignore}"
	withExit := []casedata.Aspect{casedata.Stdout, casedata.Exit}
	for manifest, want := range map[string]casedata.Setup{
		"title: T":               {Check: withExit, Prompts: true},
		"check: [stdout]":        {Prompts: true},
		"prompts: compare":       {Check: withExit},
		"function: int f(int a)": {},
		"interactor: talk.py":    {},
	} {
		files := fstest.MapFS{
			SettingsFile:              {Data: []byte(settings)},
			"problems/p/problem.yaml": {Data: []byte(manifest)},
			"problems/p/talk.py":      {},
		}
		p := testenv.Must(testenv.Must(Open(files, "")).Problem("p"))
		if !reflect.DeepEqual(p.Traits.Setup, want) {
			t.Errorf("%s: got %+v, want %+v", manifest, p.Traits.Setup, want)
		}
	}
}
