package sandbox

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

// untraced is the runner for trusted code on macOS, and on a Linux that refuses
// ptrace. It measures the program's first process while it runs, and everything
// that this process waited for when it ends.
type untraced struct{ scratch string }

func (u untraced) start(command *Command, fds []int) (process, error) {
	files := make([]uintptr, len(fds))
	for i, fd := range fds {
		files[i] = uintptr(fd)
	}
	// The shell would report a missing program as an exit status like any other.
	if err := unix.Access(command.Args[0], unix.X_OK); err != nil {
		return nil, fmt.Errorf("starting %s: %w", command.Args[0], err)
	}
	args := append([]string{"/bin/sh", "-c", ulimitScript(command.Limits) + `exec "$@"`, "sh"}, command.Args...)
	pid, err := syscall.ForkExec(args[0], args, &syscall.ProcAttr{
		Dir: u.scratch, Env: command.Env, Files: files, Sys: &syscall.SysProcAttr{Setpgid: true},
	})
	if err != nil {
		return nil, fmt.Errorf("starting a process: %w", err)
	}
	return &processGroup{pid: pid}, nil
}

// ulimitScript sets the rlimits in a shell, since the helper must not lower its own.
func ulimitScript(l Limits) string {
	options := map[int]struct {
		flag  string
		scale uint64
	}{
		unix.RLIMIT_CORE: {"c", 512}, unix.RLIMIT_FSIZE: {"f", 512}, unix.RLIMIT_STACK: {"s", 1024},
		unix.RLIMIT_NOFILE: {"n", 1}, unix.RLIMIT_CPU: {"t", 1},
	}
	var script strings.Builder
	for _, limit := range rlimits(l) {
		option := options[limit.resource]
		fmt.Fprintf(&script, "ulimit -S -%s %d 2>/dev/null; ", option.flag, limit.value.Cur/option.scale)
	}
	return script.String()
}

type processGroup struct {
	pid   int
	ended atomic.Bool
}

func (p *processGroup) wait() (Usage, error) {
	var status unix.WaitStatus
	var rusage unix.Rusage
	_, err := unix.Wait4(p.pid, &status, 0, &rusage)
	for errors.Is(err, unix.EINTR) {
		_, err = unix.Wait4(p.pid, &status, 0, &rusage)
	}
	p.kill()
	p.ended.Store(true)
	usage := Usage{Memory: unit.Bytes(rusage.Maxrss) * maxRSSUnit}
	usage.record(status, &rusage)
	return usage, err
}

func (p *processGroup) measure() sample {
	used, _ := inspect(p.pid)
	return used
}

func (p *processGroup) read() Reading { return Reading{} }

func (p *processGroup) runnable() bool {
	_, runnable := inspect(p.pid)
	return runnable
}

func (p *processGroup) unlinkedFiles() []unix.Stat_t { return nil }

func (p *processGroup) kill() {
	if !p.ended.Load() {
		_ = unix.Kill(-p.pid, unix.SIGKILL) // The group may be empty.
	}
}

// record notes how the program's first process ended.
func (u *Usage) record(status unix.WaitStatus, rusage *unix.Rusage) {
	u.CPU = time.Duration(rusage.Utime.Nano() + rusage.Stime.Nano())
	if status.Signaled() {
		u.Signal = status.Signal()
	} else {
		u.ExitCode = status.ExitStatus()
	}
}
