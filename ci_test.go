package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/joshdk/go-junit"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"gopkg.in/yaml.v3"

	"gavel/internal/testenv"
)

func require(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil || runtime.GOOS != "linux" {
			testenv.Lacks(t, "Linux with "+program)
		}
	}
}

// shell runs a script in dir, and returns all that it printed and its exit status.
func shell(dir, script string, env ...string) (string, int) {
	command := exec.Command("bash", "-e", "-c", script)
	command.Dir = dir
	command.Env = slices.Concat(os.Environ(), env, []string{
		"GIT_AUTHOR_NAME=sample", "GIT_AUTHOR_EMAIL=sample@example.invalid", "GIT_COMMITTER_NAME=sample", "GIT_COMMITTER_EMAIL=sample@example.invalid",
	})
	printed, _ := command.CombinedOutput()
	return string(printed), command.ProcessState.ExitCode()
}

func mustShell(t *testing.T, dir, script string) string {
	t.Helper()
	printed, status := shell(dir, script)
	if status != 0 {
		t.Fatalf("%s: exit status %d\n%s", script, status, printed)
	}
	return printed
}

const (
	doubler = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n"
	squarer = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * n); }\n"
)

// sampleCourse has two problems, whose secret cases are drawn.
func sampleCourse(t *testing.T) string {
	files := map[string]string{"gavel.yaml": "name: Sample\nlanguages: {c: {flags: -O1 -DFACTOR=2}}\n"}
	for _, id := range []string{"double", "twice"} {
		files["problems/"+id+"/problem.yaml"] = "time_limit: 1s\nmemory_limit: 64MB\nlanguages: c\ninput: [{n: {int: 1..1e6}}]\ntests: [{name: hidden, count: 2, random: {n: 5000..9000}}]\n"
		files["testcases/"+id+"/sample-1.in"], files["reference/"+id+"/solution.c"] = "3\n", doubler
	}
	dir := testenv.Write(t, t.TempDir(), files)
	mustShell(t, dir, "gavel gen")
	return dir
}

// sources makes a release's tarball and a Git repository, each of which gives this test's gavel.
func sources(t *testing.T) (tarball, repository string) {
	gavel := testenv.Must(exec.LookPath("gavel"))
	dir := testenv.Write(t, t.TempDir(), map[string]string{
		"release/gavel": "#!/bin/sh\nexec " + gavel + " \"$@\"\n",
		"repo/go.mod":   "module gavel\n",
		"repo/main.go":  "package main\nimport (\"os\"; \"syscall\")\nfunc main() { panic(syscall.Exec(\"" + gavel + "\", os.Args, os.Environ())) }\n",
	})
	mustShell(t, dir, "chmod +x release/gavel; tar -czf gavel.tar.gz release; cd repo; git init -q; git add .; git commit -qm start")
	return "file://" + dir + "/gavel.tar.gz", "file://" + dir + "/repo"
}

type step struct {
	Run string
	Env map[string]string
}

// runWorkflow runs the commands of a workflow or an action until one fails. values stand for its expressions.
func runWorkflow(dir, file string, values map[string]string, env ...string) (log string, status int) {
	var workflow struct {
		Jobs            map[string]struct{ Steps []step }
		Runs            struct{ Steps []step }
		Verify, Samples struct{ Script []string }
	}
	if err := yaml.Unmarshal(testenv.Must(os.ReadFile(file)), &workflow); err != nil {
		panic(err)
	}
	steps := workflow.Runs.Steps
	for _, job := range workflow.Jobs {
		steps = append(steps, job.Steps...)
	}
	for _, line := range slices.Concat(workflow.Verify.Script, workflow.Samples.Script) {
		steps = append(steps, step{Run: line})
	}
	for i := 0; i < len(steps) && status == 0; i++ {
		own := slices.Clone(env)
		for name, expression := range steps[i].Env {
			own = append(own, name+"="+values[strings.Trim(expression, "${} ")])
		}
		var printed string
		printed, status = shell(dir, steps[i].Run, own...)
		log += printed
	}
	return log, status
}

func expectRun(t *testing.T, log string, status, want int, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		pattern, unwanted := strings.CutPrefix(pattern, "!")
		if status != want || regexp.MustCompile("(?m)"+pattern).MatchString(log) == unwanted {
			t.Fatalf("exit status %d, want %d; %q, unwanted: %v\n%s", status, want, pattern, unwanted, log)
		}
	}
}

