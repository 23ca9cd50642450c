package e2e

import (
	"runtime"
	"strings"
	"testing"
)

const tidyProgram = `#include <stdio.h>
#include <stdlib.h>
int main(void) {
    char* line = calloc(9, 1);
    fputs(fgets(line, 9, stdin), stdout);
    free(line);
}
`

// sloppyProgram leaks, and has a tab.
var sloppyProgram = strings.Replace(tidyProgram, "    free(line);", "\treturn 0;", 1)

func newCheckedCourse(t *testing.T) string {
	require(t, "gcc", "valgrind", "python3")
	return write(t, t.TempDir(), files{
		"gavel.yaml": "name: Sample course\n",
		"problems/copy/problem.yaml": lines(
			"time_limit: 1s",
			"memory_limit: 64MB",
			"languages: [c]",
			"required: [free]",
			"scoring: groups",
			"groups:",
			`  - {name: correct, points: 70, cases: "*"}`,
			`  - {name: memory, points: 20, cases: [sample-1, z], memcheck: true, scoring: cases}`,
			`  - {name: style, points: 10, lint: "python3 tabs.py {sources}", lint_files: tabs.py}`,
		),
		"problems/copy/tabs.py":       lines("import sys", `if "\t" in open(sys.argv[1]).read():`, `    sys.exit("it has a tab")`),
		"testcases/copy/sample-1.in":  "1\n",
		"testcases/copy/sample-1.out": "1\n",
		"testcases/copy/y.in":         "2\n",
		"testcases/copy/y.out":        "2\n",
		"testcases/copy/z.in":         "3\n",
		"testcases/copy/z.out":        "3\n",
		"in/tidy/copy.c":              tidyProgram,
		"in/sloppy/copy.c":            sloppyProgram,
	})
}

func TestFurtherChecksOnManyMachines(t *testing.T) {
	t.Parallel()
	dir := newCheckedCourse(t)
	expectGrades := func(t *testing.T, graded outcome, out string) {
		graded.says("tidy AC 100", "sloppy RE 70")
		contains(t, read(t, dir, out+"/results.json"), `"kind":"leak"`, "it has a tab", "lacks what is required")
	}
	t.Run("shards", func(t *testing.T) {
		gavel(t, dir, "grade", "in", "--problem", "copy", "--shard", "1/2", "--out", "one")
		gavel(t, dir, "grade", "in", "--problem", "copy", "--shard", "2/2", "--out", "two")
		expectGrades(t, gavel(t, dir, "merge", "one", "two", "--out", "merged"), "merged")
	})
	t.Run("a worker", func(t *testing.T) {
		command := commandIn(dir, "gavel", "grade", "in", "--problem", "copy", "--out", "out", "--listen", "0")
		coordinator := launch(t, command, withToken)
		startWorker(t, "w1", coordinator.invitation(t))
		expectGrades(t, coordinator.finish(t).says("Judged by w1"), "out")
	})
}

func TestWithoutValgrindThereIsNoScore(t *testing.T) {
	t.Parallel()
	dir := newCheckedCourse(t)
	shell(t, dir, `mkdir bin; for tool in gavel gcc as ld python3; do ln -s "$(command -v $tool)" bin; done`).exits(0)
	const remedy = "install the valgrind package"
	shell(t, dir, `PATH=$PWD/bin gavel run copy in/tidy/copy.c`).exits(3).says("memory JE", "no score", remedy)
	shell(t, dir, `PATH=$PWD/bin gavel doctor`).says("no valgrind", remedy)
}

func TestFurtherChecksOnGradescope(t *testing.T) {
	t.Parallel()
	require(t, "unzip")
	if runtime.GOARCH != "amd64" {
		t.Skip("Gradescope runs amd64")
	}
	root := installAutograder(t, newCheckedCourse(t), "copy")
	contains(t, read(t, root, "source/setup.sh"), "valgrind")
	results := autograde(t, root, sloppyProgram, "namespaces")
	matches(t, results, `"score": ?70\b`)
	contains(t, results, "main.c:4: memory from here is never freed", "it has a tab", "lacks what is required")
	// The check of z goes by that case's number, and tells nothing more.
	contains(t, results, "memcheck:secret case 2: RE")
	omits(t, results, "memcheck:z")
}
