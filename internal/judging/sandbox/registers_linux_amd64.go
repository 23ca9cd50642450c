package sandbox

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// registers are those of a thread that is stopped at a system call.
type registers struct{ unix.PtraceRegs }

func (r *registers) arg(i int) *uint64 {
	return [...]*uint64{&r.Rdi, &r.Rsi, &r.Rdx, &r.R10, &r.R8, &r.R9}[i]
}

func (r *registers) call() uint64 { return r.Orig_rax }

func (r *registers) result() int64 { return int64(r.Rax) }

// refuse makes the call that tid is about to enter fail instead.
func (t *tracer) refuse(tid int, r *registers, errno syscall.Errno) error {
	r.Orig_rax, r.Rax = ^uint64(0), uint64(-int64(errno))
	return t.setRegisters(tid, r)
}

func (r *registers) setResult(result int64) { r.Rax = uint64(result) }

// replaceCall has a thread make another call, once its registers are set.
func (t *tracer) replaceCall(_ int, r *registers, call int32) error {
	r.Orig_rax = uint64(call)
	return nil
}