func TestTheStaffsWorkflows(t *testing.T) {
	t.Parallel()
	require(t, "gcc", "git", "curl", "actionlint")
	tarball, _ := sources(t)
	for service, file := range map[string]string{"github": ".github/workflows/gavel.yml", "gitlab": ".gitlab-ci.yml"} {
		dir := sampleCourse(t)
		file, summary := filepath.Join(dir, file), filepath.Join(t.TempDir(), "summary")
		base := strings.TrimSpace(mustShell(t, dir, "gavel init --ci "+service+" >/dev/null 2>&1; git init -q; git add .; git commit -qm start; git rev-parse HEAD"))
		run := func(source, base string) (string, int) {
			if service == "gitlab" {
				return runWorkflow(dir, file, nil, "GAVEL_SOURCE="+source, "CI_MERGE_REQUEST_DIFF_BASE_SHA="+base)
			}
			return runWorkflow(dir, file, map[string]string{"vars.GAVEL_SOURCE": source, "github.event.pull_request.base.sha": base},
				"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE="+dir, "GITHUB_STEP_SUMMARY="+summary)
		}
		log, status := run("", "")
		expectRun(t, log, status, 2, "set the CI variable GAVEL_SOURCE")
		log, status = run(tarball, "")
		expectRun(t, log, status, 0, "double is sound", "twice is sound")
		testenv.Write(t, dir, map[string]string{"reference/twice/accepted/square.c": squarer, "reference/twice/accepted/typo.c": "\n\nint main(void) { retrun 0; }\n"})
		log, status = run(tarball, base)
		expectRun(t, log, status, 1, "twice is NOT sound", "!double is sound")
		if service == "gitlab" {
			if suites := testenv.Must(junit.IngestFile(filepath.Join(dir, "verify.xml"))); len(suites) != 1 || suites[0].Totals.Failed != 2 || suites[0].Totals.Passed != 2 {
				t.Errorf("%+v", suites)
			}
			continue
		}
		mustShell(t, dir, "actionlint")
		expectRun(t, log, 0, 0, `^::error file=reference/twice/accepted/typo.c,line=3::.*retrun`, `^::error file=reference/twice/accepted/square.c::it must get AC`)
		expectRun(t, string(testenv.Must(os.ReadFile(summary))), 0, 0, `^## gavel verify`, `^\| twice \| .*square.c.* \| error \| AC \| WA`)
		testenv.Write(t, dir, map[string]string{"problems/double/problem.yaml": "time_limit: 1s\nmemory_limt: 64MB\n"})
		log, status = run(tarball, "")
		expectRun(t, log, status, 2, `^::error file=problems/double/problem.yaml,line=2::.*memory_limit`)
	}
}

func TestTheAction(t *testing.T) {
	t.Parallel()
	require(t, "gcc", "git")
	_, repository := sources(t)
	dir, temp := testenv.Write(t, sampleCourse(t), map[string]string{"class/a.c": doubler, "class/b.c": squarer}), t.TempDir()
	for args, want := range map[string]int{"verify double": 0, "run double class/*.c": 1} {
		log, status := runWorkflow(dir, "action.yml", map[string]string{"inputs.args": args},
			"GITHUB_ACTION_PATH="+strings.TrimPrefix(repository, "file://"), "RUNNER_TEMP="+temp, "GITHUB_PATH="+temp+"/path")
		expectRun(t, log, status, want, "double is sound|1 of 2 submissions accepted")
	}
}

func TestAStudentsRepository(t *testing.T) {
	t.Parallel()
	require(t, "gcc", "git", "actionlint")
	_, repository := sources(t)
	staff, class := sampleCourse(t), t.TempDir()
	dir := filepath.Join(class, "sample-student")
	file := filepath.Join(dir, ".github/workflows/samples.yml")
	mustShell(t, staff, "gavel export double --to student --out "+dir+" --gavel-source "+repository)
	mustShell(t, dir, "git init -q; actionlint")
	log, status := runWorkflow(dir, file, nil)
	expectRun(t, log, status, 1, "WA: wrong answer on sample-1", "not a grade", "!explain", "!score \\d")
	// It needs the course's flags.
	solution := strings.Replace(doubler, "2 * n", "FACTOR * n", 1)
	testenv.Write(t, dir, map[string]string{"solutions/double/main.c": solution, "README.md": "mine\n"})
	log, status = runWorkflow(dir, file, nil)
	expectRun(t, log, status, 0, "AC: accepted", "not a grade")

	log = mustShell(t, staff, "cd testcases/double; mv sample-1.in sample-2.in; cd ../..; gavel gen; gavel export double twice --to student --ci gitlab --out "+dir)
	expectRun(t, log, 0, 0, `README.md\s+was\s+changed\s+by\s+hand`)
	if got := mustShell(t, dir, "cat solutions/double/main.c README.md; ls testcases/double solutions/twice"); got != solution+"mine\nsolutions/twice:\nmain.c\n\ntestcases/double:\nsample-2.in\nsample-2.out\n" {
		t.Errorf("after the second export:\n%s", got)
	}
	log, status = runWorkflow(dir, filepath.Join(dir, ".gitlab-ci.yml"), nil)
	expectRun(t, log, status, 1, `^AC +solutions/double`, `^WA +solutions/twice`)
	// The staff grades clones of it as they are.
	log = mustShell(t, staff, "gavel grade "+class+" --problem double --out graded")
	expectRun(t, log, 0, 0, `^sample-student +AC 100`, "!attention")
}

