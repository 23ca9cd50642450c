// Package e2e tests the built program as its users meet it: by its commands, its output and its files.
package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gavel/internal/base/testenv"
)

// repository is the top folder, which is also the bundled course.
var repository = testenv.Must(filepath.Abs(".."))

// commands are programs that tests can run, besides gavel and those on the PATH.
var commands = map[string]func(){}

func TestMain(m *testing.M) { testscript.Main(withGavel{m}, commands) }

// withGavel builds gavel once, and runs the tests with it first on the PATH.
type withGavel struct{ *testing.M }

func (m withGavel) Run() int {
	dir := testenv.Must(os.MkdirTemp("", "gavel-e2e-"))
	defer os.RemoveAll(dir)
	if err := install(dir); err != nil {
		fmt.Fprintln(os.Stderr, "cannot build gavel:", err)
		return 1
	}
	return testenv.Main(m.M)
}

func install(dir string) error {
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", filepath.Join(dir, "gavel"), ".")
	build.Dir = repository
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	// The uid sandbox runs as another user.
	if err := os.Chmod(dir, 0o755); err != nil {
		return err
	}
	return os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// dependOnSources keeps go test from reusing a result after gavel has changed. It knows
// only of the files that a running test has looked at, and not of what TestMain built.
var dependOnSources = sync.OnceFunc(func() {
	for _, name := range []string{"main.go", "go.mod", "gavel.yaml", "action.yml"} {
		_, _ = os.Stat(filepath.Join(repository, name))
	}
	for _, name := range []string{"cmd", "internal", "judge", "problems", "reference", "testcases"} {
		_ = filepath.WalkDir(filepath.Join(repository, name), func(string, fs.DirEntry, error) error { return nil })
	}
})
