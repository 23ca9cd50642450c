package e2e

import (
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"gavel/internal/base/testenv"
)

func TestDefaultCasesRejectMistakesInClassesAndExplainShowsFewCalls(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	require(t, "python3")
	all := files{"gavel.yaml": "seed: structures"}
	for _, file := range testenv.Must(txtar.ParseFile("testdata/structures.txtar")).Files {
		all[file.Name] = string(file.Data)
	}
	course := write(t, t.TempDir(), all)
	for _, problem := range []string{"cache", "stack", "heap", "tree"} {
		t.Run(problem, func(t *testing.T) {
			gavel(t, course, "gen", problem).exits(0)
			solver := all[path.Join("reference", problem, "solution.py")]
			for i, mistake := range strings.Split(strings.TrimSpace(all["mistakes/"+problem]), "\n\n") {
				lines := strings.Split(mistake, "\n")
				name, right, wrong := lines[0], lines[1], lines[2]
				if strings.Count(solver, right) != 1 {
					t.Fatalf("%s: the solver must have %q once", name, right)
				}
				write(t, course, files{"planted.py": strings.Replace(solver, right, wrong, 1)})
				// A search takes some seconds, so only every other mistake has one.
				if i%2 == 1 || strings.HasPrefix(name, "long") {
					gavel(t, course, "run", problem, "planted.py").exits(1)
				} else {
					checkPlanted(t, course, problem, name)
				}
			}
		})
	}
}

var marksFailure = regexp.MustCompile(`# (expected .*, got .*|RE here)\n$`)

func checkPlanted(t *testing.T, course, problem, name string) {
	t.Helper()
	var explained struct{ Judged, Code string }
	gavel(t, course, "explain", problem, "planted.py", "--format", "json").exits(1).decode(&explained)
	if explained.Judged == "AC" {
		t.Errorf("%s: the default cases accept it", name)
	}
	// The first line makes the object.
	calls := strings.Count(explained.Code, "\n") - 1
	if calls < 1 || calls > 8 || !marksFailure.MatchString(explained.Code) {
		t.Errorf("%s: want at most 8 calls, got:\n%s", name, explained.Code)
	}
	t.Logf("%s: %d calls", name, calls)
}
