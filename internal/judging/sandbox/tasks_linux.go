package sandbox

import "golang.org/x/sys/unix"

// The kernel reports the threads' stops and ends in any order. So that the order cannot decide a verdict,
// a thread counts from before its parent goes on, and no longer once another could have joined it.
// A process's first thread counts until that process ends.

// noteChild counts the thread or process that a stopped thread has just started.
func (p *tracee) noteChild(parent int, borrows bool) {
	id, err := p.peek(unix.PTRACE_GETEVENTMSG, parent, 0)
	child := int(id)
	// Its whole life may have been reported first.
	if err != nil || !p.owns(child) {
		return
	}
	p.count(child)
	if borrows {
		_, settled := p.borrowing[child]
		p.borrowing[child] = !settled
	}
}

// owns reports whether a thread is the program's, counted yet or not.
func (p *tracee) owns(tid int) bool {
	_, known := p.tasks[tid]
	return known || tid > 0 && readStatus(tid).tracer == p.tid
}

// count adds a thread to the program's, unless it is among them, and holds the program to its limit.
func (p *tracee) count(tid int) {
	if _, known := p.tasks[tid]; known {
		return
	}
	pid := readStatus(tid).process
	if pid == 0 {
		pid = tid
	}
	p.tasks[tid] = pid
	p.noteCPU(pid)
	if len(p.tasks) > p.limits.Tasks {
		p.collectLeaving()
	}
	p.sinceRead.Tasks = max(p.sinceRead.Tasks, len(p.tasks))
	if len(p.tasks) > p.limits.Tasks && !p.killed {
		p.usage.Breach = OverTasks
		p.killed = true
	}
	if p.killed {
		p.killAll()
	}
}

// collectLeaving waits for the ends of the threads that have exited. They run none of the program's code by then.
func (p *tracee) collectLeaving() {
	for tid := range p.leaving {
		var status unix.WaitStatus
		var rusage unix.Rusage
		// One may be waiting for a sibling's crash, which in turn waits for the tracer.
		if !awaitState(tid, isAtRest) {
			return
		}
		if ended, _ := unix.Wait4(tid, &status, unix.WALL|unix.WNOHANG, &rusage); ended == tid {
			p.ended(tid, status, &rusage)
		}
	}
}
