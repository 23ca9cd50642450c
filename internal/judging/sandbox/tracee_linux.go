package sandbox

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

const traceOptions = unix.PTRACE_O_EXITKILL | unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_TRACESECCOMP |
	unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK |
	unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_TRACEEXIT

// syscallStop is the signal of a stop at a call's end, under PTRACE_O_TRACESYSGOOD.
const syscallStop = unix.SIGTRAP | 0x80

// A tracee is a program under the tracer, with every thread and process that it starts.
type tracee struct {
	*tracer
	pid         int
	limits      Limits
	started     time.Time
	watchesOpen bool
	// terminal is nil unless the program runs at one.
	terminal *terminal

	mu sync.Mutex
	// tasks maps each live thread to its process.
	tasks map[int]int
	// leaving holds those of the threads that have exited, until their end is collected.
	leaving map[int]bool
	// cpu holds what each live process had used when last seen.
	cpu     map[int]time.Duration
	deadCPU time.Duration
	// borrowing holds the processes that still use their parent's memory, after vfork.
	borrowing map[int]bool
	// unedited holds the registers of each thread that is inside a call which the tracer changed.
	unedited map[int]*registers
	// locking holds the threads that are inside a call for a file lock.
	locking map[int]bool
	// prompting holds the threads that may be about to write a prompt to standard error.
	prompting map[int]promptStep
	shared    unit.Bytes
	usage     Usage
	// sinceRead is the next Reading so far.
	sinceRead Reading

	running, killed, sentKill, racedWrite, locksStalled bool
}

func newTracee(t *tracer, pid int, limits Limits, started time.Time) *tracee {
	return &tracee{
		tracer: t, pid: pid, limits: limits, started: started,
		tasks: map[int]int{pid: pid}, cpu: map[int]time.Duration{pid: 0}, borrowing: map[int]bool{},
		leaving:  map[int]bool{},
		unedited: map[int]*registers{}, locking: map[int]bool{}, prompting: map[int]promptStep{},
	}
}

func (p *tracee) wait() (Usage, error) {
	usage, err := p.follow()
	if p.terminal == nil {
		return usage, err
	}
	waits, terminalErr := p.terminal.close()
	usage.Waits = waits
	return usage, errors.Join(err, terminalErr)
}

// follow answers the program's stops until nothing of it is left.
func (p *tracee) follow() (Usage, error) {
	for {
		var status unix.WaitStatus
		var rusage unix.Rusage
		tid, err := unix.Wait4(-1, &status, unix.WALL, &rusage)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if errors.Is(err, unix.ECHILD) {
			break
		}
		if err == nil {
			err = p.handle(tid, status, &rusage)
		}
		// A thread can be killed between its stop and our answer.
		if err != nil && !errors.Is(err, unix.ESRCH) {
			return Usage{}, fmt.Errorf("tracing the program: %w", err)
		}
	}
	if p.racedWrite {
		removeStrays(p.started)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.usage.CPU = max(p.usage.CPU, p.deadCPU)
	return p.usage, nil
}

func (p *tracee) handle(tid int, status unix.WaitStatus, rusage *unix.Rusage) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !status.Stopped() {
		p.ended(tid, status, rusage)
		return nil
	}
	p.count(tid)
	signal, event := status.StopSignal(), int(status>>16)
	switch {
	case !p.running:
		// The first stop is exec's SIGTRAP, or the SIGSEGV of an exec that
		// could not map the program's static arrays.
		p.running = true
		if err := p.ptrace(unix.PTRACE_SETOPTIONS, tid, traceOptions); err != nil {
			return err
		}
		if signal != unix.SIGTRAP {
			p.usage.AllocationRefused = true
			return p.ptrace(unix.PTRACE_CONT, tid, uintptr(signal))
		}
	case event == unix.PTRACE_EVENT_SECCOMP:
		return p.answer(tid)
	case signal == syscallStop:
		if err := p.finishCall(tid); err != nil {
			return err
		}
	case event == unix.PTRACE_EVENT_EXIT:
		// The last moment at which the thread's memory can be asked about.
		if !p.borrowing[p.tasks[tid]] {
			peak := readStatus(tid).peak
			p.usage.Memory, p.sinceRead.Memory = max(p.usage.Memory, peak), max(p.sinceRead.Memory, peak)
		}
		p.noteCPU(p.tasks[tid])
		if p.watchesOpen && tid == p.pid {
			p.usage.LeftOpen = holdsFileIn(tid, p.scratch.path)
		}
		if tid != p.tasks[tid] {
			p.leaving[tid] = true
		}
	case event == unix.PTRACE_EVENT_CLONE, event == unix.PTRACE_EVENT_FORK, event == unix.PTRACE_EVENT_VFORK:
		p.noteChild(tid, event == unix.PTRACE_EVENT_VFORK)
	case event == unix.PTRACE_EVENT_EXEC:
		if tid == p.pid {
			p.usage.Execs++
		}
		p.borrowing[tid] = false
		delete(p.unedited, tid)
		delete(p.locking, tid)
		// A thread that calls exec takes over its leader's id.
		if former, err := p.peek(unix.PTRACE_GETEVENTMSG, tid, 0); err == nil && int(former) != tid {
			delete(p.tasks, int(former))
		}
	case event == 0 && !stops(signal):
		return p.ptrace(unix.PTRACE_CONT, tid, uintptr(signal))
	}
	return p.ptrace(unix.PTRACE_CONT, tid, 0)
}

