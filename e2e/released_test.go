package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// These tests open what each release wrote. They stay for good, and so do their files:
// if one fails, gavel has broken somebody's course or grades. New fields, files and flags fail none.

// A release is the files that one released gavel wrote.
type release struct {
	dir      string
	programs []string
	// scores are those in out/results.json, in the order of the problems.
	scores scores
}

func releases() []release {
	const noOthers = " missing missing missing missing missing missing missing"
	return []release{{
		dir:      "testdata/released/v1",
		programs: []string{"python3", "gcc"},
		scores: scores{
			"20260001": "60 40",
			"20260002": "33.75 30",      // two days late
			"20260003": "60 12",         // handed in again
			"20260004": "51 0",          // only in the first download
			"20260005": "45 missing",    // an override
			"20260006": "60 0",          // kept from before the new case
			"20260007": "60 not_judged", // an alias
		},
	}, {
		dir:      "testdata/released/v2",
		programs: []string{"python3", "gcc", "pytest-3"},
		scores: scores{
			"20260001": "60 40 10 10 10 10 10 10 10",
			"20260002": "33.75 30 7.5 missing 0 missing missing 7.5 3.75",
			"20260003": "60 12 10 missing missing missing missing missing missing",
			"20260004": "51 0" + noOthers,
			"20260005": "45 missing" + noOthers,
			"20260006": "60 0" + noOthers,
			"20260007": "60 not_judged" + noOthers,
			"20260008": "60 40" + noOthers, // a group
			"20260009": "60 40" + noOthers,
		},
	}}
}

func forEachRelease(t *testing.T, test func(t *testing.T, r release)) {
	t.Parallel()
	for _, r := range releases() {
		t.Run(filepath.Base(r.dir), func(t *testing.T) {
			t.Parallel()
			test(t, r)
		})
	}
}

// copy gives a copy of all the release's files.
func (r release) copy(t *testing.T) string {
	t.Helper()
	require(t, r.programs...)
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(r.dir)))
	return dir
}

// freshScores are those of a grading that has no earlier score to keep, as the shards are.
func (r release) freshScores() scores {
	fresh := maps.Clone(r.scores)
	fresh["20260006"] = strings.Replace(fresh["20260006"], "60", "45", 1)
	return fresh
}

func gradeReleased(t *testing.T, dir string, args ...string) {
	t.Helper()
	args = slices.Concat([]string{"grade", "-C", "course", "--assignment", "assignment.yaml"}, args)
	gavel(t, dir, args...).exits(0)
}

// keepsFiles checks that each file is still there and the same.
func keepsFiles(t *testing.T, before files, dir ...string) {
	t.Helper()
	after := readTree(t, dir...)
	for name, text := range before {
		if now, found := after[name]; !found || now != text {
			t.Errorf("%s is lost or changed", name)
		}
	}
}

func TestReleasedCourse(t *testing.T) { forEachRelease(t, testReleasedCourse) }

func testReleasedCourse(t *testing.T, r release) {
	t.Run("its cases are current", func(t *testing.T) {
		gavel(t, r.copy(t), "gen", "--check", "-C", "course").exits(0)
	})
	t.Run("its cases stay until they are redrawn", func(t *testing.T) {
		dir := r.copy(t)
		cases := readTree(t, dir, "course/testcases")
		maps.DeleteFunc(cases, func(name, _ string) bool { return filepath.Base(name) == "generated.json" })
		gavel(t, dir, "gen", "-C", "course", "--no-cache").exits(0)
		keepsFiles(t, cases, dir, "course/testcases")
		for name := range readTree(t, dir, "course/testcases") {
			if _, was := cases[name]; !was && filepath.Base(name) != "generated.json" {
				t.Errorf("gen added %s", name)
			}
		}
		check(t, os.Remove(filepath.Join(dir, "course/testcases/sum/positive-2.in")))
		gavel(t, dir, "gen", "sum", "-C", "course").exits(2).says("--redraw")
		gavel(t, dir, "gen", "--redraw", "-C", "course").exits(0)
		gavel(t, dir, "gen", "--check", "-C", "course").exits(0)
	})
	t.Run("gen still knows which files it made", func(t *testing.T) {
		dir := r.copy(t)
		manifest := read(t, dir, "course/problems/words/problem.yaml")
		write(t, dir, files{"course/problems/words/problem.yaml": strings.Replace(manifest, "count: 2", "count: 1", 1)})
		gavel(t, dir, "gen", "words", "-C", "course").exits(0)
		if exists(dir, "course/testcases/words/short-2.in") {
			t.Error("a case that the manifest no longer lists was left")
		}
	})
}

// sameJudgements checks that each of the release's results has the same work, verdict and penalty now.
func (r release) sameJudgements(t *testing.T, now classResults) {
	t.Helper()
	for _, old := range readResults(t, r.dir, "out").Results {
		got := now.of(t, old.Student, old.Problem)
		if got.Status != old.Status || got.Verdict != old.Verdict || got.Penalty != old.Penalty {
			t.Errorf("got %+v\nwant %+v", got, old)
		}
		if got.SourceHash != old.SourceHash {
			t.Errorf("the hash of %s's %s has changed", got.Student, got.Problem)
		}
	}
}

