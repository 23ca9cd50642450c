package e2e

import (
	"compress/gzip"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

func TestAStudentsRepository(t *testing.T) {
	t.Parallel()
	require(t, "git")
	staff := newDrawnCourse(t)
	class := t.TempDir()
	dir := filepath.Join(class, "sample-student")
	workflow := filepath.Join(dir, ".github/workflows/samples.yml")
	solution := strings.Replace(doubler, "2 * n", "FACTOR * n", 1)
	source := "file://" + sourceRepository(t)
	write(t, staff, files{"testcases/double/sample-1.in": "3 "})
	gavel(t, staff, "gen").exits(0)
	gavel(t, staff, "export", "double", "--to", "student", "--out", dir, "--gavel-source", source).exits(0)
	shell(t, dir, "git init -q").exits(0)

	t.Run("a sample is as a program gets it", func(t *testing.T) {
		if got := read(t, dir, "testcases/double/sample-1.in"); got != "3\n" {
			t.Errorf("got %q", got)
		}
	})
	t.Run("its workflow passes actionlint", func(t *testing.T) {
		require(t, "actionlint")
		shell(t, dir, "actionlint").exits(0)
	})
	step(t, "the starter code fails nothing, and a wrong solution gets no score", func(t *testing.T) {
		runWorkflow(t, dir, workflow, nil).exits(0).says("not started")
		write(t, dir, files{"solutions/double/main.c": "int main(void) { return 0 * 2; }\n"})
		pushed := runWorkflow(t, dir, workflow, nil).exits(1)
		pushed.says("WA: wrong answer on sample-1", "not a grade").omits("explain")
		if regexp.MustCompile(`score \d`).MatchString(pushed.printed) {
			t.Errorf("it shows a score:\n%s", pushed.printed)
		}
	})
	step(t, "a solution gets the course's flags", func(t *testing.T) {
		write(t, dir, files{"solutions/double/main.c": solution, "README.md": "mine\n"})
		runWorkflow(t, dir, workflow, nil).exits(0).says("AC: accepted", "not a grade")
	})
	step(t, "a second export updates all but the student's own files", func(t *testing.T) {
		shell(t, staff, "mv testcases/double/sample-1.in testcases/double/sample-2.in; gavel gen").exits(0)
		exported := gavel(t, staff, "export", "double", "twice", "--to", "student", "--ci", "gitlab", "--out", dir)
		exported.exits(0).says("README.md was changed by hand")
		if read(t, dir, "solutions/double/main.c") != solution || read(t, dir, "README.md") != "mine\n" {
			t.Error("it replaced the student's files")
		}
		listed := shell(t, dir, "echo testcases/double/* solutions/twice/*").words()
		if listed != "testcases/double/sample-2.in testcases/double/sample-2.out solutions/twice/main.c" {
			t.Errorf("it left %s", listed)
		}
	})
	t.Run("GitLab's workflow judges every problem", func(t *testing.T) {
		write(t, dir, files{"solutions/twice/main.c": squarer})
		pushed := runWorkflow(t, dir, filepath.Join(dir, ".gitlab-ci.yml"), nil).exits(1)
		pushed.matches(`^AC +solutions/double`, `^WA +solutions/twice`)
	})
	t.Run("the staff grades clones as they are", func(t *testing.T) {
		graded := gavel(t, staff, "grade", class, "--problem", "double", "--out", "graded").exits(0)
		graded.matches(`^sample-student +AC 100`).omits("attention")
	})
}

func TestWatchJudgesEverySave(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	gavel(t, newDrawnCourse(t), "export", "double", "--to", "student", "--out", dir).exits(0)
	write(t, dir, files{"solutions/double/main.c": squarer})
	watcher := launch(t, commandIn(dir, "gavel", "run", "--watch"))
	watcher.await(t, `(?s)WA: wrong answer.*Waiting`)
	// Many editors save by replacing the file.
	write(t, dir, files{"solutions/double/.new": doubler})
	check(t, os.Rename(dir+"/solutions/double/.new", dir+"/solutions/double/main.c"))
	watcher.await(t, `(?s)Waiting.*Waiting`)
	matches(t, watcher.log(), `(?s)WA: wrong answer.*Waiting.*AC: accepted.*Waiting`)
}

// readUnpacked reads every file below a folder, and unpacks those that are gzipped.
func readUnpacked(t *testing.T, dir string) files {
	texts := readTree(t, dir)
	for name, text := range texts {
		if strings.HasSuffix(name, ".gz") {
			unpacking := testenv.Must(gzip.NewReader(strings.NewReader(text)))
			texts[name] = string(testenv.Must(io.ReadAll(unpacking)))
		}
	}
	return texts
}

func readBundledCourse(t *testing.T) files {
	course := files{"gavel.yaml": read(t, repository, "gavel.yaml")}
	for _, folder := range []string{"problems", "reference", "testcases"} {
		for name, text := range readUnpacked(t, filepath.Join(repository, folder)) {
			course[folder+"/"+name] = text
		}
	}
	return course
}

func isSample(name string) bool {
	return strings.Contains(name, "/sample-") || strings.Contains(name, "/test_samples")
}

func isSecret(name string) bool {
	public := []string{"statement.md", "check.py", "interact.py"}
	return !isSample(name) && !slices.Contains(public, path.Base(name))
}

func checkNotExported(t *testing.T, exported files, name, secret string) {
	if _, found := exported[name]; found && !strings.HasSuffix(name, ".yaml") {
		t.Errorf("the export has %s", name)
	}
	// An answer such as "1" is in any text, so a short file counts by its name alone.
	if len(secret) <= 16 {
		return
	}
	for place, text := range exported {
		if strings.Contains(text, secret) {
			t.Errorf("%s holds %s", place, name)
		}
	}
}

func TestTheStudentExportHoldsNoSecret(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	require(t, "g++")
	dir := t.TempDir()
	// Practice cases take long to choose, so only one problem has them.
	staff := t.TempDir()
	for _, folder := range []string{"problems", "reference", "testcases"} {
		if err := os.CopyFS(filepath.Join(staff, folder), os.DirFS(filepath.Join(repository, folder))); err != nil {
			t.Fatal(err)
		}
	}
	write(t, staff, files{
		"gavel.yaml":                 strings.Replace(read(t, repository, "gavel.yaml"), "practice: true", "practice: false", 1),
		"problems/2206/problem.yaml": "practice: true\n" + read(t, repository, "problems/2206/problem.yaml"),
	})
	export := []string{"export", "-C", staff, "--to", "student", "--out", dir}
	for _, p := range bundledProblems(t) {
		export = append(export, p.ID)
	}
	gavel(t, dir, export...).exits(0)

	t.Run("gen there has nothing to make a case from", func(t *testing.T) {
		gavel(t, dir, "gen").says("2206: 2 cases, all current").omits("written")
	})
	exported := readUnpacked(t, dir)
	course := readBundledCourse(t)
	t.Run("no file holds a secret one", func(t *testing.T) {
		secrets := 0
		for name, text := range course {
			if isSecret(name) {
				secrets++
				checkNotExported(t, exported, name, strings.TrimSpace(text))
			}
		}
		if secrets < 300 {
			t.Errorf("only %d secrets were looked for", secrets)
		}
	})
	t.Run("no manifest has a secret key", func(t *testing.T) {
		secretKey := regexp.MustCompile(`(?m)^\s*(seed|tests|validator|groups|expect|hints):`)
		for name, text := range exported {
			if strings.HasSuffix(name, ".yaml") && secretKey.MatchString(text) {
				t.Errorf("%s has %s", name, secretKey.FindString(text))
			}
		}
	})
	t.Run("no practice case is a secret one", func(t *testing.T) {
		checkPracticeIsNotSecret(t, exported, course)
	})
	t.Run("one visited flag gets its grid and its hint", func(t *testing.T) {
		gavel(t, dir, "run", "2206", filepath.Join(staff, "reference/2206/wrong_answer/one_visited_flag.cpp")).exits(1).
			says("2 of 2 samples passed", "It gets WA on this input", "may be worth reaching again")
	})
	t.Run("it has the samples, checkers and allowances", func(t *testing.T) {
		samples := 0
		for name := range course {
			if _, found := exported[name]; found && isSample(name) {
				samples++
			}
		}
		if samples < 15 {
			t.Errorf("it has only %d sample files", samples)
		}
		if exported["problems/pair-sum/check.py"] == "" {
			t.Error("it lacks a checker")
		}
		contains(t, exported["problems/2206/problem.yaml"], "x7+2s")
	})
}

func checkPracticeIsNotSecret(t *testing.T, exported, course files) {
	var practice struct{ Cases []struct{ Input []byte } }
	for name, text := range exported {
		if strings.Contains(name, "practice.json") {
			decode(t, text, &practice)
		}
	}
	if len(practice.Cases) < 200 {
		t.Errorf("there are %d", len(practice.Cases))
	}
	for _, c := range practice.Cases {
		for name, text := range course {
			if text == string(c.Input) && !isSample(name) {
				t.Errorf("one is %s", name)
			}
		}
	}
}
