package engine_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

const furtherLimits = "time_limit: 1s\nmemory_limit: 64MB\n"

const memoryGroups = furtherLimits + `scoring: groups
groups:
  - {name: correct, points: 70, cases: ["*"]}
  - {name: memory, points: 30, cases: ["*"], memcheck: true}
`

func (b *bench) needsValgrind() *bench {
	b.t.Helper()
	if _, err := b.engine.Toolchain(context.Background(), lang.Valgrind()); err != nil {
		testenv.Lacks(b.t, err)
	}
	return b
}

func expectScore(t *testing.T, r result.Result, want result.Points) {
	t.Helper()
	if r.Score == nil || *r.Score != want {
		t.Errorf("want %v points, got %+v: %s", want, r.Groups, describe(r))
	}
}

// printsOne is a C program that prints 1, and has some statements on line 5.
func printsOne(statements string) string {
	return "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n" +
		"int main(int argc, char** argv) { puts(\"1\"); fflush(stdout);\n" + statements + "\nreturn 0; }\n"
}

func TestMemoryErrorsAreNamedAndCostOnlyTheirGroup(t *testing.T) {
	t.Parallel()
	b := newBench(t, usualLevel(), newCourse(t, memoryGroups, nil, "a", "", "1")).needsValgrind()
	for kind, statements := range map[result.MemoryErrorKind]string{
		result.Leak:          "char* p = malloc(8); p = 0;",
		result.OutOfBounds:   "int* p = malloc(12); p[3] = 1; free(p);",
		result.UseAfterFree:  "int* p = malloc(4); free(p); argc = *p;",
		result.Uninitialised: "int* p = malloc(4); if (*p) fflush(stdout); free(p);",
		result.DoubleFree:    "int* p = malloc(4); free(p); free(p);",
	} {
		t.Run(string(kind), func(t *testing.T) {
			r := b.in(t).judge("c", printsOne(statements))
			expect(t, r, result.RuntimeError, "memory error on memcheck:a", string(kind)+" at answer.c:5")
			expectScore(t, r, 70)
			if *r.CPU != *r.Cases[0].CPU {
				t.Errorf("valgrind's time counts as the program's: %s", describe(r))
			}
		})
	}
	t.Run("a crash", func(t *testing.T) {
		r := b.in(t).judge("c", printsOne("char* p = malloc(8); p = 0; *(volatile char*)p = 1;"))
		expect(t, r, result.RuntimeError, "null-pointer at answer.c:5 &")
		expectScore(t, r, 0)
	})
}

func TestWhatIsNoMemoryError(t *testing.T) {
	t.Parallel()
	b := newBench(t, usualLevel(), newCourse(t, memoryGroups, nil, "a", "", "1")).needsValgrind()
	for name, code := range map[string]string{
		"an end by exit":                 printsOne("free(malloc(8)); exit(0);"),
		"a large local array":            printsOne("volatile int a[6000000]; a[0] = 1; a[5999999] = a[0];"),
		"what links only when optimised": "inline int one(void) { return 1; }\n" + printsOne("argc = one();"),
	} {
		t.Run(name, func(t *testing.T) { expectScore(t, b.in(t).judge("c", code), 100) })
	}
	t.Run("what the library keeps", func(t *testing.T) {
		const code = `#include <bits/stdc++.h>
			std::vector<int> global(9);
			int main() { std::ios::sync_with_stdio(false); setlocale(LC_ALL, ""); time_t now = time(0); localtime(&now);
				std::cout.imbue(std::locale(std::locale(""), new std::numpunct<char>)); strerror(999);
				static std::string kept(99, 'a'); try { throw 1; } catch (int n) { std::cout << n; } }`
		expectScore(t, b.in(t).judge("cpp", code), 100)
	})
	t.Run("another language needs only its answers", func(t *testing.T) {
		expectScore(t, b.in(t).judge("python", "print(1)"), 100)
		expectScore(t, b.in(t).judge("python", "print(2)"), 0)
	})
	t.Run("a clean program must be right too", func(t *testing.T) {
		expectScore(t, b.in(t).judge("c", "int main(void) { return 0; }"), 0)
	})
}