// handWork is what people gave in a grading, and who is left for them to look at.
type handWork struct {
	Marks []struct {
		Student, Item, Comment string
		Points                 *float64
		Outdated               bool
	}
	Comments []struct {
		Student, Problem, File, Comment string
		Line                            int
		Outdated                        bool
	}
	Attention []struct{ Student string }
}

// sameHandWork checks that the release's marks and comments count as they did, and that nobody new needs attention.
func (r release) sameHandWork(t *testing.T, out ...string) {
	t.Helper()
	var got, want handWork
	decode(t, read(t, filepath.Join(out...), "results.json"), &got)
	decode(t, read(t, r.dir, "out/results.json"), &want)
	if len(want.Marks) > 0 && !reflect.DeepEqual(got.Marks, want.Marks) {
		t.Errorf("got the marks %+v\nwant %+v", got.Marks, want.Marks)
	}
	if !slices.Equal(got.Comments, want.Comments) {
		t.Errorf("got the comments %+v\nwant %+v", got.Comments, want.Comments)
	}
	for _, item := range got.Attention {
		if !slices.Contains(want.Attention, item) {
			t.Errorf("%q needs attention, and did not before", item.Student)
		}
	}
}

func TestReleasedGrading(t *testing.T) { forEachRelease(t, testReleasedGrading) }

func testReleasedGrading(t *testing.T, r release) {
	t.Run("these tests have the stored scores", func(t *testing.T) {
		readResults(t, r.dir, "out").hasOnlyScores(t, r.scores)
	})
	for name, downloads := range map[string][]string{
		"a regrade of both downloads":                {"downloads/first", "downloads/second"},
		"a regrade of the one that lacks a student":  {"downloads/second"},
		"a regrade of nothing but the folder's work": nil,
	} {
		t.Run(name, func(t *testing.T) {
			dir := r.copy(t)
			gradeReleased(t, dir, append(downloads, "--out", "out")...)
			results := readResults(t, dir, "out")
			results.hasOnlyScores(t, r.scores)
			r.sameJudgements(t, results)
			r.sameHandWork(t, dir, "out")
			keepsFiles(t, readTree(t, r.dir, "out/sources"), dir, "out/sources")
			keepsFiles(t, readTree(t, r.dir, "out/earlier"), dir, "out/earlier")
			if got := read(t, dir, "out/canvas.csv"); got != read(t, r.dir, "out/canvas.csv") {
				t.Errorf("the gradebook has changed:\n%s", got)
			}
		})
	}
	// Keeping earlier scores would hide a gavel that judges or penalises more harshly.
	t.Run("a regrade that may lower scores lowers only the kept one", func(t *testing.T) {
		dir := r.copy(t)
		assignment := strings.Replace(read(t, dir, "assignment.yaml"), "may_lower: false", "may_lower: true", 1)
		write(t, dir, files{"assignment.yaml": assignment})
		gradeReleased(t, dir, "downloads/second", "--out", "out")
		readResults(t, dir, "out").hasOnlyScores(t, r.freshScores())
	})
	t.Run("a grading into a new folder", func(t *testing.T) {
		dir := r.copy(t)
		gradeReleased(t, dir, "downloads/first", "downloads/second", "--out", "new")
		readResults(t, dir, "new").hasOnlyScores(t, r.freshScores())
		r.sameHandWork(t, dir, "new")
	})
}

// The second release kept no history of its marks, so its results stand in for one.
func TestReleasedMarksAreNotLostInSilence(t *testing.T) {
	t.Parallel()
	dir := releases()[1].copy(t)
	write(t, dir, files{"marks.csv": strings.Replace(read(t, dir, "marks.csv"), "20260004,quality,9,", "20260004,quality,,", 1)})
	gradeReleased(t, dir, "--out", "out")
	contains(t, read(t, dir, "out/results.json"), "the mark for quality was 9, and is now empty")
}

func TestReleasedShards(t *testing.T) { forEachRelease(t, testReleasedShards) }

func testReleasedShards(t *testing.T, r release) {
	merge := func(t *testing.T, dir, out string) classResults {
		gavel(t, dir, "merge", "shards/1", "shards/2", "shards/3", "--out", out).exits(0)
		return readResults(t, dir, out)
	}
	t.Run("they merge into a new folder, which can be regraded", func(t *testing.T) {
		dir := r.copy(t)
		merged := merge(t, dir, "new")
		merged.hasOnlyScores(t, r.freshScores())
		r.sameJudgements(t, merged)
		r.sameHandWork(t, dir, "new")
		gradeReleased(t, dir, "--out", "new")
		readResults(t, dir, "new").hasOnlyScores(t, r.freshScores())
		r.sameHandWork(t, dir, "new")
	})
	t.Run("they merge into the released folder, and lower no score", func(t *testing.T) {
		dir := r.copy(t)
		merge(t, dir, "out").hasOnlyScores(t, r.scores)
		r.sameHandWork(t, dir, "out")
	})
}

