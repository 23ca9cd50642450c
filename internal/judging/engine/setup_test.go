package engine_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }

type files = map[string]string

// A bench is an engine and a course with one problem, p.
type bench struct {
	t         testing.TB
	engine    *engine.Engine
	problem   *course.Problem
	selection plan.Selection
}

func privateDir(t testing.TB) string {
	dir := t.TempDir()
	if err := os.Chmod(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	return dir
}

// newCourse takes cases as name, input, output, name, input, output, ….
func newCourse(t testing.TB, manifest string, more files, cases ...string) *course.Problem {
	all := files{"problems/p/problem.yaml": manifest}
	maps.Copy(all, more)
	for i := 0; i < len(cases); i += 3 {
		all["testcases/p/"+cases[i]+".in"], all["testcases/p/"+cases[i]+".out"] = cases[i+1], cases[i+2]
	}
	return testenv.Must(testenv.Must(course.OpenDir(testenv.Write(t, privateDir(t), all))).Problem("p"))
}

func usualLevel() sandbox.Level {
	if runtime.GOOS != "linux" {
		return sandbox.None
	}
	return sandbox.Auto
}

func newBench(t testing.TB, level sandbox.Level, p *course.Problem) *bench {
	t.Helper()
	return newBenchWith(t, engine.Options{Sandbox: level}, p)
}

func newBenchWith(t testing.TB, options engine.Options, p *course.Problem) *bench {
	t.Helper()
	options.Secret = append(options.Secret, p.Course.Secrets()...)
	options.Reuse = max(options.Reuse, engine.ReuseBuilds)
	e, err := engine.Open(context.Background(), options)
	if err != nil {
		testenv.Lacks(t, err)
	}
	t.Cleanup(func() {
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	return &bench{t: t, engine: e, problem: p}
}

// levels lists the confining levels that this user could have.
func levels() []sandbox.Level {
	if os.Geteuid() == 0 {
		return sandbox.Confining()
	}
	return []sandbox.Level{sandbox.Namespace, sandbox.Landlock}
}

// levelsToRepeatAt is every confining level in CI, and otherwise the one that a user gets.
func levelsToRepeatAt() []sandbox.Level {
	if testenv.InCI() {
		return levels()
	}
	return []sandbox.Level{usualLevel()}
}

// sized picks a test's size for the quick set or for CI.
func sized[T any](quick, full T) T {
	if testenv.InCI() {
		return full
	}
	return quick
}

// skipSlowToolchain leaves the costliest languages to CI.
func skipSlowToolchain(t *testing.T, id lang.ID) {
	t.Helper()
	if id == "kotlin" || id == "rust" || id == "pypy" {
		testenv.OnlyInCI(t)
	}
}

// buildsQuickly reports whether the quick set can afford many programs in a language.
func buildsQuickly(id lang.ID) bool { return id == "c" || id == "python" || id == "javascript" }

// in is the bench for a subtest.
func (b *bench) in(t testing.TB) *bench {
	c := *b
	c.t = t
	return &c
}

func (b *bench) needs(id lang.ID) *lang.Language {
	b.t.Helper()
	l := testenv.Must(b.problem.Course.Languages.Lookup(string(id)))
	if _, err := b.engine.Toolchain(context.Background(), l); err != nil {
		testenv.Lacks(b.t, err)
	}
	return l
}

// judge judges source code in a language.
func (b *bench) judge(id lang.ID, code string) result.Result {
	b.t.Helper()
	l := b.needs(id)
	name := "answer" + l.Extensions[0]
	return b.judgePath(filepath.Join(testenv.Write(b.t, privateDir(b.t), files{name: code}), name), l)
}

func (b *bench) judgePath(path string, l *lang.Language) result.Result {
	b.t.Helper()
	plan := testenv.Must(plan.New(b.problem, b.selection))
	job := loadJob(plan, b.problem, path, l)
	return testenv.Must(b.engine.JudgeAll(context.Background(), plan.Store, []engine.Job{job}, nil))[0]
}

func describe(r result.Result) string {
	var s strings.Builder
	fmt.Fprintf(&s, "%s: %s %+v", r.Verdict, r.Message, r.Detail)
	for _, c := range r.Cases {
		if c.CPU != nil {
			fmt.Fprintf(&s, "\n%s %s %d ms %d KiB %s %.3000s", c.Name, c.Verdict, *c.CPU, *c.Memory, c.Message, fmt.Sprintf("%+v", c.Detail))
		}
	}
	return s.String()
}

// expect checks the verdict, and that each of words appears somewhere in the result.
func expect(t testing.TB, r result.Result, want result.Verdict, words ...string) {
	t.Helper()
	described := describe(r)
	if r.Verdict != want {
		t.Errorf("want %s, got %s", want, described)
	}
	for _, word := range words {
		if !strings.Contains(described, word) {
			t.Errorf("want %q in %s", word, described)
		}
	}
}

// expectByName checks that each case got the verdict that its name starts with.
func expectByName(t testing.TB, r result.Result) {
	t.Helper()
	for _, c := range r.Cases {
		if want, _, _ := strings.Cut(c.Name, "-"); string(c.Verdict) != want {
			t.Errorf("case %s got %s: %s", c.Name, c.Verdict, describe(result.Result{Verdict: r.Verdict, Message: r.Message, Detail: r.Detail, Cases: []result.Case{c}}))
		}
	}
}

// programs reads an archive under testdata that has a program for each extension.
func programs(name string) func(*lang.Language) string {
	archive := testenv.Must(txtar.ParseFile(filepath.Join("testdata", name+".txtar")))
	return func(l *lang.Language) string {
		for _, file := range archive.Files {
			if file.Name == l.Extensions[0] {
				return string(file.Data)
			}
		}
		panic("no program in " + l.Name)
	}
}

func eachLanguage(t *testing.T, test func(t *testing.T, l *lang.Language)) {
	for _, l := range lang.BuiltIn() {
		t.Run(string(l.ID), func(t *testing.T) {
			t.Parallel()
			skipSlowToolchain(t, l.ID)
			test(t, l)
		})
	}
}

const cHeaders = "#define _GNU_SOURCE\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>\n"

func cMain(body string) string { return cHeaders + "int main(void) {\n" + body + "\n}\n" }

func loadJob(planned *plan.Plan, p *course.Problem, path string, l *lang.Language) engine.Job {
	source, err := p.Loader(l).Load(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	return testenv.Must(planned.Loaded(path, source, err))
}