func TestAWholeProgramReleasesAll(t *testing.T) {
	t.Parallel()
	strict := newBench(t, usualLevel(), newCourse(t, memoryGroups, nil, "a", "", "1")).needsValgrind()
	allowing := strings.Replace(memoryGroups, "memcheck: true", "memcheck: {reachable: allow}", 1)
	lenient := newBench(t, usualLevel(), newCourse(t, allowing, nil, "a", "", "1"))
	for statements, words := range map[string]string{
		"static char* kept; kept = malloc(8);":                                               "never freed",
		"void* getgrades(void) { return malloc(8); } static void* kept; kept = getgrades();": "never freed",
		"struct t { struct t *l, *r; }; void* grow(int d) { struct t* n = malloc(sizeof *n); n->l = d ? grow(d - 1) : 0; " +
			"n->r = d ? grow(d - 1) : 0; return n; } static void* root; root = grow(13);": "never freed",
		"char* volatile p = malloc(8); exit(0);":      "never freed",
		`FILE* volatile f = fopen("notes.txt", "w");`: "never closed",
	} {
		r := strict.judge("c", printsOne(statements))
		expectScore(t, r, 70)
		if found := r.Cases[1].Detail.MemoryErrors; found[0].Line != 5 || !strings.Contains(found[0].Text.English, words) {
			t.Errorf("%s: got %+v", statements, found)
		}
		expectScore(t, lenient.judge("c", printsOne(statements)), 100)
	}
	const opens = `int creat(const char*, int), close(int), fd = creat("notes.txt", 0600);`
	expectScore(t, strict.judge("c", printsOne(opens)), 70)
	expectScore(t, strict.judge("c", printsOne(opens+"close(fd);")), 100)
}

func TestAProgramCannotFakeACleanReport(t *testing.T) {
	t.Parallel()
	b := newBench(t, usualLevel(), newCourse(t, memoryGroups, nil, "a", "", "1")).needsValgrind()
	const (
		leak   = `char* p = malloc(8); p = 0; `
		finish = `dprintf(3, "<status><state>FINISHED</state></status></valgrindoutput><!--"); `
	)
	for name, code := range map[string]string{
		"by writing one":      printsOne(leak + finish),
		"by closing it":       printsOne(leak + "for (int fd = 3; fd < 256; fd++) close(fd); _exit(0);"),
		"by erasing an error": printsOne("int* p = malloc(4); p[1] = 1; free(p); argc = ftruncate(3, 0);"),
		"by leaving valgrind": printsOne(leak + finish + `execl("/bin/true", "true", NULL);`),
		"by a driver's name":  printsOne("#line 1 \"gavel-main.c\"\n" + leak),
		"by a client request": "#include <valgrind/valgrind.h>\n" + printsOne(leak+"VALGRIND_DISABLE_ERROR_REPORTING;"),
	} {
		t.Run(name, func(t *testing.T) {
			r := b.in(t).judge("c", code)
			if r.Cases[0].Verdict != result.Accepted || r.Cases[1].Verdict == result.Accepted {
				t.Error(describe(r))
			}
		})
	}
	t.Run("by settings of its own", func(t *testing.T) {
		dir := testenv.Write(t, privateDir(t), files{"main.c": printsOne(leak), ".valgrindrc": "--ignore-ranges=0x0-0xffff\n--bogus\n"})
		expect(t, b.in(t).judgePath(dir, b.needs("c")), result.RuntimeError, "leak at main.c:5")
	})
}

