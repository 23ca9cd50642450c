package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// These are submissions for either problem of newCourse.
const (
	right = "read n; echo $((2 * n))"
	// half is wrong on odd numbers, and gives its input away on the standard error.
	half = "read n; echo $((n % 2 ? 0 : 2 * n)); echo secret-$n >&2"
)

// newCourse makes a course whose problems 11 and 22 double a number, with the shell as a quick language.
// Problem 11 is scored by cases, and 22 as a whole. The cases are sample-0, hidden-1, hidden-2 and so on,
// with the inputs 7770, 7771 and so on.
func newCourse(t testing.TB, cases int) string {
	t.Helper()
	require(t)
	course := files{
		"gavel.yaml": lines(
			"encoding: cp949",
			"languages: {sh: {extensions: [.sh], run: 'sh {main}'}}",
			"defaults: {time_limit: 5s, memory_limit: 64MB}",
		),
		"problems/11/problem.yaml": "scoring: cases",
		"problems/22/problem.yaml": "files: ['twice*']",
	}
	for _, problem := range []string{"11", "22"} {
		for i := range cases {
			name := fmt.Sprintf("testcases/%s/hidden-%d", problem, i)
			if i == 0 {
				name = fmt.Sprintf("testcases/%s/sample-0", problem)
			}
			course[name+".in"] = fmt.Sprint(7770 + i)
			course[name+".out"] = fmt.Sprint(2 * (7770 + i))
		}
	}
	return write(t, t.TempDir(), course)
}

// addCase adds a secret case called new to problem 11, with the input 1. Only the answer 2 is right.
func addCase(t testing.TB, dir, answer string) {
	t.Helper()
	write(t, dir, files{
		"testcases/11/new.in":  "1",
		"testcases/11/new.out": answer,
	})
}

// writeClass writes class.zip, in which no two submissions are the same. Each starts with prefix.
func writeClass(t testing.TB, dir string, students int, prefix string) {
	t.Helper()
	scripts := []string{right, right, half}
	class := files{}
	for student := range students {
		for i, problem := range []string{"11", "22"} {
			name := fmt.Sprintf("%05d/%s.sh", student, problem)
			class[name] = fmt.Sprintf("# %d\n%s%s", student, prefix, scripts[(student+i)%len(scripts)])
		}
	}
	write(t, dir, files{"class.zip": zipOf(class)})
}

// newMixedClass has all that a merge could get wrong: a gradebook, lateness, rulings, strays and twins.
// Its download is the folder in, and its assignment file a.yaml.
func newMixedClass(t testing.TB) string {
	t.Helper()
	return write(t, newCourse(t, 4), files{
		"roster.csv": lines(
			"Student,ID,SIS User ID,Week (1)",
			"Points Possible,,,10",
			"A,1,s1,",
			"B,2,s2,",
			"C,3,s3,",
			"D,4,s10,",
			"E,5,s11,old",
			"F,6,s12,",
		),
		"times.csv": lines(
			"student,time",
			"s1,2026-03-01 10:00",
			"s2,2026-03-03 10:00",
			"s3,2026-03-01 10:00",
			"s10,2026-03-01 10:00",
			"s12,2026-03-01 10:00",
			"stranger,2026-03-01 10:00",
		),
		"a.yaml": lines(
			"roster: roster.csv",
			"times: times.csv",
			"deadline: 2026-03-02 23:59",
			"time_zone: Asia/Seoul",
			"late: {per_day: 10%}",
			"reveal: first-failure",
			"forbidden: [eval]",
			"regrade_may_lower: false",
			"overrides: [{student: s3, problem: 22, score: 7, reason: appeal}]",
		),
		"in/s1/11.sh":       right,
		"in/s1/22.sh":       right,
		"in/s2/11.sh":       half,
		"in/s2/22.sh":       right,
		"in/s3/11.sh":       "eval exit 3",
		"in/s3/22.sh":       half,
		"in/s10/11.sh":      half,
		"in/s10/22.pdf":     "%PDF-",
		"in/s12/22.sh":      "eval '" + right + "'",
		"in/stranger/11.sh": right,
	})
}

func zipOf(entries files) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry := testenv.Must(archive.Create(name))
		testenv.Must(entry.Write([]byte(entries[name])))
	}
	_ = archive.Close()
	return data.String()
}

