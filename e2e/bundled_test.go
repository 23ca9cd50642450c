package e2e

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"testing"

	"gavel/internal/base/testenv"
)

// quickProblem is the one bundled problem that the quick set verifies.
const quickProblem = "pair-sum"

// verifiedSolutions verifies a problem, and spells each solution's verdict and score by its file's name.
func verifiedSolutions(t *testing.T, course, problem string) map[string]string {
	t.Helper()
	var report struct {
		Problems []struct {
			Findings  []struct{ Severity, File, Message string }
			Solutions []struct {
				Result struct {
					Submission string
					Verdict    string
					Score      *float64
				}
			}
		}
	}
	verified := gavel(t, course, "verify", problem, "--format", "json")
	verified.decode(&report)
	solutions := map[string]string{}
	for _, p := range report.Problems {
		if verified.status != 0 {
			t.Fatalf("exit status %d: %+v", verified.status, p.Findings)
		}
		for _, s := range p.Solutions {
			solutions[path.Base(s.Result.Submission)] = fmt.Sprint(s.Result.Verdict, *s.Result.Score)
		}
	}
	verified.exits(0)
	return solutions
}

type listedProblem struct{ ID, Style string }

func bundledProblems(t *testing.T) []listedProblem {
	t.Helper()
	var listed struct{ Problems []listedProblem }
	gavel(t, t.TempDir(), "list", "--bundled", "--format", "json").exits(0).decode(&listed)
	return listed.Problems
}

// verify also does all that gen --check does. These run one at a time, before the
// parallel tests start, because some solutions need half of their time limit.
func TestBundledProblemsAreSoundAndSurviveExport(t *testing.T) {
	require(t, "python3", "gcc", "g++")
	other := write(t, t.TempDir(), files{"gavel.yaml": ""})
	for _, p := range bundledProblems(t) {
		t.Run(p.ID, func(t *testing.T) {
			if p.ID != quickProblem {
				testenv.OnlyInCI(t)
			}
			before := verifiedSolutions(t, repository, p.ID)
			if p.Style != "stdio" && p.Style != "interactive" {
				return
			}
			exported := filepath.Join(t.TempDir(), p.ID+".zip")
			gavel(t, repository, "export", p.ID, "--to", "icpc", "--out", exported, "--format", "json").
				exits(0).decode(new(any))
			gavel(t, other, "import", exported, "--format", "json").exits(0).decode(new(any))
			after := verifiedSolutions(t, other, p.ID)
			if len(before) < 3 || !maps.Equal(before, after) {
				t.Errorf("before %v\nafter  %v", before, after)
			}
		})
	}
}
