package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"gavel/internal/base/testenv"
)

// newToolClass is a course with the bundled tool, and a class with a right and a wrong program for it.
func newToolClass(t *testing.T) string {
	require(t, "python3", "gcc")
	dir := t.TempDir()
	for _, folder := range []string{"problems/head", "reference/head", "testcases/head"} {
		check(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(repository, folder))))
	}
	return write(t, dir, files{
		"gavel.yaml":    "",
		"in/s1/head.c":  read(t, repository, "reference/head/solution.c"),
		"in/s2/head.py": read(t, repository, "reference/head/wrong_answer/appends.py"),
	})
}

func TestCommandsAreGradedAlikeEverywhere(t *testing.T) {
	t.Parallel()
	dir := newToolClass(t)
	gradeTool := func(args ...string) outcome {
		return gavel(t, dir, append([]string{"grade", "in", "--problem", "head"}, args...)...)
	}
	gradeTool("--out", "whole").exits(0).says("AC 100", "WA 60")

	step(t, "on a worker", func(t *testing.T) {
		command := commandIn(dir, "gavel", "grade", "in", "--problem", "head", "--out", "out", "--listen", "0")
		coordinator := launch(t, command, noCredential)
		startWorker(t, "w1", coordinator.invitation(t))
		coordinator.finish(t).exits(0).says("Judged by w1", "AC 100", "WA 60")
	})
	step(t, "in shards", func(t *testing.T) {
		gradeTool("--out", "first", "--shard", "1/2").exits(0)
		gradeTool("--out", "second", "--shard", "2/2").exits(0)
		gavel(t, dir, "merge", "first", "second", "--out", "merged").exits(0).says("AC 100", "WA 60")
	})
	step(t, "on Gradescope", func(t *testing.T) {
		require(t, "unzip")
		if runtime.GOARCH != "amd64" {
			t.Skip("Gradescope runs amd64")
		}
		root := installAutograder(t, dir, "head")
		contains(t, autograde(t, root, read(t, dir, "in/s1/head.c"), "namespaces"), "AC: accepted")
		contains(t, autograde(t, root, "int main(void) {}", "namespaces"), "./main -n 2 notes.txt")
	})
}

func TestEachKindOfNewProblemIsSound(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	require(t, "python3", "g++")
	dir := write(t, t.TempDir(), files{"gavel.yaml": ""})
	for _, kind := range []string{"dialogue", "tool", "files"} {
		gavel(t, dir, "new", kind, "--kind", kind, "--language", "python").exits(0)
		gavel(t, dir, "verify", kind).exits(0).says("is sound")
		// The solvers of one template agree.
		gavel(t, dir, "new", kind+"-cpp", "--kind", kind, "--language", "cpp").exits(0)
		gavel(t, dir, "run", kind, "reference/"+kind+"-cpp/solution.cpp").exits(0)
	}
	gavel(t, dir, "new", "other", "--kind", "tol").exits(2).says(`did you mean "tool"`)
}

func TestBlanksThatCountReachTheStudents(t *testing.T) {
	t.Parallel()
	require(t, "python3")
	const manifest = `time_limit: 5s
memory_limit: 256MB
input: [{s: {string: 1..9, chars: "a ", blank_ends: true}}]
tests: []`
	dir := write(t, t.TempDir(), files{
		"problems/p/problem.yaml":  manifest,
		"testcases/p/sample-1.in":  "\ufeff a \r\n",
		"testcases/p/sample-1.out": "\ufeff3\r\n",
		"length.py":                "print(len(input()))",
	})
	gavel(t, dir, "run", "p", "length.py").exits(0)
	starter := t.TempDir()
	gavel(t, dir, "export", "p", "--to", "student", "--out", starter).exits(0)
	gavel(t, dir, "-C", starter, "run", "p", "length.py").exits(0)
}

func TestAnEmptyLastLineReachesThePrograms(t *testing.T) {
	t.Parallel()
	require(t, "python3")
	const manifest = `time_limit: 5s
memory_limit: 256MB
input: [{n: {int: 0..9}}, {a: {list: n, of: {int: 1..9}}}]
tests: [{name: none, random: {n: 0}}]`
	const readsBothLines = "input()\nprint(sum(map(int, input().split())))"
	dir := write(t, t.TempDir(), files{
		"problems/p/problem.yaml": manifest,
		"reference/p/solution.py": readsBothLines,
		"wrong.py":                readsBothLines + "\nprint(1)",
	})
	gavel(t, dir, "gen", "p").exits(0)
	gavel(t, dir, "run", "p", "reference/p/solution.py").exits(0)
	gavel(t, dir, "explain", "p", "wrong.py").exits(1).says("WA")
}
