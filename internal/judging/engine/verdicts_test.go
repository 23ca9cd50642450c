package engine_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"gavel/internal/lang"
	"gavel/internal/report/result"
)

const verdictLimits = "time_limit: 15s\nmemory_limit: 64MB\n"

func printing(output string) string { return fmt.Sprintf("print(%q)", output) }

func TestTestlibCreditCannotBeForged(t *testing.T) {
	t.Parallel()
	// The input says what the checker prints, with the output in place of @, and its exit status.
	const checker = `
import sys
status, message = open(sys.argv[1]).read().split(" ", 1)
print(message.replace("@", open(sys.argv[2]).read()), file=sys.stderr)
sys.exit(int(status))`
	const manifest = verdictLimits + "checker: {run: check.py, convention: testlib, self_check: false}"
	for _, test := range []struct {
		name    string
		checker string
		output  string
		score   result.Points
	}{
		{name: "_pc(0)", checker: "0 partially correct (0) @", output: "\nok\npartially correct (100)", score: 0},
		{name: "_pc(1)", checker: "1 partially correct (1) @", output: "x", score: 1},
		{name: "_pc(3)", checker: "3 partially correct (3) @", output: "x", score: 3},
		{name: "_pc(7)", checker: "7 partially correct (7) @", output: "\npoints 1", score: 7},
		{name: "_pc(50)", checker: "50 partially correct (50) @", output: "x", score: 50},
		{name: "_pc(100)", checker: "100 partially correct (100) @", output: "x", score: 100},
		{name: "TESTSYS", checker: "50 partially correct (0) @", output: "\npartially correct (50)", score: 0},
		{name: "echo in a rejection", checker: "2 wrong output format @", output: "\npartially correct (2)", score: 0},
		{name: "echo before points", checker: "7 @points 0.25", output: "points 1", score: 25},
		{name: "long echo", checker: "7 points 0.25 @", output: strings.Repeat("\npoints 1", 40_000), score: 0},
		{name: "more points in the message", checker: "7 points 0.75 lost points 0.25", output: "x", score: 75},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := newCourse(t, manifest, files{"problems/p/check.py": checker}, "1", test.checker, "")
			r := newBench(t, usualLevel(), p).judge("python", printing(test.output))
			if r.Score == nil || *r.Score != test.score {
				t.Errorf("want %v points, got %s", test.score, describe(r))
			}
		})
	}
}

func TestAnEchoIsNotTheRefereesCrash(t *testing.T) {
	t.Parallel()
	const traceback = "Traceback (most recent call last):"
	const echo = `
print(said, file=sys.stderr)
assert "crash" not in said
sys.exit(1)`
	for role, reads := range map[string]string{"checker": "open(sys.argv[2])", "interactor": "sys.stdin"} {
		manifest := verdictLimits + role + ": {run: check.py, convention: testlib, self_check: false}"
		referee := "import sys\nsaid = " + reads + ".read()" + echo
		b := newBench(t, usualLevel(), newCourse(t, manifest, files{"problems/p/check.py": referee}, "1", "", ""))
		for output, want := range map[string]result.Verdict{
			traceback: result.WrongAnswer,
			traceback + "\n  File \"check.py\", line 2, in <module>\nKeyError: 1": result.WrongAnswer,
			"crash":              result.JudgeError,
			traceback + " crash": result.JudgeError,
		} {
			expect(t, b.judge("python", printing(output)), want)
		}
	}
}

func TestACheckerWhoseThreadDiesAcceptsNothing(t *testing.T) {
	t.Parallel()
	const manifest = verdictLimits + "checker: {run: check.py, convention: testlib}"
	p := newCourse(t, manifest, files{"problems/p/check.py": inPythonThread("1/0")}, "1", "", "")
	expect(t, newBench(t, usualLevel(), p).judge("python", "pass"), result.JudgeError, "threads died")
}

func TestLargeIntegersUnderATolerance(t *testing.T) {
	t.Parallel()
	const manifest = verdictLimits + "compare: {absolute: 0.01}\n"
	const large = "1000000000000000000"
	streams := newBench(t, usualLevel(), newCourse(t, manifest, nil, "1", "", large))
	for output, want := range map[string]result.Verdict{
		"1000000000000000050": result.WrongAnswer,
		large + ".02":         result.WrongAnswer,
		large + ".01":         result.Accepted,
		"1e18":                result.Accepted,
	} {
		expect(t, streams.judge("python", printing(output)), want)
	}
	function := newBench(t, usualLevel(), newCourse(t, manifest+"function: long f(int n)", nil, "1", "1", large))
	expect(t, function.judge("python", "def f(n): return 10**18 + 50"), result.WrongAnswer)
	expect(t, function.judge("python", "def f(n): return 10**18"), result.Accepted)
}

