package e2e

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A timedSuite is some tests of a function, and the commands that build and run them without gavel.
type timedSuite struct {
	name, framework string
	// code ends in the start of a comment, so that each round can differ and be built anew.
	codeFile, code string
	// The file of tests is head, test for each number, and tail.
	testFile, head, test, tail string
	// once makes what a course would keep between submissions.
	once, alone string
}

const (
	timedJava   = "public class Twice { static int of(int n) { return 2 * n; } } //"
	timedHeader = "inline int twice(int n) { return 2 * n; } //"
	timedScript = "exports.twice = (n) => 2 * n; //"
	timedCatch  = `TEST_CASE("t%[1]d") { REQUIRE(twice(%[1]d) == %[1]d + %[1]d); }`
	compileCPP  = "g++ -std=gnu++17 -O2 -I. tests/test.cpp -o main "
)

var timedSuites = []timedSuite{
	{
		name: "pytest", framework: "pytest",
		codeFile: "twice.py", code: "def twice(n):\n    return 2 * n\n#",
		testFile: "test_twice.py", head: "from twice import twice",
		test:  "def test_%[1]d():\n    assert twice(%[1]d) == %[1]d + %[1]d",
		alone: "python3 -B -m pytest -q tests",
	},
	{
		name: "junit4", framework: "junit",
		codeFile: "Twice.java", code: timedJava,
		testFile: "TwiceTest.java", head: "import org.junit.*; public class TwiceTest {", tail: "}",
		test: "@Test public void t%[1]d() { Assert.assertEquals(%[1]d + %[1]d, Twice.of(%[1]d)); }",
		alone: "export CLASSPATH=/usr/share/java/junit4.jar:classes; javac -d classes Twice.java tests/*.java; " +
			"java org.junit.runner.JUnitCore TwiceTest",
	},
	{
		name: "junit5", framework: "junit",
		codeFile: "Twice.java", code: timedJava,
		testFile: "TwiceTest.java", head: "import org.junit.jupiter.api.*; class TwiceTest {", tail: "}",
		test: "@Test void t%[1]d() { Assertions.assertEquals(%[1]d + %[1]d, Twice.of(%[1]d)); }",
		alone: "export CLASSPATH=classes$(printf :%s /usr/share/java/{junit-jupiter-{api,engine,params}," +
			"junit-platform-{commons,console,engine,launcher,reporting},opentest4j*,picocli}.jar); " +
			"javac -d classes Twice.java tests/*.java; java org.junit.platform.console.ConsoleLauncher -c TwiceTest",
	},
	{
		name: "googletest", framework: "googletest",
		codeFile: "twice.h", code: timedHeader,
		testFile: "test.cpp", head: "#include <gtest/gtest.h>\n#include \"twice.h\"",
		test:  "TEST(Twice, T%[1]d) { EXPECT_EQ(twice(%[1]d), %[1]d + %[1]d); }",
		alone: compileCPP + "-lgtest_main -lgtest; ./main",
	},
	{
		name: "catch2v2", framework: "catch2",
		codeFile: "twice.h", code: timedHeader,
		testFile: "test.cpp", head: "#include <catch2/catch.hpp>\n#include \"twice.h\"", test: timedCatch,
		once:  "echo '#include <catch2/catch.hpp>' | g++ -DCATCH_CONFIG_MAIN -x c++ -c - -o catch.o",
		alone: compileCPP + "catch.o; ./main",
	},
	{
		name: "catch2v3", framework: "catch2",
		codeFile: "twice.h", code: timedHeader,
		testFile: "test.cpp", head: "#include <catch2/catch_test_macros.hpp>\n#include \"twice.h\"", test: timedCatch,
		alone: "p=${CMAKE_PREFIX_PATH:-/usr}; " + compileCPP + "-I$p/include -L$p/lib -Wl,-rpath,$p/lib -lCatch2Main -lCatch2; ./main",
	},
	{
		name: "gotest", framework: "gotest",
		codeFile: "twice.go", code: "package twice\n\nfunc Twice(n int) int { return 2 * n } //",
		testFile: "twice_test.go", head: "package twice\n\nimport \"testing\"",
		test:  "func Test%[1]d(t *testing.T) { if Twice(%[1]d) != %[1]d+%[1]d { t.Fail() } }",
		once:  "cp tests/twice_test.go .",
		alone: "go test -count=1 -vet=off twice.go twice_test.go",
	},
	{
		name: "jest", framework: "jest",
		codeFile: "twice.js", code: timedScript,
		testFile: "twice.test.js", head: `const { twice } = require("../twice");`,
		test:  `test("t%[1]d", () => expect(twice(%[1]d)).toBe(%[1]d + %[1]d));`,
		once:  "echo {} > package.json",
		alone: "jest --no-cache",
	},
	{
		name: "nodetest", framework: "nodetest",
		codeFile: "twice.js", code: timedScript,
		testFile: "twice.test.js", head: `const { twice } = require("../twice"), test = require("node:test"), assert = require("assert");`,
		test:  `test("t%[1]d", () => assert.equal(twice(%[1]d), %[1]d + %[1]d));`,
		alone: "node --test tests/twice.test.js",
	},
}

