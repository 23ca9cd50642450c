package e2e

import (
	"runtime"
	"testing"
)

const sumChecker = `import sys
sys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)
`

// newExportCourse has the problem pair-sum, with more in its manifest and its folder.
func newExportCourse(t *testing.T, manifest string, more files) string {
	dir := write(t, t.TempDir(), files{
		"gavel.yaml":                      "name: Sample\n",
		"problems/pair-sum/problem.yaml":  lines("time_limit: 1s", "memory_limit: 64MB", manifest),
		"problems/pair-sum/statement.md":  "Add $a$ and $b$.\n",
		"problems/pair-sum/check.py":      sumChecker,
		"reference/pair-sum/solution.py":  "print(sum(map(int, input().split())))\n",
		"testcases/pair-sum/sample-1.in":  "1 2\n",
		"testcases/pair-sum/sample-1.out": "3\n",
		"testcases/pair-sum/big.in":       "10 20\n",
		"testcases/pair-sum/big.out":      "30\n",
	})
	return write(t, dir, more)
}

func TestAnICPCExportSuitsItsTargets(t *testing.T) {
	t.Parallel()
	require(t, "python3", "unzip")
	tests := []struct {
		name     string
		manifest string
		more     files
		flags    []string
		says     string
		// holds has a pattern for each file.
		holds files
	}{
		{
			name:     "partial points",
			manifest: "scoring: cases",
			says:     "--pass-fail",
			holds:    files{"problem.yaml": "(?m)^type: scoring$", ".timelimit": "^1\n"},
		},
		{
			name:     "without partial points",
			manifest: "scoring: cases",
			flags:    []string{"--pass-fail"},
			says:     "legacy",
			holds:    files{"problem.yaml": "validator_flags", "problem_statement/problem.html": "<math"},
		},
		{
			name:     "passes",
			manifest: lines("scoring: all", "passes: 3", "checker: check.py"),
			says:     "DOMjudge 8",
			holds:    files{"problem.yaml": "(?s)type: multi-pass\n.*validation_passes: 3", "data/secret/2-big.in": "10 20"},
		},
		{
			name:     "interactive",
			manifest: lines("scoring: all", "interactor: talk.py"),
			more: files{
				"problems/pair-sum/talk.py": "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\n" + sumChecker,
			},
			holds: files{"data/sample/1-sample-1.interaction": "^<1 2\n>3\n$"},
		},
		{
			name:     "headers and data",
			manifest: lines("scoring: all", "checker: judge/check.c"),
			more: files{
				"problems/pair-sum/judge/check.c": lines(`#include "../limits2.h"`, `#include <shared.h>`, `char *f = "key.txt";`),
				"problems/pair-sum/limits2.h":     "// own\n",
				"problems/pair-sum/key.txt":       "key\n",
				"headers/shared.h":                "// shared\n",
			},
			says: "key.txt",
			holds: files{
				"output_validators/validator/check.c":   `#include "limits2.h"\n#include "shared.h"`,
				"output_validators/validator/limits2.h": "own",
				"output_validators/validator/shared.h":  "shared",
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			course := newExportCourse(t, test.manifest, test.more)
			export := append([]string{"export", "pair-sum", "--to", "icpc", "--out", "pair-sum.zip"}, test.flags...)
			gavel(t, course, export...).exits(0).says("pairsum", test.says)
			listing := shell(t, course, "unzip -q pair-sum.zip -d package; unzip -Z1 pair-sum.zip").exits(0).printed
			matches(t, listing, "(?m)^submissions/accepted/$")
			for name, pattern := range test.holds {
				matches(t, read(t, course, "package/"+name), pattern)
			}
		})
	}
}

// exportAutograder unpacks an export into the course, which then stands for /autograder.
func exportAutograder(t *testing.T, course string, flags ...string) outcome {
	require(t, "python3", "unzip")
	if runtime.GOARCH != "amd64" {
		t.Skip("Gradescope runs amd64")
	}
	// The real binary takes seconds to compress.
	export := []string{"export", "pair-sum", "--to", "gradescope", "--out", "grader.zip", "--binary", "/bin/true"}
	export = append(export, flags...)
	exported := gavel(t, course, export...).exits(0)
	shell(t, course, "unzip -q grader.zip -d source").exits(0)
	return exported
}

func TestAnAutograderKeepsWhatWasEarned(t *testing.T) {
	t.Parallel()
	manifest := lines("scoring: cases", "languages: [c, python]", "include: {c: given}", "flags: {c: -Wall}",
		"allowances: {python: {time: x100, memory: x20}}")
	course := newExportCourse(t, manifest, files{
		"problems/pair-sum/given/a.h":      "\n",
		"testcases/pair-sum/zero.in":       "0 0\n",
		"testcases/pair-sum/zero.out":      "0\n",
		"reference/pair-sum/accepted/a.go": "package main\nfunc main() {}\n",
		"submission/main.py":               "print(sum(map(int, input().split())))\n",
	})
	exportAutograder(t, course, "--language", "python", "--timeout", "5m").says("768", "--timeout")
	omits(t, read(t, course, "source/setup.sh"), "golang", "gcc")
	matches(t, read(t, course, "source/course/problems/pair-sum/problem.yaml"), `languages:\W+python\W*$`)

	// Each round judges one case. This timeout lets only so many rounds end.
	write(t, course, files{"stand-ins/timeout": lines("#!/bin/sh", "echo >> rounds",
		`[ "$(wc -l < rounds)" -le "$ROUNDS" ] || exit 124`, "shift 3", `exec "$@"`)})
	shell(t, course, "chmod +x stand-ins/timeout; cp source/run_autograder .; ln -sf $(command -v gavel) source/gavel").exits(0)
	for rounds, want := range map[string]string{
		"0": `"score": 0.*not_judged`,
		"2": `"score": 50,.*not a final grade.*"unfinished".*2 of 3 cases`,
		"9": `"score": 100,.*"judged"`,
	} {
		shell(t, course, "rm -rf rounds cache; export PATH=$PWD/stand-ins:$PATH GAVEL_CACHE=$PWD/cache; "+
			"GAVEL_ROUND=0s ROUNDS="+rounds+" ./run_autograder").exits(0)
		matches(t, read(t, course, "results/results.json"), "(?s)"+want)
	}
}

func TestAnAutograderMeetsMinVersion(t *testing.T) {
	t.Parallel()
	course := newExportCourse(t, "languages: javascript", files{
		"gavel.yaml":     lines("name: Sample", "languages: {javascript: {min_version: 20}}"),
		"stand-ins/node": lines("#!/bin/sh", "echo v12.22.9"),
		"stand-ins/curl": lines("#!/bin/sh", `echo "$2" >&2`, `tar -cz -C "$MAKER" node`),
		"node/bin/node":  lines("#!/bin/sh", "echo v20.0.0"),
	})
	exportAutograder(t, course)
	const setUp = "chmod +x stand-ins/* node/bin/node; PATH=$PWD/stand-ins:$PATH GAVEL_TOOLCHAINS=$PWD/new "
	shell(t, course, setUp+"MAKER=nowhere bash source/setup.sh").exits(1).says("lower languages.javascript.min_version")
	shell(t, course, setUp+"MAKER=$PWD bash source/setup.sh").exits(0).says("node-v20.0.0-linux-x64.tar.gz")
	shell(t, course, setUp+"MAKER=nowhere bash source/setup.sh").exits(0)
}
