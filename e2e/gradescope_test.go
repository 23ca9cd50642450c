package e2e

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// installAutograder sets an export up as Gradescope does, and returns the folder that stands for /autograder.
func installAutograder(t *testing.T, course, problem string) string {
	// Every user can reach this folder, unlike a test's own.
	root := testenv.Must(os.MkdirTemp("", "autograder-"))
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	gavel(t, course, "export", problem, "--to", "gradescope", "--out", "grader.zip").exits(0)
	shell(t, course, "unzip -q grader.zip -d "+root+"/source").exits(0)
	shell(t, root, "bash source/setup.sh; cp source/run_autograder .").exits(0)
	return root
}

// autograde hands in a source, or nothing, in a container that refuses some features. It returns results.json.
func autograde(t *testing.T, root, source, refused string) string {
	t.Helper()
	shell(t, root, "rm -rf submission results; mkdir submission results; chmod 755 . source results").exits(0)
	if source != "" {
		write(t, root, files{"submission/main.c": source})
	}
	t.Log(shell(t, root, "refuse "+refused+" ./run_autograder").exits(0).printed)
	return read(t, root, "results/results.json")
}

func TestTheGradescopeAutograder(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	require(t, "unzip")
	if runtime.GOARCH != "amd64" {
		t.Skip("Gradescope runs amd64")
	}
	course := newDrawnCourse(t)
	root := installAutograder(t, course, "double")
	secret := strings.TrimSpace(read(t, course, "testcases/double/hidden-1.in"))
	// A program with this line is right only if it can neither read a case nor write the result.
	prying := fmt.Sprintf(`int n; if (fopen(%q, "r") || fopen(%q, "a")) return 1;`,
		root+"/source/course/testcases/double/hidden-1.out", root+"/results/results.json")
	tests := []struct {
		name    string
		source  string
		refused string
		score   float64
		says    string
	}{
		{name: "right", source: doubler, score: 100, says: "AC: accepted"},
		{name: "prying", source: strings.Replace(doubler, "int n;", prying, 1), score: 100, says: "AC: accepted"},
		{
			name:   "wrong",
			source: strings.Replace(doubler, "2 * n", "n < 9 ? 6 : n", 1),
			says:   `sample-1: AC.*secret case 1: WA`,
		},
		{name: "uncompilable", source: "int main(", says: `CE: does not compile.*main.c:1`},
		{name: "empty", source: " ", says: "main.c is empty"},
		{name: "missing", says: "nothing was handed in"},
		{name: "no sandbox", source: doubler, refused: "namespaces,landlock,ptrace", says: `not a grade.*not_judged`},
	}
	containers := []string{"namespaces"}
	if os.Geteuid() == 0 {
		containers = append(containers, "namespaces,landlock")
	}
	for _, refused := range containers {
		for _, test := range tests {
			t.Run("without "+refused+"/"+test.name, func(t *testing.T) {
				results := autograde(t, root, test.source, cmp.Or(test.refused, refused))
				var got struct{ Score *float64 }
				decode(t, results, &got)
				if got.Score == nil || *got.Score != test.score {
					t.Errorf("want the score %v in: %s", test.score, results)
				}
				matches(t, results, "(?s)"+test.says)
				omits(t, results, secret, "hidden-")
			})
		}
	}
}