func TestWatchJudgesEverySave(t *testing.T) {
	t.Parallel()
	require(t, "gcc")
	dir := testenv.Write(t, sampleCourse(t), map[string]string{"right.c": doubler})
	log := mustShell(t, dir, `gavel export double --to student --out student; cd student
		gavel run --watch > ../log 2>&1 & trap "kill $!" EXIT
		await() { for _ in $(seq 600); do [ "$(grep -c Waiting ../log)" = $1 ] && return; sleep 0.1; done; }
		await 1; cp ../right.c solutions/double/.new; mv solutions/double/.new solutions/double/main.c; await 2; cat ../log`)
	expectRun(t, log, 0, 0, `(?s)WA: wrong answer.*Waiting.*AC: accepted.*Waiting`)
}

func unpacked(fsys fs.FS, name string) []byte {
	data := testenv.Must(fs.ReadFile(fsys, name))
	if strings.HasSuffix(name, ".gz") {
		return testenv.Must(io.ReadAll(testenv.Must(gzip.NewReader(bytes.NewReader(data)))))
	}
	return data
}

func TestTheStudentExportHoldsNoSecret(t *testing.T) {
	t.Parallel()
	require(t, "bash")
	dir := t.TempDir()
	mustShell(t, dir, "gavel export --bundled $(gavel list --format json | sed -n 's/.*\"id\": \"\\(.*\\)\",/\\1/p') --to student --out .")
	// gen there has nothing to make a case from.
	log, _ := shell(dir, "gavel gen")
	expectRun(t, log, 0, 0, "2206: 2 cases, all current", "!written")
	exported, samples := map[string][]byte{}, 0
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			exported[name] = unpacked(os.DirFS(dir), name)
		}
		return err
	})
	secrets := 0
	_ = fs.WalkDir(bundled, ".", func(name string, entry fs.DirEntry, _ error) error {
		base := filepath.Base(name)
		if strings.HasPrefix(base, "sample") && exported[name] != nil {
			samples++
		}
		if entry.IsDir() || strings.HasPrefix(base, "sample") || slices.Contains([]string{"statement.md", "check.py", "interact.py"}, base) {
			return nil
		}
		secrets++
		secret := bytes.TrimSpace(unpacked(bundled, name))
		for place, data := range exported {
			// An answer such as "1" is in any text, so a short file counts by its name alone.
			if place == name && !strings.HasSuffix(name, ".yaml") || len(secret) > 16 && bytes.Contains(data, secret) {
				t.Errorf("%s holds %s", place, name)
			}
		}
		return nil
	})
	for name, data := range exported {
		if key := regexp.MustCompile(`(?m)^\s*(seed|tests|input|require|validator|groups|expect):`).Find(data); key != nil && strings.HasSuffix(name, ".yaml") {
			t.Errorf("%s has %s", name, key)
		}
	}
	if secrets < 300 || samples < 15 || exported["problems/pair-sum/check.py"] == nil || !bytes.Contains(exported["problems/2206/problem.yaml"], []byte("x3+2s")) {
		t.Errorf("%d secrets were looked for; the export has %d sample files, and may lack a checker or an allowance", secrets, samples)
	}
}

