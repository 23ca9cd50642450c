package sandbox

import (
	"debug/elf"
	"syscall"

	"golang.org/x/sys/unix"
)

// registers are those of a thread that is stopped at a system call.
type registers struct{ unix.PtraceRegs }

func (r *registers) arg(i int) *uint64 { return &r.Regs[i] }

func (r *registers) call() uint64 { return r.Regs[8] }

func (r *registers) result() int64 { return int64(r.Regs[0]) }

// ntSystemCall is NT_ARM_SYSTEM_CALL, the register set that holds the call's number.
const ntSystemCall elf.NType = 0x404

// refuse makes the call that tid is about to enter fail instead.
func (t *tracer) refuse(tid int, r *registers, errno syscall.Errno) error {
	skip := int32(-1)
	if err := registerSet(t, unix.PTRACE_SETREGSET, tid, ntSystemCall, &skip); err != nil {
		return err
	}
	r.Regs[0] = uint64(-int64(errno))
	return t.setRegisters(tid, r)
}

func (r *registers) setResult(result int64) { r.Regs[0] = uint64(result) }

// replaceCall has a thread make another call, once its registers are set.
func (t *tracer) replaceCall(tid int, r *registers, call int32) error {
	r.Regs[8] = uint64(call)
	return registerSet(t, unix.PTRACE_SETREGSET, tid, ntSystemCall, &call)
}
