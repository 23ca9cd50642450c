package sandbox

import (
	"crypto/rand"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

// A tracer is the runner on Linux. It follows a program with ptrace, which
// stops it only when a thread starts or ends, at a signal, and at the few calls
// that the filter asks about. That gives the program's own peak memory, an exact
// count of threads, and the kernel's promise to kill it if the helper dies.
type tracer struct {
	level    Level
	key      uintptr
	tid      int
	scratch  *scratch
	landlock *landlock
	// ownPeak is the helper's peak memory when it last looked.
	ownPeak unit.Bytes
}

func newTracer(level Level, s *scratch, l *landlock) (*tracer, error) {
	var random [8]byte
	_, _ = rand.Read(random[:]) // It never fails.
	t := &tracer{level: level, key: uintptr(binary.LittleEndian.Uint64(random[:])), tid: unix.Gettid(), scratch: s, landlock: l}
	return t, installFilter(level, t.key)
}

func (t *tracer) start(command *Command, fds []int) (process, error) {
	if !command.AtTerminal {
		return t.launch(command, fds)
	}
	files, own := splitTerminal(command, fds)
	terminal, err := newTerminal(files)
	if err != nil {
		return nil, fmt.Errorf("setting up the terminal: %w", err)
	}
	p, err := t.launch(command, own)
	if err != nil {
		_, _ = terminal.close() // Nothing ran at it.
		return nil, err
	}
	p.terminal = terminal
	return p, nil
}

func (t *tracer) launch(command *Command, fds []int) (*tracee, error) {
	s := &script{}
	s.add("ptrace, which gavel measures programs with", unix.SYS_PTRACE, unix.PTRACE_TRACEME)
	s.add("prctl", unix.SYS_PRCTL, unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL))
	s.add("entering the scratch folder", unix.SYS_CHDIR, s.text(t.scratch.path))
	s.passFiles(fds)
	if t.landlock != nil {
		ruleset, err := t.landlock.restrict(t, s, len(fds), command.AtTerminal)
		if err != nil {
			return nil, err
		}
		defer unix.Close(ruleset)
	}
	for _, limit := range rlimits(command.Limits) {
		s.add("setrlimit", unix.SYS_SETRLIMIT, uintptr(limit.resource), pin(s, &limit.value))
	}
	if t.level != None {
		// Under no_new_privs, not even root gets capabilities back at exec.
		header := &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
		s.add("dropping capabilities", unix.SYS_CAPSET, pin(s, header), pin(s, new([2]unix.CapUserData)))
	}
	if command.AtTerminal {
		if err := s.addTerminalFilter(); err != nil {
			return nil, err
		}
	}
	if err := s.exec(command.Args, command.Env); err != nil {
		return nil, err
	}
	started := time.Now()
	pid, err := s.run(t.key)
	// A file that the judge has just written stays open in any helper that it
	// was starting at that moment, until that helper's exec.
	for errors.Is(err, unix.ETXTBSY) && time.Since(started) < 5*time.Second {
		time.Sleep(time.Millisecond)
		pid, err = s.run(t.key)
	}
	if errors.Is(err, unix.EACCES) {
		err = fmt.Errorf("%w; if the temporary folder is mounted noexec, set TMPDIR to another", err)
	}
	if err != nil {
		return nil, err
	}
	p := newTracee(t, pid, command.Limits, started)
	p.watchesOpen = command.WatchesOpen
	return p, nil
}

// call makes a system call that the filter refuses to programs.
//
//go:uintptrescapes
func (t *tracer) call(number, a, b, c, d uintptr) (uintptr, error) {
	result, _, errno := syscall.RawSyscall6(number, a, b, c, d, 0, t.key)
	if errno != 0 {
		return 0, errno
	}
	return result, nil
}

func (t *tracer) ptrace(request, tid int, data uintptr) error {
	_, err := t.call(unix.SYS_PTRACE, uintptr(request), uintptr(tid), 0, data)
	return err
}

// peek reads the word that a ptrace request yields.
func (t *tracer) peek(request, tid int, address uintptr) (uint64, error) {
	var word uint64
	_, err := t.call(unix.SYS_PTRACE, uintptr(request), uintptr(tid), address, uintptr(unsafe.Pointer(&word)))
	return word, err
}

func registerSet[T any](t *tracer, request, tid int, set elf.NType, value *T) error {
	vector := unix.Iovec{Base: (*byte)(unsafe.Pointer(value)), Len: uint64(unsafe.Sizeof(*value))}
	_, err := t.call(unix.SYS_PTRACE, uintptr(request), uintptr(tid), uintptr(set), uintptr(unsafe.Pointer(&vector)))
	return err
}

func (t *tracer) registers(tid int) (*registers, error) {
	r := new(registers)
	return r, registerSet(t, unix.PTRACE_GETREGSET, tid, elf.NT_PRSTATUS, r)
}

func (t *tracer) setRegisters(tid int, r *registers) error {
	return registerSet(t, unix.PTRACE_SETREGSET, tid, elf.NT_PRSTATUS, r)
}

// programsOwn returns a child's ru_maxrss if it can be trusted, or else 0. The
// figure starts from the helper's peak, whose memory the child shared until exec.
func (t *tracer) programsOwn(maxRSS unit.Bytes) unit.Bytes {
	const slack = 2 * unit.MiB // The kernel's counters are approximate.
	if maxRSS > t.ownPeak+slack {
		t.ownPeak = readStatus(t.tid).peak
	}
	if maxRSS > t.ownPeak+slack {
		return maxRSS
	}
	return 0
}
