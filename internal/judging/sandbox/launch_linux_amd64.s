#include "go_asm.h"
#include "textflag.h"

#define SYS_clone 56
#define SYS_exit_group 231

// func vforkSteps(steps *step, key uintptr) int
//
// The child shares the caller's stack, so it uses registers alone.
TEXT ·vforkSteps(SB), NOSPLIT|NOFRAME, $0-24
	MOVQ steps+0(FP), R12
	MOVQ key+8(FP), R9
	MOVQ $const_vforkFlags, DI
	XORL SI, SI
	XORL DX, DX
	XORL R10, R10
	XORL R8, R8
	MOVL $SYS_clone, AX
	SYSCALL
	TESTQ AX, AX
	JZ   next
	MOVQ AX, ret+16(FP)
	RET

next:
	MOVQ step_call(R12), AX
	MOVQ step_args+0(R12), DI
	MOVQ step_args+8(R12), SI
	MOVQ step_args+16(R12), DX
	MOVQ step_args+24(R12), R10
	MOVQ step_args+32(R12), R8
	SYSCALL
	CMPQ AX, $-4095
	JCC  failed
	ADDQ $step__size, R12
	JMP  next

failed:
	NEGQ AX
	MOVQ AX, step_errno(R12)
	MOVL $127, DI
	MOVL $SYS_exit_group, AX
	SYSCALL
	INT  $3
