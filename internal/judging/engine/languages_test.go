package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

func writeProgram(t testing.TB, name, code string) string {
	return filepath.Join(testenv.Write(t, privateDir(t), files{name: code}), name)
}

// Each program in modes.txtar does what its input names.
func TestEveryLanguageAtEveryLevel(t *testing.T) {
	t.Parallel()
	modes := programs("modes")
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		// Only the case that must run out of time has a limit that a slow machine could reach.
		tight := newCourse(t, "time_limit: 1s\nmemory_limit: 64MB", nil, "TLE", "spin", "ok")
		roomy := newCourse(t, "time_limit: 20s\nmemory_limit: 64MB", nil,
			"AC-small", "ok", "ok", "AC-threads", "threads", "ok", "WA", "ok", "other", "RE", "crash", "ok",
			"MLE-hoard", "hoard", "ok", "MLE-absurd", "absurd", "ok", "AC-keep", "keep", "ok")
		for _, level := range levelsToRepeatAt() {
			b := newBench(t, level, roomy)
			r := b.judge(l.ID, modes(l))
			expectByName(t, r)
			if crash := r.First(result.Is(result.RuntimeError)); crash != nil && crash.Message.Has("exit_status") {
				t.Errorf("the crash is not named: %s", describe(r))
			}
			b.problem = tight
			expectByName(t, b.judge(l.ID, modes(l)))
		}
	})
}

func TestDeepRecursionAndGarbage(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	modes := programs("modes")
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		p := newCourse(t, "time_limit: 30s\nmemory_limit: 256MB", nil, "AC-deep", "deep", "ok", "AC-garbage", "garbage", "ok", "MLE-endless", "endless", "ok")
		expectByName(t, newBench(t, usualLevel(), p).judge(l.ID, modes(l)))
	})
}

func TestSyntaxErrorNamesTheStudentsFileAndLine(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		b := newBench(t, usualLevel(), newCourse(t, "time_limit: 1s\nmemory_limit: 64MB", nil, "1", "", ""))
		name := "-과제 1" + strings.ToUpper(l.Extensions[0])
		r := b.judgePath(writeProgram(t, name, "\r\n\r\n) oops (\r\n"), b.needs(l.ID))
		line := ":3"
		if l.Dialect == "python" {
			line = `", line 3`
		}
		expect(t, r, result.CompileError, name+line)
		if r.CPU != nil || strings.Contains(describe(r), "/program/") {
			t.Errorf("got %s", describe(r))
		}
	})
}

func TestOrdinarySolutionsToTheBundledProblems(t *testing.T) {
	t.Parallel()
	bundled := testenv.Must(course.OpenDir("../../.."))
	for _, id := range []string{"2206", "60063"} {
		solutions := programs(id)
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			eachLanguage(t, func(t *testing.T, l *lang.Language) {
				if l.ID != "c" && l.ID != "python" {
					testenv.OnlyInCI(t)
				}
				p := testenv.Must(bundled.Problem(id))
				// BenchmarkOrdinarySolutions runs every case, under the real limits.
				p.TimeLimit *= 4
				b := newBench(t, usualLevel(), p)
				b.selection.Cases = sized([]string{"sample-1"}, []string{"s*-1", "vast/snake"})
				expect(t, b.judge(l.ID, solutions(l)), result.Accepted)
			})
		})
	}
}