func TestReleasedStudentExport(t *testing.T) { forEachRelease(t, testReleasedStudentExport) }

func testReleasedStudentExport(t *testing.T, r release) {
	t.Run("its solution is judged", func(t *testing.T) {
		gavel(t, filepath.Join(r.copy(t), "student"), "run").exits(0).says("AC")
	})
	t.Run("a second export updates all but the student's own files", func(t *testing.T) {
		dir := write(t, r.copy(t), files{"course/problems/sum/statement.md": "A clearer statement.\n"})
		own := files{
			"solutions/sum/main.py": read(t, dir, "student/solutions/sum/main.py"),
			"README.md":             read(t, dir, "student/README.md"),
		}
		gavel(t, dir, "export", "sum", "words", "-C", "course", "--to", "student", "--out", "student").exits(0)
		keepsFiles(t, own, dir, "student")
		contains(t, read(t, dir, "student/problems/sum/statement.md"), "A clearer statement.")
		if !exists(dir, "student/solutions/words/main.py") {
			t.Error("the new problem has no starter code in the repository's language")
		}
	})
}

// A section is a line of a list, with the indented lines below it.
type section struct {
	title string
	items []string
}

func (r release) readSections(t *testing.T, name string) []section {
	var sections []section
	for line := range strings.Lines(read(t, r.dir, "interface", name)) {
		text := strings.TrimSpace(line)
		if strings.HasPrefix(line, " ") {
			last := &sections[len(sections)-1]
			last.items = append(last.items, text)
		} else {
			sections = append(sections, section{title: text})
		}
	}
	return sections
}

func TestReleasedCommandsAndFlags(t *testing.T) { forEachRelease(t, testReleasedCommandsAndFlags) }

func testReleasedCommandsAndFlags(t *testing.T, r release) {
	dir := t.TempDir()
	for _, command := range r.readSections(t, "commands.txt") {
		t.Run(command.title, func(t *testing.T) {
			// With --help, gavel reads the flags and does nothing. That also finds a flag that the help hides.
			args := strings.Fields(command.title)[1:]
			for _, flag := range command.items {
				args = append(args, strings.Fields(flag)...)
			}
			help := gavel(t, dir, append(args, "--help")...).exits(0)
			// An unknown command gets its parent's help.
			help.matches(`^Usage:\s+` + regexp.QuoteMeta(command.title) + `\s`)
		})
	}
}

// addFields notes each field of a JSON value by its path, both alone and with its type.
func addFields(fields map[string]bool, path string, value any) {
	fields[path] = true
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			addFields(fields, path+"."+key, item)
		}
	case []any:
		for _, item := range value {
			addFields(fields, path+"[]", item)
		}
	case string:
		fields[path+" string"] = true
	case float64:
		fields[path+" number"] = true
	case bool:
		fields[path+" boolean"] = true
	}
}

func TestReleasedJSONFields(t *testing.T) { forEachRelease(t, testReleasedJSONFields) }

func testReleasedJSONFields(t *testing.T, r release) {
	dir := r.copy(t)
	for i, call := range r.readSections(t, "json.txt") {
		t.Run(fmt.Sprint(i+1, " ", strings.Fields(call.title)[1]), func(t *testing.T) {
			ran := shell(t, dir, call.title)
			if ran.status > 1 {
				t.Fatalf("%s failed:\n%s", call.title, ran.printed)
			}
			var document any
			ran.decode(&document)
			fields := map[string]bool{}
			addFields(fields, "", document)
			for _, field := range call.items {
				if !fields[field] {
					t.Errorf("%s no longer gives %s", call.title, field)
				}
			}
		})
	}
}

// Some fields appear only by chance, on other machines or after long searches. The program must still have their tags.
func TestReleasedRareJSONFields(t *testing.T) { forEachRelease(t, testReleasedRareJSONFields) }

func testReleasedRareJSONFields(t *testing.T, r release) {
	var source strings.Builder
	for _, folder := range []string{"cmd", "internal"} {
		for name, text := range readTree(t, repository, folder) {
			if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				source.WriteString(text)
			}
		}
	}
	for _, field := range strings.Fields(read(t, r.dir, "interface/json-rare.txt")) {
		if !regexp.MustCompile(`json:"` + field + `[",]`).MatchString(source.String()) {
			t.Errorf("nothing has the JSON name %s", field)
		}
	}
}

func TestReleasedGoNames(t *testing.T) { forEachRelease(t, testReleasedGoNames) }

func testReleasedGoNames(t *testing.T, r release) {
	run(t, commandIn(r.dir, "go", "build", "-buildvcs=false", "interface/judge.go")).exits(0)
}
