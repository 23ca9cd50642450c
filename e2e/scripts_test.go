package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gavel/internal/base/testenv"
)

func TestScripts(t *testing.T) {
	t.Parallel()
	dependOnSources()
	testscript.Run(t, testscript.Params{
		Dir:       "testdata/scripts",
		Setup:     setUpScript,
		Condition: scriptCondition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": scriptStatus,
			"needs":  scriptNeeds,
			"finds":  scriptFinds,
		},
	})
}

func setUpScript(env *testscript.Env) error {
	for _, name := range []string{"HOME", "GAVEL_CACHE", "GOCACHE", "XDG_CACHE_HOME"} {
		env.Setenv(name, os.Getenv(name))
	}
	env.Values["T"] = env.T()
	env.Setenv("REPO", repository)
	return os.Chmod(env.WorkDir, 0o711)
}

// scriptCondition answers [root], and [ci] for what is too slow for the quick set.
func scriptCondition(condition string) (bool, error) {
	switch condition {
	case "root":
		return os.Geteuid() == 0, nil
	case "ci":
		return testenv.InCI(), nil
	}
	return false, fmt.Errorf("unknown condition %s", condition)
}

// status N COMMAND… runs a command that must exit with N.
func scriptStatus(ts *testscript.TestScript, _ bool, args []string) {
	if got := exitStatus(ts, args[1:]); strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func exitStatus(ts *testscript.TestScript, command []string) int {
	err := ts.Exec(command[0], command[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

// finds SECONDS PATTERN COMMAND… runs a search that must print the pattern and exit with 1. It is for
// searches that spend their whole --budget, which starts small and doubles for as long as a slow machine needs.
func scriptFinds(ts *testscript.TestScript, _ bool, args []string) {
	const tries = 7
	seconds := testenv.Must(strconv.Atoi(args[0]))
	wanted := regexp.MustCompile(args[1])
	for range tries {
		status := exitStatus(ts, slices.Concat(args[2:], []string{"--budget", fmt.Sprint(seconds, "s")}))
		if status > 1 {
			ts.Fatalf("exit status %d", status)
		}
		if status == 1 && wanted.MatchString(ts.ReadFile("stdout")) {
			return
		}
		seconds *= 2
	}
	ts.Fatalf("no search found %q", wanted)
}

// needs PROGRAM… skips a script on a machine that lacks one, except in CI.
func scriptNeeds(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		_, err := exec.LookPath(program)
		if err == nil {
			continue
		}
		if testenv.InCI() {
			ts.Fatalf("%v", err)
		}
		t, _ := ts.Value("T").(testscript.T)
		t.Skip(err)
	}
}