// BenchmarkSuite times gen, and a new submission from its source to its result, beside the framework alone.
func BenchmarkSuite(b *testing.B) {
	for _, s := range timedSuites {
		for _, size := range []int{50, 500} {
			b.Run(fmt.Sprint(s.name, "/", size), func(b *testing.B) { timeSuite(b, s, size) })
		}
	}
}

func timeSuite(b *testing.B, s timedSuite, size int) {
	require(b)
	tests := []string{s.head}
	for n := range size {
		tests = append(tests, fmt.Sprintf(s.test, n))
	}
	problem := "problems/twice/"
	course := write(b, b.TempDir(), files{
		"gavel.yaml":                                      "",
		problem + "problem.yaml":                          lines("time_limit: 4s", "memory_limit: 256MB", "suite: {framework: "+s.framework+"}"),
		problem + "tests/" + s.testFile:                   lines(append(tests, s.tail)...),
		"reference/twice/solution" + path.Ext(s.codeFile): s.code,
	})
	listSuite(b, course, "twice")
	work := b.TempDir()
	check(b, os.CopyFS(filepath.Join(work, "tests"), os.DirFS(filepath.Join(course, problem, "tests"))))
	shell(b, work, s.once).exits(0)

	took := map[string]time.Duration{}
	measure := func(name string, work func()) {
		started := time.Now()
		work()
		took[name] += time.Since(started)
	}
	for b.Loop() {
		now := time.Now().String()
		write(b, work, files{s.codeFile: lines(s.code + now)})
		run := []string{"run", "twice", filepath.Join(work, s.codeFile)}
		measure("passing", func() { gavel(b, course, run...).exits(0).says(fmt.Sprint(size, " of ", size)) })
		measure("passing alone", func() { shell(b, work, s.alone).exits(0) })

		write(b, work, files{s.codeFile: lines(strings.Replace(s.code, "2 * n", "2*n + n%2", 1) + now)})
		measure("failing", func() { gavel(b, course, run...).exits(1).says(fmt.Sprint(size/2, " of ", size)) })
		measure("failing alone", func() { shell(b, work, "! { "+s.alone+"; }").exits(0) })

		check(b, os.RemoveAll(filepath.Join(course, "testcases")))
		write(b, course, files{"reference/twice/solution" + path.Ext(s.codeFile): lines(s.code + "solver " + now)})
		measure("gen", func() { gavel(b, course, "gen").exits(0) })
	}
	b.ReportMetric(took["passing alone"].Seconds()/float64(b.N), "s-alone")
	b.ReportMetric(took["passing"].Seconds()/float64(b.N), "s-passing")
	b.ReportMetric(took["failing"].Seconds()/float64(b.N), "s-failing")
	b.ReportMetric(took["passing"].Seconds()/took["passing alone"].Seconds(), "x-passing")
	b.ReportMetric(took["failing"].Seconds()/took["failing alone"].Seconds(), "x-failing")
	b.ReportMetric(took["gen"].Seconds()/took["passing alone"].Seconds(), "x-gen")
}