func TestFilesAsStudentsSaveThem(t *testing.T) {
	t.Parallel()
	b := newBench(t, usualLevel(), newCourse(t, "time_limit: 5s\nmemory_limit: 128MB", files{"gavel.yaml": "encoding: cp949"}, "1", "안녕\n", "안녕 하세요\n"))
	cp949 := func(s string) string { return testenv.Must(korean.EUCKR.NewEncoder().String(s)) }
	utf16 := func(s string) string {
		return testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s))
	}
	java := func(head, class string) string {
		return head + " // 주석: public class Fake {\n" + class + ` { public static void main(String[] a) {
			System.out.println(new java.util.Scanner(System.in).next() + " 하세요"); } }`
	}
	const python, cpp = "# 주석\nprint(input(), '하세요')\n", "// 주석\n#include <iostream>\nint main() { std::string s; std::cin >> s; std::cout << s << \" 하세요\"; }\n"
	for name, test := range map[string]struct {
		language lang.ID
		files    files
	}{
		"CP949 C++":               {"cpp", files{"a.cpp": cp949(cpp)}},
		"CP949 Java":              {"java", files{"a.java": cp949(java("", "public class Main"))}},
		"CP949 Python":            {"python", files{"a.py": cp949("# -*- coding: cp949 -*-\n" + python)}},
		"BOM and CRLF":            {"java", files{"Main.java": "\uFEFF" + strings.ReplaceAll(java("", "public class Main"), "\n", "\r\n")}},
		"UTF-16":                  {"python", files{"a.py": utf16(python)}},
		"Notepad's extension":     {"python", files{"a.py.txt": python}},
		"named like a module":     {"python", files{"random.py": "import random\nrandom.seed(1)\n" + python}},
		"open(0)":                 {"python", files{"a.py": "print(open(0).read().strip(), '하세요', file=open('/dev/stdout', 'w'))"}},
		"/dev/stdin":              {"javascript", files{"a.js": "console.log(require('fs').readFileSync('/dev/stdin', 'utf8').trim(), '하세요')"}},
		"package, renamed by LMS": {"java", files{"sample_1_2_Week3-1.java": java("package kr.ac.week3;", "class Helper {}\npublic final class Week3")}},
		"main in a second class":  {"java", files{"a.java": java("", "public class Node {}\nclass Runner")}},
		"C++ folder": {"cpp", files{
			"d/app.cpp": "#include \"lib/greet.h\"\nint main() { greet(); }", "d/lib/greet.h": "void greet();",
			"d/lib/greet.CPP": strings.Replace(cpp, "int main", "void greet", 1), "d/._app.cpp": "\x00\x05", "d/notes.pdf": "%PDF-",
		}},
		"Python folder": {"python", files{"d/run.py": "import helper\nhelper.go()", "d/helper.py": "def go():\n  print(input(), '하세요')\nif __name__ == '__main__': pass"}},
		"Java folder":   {"java", files{"d/src/x/App.java": java("package x;", "public class App extends Base"), "d/src/x/Base.java": "package x; public class Base {}"}},
		"Go folder": {"go", files{
			"d/a.go": "package main\nfunc main() { greet() }", "d/a_test.go": "broken",
			"d/b.go": "package main\nimport \"fmt\"\nfunc greet() { var s string; fmt.Scan(&s); fmt.Println(s, \"하세요\") }",
		}},
		"Rust folder": {"rust", files{"d/src/main.rs": "mod word;\nfn main() { println!(\"안녕 {}\", word::W) }", "d/src/word.rs": "pub const W: &str = \"하세요\";"}},
	} {
		t.Run(name, func(t *testing.T) {
			skipSlowToolchain(t, test.language)
			b.in(t).needs(test.language)
			dir := testenv.Write(t, privateDir(t), test.files)
			r := b.in(t).judgePath(filepath.Join(dir, testenv.Must(os.ReadDir(dir))[0].Name()), nil)
			expect(t, r, result.Accepted)
			for file, saved := range test.files {
				if string(testenv.Must(os.ReadFile(filepath.Join(dir, file)))) != saved {
					t.Errorf("%s was changed", file)
				}
			}
		})
	}
}

