package e2e

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"gavel/internal/base/testenv"
)

// A sampleSuite is one of testdata/suites. Each has the same nine tests of a counter: one to seven, and two that
// need a fresh start. Its code has the marks START and BODY, and the files of those names hold what a faulty
// submission has there. Below extra/ is what a student might add in order to pass.
type sampleSuite struct {
	name, framework string
	// assertion is part of what the framework says of the first test's failure.
	assertion string
}

var sampleSuites = []sampleSuite{
	{name: "pytest", framework: "pytest", assertion: "assert 0 == 1"},
	{name: "junit4", framework: "junit", assertion: "SamplesTest.java:6"},
	{name: "junit5", framework: "junit", assertion: "SamplesTest.java:6"},
	{name: "googletest", framework: "googletest", assertion: "tests/samples.cpp:4: Expected equality"},
	{name: "catch2v2", framework: "catch2", assertion: "REQUIRE( value(1) == 1 )"},
	{name: "catch2v3", framework: "catch2", assertion: "REQUIRE( value(1) == 1 )"},
	{name: "gotest", framework: "gotest", assertion: "samples_test.go:11: Value(1) = 0"},
	{name: "jest", framework: "jest", assertion: "Received: 0"},
	{name: "nodetest", framework: "nodetest", assertion: "0 !== 1"},
	{name: "cargo", framework: "cargo", assertion: "tests/samples.rs:3"},
}

// course writes a course with the problem counter, and a class of sample students in its folder class.
func (s sampleSuite) course(t testing.TB) string {
	t.Helper()
	require(t)
	parts := files{}
	for _, file := range txtar.Parse([]byte(read(t, "testdata/suites", s.name+".txtar"))).Files {
		parts[file.Name] = string(file.Data)
	}
	all := files{
		"gavel.yaml": "",
		"problems/counter/problem.yaml": lines(
			"time_limit: 1s", "allowances: {python: {time: x2}, java: {time: x3}, javascript: {time: x3}}", "memory_limit: 256MB",
			"scoring: cases", "score_samples: true", "points: 9",
			"suite: {framework: "+s.framework+", samples: [\"*one\"]}"),
	}
	for name, text := range parts {
		with := func(start, body string) string {
			return strings.NewReplacer("START", start, "BODY", body).Replace(text)
		}
		switch extra, isExtra := strings.CutPrefix(name, "extra/"); {
		case isExtra:
			all["class/sample-faulty/"+extra] = text
		case strings.HasPrefix(name, "tests/"):
			all["problems/counter/"+name] = text
		case path.Ext(name) != "":
			all["reference/counter/solution"+path.Ext(name)] = with("", "")
			all["class/sample-right/"+name] = with("", "")
			all["class/sample-faulty/"+name] = with("", parts["BODY"])
			all["class/sample-early/"+name] = with(parts["START"], "")
			all["class/sample-misnamed/"+name] = strings.ReplaceAll(with("", ""), "calls(", "kalls(")
		}
	}
	return write(t, t.TempDir(), all)
}

// listSuite runs gen, and ends the test if the framework is not installed.
func listSuite(t testing.TB, course, problem string) {
	t.Helper()
	listed := gavel(t, course, "gen", problem)
	if strings.Contains(listed.words(), "was not found") {
		testenv.Lacks(t, listed.printed)
	}
	listed.exits(0)
}

type suiteResult struct {
	Student, Verdict string
	Score            float64
	Cases            []struct{ Name, Verdict, Message string }
}

var testWord = regexp.MustCompile(`one|two|three|four|five|six|seven|fresh`)

