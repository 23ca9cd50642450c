package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/joshdk/go-junit"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"gopkg.in/yaml.v3"

	"gavel/internal/base/testenv"
)

const (
	doubler = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n"
	squarer = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * n); }\n"
)

// newDrawnCourse has the problems double and twice, in C, whose secret cases are drawn.
func newDrawnCourse(t *testing.T) string {
	t.Helper()
	require(t, "gcc")
	course := files{"gavel.yaml": lines("name: Sample", "languages: {c: {flags: -O1 -DFACTOR=2}}")}
	for _, id := range []string{"double", "twice"} {
		course["problems/"+id+"/problem.yaml"] = lines(
			"time_limit: 1s",
			"memory_limit: 64MB",
			"languages: c",
			"input: [{n: {int: 1..1e6}}]",
			"tests: [{name: hidden, count: 2, random: {n: 5000..9000}}]",
		)
		course["testcases/"+id+"/sample-1.in"] = "3\n"
		course["reference/"+id+"/solution.c"] = doubler
	}
	dir := write(t, t.TempDir(), course)
	gavel(t, dir, "gen").exits(0)
	return dir
}

// releaseTarball gives the address of an archive whose gavel starts this test's.
func releaseTarball(t *testing.T) string {
	built := testenv.Must(exec.LookPath("gavel"))
	dir := write(t, t.TempDir(), files{"release/gavel": lines("#!/bin/sh", "exec "+built+` "$@"`)})
	shell(t, dir, "chmod +x release/gavel; tar -czf gavel.tar.gz release").exits(0)
	return "file://" + dir + "/gavel.tar.gz"
}

// sourceRepository gives the folder of a Git repository whose program starts this test's gavel.
func sourceRepository(t *testing.T) string {
	built := testenv.Must(exec.LookPath("gavel"))
	dir := write(t, t.TempDir(), files{
		"go.mod": "module gavel\n",
		"main.go": lines(
			"package main",
			`import ("os"; "syscall")`,
			fmt.Sprintf("func main() { panic(syscall.Exec(%q, os.Args, os.Environ())) }", built),
		),
	})
	shell(t, dir, "git init -q; git add .; git commit -qm start").exits(0)
	return dir
}

type workflowStep struct {
	Run string
	Env map[string]string
}

// readSteps reads a workflow for GitHub or GitLab, or an action.
func readSteps(t *testing.T, file string) []workflowStep {
	var workflow struct {
		Jobs    map[string]struct{ Steps []workflowStep }
		Runs    struct{ Steps []workflowStep }
		Verify  struct{ Script []string }
		Samples struct{ Script []string }
	}
	check(t, yaml.Unmarshal([]byte(read(t, file)), &workflow))
	steps := workflow.Runs.Steps
	for _, job := range workflow.Jobs {
		steps = append(steps, job.Steps...)
	}
	for _, line := range slices.Concat(workflow.Verify.Script, workflow.Samples.Script) {
		steps = append(steps, workflowStep{Run: line})
	}
	return steps
}

// runWorkflow runs a workflow's commands until one fails. values stand for its expressions.
func runWorkflow(t *testing.T, dir, file string, values map[string]string, env ...string) outcome {
	t.Helper()
	whole := outcome{t: t, command: file}
	for _, next := range readSteps(t, file) {
		own := slices.Clone(env)
		for name, expression := range next.Env {
			own = append(own, name+"="+values[strings.Trim(expression, "${} ")])
		}
		ran := shell(t, dir, next.Run, own...)
		whole.printed += ran.printed
		whole.status = ran.status
		if ran.status != 0 {
			break
		}
	}
	return whole
}

// A pipeline runs a course's workflow with a source of gavel, and with a pull request's base if there is one.
type pipeline func(t *testing.T, source, base string) outcome

// checkStaffWorkflow does what is the same on both services. It leaves the problem twice unsound.
func checkStaffWorkflow(t *testing.T, dir, service string, runPipeline pipeline) (unsoundLog string) {
	require(t, "git", "curl")
	tarball := releaseTarball(t)
	gavel(t, dir, "init", "--ci", service).exits(0)
	committed := shell(t, dir, "git init -q; git add .; git commit -qm start; git rev-parse HEAD").exits(0)
	base := strings.TrimSpace(committed.stdout)

	step(t, "it asks for a source of gavel", func(t *testing.T) {
		runPipeline(t, "", "").exits(2).says("set the CI variable GAVEL_SOURCE")
	})
	step(t, "a push verifies every problem", func(t *testing.T) {
		runPipeline(t, tarball, "").exits(0).says("double is sound", "twice is sound")
	})
	step(t, "a pull request verifies what it changes", func(t *testing.T) {
		write(t, dir, files{
			"reference/twice/accepted/square.c": squarer,
			"reference/twice/accepted/typo.c":   "\n\nint main(void) { retrun 0; }\n",
		})
		verified := runPipeline(t, tarball, base).exits(1)
		verified.says("twice is NOT sound").omits("double is sound")
		unsoundLog = verified.printed
	})
	return unsoundLog
}

func TestTheStaffsWorkflowOnGitLab(t *testing.T) {
	t.Parallel()
	dir := newDrawnCourse(t)
	checkStaffWorkflow(t, dir, "gitlab", func(t *testing.T, source, base string) outcome {
		file := filepath.Join(dir, ".gitlab-ci.yml")
		return runWorkflow(t, dir, file, nil, "GAVEL_SOURCE="+source, "CI_MERGE_REQUEST_DIFF_BASE_SHA="+base)
	})
	t.Run("the JUnit report counts the failures", func(t *testing.T) {
		suites := testenv.Must(junit.IngestFile(filepath.Join(dir, "verify.xml")))
		if len(suites) != 1 || suites[0].Totals.Failed != 2 || suites[0].Totals.Passed != 2 {
			t.Errorf("%+v", suites)
		}
	})
}