func TestWhatIsNotAProgramIsNamed(t *testing.T) {
	t.Parallel()
	b := newBench(t, usualLevel(), newCourse(t, "time_limit: 1s\nmemory_limit: 64MB\nlanguages: [c, cpp, python]", nil, "1", "", ""))
	many := files{}
	for i := range 201 {
		many["d/"+strings.Repeat("a", i+1)+".c"] = "int x;"
	}
	for word, submitted := range map[string]files{
		"a compiled Java class":     {"Main.class": "\xCA\xFE\xBA\xBE\x00\x00"},
		"a compiled Linux":          {"a.cpp": "\x7FELF\x02\x01"},
		"a PDF document":            {"d/report.pdf": "%PDF-1.7"},
		"is empty":                  {"a.py": "\uFEFF\r\n"},
		"Java is not allowed":       {"a.java": "class A {}"},
		"which file is the program": {"d/a.c": "int main() {}", "d/b.c": "int main() {}"},
		"holds both":                {"d/a.c": "int main() {}", "d/b.cpp": "int main() {}"},
		"larger than 4 MiB":         {"a.c": strings.Repeat("int x;\n", 1<<20)},
		"more than 200 source":      many,
	} {
		dir := testenv.Write(t, privateDir(t), submitted)
		expect(t, b.judgePath(filepath.Join(dir, testenv.Must(os.ReadDir(dir))[0].Name()), nil), result.CompileError, word)
	}
}

func TestCourseAddsAndChangesLanguages(t *testing.T) {
	t.Parallel()
	settings := `languages:
  perl: {extensions: [.pl], compile: "perl -c {main}", run: "perl {main}"}
  cpp: {tools: {cxx: clang++}, standard: c++20, flags: -O1 -stdlib=libc++}
`
	b := newBench(t, usualLevel(), newCourse(t, "time_limit: 2s\nmemory_limit: 64MB", files{"gavel.yaml": settings}, "1", "12 18\n", "6\n"))
	t.Run("perl", func(t *testing.T) {
		expect(t, b.in(t).judge("perl", `my ($a, $b) = split ' ', <STDIN>; print $b - $a;`), result.Accepted)
		expect(t, b.in(t).judge("perl", `print (;`), result.CompileError, "answer.pl line 1")
	})
	t.Run("bits/stdc++.h with libc++", func(t *testing.T) {
		probe := exec.Command("clang++", "-stdlib=libc++", "-fsyntax-only", "-xc++", "-")
		if probe.Stdin = strings.NewReader("#include <vector>"); probe.Run() != nil {
			testenv.Lacks(t, "clang++ with libc++")
		}
		expect(t, b.in(t).judge("cpp", `#include <bits/stdc++.h>
			using namespace std;
			static_assert(_LIBCPP_VERSION && __cplusplus >= 202002L);
			int main() { int a, b; cin >> a >> b; cout << __gcd(a, b) * popcount(4u); }`), result.Accepted)
	})
}

func TestShimIsSeenThroughBelowAHomeFolder(t *testing.T) {
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		testenv.Lacks(t, err)
	}
	home := privateDir(t)
	testenv.Write(t, home, files{".pyenv/shims/python3": "#!/bin/sh\necho >> " + home + "/calls\nexec " + string(python) + ` "$@"`})
	if err := os.Chmod(home+"/.pyenv/shims/python3", 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", home+"/.pyenv/shims:/usr/bin:/bin")
	b := newBench(t, usualLevel(), newCourse(t, "time_limit: 5s\nmemory_limit: 64MB", nil, "1", "", "1", "2", "", "1", "3", "", "1"))
	expect(t, b.judge("python", "print(1)"), result.Accepted)
	if calls := testenv.Must(os.ReadFile(home + "/calls")); len(calls) != 1 {
		t.Errorf("the shim ran %d times", len(calls))
	}
}