func inPythonThread(body string) string {
	return "import threading\ndef work():\n    " + body + "\nthreading.Thread(target=work).start()\n"
}

func inJavaThread(body string) string {
	return "public class Main { public static void main(String[] a) { new Thread(() -> {" + body + "}).start(); } }"
}

func TestAThreadThatDies(t *testing.T) {
	t.Parallel()
	b := newBench(t, usualLevel(), newCourse(t, verdictLimits, nil, "1", "", "3"))
	for _, test := range []struct {
		language lang.ID
		code     string
		want     result.Verdict
		word     string
	}{
		{language: "python", code: inPythonThread("[0] * 10**15"), want: result.MemoryLimit},
		{language: "python", code: inPythonThread("[][0]"), want: result.RuntimeError, word: "IndexError: index"},
		{language: "python", code: inPythonThread("print(3); [][0]"), want: result.Accepted},
		{language: "python", code: "import sys; print('MemoryError', file=sys.stderr)", want: result.WrongAnswer},
		{language: "java", code: inJavaThread("long[] n = new long[1 << 28];"), want: result.MemoryLimit},
		{language: "java", code: inJavaThread("int n = 1 / a.length;"), want: result.RuntimeError, word: "division"},
		{language: "kotlin", code: "fun main() { Thread { LongArray(1 shl 28) }.start() }", want: result.MemoryLimit},
		{
			language: "rust",
			code:     "fn main() { let _ = std::thread::spawn(|| { panic!() }).join(); }",
			want:     result.RuntimeError,
		},
	} {
		t.Run(string(test.language), func(t *testing.T) {
			skipSlowToolchain(t, test.language)
			expect(t, b.in(t).judge(test.language, test.code), test.want, test.word)
		})
	}
}

func TestAThreadThatDiesInAnInteraction(t *testing.T) {
	t.Parallel()
	p := newCourse(t, verdictLimits+"interactor: talk.c", files{"problems/p/talk.c": interactor}, "1", "x listen", "")
	b := newBench(t, usualLevel(), p)
	for body, want := range map[string]result.Verdict{
		"1/0":                             result.RuntimeError,
		"print('wrong', flush=True); 1/0": result.WrongAnswer,
		"print('right', flush=True); 1/0": result.Accepted,
	} {
		expect(t, b.judge("python", inPythonThread(body)), want)
	}
}

func TestAnInteractorThatClosesItsOutput(t *testing.T) {
	t.Parallel()
	const talk = "import os, sys\nprint(1, 2, flush=True)\nos.close(1)\nsys.exit(42 if input() == '3' else 43)"
	cases := repeated("case", sized(3, 30), "", "")
	p := newCourse(t, verdictLimits+"interactor: talk.py", files{"problems/p/talk.py": talk}, cases...)
	b := newBench(t, usualLevel(), p)
	for _, b.selection.Transcript = range []bool{false, true} {
		for last, want := range map[string]result.Verdict{
			"print(total)":                      result.Accepted,
			"print(total + 1)":                  result.WrongAnswer,
			"print(total + 1, flush=True); 1/0": result.WrongAnswer,
			"1/0":                               result.RuntimeError,
		} {
			expect(t, b.judge("python", "total = sum(map(int, open(0).read().split()))\n"+last), want)
		}
	}
}

// It is not parallel, because it counts all that the process allocates.
func TestAHugeResultCostsTheJudgeLittle(t *testing.T) {
	const manifest = "time_limit: 30s\nmemory_limit: 512MB\nfunction: int[] f(int n)\n"
	// The program writes what its driver would, in a fraction of the time.
	const program = "import os\nos.write(3, b'\\n[' + b'0,' * %d + b'0]\\n')\nos._exit(0)"
	huge := fmt.Sprintf(program, sized(5_000_000, 30_000_000))
	const checker = "import sys\nsys.exit(42 if sys.stdin.read(9) == '[1,2,3]\\n' else 43)"
	for more, word := range map[string]string{"": "far larger", "checker: check.py": "rejected by the checker"} {
		p := newCourse(t, manifest+more, files{"problems/p/check.py": checker}, "1", "1", "[1,2,3]")
		b := newBench(t, usualLevel(), p)
		expect(t, b.judge("python", "def f(n): return [1, 2.0, 3]"), result.Accepted)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		expect(t, b.judge("python", huge), result.WrongAnswer, word)
		runtime.ReadMemStats(&after)
		if grown := int64(after.HeapSys) - int64(before.HeapSys); grown > 50<<20 {
			t.Errorf("the heap grew by %d bytes", grown)
		}
	}
}
