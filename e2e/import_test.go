package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// visibleTree is a course without what is hidden from gavel and from people.
func visibleTree(t *testing.T, dir string) files {
	t.Helper()
	tree := readTree(t, dir)
	maps.DeleteFunc(tree, func(name, _ string) bool { return strings.Contains("/"+name, "/.") })
	return tree
}

func TestAKilledImportLeavesAllOrNothing(t *testing.T) {
	t.Parallel()
	require(t)
	pkg := files{"problem.yaml": "name: Many", ".timelimit": "1", "submissions/accepted/a.py": "print(input())"}
	for i := range 40 {
		pkg[fmt.Sprintf("data/secret/%d.in", i)] = fmt.Sprintln(i)
		pkg[fmt.Sprintf("data/secret/%d.ans", i)] = fmt.Sprintln(i)
	}
	source := write(t, t.TempDir(), pkg)
	args := []string{"import", source, "--id", "many"}
	newEmptyCourse := func() string { return write(t, t.TempDir(), files{"gavel.yaml": ""}) }

	whole := newEmptyCourse()
	start := time.Now()
	gavel(t, whole, args...).exits(0)
	taken := time.Since(start)
	wholeTree := readTree(t, whole)

	random := rand.New(rand.NewPCG(22, 6))
	for range quickOrFull(4, 20) {
		var dir string
		delay := time.Duration(random.Float64() * float64(taken))
		untilItHits(t, func() bool {
			dir = newEmptyCourse()
			importing := launch(t, commandIn(dir, "gavel", args...))
			time.Sleep(delay)
			delay /= 2
			importing.kill()
			return importing.finish(t).status < 0
		})
		if exists(dir, "problems/many") && !maps.Equal(visibleTree(t, dir), wholeTree) {
			t.Fatalf("a part of the problem is there: %d of %d files", len(visibleTree(t, dir)), len(wholeTree))
		}
		gavel(t, dir, args...)
		if !maps.Equal(readTree(t, dir), wholeTree) {
			t.Fatal("importing again has not left just the whole problem")
		}
	}
}

func TestAnImportKilledBetweenItsRenamesIsFinished(t *testing.T) {
	t.Parallel()
	dir := write(t, t.TempDir(), files{"gavel.yaml": "", "tests/1.in": "1", "tests/1.out": "1"})
	gavel(t, dir, "import", "tests").exits(0)
	wholeTree := readTree(t, dir)
	check(t, os.Rename(filepath.Join(dir, "problems/tests"), filepath.Join(dir, "problems/.gavel-import-tests")))
	gavel(t, dir, "show", "tests").exits(2)
	gavel(t, dir, "import", "tests").exits(2).says("exists already")
	if !maps.Equal(readTree(t, dir), wholeTree) {
		t.Error("the problem is not whole")
	}
}