// scripts/test-toolchains would prove nothing if gavel passed over the toolchain that it installed.
func TestTheToolchainUnderTest(t *testing.T) {
	prefix := os.Getenv("GAVEL_TEST_TOOLCHAIN")
	if prefix == "" {
		t.Skip("scripts/test-toolchains runs this")
	}
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		b := newBench(t, usualLevel(), newCourse(t, "time_limit: 1s\nmemory_limit: 64MB", nil))
		chain := testenv.Must(b.engine.Toolchain(t.Context(), l))
		if !strings.HasPrefix(chain.Path[0], prefix+"/") {
			t.Errorf("gavel took %s from %s", chain.Version, chain.Path[0])
		}
	})
}

func TestAnOlderToolchainIsTheJudges(t *testing.T) {
	t.Parallel()
	asking := func(version string) *course.Problem {
		settings := files{"gavel.yaml": "languages: {python: {min_version: " + version + "}}"}
		return newCourse(t, "time_limit: 5s\nmemory_limit: 64MB", settings, "1", "", "7")
	}
	b := newBench(t, usualLevel(), asking("3.0"))
	expect(t, b.judge("python", "print(7)"), result.Accepted)
	b.problem = asking("3.100")
	r := b.judgePath(writeProgram(t, "a.py", "print(7 from the future)"), nil)
	expect(t, r, result.JudgeError, "asks for 3.100 or later", "this machine has 3.", "languages.python.min_version")
}

func TestOrdinaryStudentC(t *testing.T) {
	t.Parallel()
	sources := []string{
		"#include <stdio.h>\nint main() { printf(\"%d\", (int)strlen(\"1234567\")); }",
		"#include <stdio.h>\nseven(n) { return n; }\nmain() { printf(\"%d\", seven(7)); }",
		"#include <stdio.h>\nint first(int *a) { return *a; }\n" +
			"int main() { int a[1][1] = {{7}}; printf(\"%d\", first(a)); }",
		"#include <stdio.h>\n#include <stdlib.h>\nint less(int *a, int *b) { return *a - *b; }\n" +
			"int main() { int a[] = {9, 7}; qsort(a, 2, sizeof *a, less); printf(\"%d\", *a); }",
		"#include <stdio.h>\nint main() { char end = NULL; printf(\"%d\", 7 + end); }",
		"#include <stdio.h>\nint show() { puts(\"7\"); return; }\nint main() { show(); }",
		"#include <stdio.h>\ntypedef enum { false, true } bool;\nint main() { bool b = true; printf(\"%d\", 6 + b); }",
	}
	for name, settings := range map[string]string{"c": "{}", "clang": "{tools: {cc: clang}}"} {
		t.Run(name, func(t *testing.T) {
			more := files{"gavel.yaml": "languages: {c: " + settings + "}"}
			b := newBench(t, usualLevel(), newCourse(t, "time_limit: 5s\nmemory_limit: 64MB", more, "1", "", "7"))
			for _, source := range sources {
				expect(t, b.judge("c", source), result.Accepted)
			}
			b.problem = newCourse(t, functionLimits+"int solution(int[] a)", more, "1", "[7]", "7")
			r := b.judge("c", "int solution(double *a, unsigned long n) { return 7; }")
			expect(t, r, result.CompileError, "the function is missing or has other types")
		})
	}
}

func TestHugeArraysAreExplained(t *testing.T) {
	t.Parallel()
	const use = "\nint main(int n, char **words) { a[n] = b[n + 1] = n; return a[5] + b[7]; }"
	for _, id := range []lang.ID{"c", "cpp"} {
		t.Run(string(id), func(t *testing.T) {
			b := newBench(t, usualLevel(), newCourse(t, "time_limit: 1s\nmemory_limit: 64MB", nil, "1", "", ""))
			for arrays, cause := range map[string]string{
				"int a[100000000] = {1}, b[9];":   "array with an initial value",
				"int a[900000000], b[900000000];": "arrays take more than 2 GiB",
			} {
				r := b.judge(id, arrays+use)
				expect(t, r, result.CompileError, cause)
				if told := describe(r); strings.Contains(told, "internal") || strings.Contains(told, "relocation") {
					t.Errorf("got %s", told)
				}
			}
		})
	}
}
