package sandbox

import (
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Go runs no code of ours between fork and exec, and starting a second Go
// program to do that work would cost more than the rest of a run. So the work is
// written down as a script of system calls, which a few lines of assembly carry
// out in the child.

const vforkFlags = unix.CLONE_VM | unix.CLONE_VFORK | int(unix.SIGCHLD) //nolint:unused // The assembly uses it.

// step is one system call of a script. The child sets errno if the call fails.
type step struct {
	call  uintptr
	args  [5]uintptr
	errno uintptr
}

// vforkSteps starts a child that makes each call in turn, with key as the sixth
// argument, until one fails or replaces the process. It returns the child's id,
// or a negated errno.
func vforkSteps(steps *step, key uintptr) int

type script struct {
	steps []step
	names []string
	// pinned keeps what the steps point to on the heap, and alive.
	pinned []any
}

func (s *script) add(name string, call uintptr, args ...uintptr) {
	next := step{call: call}
	copy(next.args[:], args)
	s.steps, s.names = append(s.steps, next), append(s.names, name)
}

// pin returns the address of a value for use as a step's argument.
func pin[T any](s *script, value *T) uintptr {
	s.pinned = append(s.pinned, value)
	return uintptr(unsafe.Pointer(value))
}

func (s *script) text(value string) uintptr { return pin(s, &append([]byte(value), 0)[0]) }

// exec ends the script.
func (s *script) exec(args, env []string) error {
	argv, err := syscall.SlicePtrFromStrings(args)
	if err != nil {
		return err
	}
	envp, err := syscall.SlicePtrFromStrings(env)
	if err != nil {
		return err
	}
	s.add("starting "+args[0], unix.SYS_EXECVE, pin(s, argv[0]), pin(s, &argv[0]), pin(s, &envp[0]))
	return nil
}

// passFiles makes fds the child's first descriptors, and leaves the next number free.
func (s *script) passFiles(fds []int) {
	// They go by way of high numbers, because a source may be another's target.
	const staging = maxOpenFiles - maxFiles
	for i, fd := range fds {
		s.add("dup", unix.SYS_DUP3, uintptr(fd), uintptr(staging+i), unix.O_CLOEXEC)
	}
	for i := range fds {
		s.add("dup", unix.SYS_DUP3, uintptr(staging+i), uintptr(i), 0)
	}
	s.add("dup", unix.SYS_DUP3, staging, uintptr(len(fds)), 0)
	s.add("close", unix.SYS_CLOSE, uintptr(len(fds)))
}

// run starts the child. If a step fails, it reaps the child and says which.
func (s *script) run(key uintptr) (pid int, err error) {
	pid = vforkSteps(&s.steps[0], key)
	runtime.KeepAlive(s)
	if pid < 0 {
		return 0, fmt.Errorf("starting a process: %w", syscall.Errno(-pid))
	}
	for i := range s.steps {
		if errno := syscall.Errno(s.steps[i].errno); errno != 0 {
			s.steps[i].errno = 0
			_, _ = unix.Wait4(pid, nil, unix.WALL, nil)
			return 0, fmt.Errorf("%s: %w", s.names[i], errno)
		}
	}
	return pid, nil
}
