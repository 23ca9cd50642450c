package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// These tests open what the first release wrote. They stay for good, and so do their files:
// if one fails, gavel has broken somebody's course or grades. New fields, files and flags fail none.

const releasedV1 = "testdata/released/v1"

// copyReleased gives a copy of all the release's files.
func copyReleased(t *testing.T) string {
	t.Helper()
	require(t, "python3", "gcc")
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(releasedV1)))
	return dir
}

func gradeReleased(t *testing.T, dir string, args ...string) {
	t.Helper()
	args = slices.Concat([]string{"grade", "-C", "course", "--assignment", "assignment.yaml"}, args)
	gavel(t, dir, args...).exits(0)
}

// releasedScores are those in out/results.json, for sum and words.
func releasedScores() scores {
	return scores{
		"20260001": "60 40",
		"20260002": "33.75 30",      // two days late
		"20260003": "60 12",         // handed in again
		"20260004": "51 0",          // only in the first download
		"20260005": "45 missing",    // an override
		"20260006": "60 0",          // kept from before the new case
		"20260007": "60 not_judged", // an alias
	}
}

// freshScores are those of a grading that has no earlier score to keep, as the shards are.
func freshScores() scores {
	fresh := releasedScores()
	fresh["20260006"] = "45 0"
	return fresh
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

func TestReleasedCourse(t *testing.T) {
	t.Parallel()
	t.Run("its cases are current", func(t *testing.T) {
		gavel(t, copyReleased(t), "gen", "--check", "-C", "course").exits(0)
	})
	t.Run("its cases are made again the same", func(t *testing.T) {
		dir := copyReleased(t)
		cases := readTree(t, dir, "course/testcases")
		maps.DeleteFunc(cases, func(name, _ string) bool { return filepath.Base(name) == "generated.json" })
		for name := range readTree(t, dir, "course/testcases") {
			if !isSample(name) && name != "sum/zero.in" {
				check(t, os.Remove(filepath.Join(dir, "course/testcases", name)))
			}
		}
		gavel(t, dir, "gen", "-C", "course", "--no-cache").exits(0)
		keepsFiles(t, cases, dir, "course/testcases")
	})
	t.Run("gen still knows which files it made", func(t *testing.T) {
		dir := copyReleased(t)
		manifest := read(t, dir, "course/problems/words/problem.yaml")
		write(t, dir, files{"course/problems/words/problem.yaml": strings.Replace(manifest, "count: 2", "count: 1", 1)})
		gavel(t, dir, "gen", "words", "-C", "course").exits(0)
		if exists(dir, "course/testcases/words/short-2.in") {
			t.Error("a case that the manifest no longer lists was left")
		}
	})
}

// sameJudgements checks that each of the release's results has the same work, verdict and penalty now.
func sameJudgements(t *testing.T, now classResults) {
	t.Helper()
	for _, old := range readResults(t, releasedV1, "out").Results {
		r := now.of(t, old.Student, old.Problem)
		if r.Status != old.Status || r.Verdict != old.Verdict || r.Penalty != old.Penalty {
			t.Errorf("got %+v\nwant %+v", r, old)
		}
		if r.SourceHash != old.SourceHash {
			t.Errorf("the hash of %s's %s has changed", r.Student, r.Problem)
		}
	}
}

func TestReleasedGrading(t *testing.T) {
	t.Parallel()
	t.Run("these tests have the stored scores", func(t *testing.T) {
		readResults(t, releasedV1, "out").hasOnlyScores(t, releasedScores())
	})
	for name, downloads := range map[string][]string{
		"a regrade of both downloads":                {"downloads/first", "downloads/second"},
		"a regrade of the one that lacks a student":  {"downloads/second"},
		"a regrade of nothing but the folder's work": nil,
	} {
		t.Run(name, func(t *testing.T) {
			dir := copyReleased(t)
			gradeReleased(t, dir, append(downloads, "--out", "out")...)
			results := readResults(t, dir, "out")
			results.hasOnlyScores(t, releasedScores())
			sameJudgements(t, results)
			keepsFiles(t, readTree(t, releasedV1, "out/sources"), dir, "out/sources")
			keepsFiles(t, readTree(t, releasedV1, "out/earlier"), dir, "out/earlier")
			if got := read(t, dir, "out/canvas.csv"); got != read(t, releasedV1, "out/canvas.csv") {
				t.Errorf("the gradebook has changed:\n%s", got)
			}
		})
	}
	// Keeping earlier scores would hide a gavel that judges or penalises more harshly.
	t.Run("a regrade that may lower scores lowers only the kept one", func(t *testing.T) {
		dir := copyReleased(t)
		assignment := strings.Replace(read(t, dir, "assignment.yaml"), "may_lower: false", "may_lower: true", 1)
		write(t, dir, files{"assignment.yaml": assignment})
		gradeReleased(t, dir, "downloads/second", "--out", "out")
		readResults(t, dir, "out").hasOnlyScores(t, freshScores())
	})
	t.Run("a grading into a new folder", func(t *testing.T) {
		dir := copyReleased(t)
		gradeReleased(t, dir, "downloads/first", "downloads/second", "--out", "new")
		readResults(t, dir, "new").hasOnlyScores(t, freshScores())
	})
}

func TestReleasedShards(t *testing.T) {
	t.Parallel()
	merge := func(t *testing.T, dir, out string) classResults {
		gavel(t, dir, "merge", "shards/1", "shards/2", "shards/3", "--out", out).exits(0)
		return readResults(t, dir, out)
	}
	t.Run("they merge into a new folder, which can be regraded", func(t *testing.T) {
		dir := copyReleased(t)
		merged := merge(t, dir, "new")
		merged.hasOnlyScores(t, freshScores())
		sameJudgements(t, merged)
		gradeReleased(t, dir, "--out", "new")
		readResults(t, dir, "new").hasOnlyScores(t, freshScores())
	})
	t.Run("they merge into the released folder, and lower no score", func(t *testing.T) {
		merge(t, copyReleased(t), "out").hasOnlyScores(t, releasedScores())
	})
}

func TestReleasedStudentExport(t *testing.T) {
	t.Parallel()
	t.Run("its solution is judged", func(t *testing.T) {
		gavel(t, filepath.Join(copyReleased(t), "student"), "run").exits(0).says("AC")
	})
	t.Run("a second export updates all but the student's own files", func(t *testing.T) {
		dir := write(t, copyReleased(t), files{"course/problems/sum/statement.md": "A clearer statement.\n"})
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

func readSections(t *testing.T, name string) []section {
	var sections []section
	for line := range strings.Lines(read(t, releasedV1, "interface", name)) {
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

func TestReleasedCommandsAndFlags(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, command := range readSections(t, "commands.txt") {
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

func TestReleasedJSONFields(t *testing.T) {
	t.Parallel()
	dir := copyReleased(t)
	for i, call := range readSections(t, "json.txt") {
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
func TestReleasedRareJSONFields(t *testing.T) {
	t.Parallel()
	var source strings.Builder
	for _, folder := range []string{"cmd", "internal"} {
		for name, text := range readTree(t, repository, folder) {
			if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				source.WriteString(text)
			}
		}
	}
	for _, field := range strings.Fields(read(t, releasedV1, "interface/json-rare.txt")) {
		if !regexp.MustCompile(`json:"` + field + `[",]`).MatchString(source.String()) {
			t.Errorf("nothing has the JSON name %s", field)
		}
	}
}

func TestReleasedGoNames(t *testing.T) {
	t.Parallel()
	run(t, commandIn(releasedV1, "go", "build", "-buildvcs=false", "interface/judge.go")).exits(0)
}
