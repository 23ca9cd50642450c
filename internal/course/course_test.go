package course

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/text/encoding/korean"
	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
	"gavel/internal/base/unit"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

const limits = "time_limit: 2s\nmemory_limit: 192MB\n"

// load takes further files as name, text, name, text, ….
func load(manifest string, more ...string) (*Problem, error) {
	fsys := fstest.MapFS{"problems/p/problem.yaml": {Data: []byte(manifest)}}
	for i := 0; i < len(more); i += 2 {
		fsys[more[i]] = &fstest.MapFile{Data: []byte(more[i+1])}
	}
	c, err := Open(fsys, "test")
	if err != nil {
		return nil, err
	}
	return c.Problem("p")
}

func TestManifestsAsPeopleSaveThem(t *testing.T) {
	for _, manifest := range []string{
		"title: 벽\ntime_limit: 1500ms\nmemory_limit: 192MB",
		"\uFEFFtitle: 벽\r\n\r\ntime_limit: 1.5\r\nmemory_limit: 192 MiB\r\n",
		"---\nTitle: '벽'\nTIME_LIMIT: 1.5 s\nmemory_limit:\u00a0196608kb\n---\n",
		testenv.Must(korean.EUCKR.NewEncoder().String("title: 벽\ntime_limit: 1.5초\nmemory_limit: 192M")),
	} {
		p, err := load(manifest, "gavel.yaml", "encoding: cp949")
		if err != nil || p.Title != "벽" || p.TimeLimit != 1500*time.Millisecond || p.MemoryLimit != 192*unit.MiB {
			t.Errorf("%q: got %+v, %v", manifest, p, err)
		}
	}
}

func TestMistakesNameTheirPlaceAndRemedy(t *testing.T) {
	bomb := "a: &a [" + strings.Repeat("x,", 99) + "x]\n"
	for _, name := range "bcde" {
		bomb += fmt.Sprintf("%c: &%[1]c [%s]\n", name, strings.Repeat(fmt.Sprintf("*%c,", name-1), 100))
	}
	for manifest, want := range map[string]string{
		"time_limt: 2s":                                                        `problem.yaml:1: unknown key "time_limt"; did you mean "time_limit"?`,
		"time_limit: 2s":                                                       "memory_limit is missing",
		"time_limit: 2s\nmemory_limit: 192":                                    `:2: "192" has no unit`,
		"```yaml\n" + limits + "```":                                           "remove the ``` lines",
		"time_limit: 0":                                                        "above zero",
		"time_limit: 1,5s":                                                     "is not a time",
		"time_limit:2s\nmemory_limit: 1MB":                                     ":1: this is not valid YAML",
		limits + "time_limit: 3s":                                              ":3: \"time_limit\" is already set on line 1",
		limits + "title: Break: a wall":                                        "put the value in quotes",
		limits + "allowances:\n\tpython: {}":                                   ":4: this is not valid YAML (found character that cannot start any token); indent with spaces",
		limits + "allowances: {pyton: {}}":                                     `did you mean "python"`,
		limits + "allowances: {go: {time: 3}}":                                 "not an allowance",
		limits + "function: int f(integer n)":                                  `did you mean "int"`,
		limits + "compare: {tolerance: nan}":                                   "not a number",
		limits + "scoring: groups":                                             "there are none",
		limits + "tests: [{name: ../x, run: g}]":                               "needs a name",
		limits + "tests: [{name: a, random: {}}]":                              "no input to draw from",
		limits + "tests: [{name: a, count: 2, run: g.py}]":                     "pass $seed",
		limits + "tests: [{name: a-1, run: g}, {name: a, count: 1, run: g}]":   "already makes a-1",
		limits + "scoring: groups\ngroups: [{name: a, points: 1, depends: b}]": "not a group that comes before",
		limits + "points: 5\nscoring: groups\ngroups: [{name: a, points: 1}]":  "worth 1 points together",
		limits + "# " + strings.Repeat("x", 1<<20):                             "larger than 1 MiB",
		bomb: "once its aliases are expanded",
	} {
		if _, err := load(manifest); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %s", manifest, err, want)
		}
	}
}

func TestAnyManifestIsReadOrPlaced(t *testing.T) {
	whole := limits + "input:\n- n: {int: 1..5}\n- a: {list: n, of: {int: 0..n}}\nrequire: [n > 0]\nscoring: groups\n" +
		"groups: [{name: a, points: 1, bounds: {n: 1..2}}]\ntests: [{name: a, count: 2, random: {a: 0}, extreme: largest}]\nchecker: {run: c.py}\n"
	testenv.Must(load(whole))
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(whole)-4).Draw(t, "place")
		edited := whole[:at] + rapid.SampledFrom([]string{"", " ", "\n", "[", "{", ",", "&a ", "*a", "-", "~", ":"}).Draw(t, "text") + whole[at+rapid.IntRange(0, 4).Draw(t, "cut"):]
		if _, err := load(edited); err != nil && !strings.HasPrefix(err.Error(), "problems/p/problem.yaml:") {
			t.Fatal(err)
		}
	})
}

func TestAllowancesAndDefaults(t *testing.T) {
	p := testenv.Must(load("memory_limit: 192MB\nallowances: {python: {memory: x2+32MB}}", "gavel.yaml",
		"defaults: {time_limit: 2s, allowances: {python: {time: x3 + 2s}, java: {time: 5s}}}"))
	for id, want := range map[string]string{"python": "8s 416 MiB", "pypy": "8s 416 MiB", "java": "5s 192 MiB", "c": "2s 192 MiB"} {
		l := testenv.Must(p.Languages.Lookup(id))
		if got := fmt.Sprint(p.LimitsFor(l, false)); got != want {
			t.Errorf("%s: got %s, want %s", id, got, want)
		}
		if got := fmt.Sprint(p.LimitsFor(l, true)); got != "2s 192 MiB" {
			t.Errorf("%s, strictly: got %s", id, got)
		}
	}
}

func TestCases(t *testing.T) {
	for files, want := range map[string]string{
		"10.in 10.out 2.IN.gz 2.ans.txt z/Sample-1.in z/Sample-1.out notes.md ._2.in": "z/Sample-1* 2 10",
		"":                 "has no test cases",
		"1.in":             "case 1 has no expected output",
		"1.out":            "case 1 has no input",
		"1.in 1.out 1.ans": "keep one of the two",
	} {
		var more []string
		for name := range strings.FieldsSeq(files) {
			more = append(more, "testcases/p/"+name, "")
		}
		cases, err := testenv.Must(load(limits, more...)).CaseFolder().All()
		var names []string
		for _, c := range cases {
			name := c.Name
			if c.Public {
				name += "*"
			}
			names = append(names, name)
		}
		if got := fmt.Sprint(strings.Join(names, " "), err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", files, got, want)
		}
	}
}

func TestDamagedAndHugeTestFiles(t *testing.T) {
	p := testenv.Must(load(limits, "gavel.yaml", "limits: {test_file: 1KB}", "a.in.gz", "", "b.in.gz", "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff\x4b", "c.in", strings.Repeat("x", 2000)))
	for file, want := range map[string]string{"a.in.gz": "not in gzip format", "b.in.gz": "unexpected EOF", "c.in": "limits.test_file"} {
		if _, err := p.CaseFolder().Read(file).ReadAll(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", file, err)
		}
	}
}
