package engine_test

import (
	"runtime"
	"testing"

	"gavel/internal/course"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// newCopyingCourse has two cases, so that the second would find anything that the first has left.
func newCopyingCourse(t *testing.T) *course.Problem {
	const binary = "\x00\xff\r\n "
	return newCourse(t, "time_limit: 15s\nmemory_limit: 512MB\ncheck: [stdout, stderr, exit, files]\n", files{
		"testcases/p/1.yaml":           `args: [in/자료, "a b", "--version * 한글"]`,
		"testcases/p/1.files/in/자료":    binary,
		"testcases/p/1.after/a b":      binary,
		"testcases/p/1.out":            "",
		"testcases/p/1.err":            "--version * 한글\n",
		"testcases/p/1.exit":           "3\r\n",
		"testcases/p/2.yaml":           "args: [x.gz, old, '']",
		"testcases/p/2.files/x.gz":     "not packed",
		"testcases/p/2.files/old":      "to be replaced",
		"testcases/p/2.after/old":      "\ufeffnot packed\r\n",
		"testcases/p/2.after/.gitkeep": "",
		"testcases/p/2.out":            "",
		"testcases/p/2.exit":           "3",
	})
}

func TestCommandsInEveryLanguage(t *testing.T) {
	b := newBench(t, usualLevel(), newCopyingCourse(t))
	copier := programs("copy")
	eachLanguage(t, func(t *testing.T, l *lang.Language) {
		expect(t, b.in(t).judge(l.ID, copier(l)), result.Accepted)
	})
}

func TestCommandsAtEveryLevel(t *testing.T) {
	all := []sandbox.Level{sandbox.None}
	if runtime.GOOS == "linux" {
		all = append(all, levels()...)
	}
	for _, level := range all {
		t.Run(string(level), func(t *testing.T) {
			t.Parallel()
			b := newBench(t, level, newCopyingCourse(t))
			copier := programs("copy")(b.needs("c"))
			expect(t, b.judge("c", copier), result.Accepted)
			expect(t, b.judge("c", cMain("return 3;")), result.WrongAnswer, "a b: there is no such file", "./main in/자료 'a b'")
			// A link or a pipe is no answer. Where the sandbox allows one, it must be neither followed nor waited for.
			for _, call := range []string{`symlink("in/자료", "a b")`, `mkfifo("a b", 0600)`} {
				r := b.judge("c", "#include <sys/stat.h>\n"+cMain(call+"; return 3;"))
				expect(t, r, result.WrongAnswer, "a b: there is no such file")
			}
		})
	}
}

// A class that agrees on a wrong answer casts doubt on the key, so different wrong files must not seem to agree.
func TestAnAnswerHashCoversTheFiles(t *testing.T) {
	t.Parallel()
	manifest := "time_limit: 5s\nmemory_limit: 64MB\ncheck: [stdout, files]"
	b := newBench(t, usualLevel(), newCourse(t, manifest, files{"testcases/p/1.after/f": "1"}, "1", "", ""))
	hashOf := func(written string) string {
		return b.judge("c", cMain(`fputs("`+written+`", fopen("f", "w"));`)).Cases[0].AnswerHash
	}
	if hashOf("2") == hashOf("3") {
		t.Error("the hashes are the same")
	}
}

func TestADeadThreadIsNoNearMiss(t *testing.T) {
	t.Parallel()
	b := newBench(t, usualLevel(), newCourse(t, "time_limit: 15s\nmemory_limit: 256MB", nil, "1", "", "Yes\n"))
	b.needs("python")
	r := b.judge("python", "import threading\nprint('YES')\nthreading.Thread(target=lambda: 1 / 0).start()\n")
	expect(t, r, result.RuntimeError, "a thread died")
	if c := r.Cases[0]; c.NearMiss != nil || c.Detail.Differences != nil {
		t.Errorf("got %+v", c)
	}
}
