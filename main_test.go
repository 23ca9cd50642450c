package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gavel/internal/testenv"
)

// commands are programs that scripts can run, besides those on the PATH.
var commands = map[string]func(){"gavel": main}

type withCache struct{ *testing.M }

func (m withCache) Run() int { return testenv.Main(m.M) }

func TestMain(m *testing.M) { testscript.Main(withCache{m}, commands) }

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"HOME", "GAVEL_CACHE", "GOCACHE", "XDG_CACHE_HOME"} {
				env.Setenv(name, os.Getenv(name))
			}
			env.Values["T"] = env.T()
			env.Setenv("REPO", testenv.Must(filepath.Abs(".")))
			return os.Chmod(env.WorkDir, 0o711)
		},
		Condition: func(condition string) (bool, error) {
			if condition != "root" {
				return false, fmt.Errorf("unknown condition %s", condition)
			}
			return os.Geteuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "needs": needs},
	})
}

// status N COMMAND… runs a command that must exit with N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// needs PROGRAM… skips a script on a machine that lacks one, except in CI.
func needs(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t, _ := ts.Value("T").(testscript.T)
			if testenv.InCI() {
				ts.Fatalf("%v", err)
			}
			t.Skip(err)
		}
	}
}
