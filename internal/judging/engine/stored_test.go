package engine_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/sandbox"
	"gavel/internal/report/result"
)

// It is not parallel, since it changes what the process takes for its machine and its version.
func TestEachPartOfTheKeyCausesAFreshRun(t *testing.T) {
	gcc, err := exec.LookPath("gcc")
	if err != nil {
		testenv.Lacks(t, err)
	}
	t.Setenv("GAVEL_CACHE", t.TempDir())
	compiler := filepath.Join(testenv.Write(t, t.TempDir(), files{"bin/cc": "#!/bin/sh\nexec " + gcc + " \"$@\"\n"}), "bin/cc")
	if err := os.Chmod(compiler, 0o755); err != nil {
		t.Fatal(err)
	}
	const manifest = "time_limit: 1s\nmemory_limit: 64MB\n"
	start := files{
		"gavel.yaml": "languages: {c: {tools: {cc: " + compiler + "}}}\n", "problems/p/problem.yaml": manifest,
		"problems/p/check.c": "int main(void) { return 42; }\n", "testcases/p/1.in": "1\n", "testcases/p/1.out": "1\n",
		"main.c": "#include <stdio.h>\nint main(void) { puts(\"1\"); }\n",
	}
	options := engine.Options{Sandbox: usualLevel()}
	judge := func(changes files, options engine.Options) result.Case {
		all := maps.Clone(start)
		maps.Copy(all, changes)
		dir := testenv.Write(t, privateDir(t), all)
		p := testenv.Must(testenv.Must(course.OpenDir(dir)).Problem("p"))
		plan := testenv.Must(plan.New(p, plan.Selection{}))
		e := testenv.Must(engine.Open(t.Context(), options))
		defer func() { _ = e.Close() }()
		return testenv.Must(e.JudgeAll(t.Context(), plan.Store, []engine.Job{loadJob(plan, p, filepath.Join(dir, "main.c"), nil)}, nil))[0].Cases[0]
	}
	freshOnce := func(part string, changes files) {
		t.Helper()
		if first, second := judge(changes, options), judge(changes, options); first.Cached || !second.Cached || first.CPU == nil || *first.Memory != *second.Memory {
			t.Errorf("%s: first %+v, then %+v", part, first, second)
		}
	}
	freshOnce("the start", nil)
	for part, changes := range map[string]files{
		"the source":          {"main.c": start["main.c"] + "\n"},
		"the flags":           {"gavel.yaml": strings.Replace(start["gavel.yaml"], "{tools", "{flags: -O1, tools", 1)},
		"the environment":     {"gavel.yaml": strings.Replace(start["gavel.yaml"], "{tools", "{env: {A: b}, tools", 1)},
		"the time limit":      {"problems/p/problem.yaml": strings.Replace(manifest, "1s", "2s", 1)},
		"the memory limit":    {"problems/p/problem.yaml": strings.Replace(manifest, "64", "65", 1)},
		"the output limit":    {"gavel.yaml": start["gavel.yaml"] + "limits: {output: 1MB}\n"},
		"the input":           {"testcases/p/1.in": "2\n"},
		"the expected output": {"testcases/p/1.out": "2\n"},
		"the comparison":      {"problems/p/problem.yaml": manifest + "compare: lines\n"},
		"a checker":           {"problems/p/problem.yaml": manifest + "checker: check.c\n"},
		"its source":          {"problems/p/problem.yaml": manifest + "checker: check.c\n", "problems/p/check.c": "int main(void) { return 41 + 1; }\n"},
		"its arguments":       {"problems/p/problem.yaml": manifest + "checker: check.c strict\n"},
	} {
		freshOnce(part, changes)
	}
	if c := judge(files{"problems/p/problem.yaml": manifest + "title: other\npoints: 5\n"}, options); !c.Cached {
		t.Error("what cannot change a verdict caused a fresh run")
	}
	if judge(nil, engine.Options{Sandbox: usualLevel(), Reuse: engine.ReuseNothing}).Cached {
		t.Error("--no-cache took a cached result")
	}
	for verdict, changes := range map[result.Verdict]files{
		result.JudgeError: {"problems/p/problem.yaml": manifest + "checker: check.c\n", "problems/p/check.c": "int main(void) { return 5; }\n"},
		result.Accepted:   {"main.c": "#include <stdio.h>\n#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC * 0.92) {} puts(\"1\"); }\n"},
	} {
		if _, c := judge(changes, options), judge(changes, options); c.Cached || c.Verdict != verdict {
			t.Errorf("a JE or a result near the limit: %+v", c)
		}
	}
	for part, id := range map[string]*func() string{"the machine": engine.MachineID, "gavel's version": engine.GavelID} {
		own := *id
		*id = func() string { return "another" }
		freshOnce(part, nil)
		*id = own
	}
	testenv.Write(t, filepath.Dir(compiler), files{"cc": "#!/bin/sh\n# upgraded\nexec " + gcc + " \"$@\"\n"})
	freshOnce("the toolchain", nil)
	if options.Sandbox != sandbox.None {
		options.Sandbox = sandbox.None
		freshOnce("the sandbox level", nil)
	}
}
