package e2e

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// require ends a test that lacks Linux or one of the programs.
func require(t testing.TB, programs ...string) {
	t.Helper()
	dependOnSources()
	if runtime.GOOS != "linux" {
		testenv.Lacks(t, "Linux")
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			testenv.Lacks(t, err)
		}
	}
}

// step runs a subtest that the later ones build on, so its failure ends the test.
func step(t *testing.T, name string, test func(t *testing.T)) {
	t.Helper()
	if !t.Run(name, test) {
		t.FailNow()
	}
}

// quickOrFull chooses a size: a small one for the quick set, and the full one in CI.
func quickOrFull[T any](quick, full T) T {
	if testenv.InCI() {
		return full
	}
	return quick
}

// An outcome is what a command printed, and how it ended. Its checks can be chained.
type outcome struct {
	t       testing.TB
	command string
	stdout  string
	// printed is the standard output, and then the standard error.
	printed string
	status  int
}

func commandIn(dir, program string, args ...string) *exec.Cmd {
	dependOnSources()
	command := exec.Command(program, args...)
	command.Dir = dir
	return command
}

func run(t testing.TB, command *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	command.Stdout = &stdout
	command.Stderr = &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{
		t:       t,
		command: strings.Join(command.Args, " "),
		stdout:  stdout.String(),
		printed: stdout.String() + stderr.String(),
		status:  command.ProcessState.ExitCode(),
	}
}

// gavel runs the built program in dir.
func gavel(t testing.TB, dir string, args ...string) outcome {
	t.Helper()
	return run(t, commandIn(dir, "gavel", args...))
}

var gitIdentity = []string{
	"GIT_AUTHOR_NAME=sample",
	"GIT_AUTHOR_EMAIL=sample@example.invalid",
	"GIT_COMMITTER_NAME=sample",
	"GIT_COMMITTER_EMAIL=sample@example.invalid",
}

// shell runs a script in dir, with any further variables.
func shell(t testing.TB, dir, script string, env ...string) outcome {
	t.Helper()
	command := commandIn(dir, "bash", "-e", "-c", script)
	command.Env = slices.Concat(os.Environ(), env, gitIdentity)
	return run(t, command)
}

// exits ends the test unless the command had this exit status.
func (o outcome) exits(status int) outcome {
	o.t.Helper()
	if o.status != status {
		o.t.Fatalf("%s: exit status %d, want %d\n%.5000s", o.command, o.status, status, o.printed)
	}
	return o
}

// words is what was printed, with one space between words, so that a phrase may be wrapped or in columns.
func (o outcome) words() string { return strings.Join(strings.Fields(o.printed), " ") }

func (o outcome) says(phrases ...string) outcome {
	o.t.Helper()
	contains(o.t, o.words(), phrases...)
	return o
}

func (o outcome) omits(phrases ...string) outcome {
	o.t.Helper()
	omits(o.t, o.words(), phrases...)
	return o
}

func (o outcome) matches(patterns ...string) outcome {
	o.t.Helper()
	matches(o.t, o.printed, patterns...)
	return o
}

// decode reads the standard output as JSON.
func (o outcome) decode(into any) {
	o.t.Helper()
	decode(o.t, o.stdout, into)
}

func decode(t testing.TB, text string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatalf("%v in: %.3000s", err, text)
	}
}

func contains(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("want %q in: %.3000s", phrase, text)
		}
	}
}

func omits(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("want no %q in: %.3000s", phrase, text)
		}
	}
}

// matches takes regular expressions, in which ^ and $ are the ends of a line.
func matches(t testing.TB, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			t.Errorf("want a match of %q in: %.3000s", pattern, text)
		}
	}
}

// files holds texts by their paths.
type files = map[string]string

// write makes files below dir, which it returns.
func write(t testing.TB, dir string, texts files) string {
	t.Helper()
	return testenv.Write(t, dir, texts)
}

func read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// readTree reads every file below a folder.
func readTree(t testing.TB, path ...string) files {
	t.Helper()
	dir := filepath.Join(path...)
	found := files{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[name] = read(t, dir, name)
		}
		return err
	}))
	return found
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lines joins its arguments, each with a newline.
func lines(each ...string) string { return strings.Join(each, "\n") + "\n" }