func TestTheStaffsWorkflowOnGitHub(t *testing.T) {
	t.Parallel()
	dir := newDrawnCourse(t)
	summary := filepath.Join(t.TempDir(), "summary")
	runPipeline := func(t *testing.T, source, base string) outcome {
		values := map[string]string{
			"vars.GAVEL_SOURCE":                  source,
			"github.event.pull_request.base.sha": base,
		}
		env := []string{"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + dir, "GITHUB_STEP_SUMMARY=" + summary}
		return runWorkflow(t, dir, filepath.Join(dir, ".github/workflows/gavel.yml"), values, env...)
	}
	log := checkStaffWorkflow(t, dir, "github", runPipeline)

	t.Run("it passes actionlint", func(t *testing.T) {
		require(t, "actionlint")
		shell(t, dir, "actionlint").exits(0)
	})
	t.Run("wrong solutions are annotated", func(t *testing.T) {
		matches(t, log,
			`^::error file=reference/twice/accepted/typo.c,line=3::.*retrun`,
			`^::error file=reference/twice/accepted/square.c::it must get AC`,
		)
	})
	t.Run("the summary has the table", func(t *testing.T) {
		matches(t, read(t, summary), `^## gavel verify`, `^\| twice \| .*square.c.* \| error \| AC \| WA`)
	})
	t.Run("a mistake in a manifest is annotated", func(t *testing.T) {
		write(t, dir, files{"problems/double/problem.yaml": lines("time_limit: 1s", "memory_limt: 64MB")})
		verified := runPipeline(t, releaseTarball(t), "").exits(2)
		verified.matches(`^::error file=problems/double/problem.yaml,line=2::.*memory_limit`)
	})
}

func TestTheAction(t *testing.T) {
	t.Parallel()
	require(t, "git")
	dir := write(t, newDrawnCourse(t), files{"class/a.c": doubler, "class/b.c": squarer})
	temp := t.TempDir()
	env := []string{"GITHUB_ACTION_PATH=" + sourceRepository(t), "RUNNER_TEMP=" + temp, "GITHUB_PATH=" + temp + "/path"}
	runAction := func(t *testing.T, args string) outcome {
		values := map[string]string{"inputs.args": args}
		return runWorkflow(t, dir, filepath.Join(repository, "action.yml"), values, env...)
	}
	t.Run("it passes with gavel", func(t *testing.T) {
		runAction(t, "verify double").exits(0).says("double is sound")
	})
	t.Run("it expands patterns, and fails with gavel", func(t *testing.T) {
		runAction(t, "run double class/*.c").exits(1).says("1 of 2 submissions accepted")
	})
}

func TestAProgramsOutputStaysTextInEveryReport(t *testing.T) {
	t.Parallel()
	const name = "::error::a|b<c>&`d`.c"
	const source = `#include <stdio.h>
		int main(void) {
			const char *s = "##[error]x\x01\x1b[31m\xff\xc0]]></failure>\r::error::x\n::add-mask::x\n"
				"` + "```" + `\n# title <script> #\xef\xb8\x80#[group]\xef\xbf\xbe\n";
			fputs(s, stdout), fputs(s, stderr);
		}`
	const reports = " --report junit=r.xml --report markdown=r.md --report csv=r.csv"
	dir := write(t, newDrawnCourse(t), files{name: source})
	workflowCommand := regexp.MustCompile(`(?m)(^|\r)\s*::|#[^ -~]*#[^ -~]*\[`)

	for _, format := range []string{"table", "json", "junit", "markdown", "csv"} {
		step(t, format+" holds no workflow command", func(t *testing.T) {
			script := "gavel run double '" + name + "' --format " + format + reports
			log := shell(t, dir, script, "GITHUB_ACTIONS=true").exits(1).printed
			if workflowCommand.MatchString(log) {
				t.Error(log)
			}
			if format == "json" && !json.Valid([]byte(log)) {
				t.Errorf("this is not JSON:\n%s", log)
			}
		})
	}
	t.Run("the JUnit file can be read", func(t *testing.T) {
		suites := testenv.Must(junit.IngestFile(filepath.Join(dir, "r.xml")))
		if len(suites) != 1 || suites[0].Totals.Failed != 3 {
			t.Fatalf("%+v", suites)
		}
		contains(t, suites[0].Name, name)
		contains(t, suites[0].Tests[0].Error.Error(), `\x01\x1b[31m\xff\xc0]]></failure>`)
	})
	t.Run("the Markdown file gains no markup", func(t *testing.T) {
		var page bytes.Buffer
		markdown := goldmark.New(goldmark.WithExtensions(extension.GFM))
		check(t, markdown.Convert([]byte(read(t, dir, "r.md")), &page))
		contains(t, page.String(), "<td><code>::error::a|b&lt;c&gt;&amp;`d`.c</code></td>", "# title &lt;script&gt;")
		omits(t, page.String(), "<h1", "raw HTML")
	})
	t.Run("a report replaces no other file", func(t *testing.T) {
		judged := gavel(t, dir, "run", "double", "reference/double/solution.c", "--report", "junit=gavel.yaml")
		judged.exits(2).says("not a report of gavel's")
	})
}
