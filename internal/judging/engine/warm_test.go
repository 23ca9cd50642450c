package engine_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"testing"

	"gavel/internal/base/content"
	"gavel/internal/base/testenv"
	"gavel/internal/base/unit"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

const warmLimits = "time_limit: 2s\nmemory_limit: 256MB\n"

func (b *bench) buildQuick(id lang.ID, code string) *engine.BuiltJob {
	l := b.needs(id)
	name := "answer" + l.Extensions[0]
	p := testenv.Must(plan.New(b.problem, b.selection))
	job := loadJob(p, b.problem, filepath.Join(testenv.Write(b.t, privateDir(b.t), files{name: code}), name), l)
	return testenv.Must(b.engine.BuildJob(b.t.Context(), p.Store, job)).Quickly()
}

func try(t *testing.T, built *engine.BuiltJob, input, expected string, want result.Verdict) engine.Trial {
	t.Helper()
	trial := testenv.Must(built.Try(t.Context(), content.Bytes([]byte(input+"\n")), content.Bytes([]byte(expected+"\n"))))
	if trial.Verdict != want {
		t.Errorf("on %s: want %s, got %s: %s\n%s%s", input, want, trial.Verdict, trial.Message, trial.Answer, trial.Stderr)
	}
	return trial
}

func TestTheFastPathGivesEachRunAFreshProgram(t *testing.T) {
	t.Parallel()
	counters := programs("warm")
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		if l.WarmServer() == nil {
			return
		}
		for _, level := range levelsToRepeatAt() {
			built := newBench(t, level, newCourse(t, warmLimits, nil, "1", "1", "1 1")).buildQuick(l.ID, counters(l))
			warm := 0
			for n := range 20 {
				want := result.Accepted
				if n == 13 {
					want = result.RuntimeError
				}
				if try(t, built, fmt.Sprint(n), fmt.Sprint("1 ", n), want).Warm {
					warm++
				}
			}
			// At that level a program may not open the server's pipe by its name, as a JVM must.
			if mayFallBack := level == sandbox.UID && (l.ID == "java" || l.ID == "kotlin"); warm == 0 && !mayFallBack {
				t.Errorf("%s: no run took the fast path", level)
			}
			if !testenv.InCI() || l.ID == "kotlin" {
				break
			}
		}
	})
}

func TestTheFastPathHidesNoUseOfMemory(t *testing.T) {
	t.Parallel()
	const limits = "time_limit: 2s\nmemory_limit: 32MB\n"
	for id, code := range map[lang.ID]string{
		"python": "print(len(b'x' * (int(input()) << 20)) >> 20)",
		"cpp": `#include <iostream>
#include <string>
int main() { int n; std::cin >> n; std::cout << (std::string(n << 20, 'x').rfind('x') + 1 >> 20); }`,
	} {
		b := newBench(t, usualLevel(), newCourse(t, limits, nil, "1", "1", "1"))
		built := b.buildQuick(id, code)
		try(t, built, "1", "1", result.Accepted)
		if !try(t, built, "2", "2", result.Accepted).Warm && runtime.GOOS == "linux" {
			t.Errorf("%s: a small run did not take the fast path", id)
		}
		tooMuch := fmt.Sprint(40 + int64(b.needs(id).Overhead/unit.MiB))
		try(t, built, tooMuch, tooMuch, result.MemoryLimit)
	}
}

func TestASolverReusesItsForkOnTheFastPath(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		code     string
		isReused bool
	}{
		"input and print":   {"print(input())", true},
		"buffers":           {"sys.stdout.buffer.write(sys.stdin.buffer.readline())", true},
		"closes its files":  {"out = open(1, 'w')\nout.write(open(0).read())", true},
		"replaces a stream": {"sys.stdin = open(0)\nsys.stdout = open(1, 'w')\nprint(input())", true},
		"detaches":          {"sys.stdout = type(sys.stdout)(sys.stdout.detach())\nprint(input())", true},
		"exits":             {"print(input())\nexit()", true},
		"ends the process":  {"print(input(), flush=True)\nos._exit(0)", false},
		"imports late":      {"print(__import__('json').loads(input()))", false},
		"has a thread":      {"import threading\nthreading.Thread(target=print, args=[input()]).start()", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const counts = "import os, sys\nsys.runs = getattr(sys, 'runs', 0) + 1\nos.write(2, b'again' * (sys.runs > 1))\n"
			b := newBench(t, usualLevel(), newCourse(t, warmLimits, nil, "1", "1", "1"))
			built := b.buildQuick("python", counts+test.code).QuicklyAsSolver()
			var isWarm, isReused bool
			for n := range 7 {
				trial := try(t, built, fmt.Sprint(n), fmt.Sprint(n), result.Accepted)
				isWarm = isWarm || trial.Warm
				isReused = isReused || trial.Stderr == "again"
			}
			if !isWarm || isReused != test.isReused {
				t.Errorf("on the fast path: %t; in the same fork: %t", isWarm, isReused)
			}
		})
	}
}

func TestTheFastPathTakesFunctionsAndCheckers(t *testing.T) {
	t.Parallel()
	const checker = "import sys\nif sys.stdin.read().strip() == '2': open('score.txt', 'w').write('0.5')\nsys.exit(42)"
	manifest := warmLimits + "function: int solution(int n)\nchecker: {run: check.py, self_check: false}"
	b := newBench(t, usualLevel(), newCourse(t, manifest, files{"problems/p/check.py": checker}, "1", "1", "1"))
	built := b.buildQuick("python", "def solution(n): return n")
	warm := false
	for range 3 {
		try(t, built, "2", "0", result.WrongAnswer)
		warm = try(t, built, "3", "0", result.Accepted).Warm || warm
	}
	if !warm {
		t.Error("no run took the fast path")
	}
}

func TestAProgramThatTheFastPathCannotRunLeavesIt(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		id   lang.ID
		code string
	}{
		"prints otherwise": {"python", "import sys\nprint(2 if 'gavel_warm' in sys.modules else 1)"},
		"ends the runtime": {"java", "class Main { public static void main(String[] a) { System.out.println(1); System.exit(0); } }"},
		"sees the server":  {"cpp", "#include <cstdio>\n#include <cstdlib>\nint main() { puts(getenv(\"GAVEL_WARM\") ? \"2\" : \"1\"); }"},
		"is slow":          {"python", "import sys, time\ntime.sleep(5 * ('gavel_warm' in sys.modules))\nprint(1)"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			built := newBench(t, usualLevel(), newCourse(t, warmLimits, nil, "1", "1", "1")).buildQuick(test.id, test.code)
			for range 5 {
				if try(t, built, "1", "1", result.Accepted).Warm {
					t.Error("a run's result came from the fast path")
				}
			}
		})
	}
}