func TestMemcheckWrapsEachKind(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	const interactor = "import sys\nsys.exit(42 if input() == '1' else 43)"
	for name, test := range map[string]struct {
		manifest string
		more     files
	}{
		"a command":      {manifest: "check: [stdout, exit]\n", more: files{"testcases/p/a.exit": "0\n"}},
		"a terminal":     {manifest: "prompts: ignore\n"},
		"an interaction": {manifest: "interactor: {run: i.py, convention: icpc}\n", more: files{"problems/p/i.py": interactor}},
		"a build":        {manifest: "build: make main\nrun: ./main\n"},
		"a sanitizer":    {manifest: "flags: {c: -fsanitize=address}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, usualLevel(), newCourse(t, memoryGroups+test.manifest, test.more, "a", "", "1\n")).needsValgrind()
			judge := func(statements string) result.Result {
				return b.judgePath(testenv.Write(t, privateDir(t), files{"main.c": printsOne(statements)}), b.needs("c"))
			}
			expectScore(t, judge(""), 100)
			leaky := judge("char* volatile p = malloc(8); p = 0;")
			expect(t, leaky, result.RuntimeError, "leak at main.c:5")
			expectScore(t, leaky, 70)
		})
	}
}

func TestWhatADriverHoldsIsNoLeak(t *testing.T) {
	t.Parallel()
	manifest := memoryGroups + "function: int[] f(int[][] rows)\n"
	b := newBench(t, usualLevel(), newCourse(t, manifest, nil, "a", "[[1],[2,3]]\n", "[1]\n")).needsValgrind()
	const inC = "#include <stdlib.h>\nint* f(int** rows, size_t n, size_t m) {\nint* r = malloc(4); *r = **rows;\nLEAK return r; }"
	expectScore(t, b.judge("c", strings.Replace(inC, "LEAK", "rows[1] = 0;", 1)), 100)
	expect(t, b.judge("c", strings.Replace(inC, "LEAK", "malloc(1);", 1)), result.RuntimeError, "leak at answer.c:4 &")
	const inCPP = "#include <vector>\nusing V = std::vector<int>;\nV f(std::vector<V> rows) { return *new V(rows[0]); }"
	expect(t, b.judge("cpp", inCPP), result.RuntimeError, "leak at answer.cpp:3 &")
}

func TestMemcheckHasItsOwnLimits(t *testing.T) {
	t.Parallel()
	manifest := strings.Replace(memoryGroups, "memcheck: true", "memcheck: {time_limit: 20ms}", 1)
	r := newBench(t, usualLevel(), newCourse(t, manifest, nil, "a", "", "1")).needsValgrind().judge("c", printsOne(""))
	expect(t, r, result.TimeLimit, "under valgrind")
	expectScore(t, r, 70)
}

func TestMemcheckAtEachLevel(t *testing.T) {
	t.Parallel()
	for _, level := range levelsToRepeatAt() {
		b := newBench(t, level, newCourse(t, memoryGroups, nil, "a", "", "1")).needsValgrind()
		expect(t, b.judge("c", printsOne("malloc(8);")), result.RuntimeError, "leak at answer.c:5")
	}
}

func TestAddressSanitizerNamesItsFinding(t *testing.T) {
	t.Parallel()
	b := newBench(t, usualLevel(), newCourse(t, furtherLimits+"flags: {c: -fsanitize=address}\n", nil, "a", "", "1"))
	r := b.judge("c", printsOne("volatile int* p = malloc(12); p[2 + argc] = 1;"))
	expect(t, r, result.RuntimeError, "an index is outside an array on the heap")
}

func lintBench(t *testing.T, lint string, more files) *bench {
	t.Helper()
	manifest := furtherLimits + "scoring: groups\ngroups:\n  - {name: correct, points: 90, cases: a}\n" +
		"  - {name: style, points: 10, lint: " + lint + "}\n"
	return newBench(t, usualLevel(), newCourse(t, manifest, more, "a", "", "1"))
}

func needsProgram(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		testenv.Lacks(t, err)
	}
}

