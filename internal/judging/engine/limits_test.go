package engine_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/sandbox"
	"gavel/internal/report/result"
)

const touch = `size_t n; if (scanf("%zu", &n) != 1) return 1; volatile char* p = malloc((n << 20) + 1);
	for (size_t i = 0; i < n << 20; i += 4096) p[i] = 1; puts("ok");`

func TestEachVerdict(t *testing.T) {
	t.Parallel()
	tight := newBench(t, usualLevel(), newCourse(t, "time_limit: 500ms\nmemory_limit: 64MB", nil, "sample-1", "1 2\n", "3\n"))
	roomy := newBench(t, usualLevel(), newCourse(t, "time_limit: 10s\nmemory_limit: 64MB", nil, "sample-1", "1 2\n", "3\n"))
	for _, test := range []struct {
		name, code string
		want       result.Verdict
		words      []string
	}{
		{"right", cMain(`puts("3");`), result.Accepted, nil},
		{"untidy", cMain(`fputs("debug\n", stderr); printf("\n 3  ");`), result.Accepted, nil},
		{"much debug text", cMain(`static char s[1 << 20]; memset(s, 'x', sizeof s); for (int i = 0; i < 80; i++) fwrite(s, 1, sizeof s, stderr); puts("3");`), result.Accepted, nil},
		{"system is refused softly", cMain(`if (system("true")) {} puts("3");`), result.Accepted, nil},
		{"untouched address space", cMain(`static volatile char a[1 << 30]; volatile char* p = malloc(1L << 30); a[0] = p[0] = 1; puts("3");`), result.Accepted, nil},
		{"wrong", cMain(`puts("4");`), result.WrongAnswer, []string{"differs at line 1", "Expected:3 Actual:4"}},
		{"silent", cMain(``), result.WrongAnswer, []string{"printed nothing"}},
		{"slow", cMain(`while (clock() < 20 * CLOCKS_PER_SEC) {}`), result.TimeLimit, []string{"0.5 s of CPU"}},
		{"asleep", cMain(`sleep(20);`), result.TimeLimit, []string{"asleep"}},
		{"static array", cMain(`static volatile char a[100 << 20]; for (size_t i = 0; i < sizeof a; i += 4096) a[i] = 1; puts("3");`), result.MemoryLimit, nil},
		{"absurd allocation", cMain(`volatile char* p = malloc(1L << 50); p[0] = 1; puts("3");`), result.MemoryLimit, nil},
		{"refused allocation that is survived", cMain(`void* volatile p = malloc(1L << 50); puts(p ? "4" : "3");`), result.Accepted, nil},
		{"flood", cMain(`static char s[1 << 20]; memset(s, 'x', sizeof s); for (int i = 0; i < 100; i++) fwrite(s, 1, sizeof s, stdout);`), result.OutputLimit, nil},
		{"crash", cMain(`fputs("last words\n", stderr); *(volatile int*)0 = 1;`), result.RuntimeError, []string{"segmentation fault", "last words"}},
		{"exit status", cMain(`puts("3"); return 7;`), result.RuntimeError, []string{"exit status 7"}},
		{"kills itself", "#include <signal.h>\nint main(void) { raise(SIGKILL); }", result.RuntimeError, []string{"SIGKILL"}},
		{"syntax", "int main(void) {\n  return oops;\n}\n", result.CompileError, []string{"answer.c:2:"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := roomy
			if test.want == result.TimeLimit {
				b = tight
			}
			r := b.in(t).judge("c", test.code)
			expect(t, r, test.want, test.words...)
			var wanted result.Points
			if test.want == result.Accepted {
				wanted = 100
			}
			if r.Score == nil || *r.Score != wanted {
				t.Errorf("score %v, want %v", r.Score, wanted)
			}
		})
	}
}

func TestJudgeErrorIsNoScore(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ settings, word string }{
		"missing compiler": {"c: {tools: {cc: {find: [no-such-cc], install: gcc}}}", "install the gcc package"},
		"broken flags":     {"c: {flags: --no-such-flag}", "cannot build even an empty program"},
		"broken runtime":   {"c: {run: 'sh -c \"exit 9\" {bin}/main'}", "even an empty C program fails"},
		"killed compiler":  {"c: {compile: 'sh -c \"kill -9 $$\"'}", "ended by a signal"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newCourse(t, "time_limit: 1s\nmemory_limit: 64MB", files{"gavel.yaml": "languages:\n  " + test.settings}, "1", "", "")
			b := newBench(t, usualLevel(), p)
			if name != "missing compiler" {
				b.needs("c")
			}
			r := b.judgePath(writeProgram(t, "a.c", cMain("")), nil)
			expect(t, r, result.JudgeError, test.word)
			if r.Score != nil || r.Status != result.NotJudged {
				t.Errorf("score %v, status %s", r.Score, r.Status)
			}
		})
	}
}

func within[T ~int64](t *testing.T, what string, got *T, least, most T) {
	t.Helper()
	if got == nil {
		t.Fatalf("%s was not measured", what)
	}
	if *got < least || *got > most {
		t.Errorf("%s is %d, want %d to %d", what, *got, least, most)
	}
}

