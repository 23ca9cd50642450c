package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/grading/remote"
)

// A mirror is gavel's bare copy of one repository.
type mirror struct {
	dir     string
	address string
	token   remote.Token
}

// The limits of one command. A few objects can describe a tree of a billion files.
const (
	longestCommand = 10 * time.Minute
	largestOutput  = 32 * unit.MiB
)

var errTooLarge = errors.New("it is too large to read")

// settings keep the user's own from running anything, and keep the commits that a later push has overwritten.
var settings = []string{
	"core.hooksPath=/dev/null", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false", "fetch.recurseSubmodules=no",
	"log.showSignature=false", "commit.gpgSign=false", "push.gpgSign=false", "diff.renames=false", "protocol.ext.allow=never",
}

// repositoryVariable matches what would point git at another repository, or have it log the token.
var repositoryVariable = regexp.MustCompile(`^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|NAMESPACE|TRACE\w*|CURL_VERBOSE)=`)

func (m mirror) command(ctx context.Context, args ...string) *exec.Cmd {
	all := []string{"--git-dir=" + m.dir, "--no-replace-objects"}
	own := settings
	if at, _ := locate(m.address); m.token.IsSet() && strings.HasPrefix(m.address, "http") {
		// The user's helpers are off, since git would have them store the token. This one answers only for its host.
		helper := `!f() { [ "$1" != get ] || printf 'username=x-access-token\npassword=%s\n' $` + TokenVariable + `; }; f`
		own = slices.Concat(settings, []string{"credential.helper=", "credential." + at.site + ".helper=" + helper})
	}
	for _, setting := range own {
		all = append(all, "-c", setting)
	}
	command := exec.CommandContext(ctx, "git", append(all, args...)...)
	command.Env = append(slices.DeleteFunc(os.Environ(), repositoryVariable.MatchString), "LC_ALL=C", "GIT_TERMINAL_PROMPT=0",
		"GIT_AUTHOR_NAME=gavel", "GIT_AUTHOR_EMAIL=gavel@invalid", "GIT_COMMITTER_NAME=gavel", "GIT_COMMITTER_EMAIL=gavel@invalid")
	command.WaitDelay = time.Second
	return command
}

// A boundedBuffer fails once it holds largestOutput.
type boundedBuffer struct {
	data   []byte
	isFull bool
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.isFull = unit.Bytes(len(b.data)+len(p)) > largestOutput; b.isFull {
		return 0, errTooLarge
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

// run gives what a command printed, less its last newline.
func (m mirror) run(ctx context.Context, args ...string) (string, error) {
	return m.feed(ctx, nil, args...)
}

func (m mirror) feed(ctx context.Context, input []byte, args ...string) (string, error) {
	var out boundedBuffer
	err := m.stream(ctx, bytes.NewReader(input), &out, args...)
	if out.isFull {
		return "", errTooLarge
	}
	return strings.TrimSuffix(string(out.data), "\n"), err
}

// A failure is git's own, with what it said.
type failure struct{ said string }

func (f failure) Error() string { return f.said }

var (
	unreachable = regexp.MustCompile(`(?i)could not resolve|failed to connect|couldn't connect|connection (refused|timed out)|network is unreachable`)
	// passing matches what a busy host says.
	passing = regexp.MustCompile(`(?i)error: (429|5\d\d)|HTTP (429|5\d\d)|early EOF|connection reset`)
)

func (m mirror) stream(ctx context.Context, in io.Reader, out io.Writer, args ...string) error {
	limited, cancel := context.WithTimeout(ctx, longestCommand)
	defer cancel()
	var stderr boundedBuffer
	command := m.command(limited, args...)
	command.Stdin, command.Stdout, command.Stderr = in, out, &stderr
	err := command.Run()
	said := text.Clip(strings.Join(strings.Fields(m.token.Hide(string(stderr.data))), " "), 300)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // A shared SSH connection may outlive git.
		return nil
	case command.ProcessState == nil:
		return fault.Machine(fmt.Errorf("cannot start git: %w; install it", err))
	case limited.Err() != nil:
		return failure{said: "git took over " + longestCommand.String()}
	case unreachable.MatchString(said):
		return fault.Machine(fmt.Errorf("%w: %s", remote.ErrOffline, said))
	}
	return failure{said: "git says: " + said}
}

// ask runs a command that talks with the host and is safe to repeat, and waits if the host is busy.
func (m mirror) ask(ctx context.Context, args ...string) (out string, err error) {
	for wait := time.Second; ; wait *= 2 {
		out, err = m.run(ctx, args...)
		if err == nil || !passing.MatchString(err.Error()) || wait > 30*time.Second {
			return out, err
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
}

// create makes the mirror, unless it is there. The user's template, which may have hooks, is not used.
func (m mirror) create(ctx context.Context) error {
	if _, err := os.Stat(m.dir + "/objects"); err == nil {
		return nil
	}
	if err := os.MkdirAll(m.dir, 0o700); err != nil {
		return fault.Machine(err)
	}
	_, err := m.run(ctx, "init", "--quiet", "--bare", "--template=")
	return err
}

// has reports whether the mirror has a commit.
func (m mirror) has(ctx context.Context, commit string) bool {
	_, err := m.run(ctx, "cat-file", "-e", commit+"^{commit}")
	return err == nil
}

// entries splits what a command printed with -z.
func entries(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
