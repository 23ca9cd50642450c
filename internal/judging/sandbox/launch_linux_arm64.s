#include "go_asm.h"
#include "textflag.h"

#define SYS_clone 220
#define SYS_exit_group 94

// func vforkSteps(steps *step, key uintptr) int
//
// The child shares the caller's stack, so it uses registers alone.
TEXT ·vforkSteps(SB), NOSPLIT|NOFRAME, $0-24
	MOVD steps+0(FP), R9
	MOVD key+8(FP), R5
	MOVD $const_vforkFlags, R0
	MOVD ZR, R1
	MOVD ZR, R2
	MOVD ZR, R3
	MOVD ZR, R4
	MOVD $SYS_clone, R8
	SVC
	CBZ  R0, next
	MOVD R0, ret+16(FP)
	RET

next:
	MOVD step_call(R9), R8
	MOVD step_args+0(R9), R0
	MOVD step_args+8(R9), R1
	MOVD step_args+16(R9), R2
	MOVD step_args+24(R9), R3
	MOVD step_args+32(R9), R4
	SVC
	CMN  $4095, R0
	BCS  failed
	ADD  $step__size, R9
	B    next

failed:
	NEG  R0, R0
	MOVD R0, step_errno(R9)
	MOVD $127, R0
	MOVD $SYS_exit_group, R8
	SVC
	UNDEF