func TestEveryLevelMeasuresAlike(t *testing.T) {
	t.Parallel()
	// The judge's own memory must not show in a program's.
	bloat := make([]byte, 200<<20)
	for i := range bloat {
		bloat[i] = 1
	}
	defer runtime.KeepAlive(bloat)
	for _, level := range append(levels(), sandbox.None) {
		t.Run(string(level), func(t *testing.T) {
			p := newCourse(t, "time_limit: 5s\nmemory_limit: 192MB", nil, "1", "100", "ok", "2", "0", "ok")
			b := newBenchWith(t, engine.Options{Sandbox: level, Jobs: 1}, p)
			r := b.judge("c", cMain(touch))
			expect(t, r, result.Accepted)
			within(t, "the memory of 100 MiB", r.Cases[0].Memory, 98<<10, 110<<10)
			within(t, "the memory of an empty program after it", r.Cases[1].Memory, 1, 4<<10)
			b.selection.Cases = []string{"1"}
			// A busy machine can make the loop overshoot, so the program says what its own clock shows.
			r = b.judge("c", cMain(`while (clock() < CLOCKS_PER_SEC / 2) for (volatile int i = 0; i < 100000; i++) {}
				printf("%ld", (long)(clock() / (CLOCKS_PER_SEC / 1000)));`))
			own := result.Millis(testenv.Must(strconv.Atoi(r.Cases[0].Detail.Actual)))
			within(t, "the CPU time", r.CPU, own, own*3/2)
		})
	}
}

func TestBriefPeakIsAlwaysSeen(t *testing.T) {
	t.Parallel()
	var cases []string
	for i := range sized(3, 20) {
		cases = append(cases, fmt.Sprint("MLE-", i), "200", "ok")
	}
	b := newBench(t, usualLevel(), newCourse(t, "time_limit: 5s\nmemory_limit: 192MB", nil, append(cases, "AC-under", "180", "ok")...))
	expectByName(t, b.judge("c", cMain(touch+" fflush(stdout); free((void*)p); _exit(0);")))
}

func TestInputIsNotTheProgramsMemory(t *testing.T) {
	t.Parallel()
	input := strings.Repeat("123456789\n", sized(2_000_000, 5_000_000))
	b := newBench(t, usualLevel(), newCourse(t, "time_limit: 5s\nmemory_limit: 16MB", nil, "1", input, fmt.Sprint(len(input))))
	expect(t, b.judge("c", cMain(`static char s[1 << 16]; long n = 0; for (long k; (k = read(0, s, sizeof s)) > 0;) n += k; printf("%ld\n", n);`)), result.Accepted)
}

func TestNearMissIsMarkedAndRunAgainAlone(t *testing.T) {
	t.Parallel()
	b := newBench(t, usualLevel(), newCourse(t, "time_limit: 1s\nmemory_limit: 64MB", nil, "AC-far", "100", "", "AC-near", "920", "", "TLE-near", "1050", "", "TLE-far", "5000", ""))
	r := b.judge("c", cMain(`long ms; if (scanf("%ld", &ms) != 1) return 1; while (clock() < ms * 1000) for (volatile int i = 0; i < 100000; i++) {}`))
	expectByName(t, r)
	for _, c := range r.Cases {
		if c.NearLimit != strings.HasSuffix(c.Name, "near") {
			t.Errorf("%s: near limit is %v", c.Name, c.NearLimit)
		}
	}
}

func TestFirstFailureInCaseOrderDecides(t *testing.T) {
	t.Parallel()
	p := newCourse(t, "time_limit: 2s\nmemory_limit: 64MB", nil, "10", "0 1", "", "2", "300000 0", "x", "sample", "0 0", "", "30", "0 0", "")
	b := newBenchWith(t, engine.Options{Sandbox: usualLevel(), Jobs: 4}, p)
	for rule, want := range map[result.Skip]string{
		result.SkipNone:           "sample AC,2 WA,10 RE,30 AC,",
		result.SkipAfterRejection: "sample AC,2 WA,10 SKIP,30 SKIP,",
		result.SkipDecided:        "sample AC,2 WA,10 SKIP,30 SKIP,",
	} {
		b.selection.Skip = rule
		r := b.judge("c", cMain(`int pause, status; if (scanf("%d %d", &pause, &status) != 2) return 9; usleep(pause); return status;`))
		expect(t, r, result.WrongAnswer, "wrong answer on 2")
		got := ""
		for _, c := range r.Cases {
			got += c.Name + " " + string(c.Verdict) + ","
		}
		if got != want {
			t.Errorf("skipping %q: got %s", rule, got)
		}
	}
}

func TestProcessesNeedPermission(t *testing.T) {
	t.Parallel()
	code := "import subprocess\nprint(subprocess.check_output(['echo', 'ok'], text=True))"
	for manifest, want := range map[string]result.Verdict{"": result.RuntimeError, "processes: true": result.Accepted} {
		b := newBench(t, sandbox.Auto, newCourse(t, "time_limit: 5s\nmemory_limit: 128MB\n"+manifest, nil, "1", "", "ok"))
		r := b.judge("python", code)
		expect(t, r, want)
		if want != result.Accepted {
			expect(t, r, want, "starting a process is not allowed")
		}
	}
}