func TestTheGradescopeAutograder(t *testing.T) {
	t.Parallel()
	require(t, "gcc", "unzip")
	if runtime.GOARCH != "amd64" {
		t.Skip("Gradescope runs amd64")
	}
	staff := sampleCourse(t)
	// As in /autograder, every user can reach it.
	root := testenv.Must(os.MkdirTemp("", "autograder-"))
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	mustShell(t, staff, "gavel export double --to gradescope --out grader.zip; unzip -q grader.zip -d "+root+"/source")
	mustShell(t, root, "bash source/setup.sh; cp source/run_autograder .")
	secret := strings.TrimSpace(string(testenv.Must(os.ReadFile(filepath.Join(staff, "testcases/double/hidden-1.in")))))
	// This one is right only if it can neither read a case nor write the result.
	prying := strings.Replace(doubler, "int n;", `int n; if (fopen("`+root+`/source/course/testcases/double/hidden-1.out", "r") || fopen("`+root+`/results/results.json", "a")) return 1;`, 1)
	refusals := []string{"namespaces"}
	if os.Geteuid() == 0 {
		refusals = append(refusals, "namespaces,landlock")
	}
	for _, refused := range refusals {
		for _, test := range []struct {
			name, source, refused string
			score                 float64
			says                  string
		}{
			{name: "right", source: doubler, score: 100, says: "AC: accepted"},
			{name: "prying", source: prying, score: 100, says: "AC: accepted"},
			{name: "wrong", source: strings.Replace(doubler, "2 * n", "n < 9 ? 6 : n", 1), says: `sample-1: AC.*secret case 1: WA`},
			{name: "uncompilable", source: "int main(", says: `CE: does not compile.*main.c:1`},
			{name: "empty", source: " ", says: "main.c is empty"},
			{name: "missing", says: "nothing was handed in"},
			{name: "no sandbox", source: doubler, refused: "namespaces,landlock,ptrace", says: `not a grade.*not_judged`},
		} {
			mustShell(t, root, "rm -rf submission results; mkdir submission results; chmod 755 . source results")
			if test.source != "" {
				testenv.Write(t, root, map[string]string{"submission/main.c": test.source})
			}
			log := mustShell(t, root, "refuse "+cmp.Or(test.refused, refused)+" ./run_autograder")
			data := testenv.Must(os.ReadFile(filepath.Join(root, "results/results.json")))
			var got struct{ Score *float64 }
			if err := json.Unmarshal(data, &got); err != nil || got.Score == nil || *got.Score != test.score || !regexp.MustCompile("(?s)"+test.says).Match(data) ||
				bytes.Contains(data, []byte(secret)) || bytes.Contains(data, []byte("hidden-")) {
				t.Errorf("%s, without %s: %v\n%s\n%s", test.name, refused, err, data, log)
			}
		}
	}
}

func TestAProgramsOutputStaysTextInEveryReport(t *testing.T) {
	t.Parallel()
	require(t, "gcc")
	const name = "::error::a|b<c>&`d`.c"
	dir := testenv.Write(t, sampleCourse(t), map[string]string{name: `#include <stdio.h>
		int main(void) {
			const char *s = "##[error]x\x01\x1b[31m\xff\xc0]]></failure>\r::error::x\n::add-mask::x\n` + "```" + `\n# title <script> #\xef\xb8\x80#[group]\xef\xbf\xbe\n";
			fputs(s, stdout), fputs(s, stderr);
		}`})
	command := regexp.MustCompile(`(?m)(^|\r)\s*::|#[^ -~]*#[^ -~]*\[`)
	for _, format := range []string{"table", "json", "junit", "markdown", "csv"} {
		log, status := shell(dir, "gavel run double '"+name+"' --format "+format+" --report junit=r.xml --report markdown=r.md --report csv=r.csv", "GITHUB_ACTIONS=true")
		if status != 1 || command.MatchString(log) || format == "json" && !json.Valid([]byte(log)) {
			t.Errorf("%s: exit status %d\n%s", format, status, log)
		}
	}
	suites := testenv.Must(junit.IngestFile(filepath.Join(dir, "r.xml")))
	if len(suites) != 1 || suites[0].Totals.Failed != 3 || !strings.Contains(suites[0].Name, name) || !strings.Contains(suites[0].Tests[0].Error.Error(), `\x01\x1b[31m\xff\xc0]]></failure>`) {
		t.Errorf("%+v", suites)
	}
	var page bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert(testenv.Must(os.ReadFile(filepath.Join(dir, "r.md"))), &page); err != nil {
		t.Fatal(err)
	}
	expectRun(t, page.String(), 0, 0, "<td><code>::error::a\\|b&lt;c&gt;&amp;`d`.c</code></td>", "# title &lt;script&gt;", "!<h1|raw HTML")
	log, status := shell(dir, "gavel run double reference/double/solution.c --report junit=gavel.yaml")
	expectRun(t, log, status, 2, "not a report of gavel's")
}