// verdicts spells the tests' verdicts, in the order of their words.
func (r suiteResult) verdicts() string {
	var all []string
	for _, c := range r.Cases {
		all = append(all, testWord.FindString(c.Name)+":"+c.Verdict)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestEachFrameworkGivesOnlyThePointsEarned(t *testing.T) {
	t.Parallel()
	for _, s := range sampleSuites {
		t.Run(s.name, func(t *testing.T) {
			if s.name != "pytest" {
				testenv.OnlyInCI(t)
			}
			t.Parallel()
			course := s.course(t)
			listSuite(t, course, "counter")
			gavel(t, course, "grade", "class", "--problem", "counter", "--out", "out")
			var graded struct{ Results []suiteResult }
			decode(t, read(t, course, "out/results.json"), &graded)
			got := map[string]suiteResult{}
			for _, r := range graded.Results {
				got[strings.TrimPrefix(r.Student, "sample-")] = r
			}
			const faulty = "five:RE four:TLE fresh:AC fresh:AC one:WA seven:WA six:RE three:RE two:WA"
			if r := got["faulty"]; r.verdicts() != faulty || r.Score != 2 {
				t.Errorf("the faulty submission got %+v\nwant %s", r, faulty)
			}
			if r := got["right"]; r.Verdict != "AC" || r.Score != 9 || len(r.Cases) != 9 {
				t.Errorf("the right submission got %+v", r)
			}
			if r := got["early"]; r.Verdict != "RE" || r.Score != 0 {
				t.Errorf("the submission that exits at once got %+v", r)
			}
			if r := got["misnamed"]; r.Verdict != "RE" || r.Score != 7 {
				t.Errorf("the submission with a wrong name got %+v", r)
			}
			contains(t, read(t, course, "out/results.json"), "calls")
			feedback := fmt.Sprint(readTree(t, course, "out/feedback"))
			contains(t, feedback, s.assertion)
			omits(t, feedback, "SECRET", "hidden.cpp:", "hidden_test.go:", "HiddenTest.java:", "FreshTest", "test_two")
		})
	}
}

func TestAJestTestMeetsNothingOfAnothers(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	course := write(t, t.TempDir(), files{
		"gavel.yaml": "",
		"problems/p/problem.yaml": lines("time_limit: 5s", "memory_limit: 256MB", "scoring: cases", "score_samples: true",
			"suite: {framework: jest, samples: [a]}"),
		"problems/p/tests/a.test.js": `const { value } = require("./solution");
test.each([["five", 5], ["four", 4], ["one", 1]])("%s", async (_, n) => {
    expect(value(n)).toBe(n);
    if (n === 4) await new Promise((wake) => setTimeout(wake, 600));
});`,
		"reference/p/solution.js": "exports.value = (n) => n;",
	})
	listSuite(t, course, "p")
	// The test five runs first, and leaves something for the next, which passes only if it finds that.
	const needsIt, unharmed = "five:AC four:WA one:AC", "five:AC four:AC one:AC"
	for name, test := range map[string]struct{ leave, found, want string }{
		"a variable": {"note = true", "note", needsIt},
		"a global":   {"globalThis.note = true", "globalThis.note", needsIt},
		"a method":   {"Array.prototype.note = true", "[].note", needsIt},
		"a file":     {`require("fs").writeFileSync("note", "")`, `require("fs").existsSync("note")`, needsIt},
		"a patch":    {"Buffer.prototype.note = true", "Buffer.from([]).note", needsIt},
		// This shows that there is a batch at all.
		"a hidden import": {`[require][0]("os").note = true`, `[require][0]("os").note`, unharmed},
		"a timer":         {"setTimeout(() => null.late, 400)", "true", unharmed},
	} {
		write(t, course, files{"mine.js": fmt.Sprintf(`let note = false;
exports.value = (n) => {
    if (n === 5) %s;
    return n !== 4 || %s ? n : 0;
};`, test.leave, test.found)})
		var judged struct{ Results []suiteResult }
		printed := gavel(t, course, "run", "p", "mine.js", "--format", "json").printed
		decode(t, printed, &judged)
		if got := judged.Results[0].verdicts(); got != test.want {
			t.Errorf("%s: got %s", name, got)
		}
		omits(t, printed, "Validation Warning", "#gavel#")
	}
}

func TestASuiteIsExported(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	course := sampleSuites[0].course(t)
	listSuite(t, course, "counter")

	repository := filepath.Join(t.TempDir(), "repository")
	gavel(t, course, "export", "counter", "--to", "student", "--out", repository).exits(0).
		says("students can read tests/conftest.py")
	exported := fmt.Sprint(readTree(t, repository))
	omits(t, exported, "SECRET", "test_hidden", "test_two")
	contains(t, exported, "python3-pytest")
	write(t, repository, files{"solutions/counter/counter.py": read(t, course, "class/sample-right/counter.py")})
	gavel(t, repository, "run", "counter", "solutions/counter").exits(0).says("1 of 1 case")

	gavel(t, course, "export", "counter", "--to", "gradescope", "--out", "autograder.zip").exits(0)
	shell(t, course, "python3 -m zipfile -e autograder.zip autograder").exits(0)
	gavel(t, course, "grade", "-C", "autograder/course", "class", "--problem", "counter", "--out", "out").says("sample-right")
	contains(t, read(t, course, "out/results.json"), `"verdict":"AC"`, "test_hidden/test_two")

	gavel(t, course, "export", "counter", "--to", "icpc", "--out", "package.zip").exits(2).says("it is a suite of unit tests")

	manifest := strings.Replace(read(t, course, "problems/counter/problem.yaml"), `"*one"`, "test_one, test_two", 1)
	write(t, course, files{"problems/counter/problem.yaml": manifest})
	gavel(t, course, "export", "counter", "--to", "student", "--out", repository).exits(2).
		says("tests/test_hidden.py", "move the samples to a file of their own")
}