func gradeCommand(dir string, args ...string) *exec.Cmd {
	return commandIn(dir, "gavel", slices.Concat([]string{"grade", "--problem", "11,22"}, args)...)
}

// grade grades both problems of newCourse.
func grade(t testing.TB, dir string, args ...string) outcome {
	t.Helper()
	return run(t, gradeCommand(dir, args...))
}

// classResults is as much of results.json as the tests read.
type classResults struct {
	Results []gradedResult
}

type gradedResult struct {
	Student    string
	Problem    string
	Status     string
	Verdict    string
	FinalScore *float64 `json:"final_score"`
	Penalty    float64
	SourceHash string `json:"source_sha256"`
	Worker     string
	Toolchain  string
	Cases      []caseResult
}

type caseResult struct {
	Name    string
	Verdict string
	Cached  bool
}

// readResults reads results.json in an --out folder.
func readResults(t testing.TB, out ...string) classResults {
	t.Helper()
	var class classResults
	decode(t, read(t, filepath.Join(out...), "results.json"), &class)
	return class
}

// of finds a student's result for a problem.
func (c classResults) of(t testing.TB, student, problem string) gradedResult {
	t.Helper()
	for _, r := range c.Results {
		if r.Student == student && r.Problem == problem {
			return r
		}
	}
	t.Fatalf("%s has no result for %s", student, problem)
	return gradedResult{}
}

// scores holds each student's final scores in the order of the problems, as in "100 missing".
// A result with no score has its status instead.
type scores map[string]string

func (c classResults) scores() scores {
	all := scores{}
	for _, r := range c.Results {
		score := r.Status
		if r.FinalScore != nil {
			score = fmt.Sprint(*r.FinalScore)
		} else if r.Status == "judged" {
			score = "held"
		}
		all[r.Student] = strings.TrimSpace(all[r.Student] + " " + score)
	}
	return all
}

// hasScores checks the students that are named, and no others.
func (c classResults) hasScores(t testing.TB, want scores) {
	t.Helper()
	got := c.scores()
	for _, student := range slices.Sorted(maps.Keys(want)) {
		if got[student] != want[student] {
			t.Errorf("%s has %q, want %q", student, got[student], want[student])
		}
	}
}

// hasOnlyScores also checks that the class has no other student.
func (c classResults) hasOnlyScores(t testing.TB, want scores) {
	t.Helper()
	if got := c.scores(); !maps.Equal(got, want) {
		t.Errorf("got the scores %q\nwant %q", got, want)
	}
}

// readJournal gives the journal of an --out folder, or nothing if there is none yet.
func readJournal(t testing.TB, out ...string) string {
	t.Helper()
	name := filepath.Join(filepath.Join(out...), ".gavel/journal.jsonl")
	if !exists(name) {
		return ""
	}
	return read(t, name)
}

var (
	// varying matches what differs between any two runs.
	varying = regexp.MustCompile(strings.Join([]string{
		`"(cpu_ms|wall_ms|memory_kib)":\d+`,
		`"cached":true,?`,
		`,"cached":true`,
		`"worker":"[^"]*",`,
		`[\d.]+ (ms|[KM]iB)`,
		`<p class="quiet">Judged by.*</p>`,
	}, "|"))
	notCompared = regexp.MustCompile(`^\.gavel/[^w]|^earlier/|\.(zip|xlsx)$`)
)

// readReports reads a grading's text files and stored work, less their measurements.
func readReports(t testing.TB, out string) files {
	t.Helper()
	reports := files{}
	for name, text := range readTree(t, out) {
		if !notCompared.MatchString(name) {
			reports[name] = varying.ReplaceAllString(text, "")
		}
	}
	if len(reports) < 5 {
		t.Fatalf("%s has too few reports: %v", out, reports)
	}
	return reports
}

func sameReports(t testing.TB, gotOut, wantOut string) {
	t.Helper()
	got := readReports(t, gotOut)
	want := readReports(t, wantOut)
	for name := range want {
		if got[name] != want[name] {
			same := 0
			for same < min(len(got[name]), len(want[name])) && got[name][same] == want[name][same] {
				same++
			}
			from := max(0, same-100)
			t.Errorf("%s differs:\n%.400s\nfrom one run's:\n%.400s", name, got[name][from:], want[name][from:])
		}
	}
	if len(got) != len(want) {
		t.Errorf("%d files, and one run has %d", len(got), len(want))
	}
}
