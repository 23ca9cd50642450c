package sandbox

import (
	"syscall"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

// answer decides a call that the filter asked about, and lets the thread go on.
func (p *tracee) answer(tid int) error {
	q, err := p.peek(unix.PTRACE_GETEVENTMSG, tid, 0)
	if err != nil {
		return err
	}
	if question(q) == askProcess && p.limits.Forks && p.tasks[tid] == p.pid && len(p.cpu) == 1 {
		return p.ptrace(unix.PTRACE_CONT, tid, 0)
	}
	p.sinceRead.OnlyComputed = p.sinceRead.OnlyComputed && question(q) == askLargeMemory
	r, err := p.registers(tid)
	if err != nil {
		return err
	}
	resume := unix.PTRACE_CONT
	var refusal syscall.Errno
	switch question(q) {
	case askProcess:
		if !p.limits.Processes {
			p.usage.ProcessRefused, refusal = true, unix.EPERM
		}
	case askSignal:
		refusal = p.checkSignal(r)
	case askWrite:
		return p.makeEdited(tid, r, p.checkWrite)
	case askLink:
		return p.makeEdited(tid, r, p.checkLink)
	case askAttributes:
		return p.skipCall(tid, r, p.checkAttributes(tid, r))
	case askLock:
		return p.lock(tid, r)
	case askInput:
		return p.answerInput(tid, r)
	case askTerminalMode:
		return p.skipCall(tid, r, p.setTerminalMode(tid, r))
	case askIsTerminal:
		p.noteTerminalQuestion(tid, r)
	case askStderr:
		return p.makeEdited(tid, r, p.movePrompt)
	case askRefused:
		p.usage.Refused = refusalOf(callName(r))
		refusal = unix.EPERM
	case askSharedMemory:
		refusal, err = p.shareMemory(tid, r)
		resume = unix.PTRACE_SYSCALL
	case askLargeMemory:
		resume = unix.PTRACE_SYSCALL // Stop again at the call's end, to see its result.
	}
	if err == nil && refusal != 0 {
		err = p.refuse(tid, r, refusal)
	}
	if err != nil {
		return err
	}
	return p.ptrace(resume, tid, 0)
}

// skipCall lets a thread go on without its call, which fails with errno, or returns 0 if that is 0.
func (p *tracee) skipCall(tid int, r *registers, errno syscall.Errno) error {
	if err := p.refuse(tid, r, errno); err != nil {
		return err
	}
	return p.ptrace(unix.PTRACE_CONT, tid, 0)
}

// makeEdited lets a call through as check leaves its registers, unless check refuses it.
func (p *tracee) makeEdited(tid int, r *registers, check func(int, *registers) syscall.Errno) error {
	edited := *r
	if refusal := check(tid, &edited); refusal != 0 {
		return p.skipCall(tid, r, refusal)
	}
	if edited == *r {
		return p.ptrace(unix.PTRACE_CONT, tid, 0)
	}
	if err := p.setRegisters(tid, &edited); err != nil {
		return err
	}
	p.unedited[tid] = r
	return p.ptrace(unix.PTRACE_SYSCALL, tid, 0)
}

// finishCall looks at the end of a call that the tracer asked to see.
func (p *tracee) finishCall(tid int) error {
	unedited := p.unedited[tid]
	delete(p.unedited, tid)
	delete(p.locking, tid)
	r, err := p.registers(tid)
	if err != nil {
		return err
	}
	if r.result() == -int64(unix.ENOMEM) {
		p.usage.AllocationRefused = true
	}
	if unedited == nil {
		return nil
	}
	// Compiled code counts on a call to leave its arguments' registers as they were.
	unedited.setResult(r.result())
	return p.setRegisters(tid, unedited)
}

// refusalOf sorts the calls that the filter asks about only so that their refusal can be explained.
func refusalOf(call string) Refusal {
	switch call {
	case "socket":
		return RefusedSocket
	case "truncate":
		return RefusedTruncate
	case "chown", "lchown", "fchownat":
		return RefusedOwner
	case "setsid", "setpgid":
		return RefusedSession
	default:
		return RefusedLink
	}
}

// checkSignal lets a program signal its own threads and processes only.
func (p *tracee) checkSignal(r *registers) syscall.Errno {
	if !p.owns(int(int32(*r.arg(0)))) {
		return unix.EPERM
	}
	signal := *r.arg(1)
	if r.call() == unix.SYS_TGKILL || r.call() == unix.SYS_RT_TGSIGQUEUEINFO {
		signal = *r.arg(2)
	}
	p.sentKill = p.sentKill || unix.Signal(int32(signal)) == unix.SIGKILL
	return 0
}

// shareMemory deals with anonymous shared memory, whose pages can be dropped
// from the resident set and kept. A lone process gets private memory, which it
// cannot tell apart. Several may share as much as the memory limit in all.
func (p *tracee) shareMemory(tid int, r *registers) (refusal syscall.Errno, err error) {
	if !p.limits.Processes {
		*r.arg(argMapFlags) = *r.arg(argMapFlags)&^unix.MAP_SHARED | unix.MAP_PRIVATE
		return 0, p.setRegisters(tid, r)
	}
	size := *r.arg(1)
	if size > uint64(p.limits.Memory-p.shared) {
		p.usage.AllocationRefused, refusal = true, unix.ENOMEM
	} else {
		p.shared += unit.Bytes(size)
	}
	return refusal, nil
}