func TestLint(t *testing.T) {
	t.Parallel()
	needsProgram(t, "flake8")
	b := lintBench(t, `"flake8 {sources}", lint_files: .flake8`, files{"problems/p/.flake8": "[flake8]\nignore = F401\n"})
	expectScore(t, b.judge("python", "import os\nprint(1)\n"), 100)
	expect(t, b.judge("c", printsOne("")), result.Accepted)

	const off = "[flake8]\nignore = E201\n"
	dir := testenv.Write(t, privateDir(t), files{"main.py": "print( 1)  # NOQA\n# flake8: noqa\n", "setup.cfg": off, ".flake8": off, "tox.ini": off})
	r := b.judgePath(dir, b.needs("python"))
	expect(t, r, result.WrongAnswer, "style error on lint:style")
	expectScore(t, r, 90)
	if said := r.Cases[1].Detail.Linter; !strings.HasPrefix(said, "main.py:1:7: E201") {
		t.Errorf("the linter says %q", said)
	}
}

func TestALinterThatCannotJudgeIsJE(t *testing.T) {
	t.Parallel()
	needsProgram(t, "flake8")
	for command, words := range map[string]string{
		"no-such-linter {sources}":            "no-such-linter was not found",
		"python3 -m no_such_linter {sources}": "No module named",
		"flake8 --no-such-option {sources}":   "fails whatever it is given",
		"python3 absent.py {sources}":         "fails whatever it is given",
	} {
		expect(t, lintBench(t, `"`+command+`"`, nil).judge("python", "print(1)\n"), result.JudgeError, words)
	}
	// A tool that only quotes such words from the source has judged it.
	b := lintBench(t, `{python: "flake8 --show-source {sources}"}`, nil)
	expectScore(t, b.judge("python", "print( 1)  # usage: not found\n"), 90)
}

func TestALinterInAVirtualEnvironmentIsFound(t *testing.T) {
	needsProgram(t, "python3")
	venv := filepath.Join(t.TempDir(), "venv")
	if output, err := exec.Command("python3", "-m", "venv", "--without-pip", venv).CombinedOutput(); err != nil {
		testenv.Lacks(t, &exec.Error{Name: string(output), Err: err})
	}
	packages := testenv.Must(filepath.Glob(venv + "/lib/*/site-packages"))[0]
	testenv.Write(t, packages, files{"rules.py": "print('from the environment')\nraise SystemExit(1)\n"})
	script := "#!" + venv + "/bin/python3\nimport rules\n"
	if err := os.WriteFile(venv+"/bin/sample-linter", []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("VIRTUAL_ENV", venv)
	for _, command := range []string{`"sample-linter {sources}"`, `"python3 -m rules {sources}"`} {
		// A student's file must not stand in for the tool's module.
		dir := testenv.Write(t, privateDir(t), files{"main.py": "print(1)\n", "rules.py": "pass\n"})
		b := lintBench(t, command, nil)
		r := b.judgePath(dir, b.needs("python"))
		if linted := r.Cases[1].Detail; linted == nil || linted.Linter != "from the environment\n" {
			t.Errorf("%s: got %+v: %s", command, linted, describe(r))
		}
	}
}

func TestAGroupGivesPointsForNames(t *testing.T) {
	t.Parallel()
	const groups = furtherLimits + `scoring: groups
groups:
  - {name: correct, points: 90, cases: ["*"]}
  - {name: loops, points: 10, required: [for], forbidden: [while], depends: correct}
`
	b := newBench(t, usualLevel(), newCourse(t, groups, nil, "a", "", "1"))
	expectScore(t, b.judge("python", "for i in [1]: print(i)  # while"), 100)
	expectScore(t, b.judge("python", "for i in [2]: print(i)"), 0)
	broken := b.judge("python", "while not print(1): break")
	expectScore(t, broken, 90)
	if said := broken.Cases[1].Message; !said.Has("uses_forbidden") || !said.Has("lacks_required") {
		t.Errorf("got %q", said)
	}
}
