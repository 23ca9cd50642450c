package sandbox

import (
	"time"

	"golang.org/x/sys/unix"
)

// lockPatience is how long the tracer waits for threads to come to rest around one lock.
const lockPatience = 3 * time.Second

// lock lets a thread lock a file in the scratch folder, which no other run can open.
//
// Another thread could put a shared file under the same descriptor after the check. So the
// process's other threads are stopped from before the check until the kernel has looked the
// descriptor up. They go on when the tracer next waits, which passes no SIGSTOP on.
func (p *tracee) lock(tid int, r *registers) error {
	siblings := p.siblings(tid)
	if p.locksStalled || !p.stopThreads(siblings) {
		// One stall is all that a run may cost.
		p.locksStalled = true
		return p.skipCall(tid, r, unix.ENOLCK)
	}
	if !p.scratch.holds(descriptorPath(tid, *r.arg(0))) {
		p.usage.Refused = RefusedLock
		return p.skipCall(tid, r, unix.EPERM)
	}
	p.locking[tid] = true
	if err := p.ptrace(unix.PTRACE_SYSCALL, tid, 0); err != nil || len(siblings) == 0 {
		return err
	}
	// The thread stops at the call's end, or sleeps until the lock is free. If the machine is
	// too busy for either, the others must still wait: nothing that a program does can prolong this.
	for !awaitState(tid, func(state byte) bool { return state == 'S' || isAtRest(state) }) {
		continue
	}
	return nil
}

// siblings lists the threads that could change a thread's descriptors.
// One that is inside a lock cannot, since it stops at that call's end.
func (p *tracee) siblings(tid int) []int {
	var found []int
	for other, pid := range p.tasks {
		if other != tid && pid == p.tasks[tid] && !p.locking[other] {
			found = append(found, other)
		}
	}
	return found
}

// stopThreads reports whether all of the threads have stopped.
func (p *tracee) stopThreads(threads []int) bool {
	for _, tid := range threads {
		// It may be gone.
		_, _ = p.call(unix.SYS_TGKILL, uintptr(p.tasks[tid]), uintptr(tid), uintptr(unix.SIGSTOP), 0)
	}
	for _, tid := range threads {
		if !awaitState(tid, isAtRest) {
			return false
		}
	}
	return true
}

// isAtRest reports a thread that waits for the tracer, or has ended.
func isAtRest(state byte) bool { return state == 't' || state == 'Z' || state == 'X' || state == 0 }

// awaitState reports whether a thread reaches a wanted state within lockPatience.
func awaitState(tid int, wanted func(state byte) bool) bool {
	pause := unix.NsecToTimespec(int64(10 * time.Microsecond))
	for started := time.Now(); !wanted(readStatus(tid).state); {
		if time.Since(started) > lockPatience {
			return false
		}
		_ = unix.Nanosleep(&pause, nil) // A shorter pause does no harm.
	}
	return true
}
