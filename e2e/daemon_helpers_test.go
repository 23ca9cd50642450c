package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gavel/internal/base/testenv"
)

// A daemon is a process that runs beside a test, which ends it.
type daemon struct {
	command *exec.Cmd
	ended   chan struct{}
	mu      sync.Mutex
	said    bytes.Buffer
}

// launch starts a command with a cache and a temporary folder of its own, and any further variables.
func launch(t *testing.T, command *exec.Cmd, env ...string) *daemon {
	t.Helper()
	d := &daemon{command: command, ended: make(chan struct{})}
	own := []string{"GAVEL_CACHE=" + t.TempDir(), "TMPDIR=" + t.TempDir()}
	command.Env = slices.Concat(os.Environ(), own, env)
	command.Stdout = d
	command.Stderr = d
	// A killed process's children may hold its output open.
	command.WaitDelay = 10 * time.Second
	check(t, command.Start())
	go func() {
		_ = command.Wait()
		close(d.ended)
	}()
	t.Cleanup(func() {
		d.kill()
		if t.Failed() {
			t.Logf("%v said:\n%.3000s", command.Args, d.log())
		}
	})
	return d
}

func (d *daemon) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.said.Write(p)
}

func (d *daemon) log() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.said.String()
}

func (d *daemon) signal(signal os.Signal) { _ = d.command.Process.Signal(signal) }

func (d *daemon) kill() {
	d.signal(os.Kill)
	<-d.ended
}

func (d *daemon) hasEnded() bool {
	select {
	case <-d.ended:
		return true
	default:
		return false
	}
}

// await returns the last group of a pattern, once the daemon has said it.
func (d *daemon) await(t *testing.T, pattern string) string {
	t.Helper()
	wanted := regexp.MustCompile(pattern)
	testenv.Eventually(t, pattern, func() bool { return d.hasEnded() || wanted.MatchString(d.log()) })
	groups := wanted.FindStringSubmatch(d.log())
	if groups == nil {
		t.Fatalf("%v ended without %q", d.command.Args, pattern)
	}
	return groups[len(groups)-1]
}

// finish waits for the end.
func (d *daemon) finish(t *testing.T) outcome {
	t.Helper()
	name := strings.Join(d.command.Args, " ")
	testenv.Eventually(t, "the end of "+name, d.hasEnded)
	return outcome{
		t:       t,
		command: name,
		printed: d.log(),
		status:  d.command.ProcessState.ExitCode(),
	}
}

// untilItHits repeats a kill that came too late, since one that kills nothing tests nothing.
func untilItHits(t *testing.T, kill func() (hit bool)) {
	t.Helper()
	for range 20 {
		if kill() {
			return
		}
	}
	t.Fatal("no kill came in time")
}
