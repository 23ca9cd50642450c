package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gavel/internal/base/testenv"
)

const (
	token        = "a-token-for-these-tests"
	withToken    = "GAVEL_CREDENTIAL=" + token
	noCredential = "GAVEL_CREDENTIAL="
)

// startCoordinator starts a grading of newCourse that has the token.
func startCoordinator(t *testing.T, dir string, args ...string) *daemon {
	t.Helper()
	return launch(t, gradeCommand(dir, args...), withToken)
}

// invitation is the arguments of the command that a coordinator prints.
func (d *daemon) invitation(t *testing.T) []string {
	t.Helper()
	return strings.Fields(d.await(t, `gavel worker ([^#\n]+)[#\n]`))
}

func startWorker(t *testing.T, name string, join []string, env ...string) *daemon {
	t.Helper()
	args := slices.Concat([]string{"worker", "--jobs", "1", "--name", name}, join)
	return launch(t, commandIn(t.TempDir(), "gavel", args...), slices.Concat([]string{withToken}, env)...)
}

const anyPort = "-1"

// startServer starts a nats-server on loopback, and returns its port.
func startServer(t *testing.T, port string, args ...string) (*daemon, string) {
	t.Helper()
	require(t, "nats-server")
	args = slices.Concat([]string{"--addr", "127.0.0.1", "--port", port}, args)
	server := launch(t, exec.Command("nats-server", args...))
	server.await(t, "Server is ready")
	return server, server.await(t, `client connections on 127.0.0.1:(\d+)`)
}

var journalNote = regexp.MustCompile(`(?m)^\{"key":"\w+","sum":"\w+","value":\{"Job"`)

// recorded lists the submissions in the journal of a coordinator that grades into out.
func recorded(t *testing.T, dir string) []string {
	return journalNote.FindAllString(readJournal(t, dir, "out"), -1)
}

// A gatedClass is graded only as far as a test lets it, so that work is left for each kill on any machine.
// Every submission waits to open a named pipe, which it can only while the test has that open too.
type gatedClass struct {
	dir         string
	pipe        string
	submissions int
}

func newGatedClass(t *testing.T, students int) gatedClass {
	gate := t.TempDir()
	class := gatedClass{
		dir:         newCourse(t, 3),
		pipe:        filepath.Join(gate, "pipe"),
		submissions: 2 * students,
	}
	check(t, syscall.Mkfifo(class.pipe, 0o644))
	write(t, class.dir, files{"gavel.yaml": lines(
		"languages: {sh: {extensions: [.sh], tools: {sh: {paths: ["+gate+"]}}, run: '{sh} {main}'}}",
		"defaults: {time_limit: 3600s, memory_limit: 64MB}",
	)})
	writeClass(t, class.dir, students, ": < "+class.pipe+"\n")
	return class
}

// advance lets waiting programs through until so many more submissions are recorded.
func (c gatedClass) advance(t *testing.T, more int) {
	t.Helper()
	want := len(recorded(t, c.dir)) + more
	testenv.Eventually(t, "more results", func() bool {
		if len(recorded(t, c.dir)) >= want {
			return true
		}
		// This fails if no program is waiting.
		if pipe, err := os.OpenFile(c.pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
			pipe.Close()
		}
		return false
	})
}

// open lets every program through, until the test ends.
func (c gatedClass) open(t *testing.T) {
	pipe := testenv.Must(os.OpenFile(c.pipe, os.O_RDWR, 0))
	t.Cleanup(func() { pipe.Close() })
}

// checkOnce compares the grades with one run's, and checks that each submission was recorded once.
func (c gatedClass) checkOnce(t *testing.T) {
	t.Helper()
	grade(t, c.dir, "class.zip", "--out", "whole").exits(0)
	if got, want := read(t, c.dir, "out/grades.csv"), read(t, c.dir, "whole/grades.csv"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	records := recorded(t, c.dir)
	distinct := slices.Compact(slices.Sorted(slices.Values(records)))
	if len(records) != c.submissions || len(distinct) != c.submissions {
		t.Errorf("%d records of %d submissions, want %d", len(records), len(distinct), c.submissions)
	}
}
