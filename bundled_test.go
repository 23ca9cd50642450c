package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"gavel/internal/testenv"
)

// everyPath is the length of the shortest simple path through at most one wall, found by trying them all.
func everyPath(walls, rows, columns, at, visited, breaks int) int {
	if breaks -= walls >> at & 1; breaks < 0 || visited>>at&1 == 1 {
		return 99
	}
	if at == rows*columns-1 {
		return 1
	}
	best := 99
	for _, step := range [][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		if row, column := at/columns+step[0], at%columns+step[1]; row >= 0 && row < rows && column >= 0 && column < columns {
			best = min(best, 1+everyPath(walls, rows, columns, row*columns+column, visited|1<<at, breaks))
		}
	}
	return best
}

func TestReferenceSolverAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	var boards, want strings.Builder
	for size := range 16 {
		rows, columns := size/4+1, size%4+1
		for walls := 0; walls < 1<<(rows*columns-1); walls += 2 {
			for cell := range rows * columns {
				boards.WriteString(fmt.Sprint(walls>>cell&1) + map[bool]string{true: " "}[cell%columns == columns-1])
			}
			boards.WriteString("\n")
			fmt.Fprintln(&want, strings.Replace(fmt.Sprint(everyPath(walls, rows, columns, 0, 0, 1)), "99", "-1", 1))
		}
	}
	// The solver itself runs, with a start that feeds it one board after another.
	dir := testenv.Write(t, t.TempDir(), map[string]string{
		"solution.go": string(testenv.Must(fs.ReadFile(bundled, "reference/2206/solution.go"))),
		"all.go": `package main
			import ("bufio"; "fmt"; "os"; "strings")
			func init() {
				for in := bufio.NewScanner(os.Stdin); in.Scan(); { fmt.Println(shortest(strings.Fields(in.Text()))) }
				os.Exit(0)
			}`,
	})
	solver := exec.Command("go", "run", "solution.go", "all.go")
	solver.Dir, solver.Stdin = dir, strings.NewReader(boards.String())
	if got := string(testenv.Must(solver.Output())); got != want.String() || strings.Count(got, "\n") < 1<<14 {
		t.Errorf("they disagree, over %d boards", strings.Count(got, "\n"))
	}
}

func TestBundledCasesAreSmall(t *testing.T) {
	var size int64
	err := fs.WalkDir(bundled, "testcases", func(_ string, entry fs.DirEntry, err error) error {
		size += testenv.Must(entry.Info()).Size()
		return err
	})
	if err != nil || size == 0 || size > 3_000_000 {
		t.Errorf("%d bytes, %v", size, err)
	}
}

type verified struct {
	Problems []struct {
		Problem, Style string
		ID             string
		Solutions      []struct {
			Result struct {
				Submission, Verdict string
				Score               *float64
			}
		}
	}
}

func gavelJSON(t *testing.T, args ...string) (v verified) {
	t.Helper()
	output, err := exec.Command("gavel", append(args, "--format", "json")...).Output()
	if err != nil || json.Unmarshal(output, &v) != nil {
		t.Fatalf("gavel %v: %v\n%.3000s", args, err, findings.FindAll(output, -1))
	}
	return v
}

var findings = regexp.MustCompile(`(?s)"findings": \[.*?\]\n`)

// verdicts spells each solution's verdict and score, by its file's name.
func (v verified) verdicts() map[string]string {
	all := map[string]string{}
	for _, p := range v.Problems {
		for _, s := range p.Solutions {
			all[path.Base(s.Result.Submission)] = fmt.Sprint(s.Result.Verdict, *s.Result.Score)
		}
	}
	return all
}

// verify also does all that gen --check does. These run one at a time, before the
// parallel tests start, because some solutions need half of their time limit.
func TestBundledProblemsAreSoundAndSurviveExport(t *testing.T) {
	for _, tool := range []string{"python3", "gcc", "g++"} {
		if _, err := exec.LookPath(tool); err != nil || runtime.GOOS != "linux" {
			testenv.Lacks(t, "Linux with "+tool)
		}
	}
	other := testenv.Write(t, t.TempDir(), map[string]string{"gavel.yaml": ""})
	for _, p := range gavelJSON(t, "list").Problems {
		t.Run(p.ID, func(t *testing.T) {
			before := gavelJSON(t, "verify", p.ID).verdicts()
			if p.Style == "function" {
				return
			}
			pkg := filepath.Join(t.TempDir(), p.ID+".zip")
			gavelJSON(t, "export", p.ID, "--to", "icpc", "--out", pkg)
			gavelJSON(t, "import", pkg, "-C", other)
			if after := gavelJSON(t, "verify", p.ID, "-C", other).verdicts(); len(before) < 3 || !maps.Equal(before, after) {
				t.Errorf("before %v\nafter  %v", before, after)
			}
		})
	}
}
