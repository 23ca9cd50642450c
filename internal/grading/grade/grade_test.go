package grade

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/grading/intake"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/sandbox"
	"gavel/internal/report/result"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }

func zipOf(files map[string]string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		testenv.Must(testenv.Must(archive.Create(name)).Write([]byte(files[name])))
	}
	_ = archive.Close()
	return data.String()
}

func doublingCourse(t *testing.T, problems []string) *course.Course {
	files := map[string]string{}
	for _, id := range problems {
		files["problems/"+id+"/problem.yaml"] = "time_limit: 10s\nmemory_limit: 256MB\n"
		files["testcases/"+id+"/sample.in"] = "7770"
		files["testcases/"+id+"/sample.out"] = "15540"
		files["testcases/"+id+"/secret.in"] = "4"
		files["testcases/"+id+"/secret.out"] = "8"
	}
	return testenv.Must(course.OpenDir(testenv.Write(t, t.TempDir(), files)))
}

// gradeInTurn gives each download, as a zip file, to a run of its own into one folder.
func gradeInTurn(t *testing.T, class testenv.Class, downloads ...map[string]string) *result.Class {
	c := doublingCourse(t, class.Problems)
	options := engine.Options{Sandbox: sandbox.Auto, Secret: c.Secrets()}
	if runtime.GOOS != "linux" {
		options.Sandbox = sandbox.None
	}
	e, err := engine.Open(t.Context(), options)
	if err != nil {
		testenv.Lacks(t, err)
	}
	defer func() { _ = e.Close() }()
	if _, err := e.Toolchain(t.Context(), testenv.Must(c.Languages.Lookup("python"))); err != nil {
		testenv.Lacks(t, err)
	}
	dir := t.TempDir()
	assignment := &Assignment{}
	for _, id := range class.Problems {
		assignment.Problems = append(assignment.Problems, Part{ID: id})
	}
	if class.Roster != "" {
		written := testenv.Write(t, dir, map[string]string{"roster.csv": class.Roster})
		assignment.Roster = filepath.Join(written, "roster.csv")
	}
	var grading *result.Grading
	for i, download := range downloads {
		name := fmt.Sprint(i, ".zip")
		testenv.Write(t, dir, map[string]string{name: zipOf(download)})
		assignment.Sources = []intake.Source{{Path: filepath.Join(dir, name)}}
		grading, err = Grade(t.Context(), e, c, assignment, Options{Out: dir + "/out", Progress: func(int, int) {}})
		if err != nil {
			t.Fatal(err)
		}
	}
	return grading.Class
}

// intake's own test tries many more of these classes, with nothing zipped or run.
func TestMadeUpClassesGetTheirTrueScores(t *testing.T) {
	classes := rapid.Custom(func(t *rapid.T) testenv.Class { return testenv.DrawClass(t, zipOf) })
	seeds := 4
	if testenv.InCI() {
		seeds = 30
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			class := classes.Example(seed)
			checkScores(t, class, gradeInTurn(t, class, class.Whole()))
			checkScores(t, class, gradeInTurn(t, class, class.Parts...))
		})
	}
}

func checkScores(t *testing.T, class testenv.Class, graded *result.Class) {
	hasItem := map[string]bool{}
	for _, item := range graded.Attention {
		hasItem[item.Student] = true
		if !class.Troubled[item.Student] {
			t.Errorf("attention for nothing: %+v", item)
		}
	}
	if len(graded.Rows()) != len(class.Truth) {
		t.Errorf("%d students, want %d", len(graded.Rows()), len(class.Truth))
	}
	for _, r := range graded.Results {
		want := string(result.Missing)
		if program, handedIn := class.Truth[r.Student][r.Problem]; handedIn && program.IsRight {
			want = "100"
		} else if handedIn {
			want = "0"
		}
		got := string(r.Status)
		if r.FinalScore != nil {
			got = fmt.Sprint(*r.FinalScore)
		}
		if isHeld := r.Status == result.NotJudged && hasItem[r.Student]; got != want && !isHeld {
			t.Errorf("%s has %s for %s, want %s", r.Student, got, r.Problem, want)
		}
	}
}