// stops reports the signals that are never passed on. Each new thread starts with one.
func stops(signal unix.Signal) bool {
	return signal == unix.SIGSTOP || signal == unix.SIGTSTP || signal == unix.SIGTTIN || signal == unix.SIGTTOU
}

func (p *tracee) ended(tid int, status unix.WaitStatus, rusage *unix.Rusage) {
	delete(p.tasks, tid)
	delete(p.leaving, tid)
	delete(p.borrowing, tid)
	delete(p.unedited, tid)
	delete(p.locking, tid)
	delete(p.prompting, tid)
	p.deadCPU += p.cpu[tid]
	delete(p.cpu, tid)
	if status.Signaled() && status.Signal() == unix.SIGKILL && !p.killed && !p.sentKill {
		p.usage.KilledFromOutside = true
	}
	if tid != p.pid {
		return
	}
	p.usage.record(status, rusage)
	p.usage.Memory = max(p.usage.Memory, p.programsOwn(unit.Bytes(rusage.Maxrss)*unit.KiB))
	p.killAll()
}

func (p *tracee) noteCPU(pid int) { p.cpu[pid] = max(p.cpu[pid], processCPU(pid)) }

// totalCPU is the time of all processes so far, live and dead.
func (p *tracee) totalCPU() time.Duration {
	total := p.deadCPU
	for pid := range p.cpu {
		p.noteCPU(pid)
		total += p.cpu[pid]
	}
	return total
}

func (p *tracee) kill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.killAll()
}

func (p *tracee) killAll() {
	p.killed = true
	for pid := range p.cpu {
		p.noteCPU(pid)
		_, _ = p.call(unix.SYS_KILL, uintptr(pid), uintptr(unix.SIGKILL), 0, 0) // It may be gone.
	}
}

func (p *tracee) measure() sample {
	p.mu.Lock()
	defer p.mu.Unlock()
	var used sample
	var resident unit.Bytes
	measured := map[int]bool{}
	// Any live thread will do: a leader that has left shows no memory.
	for tid, pid := range p.tasks {
		if measured[pid] || p.borrowing[pid] {
			continue
		}
		if status := readStatus(tid); status.peak > 0 {
			measured[pid] = true
			resident += status.resident
			used.peak = max(used.peak, status.peak, status.pageTables)
		}
	}
	used.cpu = p.totalCPU()
	used.peak = max(used.peak, resident)
	return used
}

func (p *tracee) read() Reading {
	p.mu.Lock()
	defer p.mu.Unlock()
	reading := p.sinceRead
	reading.CPU = p.totalCPU()
	if !p.limits.Forks {
		reading.Memory = max(reading.Memory, readStatus(p.pid).peak)
	}
	reading.OnlyComputed = reading.OnlyComputed && !p.killed
	p.sinceRead = Reading{Tasks: len(p.tasks), OnlyComputed: p.level != None}
	return reading
}

func (p *tracee) runnable() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for tid := range p.tasks {
		// The parent of a vfork waits in the same state as for the disk.
		if readStatus(tid).runnable(!p.lendsMemory()) {
			return true
		}
	}
	return false
}

func (p *tracee) lendsMemory() bool {
	for _, borrowing := range p.borrowing {
		if borrowing {
			return true
		}
	}
	return false
}

func (p *tracee) unlinkedFiles() []unix.Stat_t {
	p.mu.Lock()
	defer p.mu.Unlock()
	var files []unix.Stat_t
	for pid := range p.cpu {
		files = appendUnlinked(files, pid, p.scratch.path)
	}
	return files
}
