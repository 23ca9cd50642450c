package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// echoBench has ten cases, whose answers are their inputs: 0 to 9.
func echoBench(t *testing.T, options engine.Options) *bench {
	var cases []string
	for n := range 10 {
		cases = append(cases, fmt.Sprint(n), fmt.Sprintln(n), fmt.Sprintln(n))
	}
	b := newBenchWith(t, options, newCourse(t, "time_limit: 2s\nmemory_limit: 128MB\n", nil, cases...))
	b.selection.Skip = result.SkipNone
	return b
}

func verdictsOf(r result.Result) (verdicts []result.Verdict) {
	for _, c := range r.Cases {
		verdicts = append(verdicts, c.Verdict)
	}
	return verdicts
}

// An echo program has n and isWarm, and runs one more statement before it prints n.
var echoes = map[lang.ID]string{
	"python": "import os, sys, time\nn = int(input())\nisWarm = 'gavel_warm' in sys.modules\n%s\nprint(n)",
	"javascript": `let n = Number(require("fs").readFileSync(0, "utf8"));
const isWarm = process.listenerCount("beforeExit") > 0;
%s
console.log(n);`,
	"java": `public class Main { public static void main(String[] a) throws Exception {
int n = new java.util.Scanner(System.in).nextInt();
boolean isWarm = Main.class.getClassLoader() != ClassLoader.getSystemClassLoader();
%s
System.out.println(n); } }`,
}

func TestAStartedRuntimePassesCases(t *testing.T) {
	t.Parallel()
	for id, statement := range map[lang.ID]string{
		"python":     "if n > 0 and not isWarm: n = -1",
		"javascript": "if (n > 0 && !isWarm) n = -1;",
		"java":       "if (n > 0 && !isWarm) n = -1;",
	} {
		code := fmt.Sprintf(echoes[id], statement)
		// A busy machine may leave any case to an ordinary run.
		b := echoBench(t, engine.Options{Sandbox: sandbox.Namespace})
		if !slices.ContainsFunc([]int{1, 2, 3, 4, 5}, func(int) bool {
			return slices.Contains(verdictsOf(b.judge(id, code))[1:], result.Accepted)
		}) {
			t.Errorf("%s: no case passed on a started runtime", id)
		}
		if r := echoBench(t, engine.Options{Sandbox: sandbox.Namespace, Cold: true}).judge(id, code); r.Count(result.Is(result.Accepted)) != 1 {
			t.Errorf("%s, cold: got %s", id, describe(r))
		}
	}
}

func TestContainmentOnAStartedRuntime(t *testing.T) {
	if usualLevel() == sandbox.None {
		t.Skip("no runtime is started without a sandbox")
	}
	t.Parallel()
	const ok, wa, re, mle = result.Accepted, result.WrongAnswer, result.RuntimeError, result.MemoryLimit
	for _, test := range []struct {
		name      string
		id        lang.ID
		statement string
		// want is the verdict on case 7. The others pass.
		want result.Verdict
	}{
		{"forks", "python", "if n == 7 and os.fork() == 0: os._exit(0)", re},
		{"signals the server", "python", "if n == 7: os.kill(os.getppid(), 18)", re},
		{"opens a socket", "python", "if n == 7: __import__('socket').socket()", re},
		{"uses memory", "python", "if n == 7: b'x' * (150 << 20)", mle},
		{"starts threads", "python", "if n == 7:\n for _ in range(64): __import__('_thread').start_new_thread(time.sleep, (9,))", re},
		{"leaves a file", "python", "if n == 6: open('note', 'w')\nif n == 7: open('note')", re},
		{"leaves a value", "python", "if n == 6: os.note = 1\nif n == 7: os.note", re},
		{"answers for the server", "python", "if n == 7: print(n, flush=True); os.write(4, bytes(2))", re},
		{"fails after its answer", "python", "if n == 7: print(n); sys.exit(3)", re},
		{"is right only there, and differs at first", "python", "if n == 0 and isWarm: print()\nif n == 7 and not isWarm: n = 0", wa},
		{"is right only there, and differs later", "python", "if n == 9 and isWarm or n == 7 and not isWarm: n = 0", wa},
		{"is slow there", "python", "if isWarm and n == 7: time.sleep(9)", ok},
		{"takes its output apart", "python", "if n == 7: print(n); sys.stdout.detach(); exit()", re},
		{"prints after its exit", "javascript", "if (n == 7) try { process.exit(0); } finally { require('fs').writeSync(1, '7'); }", wa},
		{"catches its exit", "javascript", "if (n == 7) try { process.exit(1); } catch (_) { process.exitCode = 0; }", re},
		{"fails as it exits", "javascript", "if (n == 7) process.on('exit', () => process.exit(1));", re},
		{"may hash by identity", "java", "java.util.Set<Main> s = new java.util.HashSet<>(); if (n == 7 && !isWarm) n = 0;", wa},
		{"prints as it is freed", "python", "class A:\n def __del__(self): print(1)\nif n == 7: a = A()", wa},
		{"prints as a generator ends", "python", "def g():\n try: yield\n finally: print(1)\nif n == 7: a = g(); next(a)", wa},
		{"prints before it exits", "javascript", "if (n == 7) process.once('beforeExit', () => console.log(1));", wa},
		{"prints as it shuts down", "java", "if (n == 7) Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(1)));", wa},
		{"leaves a method", "javascript", "if (n == 6) Array.prototype.note = () => 1; if (n == 7) [].note();", re},
		{"leaves a global", "javascript", "if (n == 6) note = 1; if (n == 7) note;", re},
		{"starts a process", "javascript", "if (n == 7) require('child_process').execSync('true');", re},
		{"leaves a property", "java", `if (n == 6) System.setProperty("note", ""); if (n == 7) System.getProperty("note").length();`, re},
		{"does not flush", "java", `if (n == 7) { System.out.write('7'); return; }`, wa},
		{"exits", "java", `if (n == 7) { System.out.println(n); System.exit(0); }`, ok},
	} {
		t.Run(string(test.id)+" "+test.name, func(t *testing.T) {
			if test.id == "java" {
				testenv.OnlyInCI(t)
			}
			t.Parallel()
			want := slices.Repeat([]result.Verdict{ok}, 10)
			want[7] = test.want
			options := []engine.Options{{Sandbox: usualLevel()}, {Sandbox: usualLevel(), Cold: true}, {Sandbox: sandbox.Landlock}}
			options = options[:sized(1, len(options))]
			for _, each := range options {
				if r := echoBench(t, each).judge(test.id, strings.Replace(echoes[test.id], "%s", test.statement, 1)); !slices.Equal(verdictsOf(r), want) {
					t.Errorf("with %+v: got %s", each, describe(r))
				}
			}
		})
	}
}
