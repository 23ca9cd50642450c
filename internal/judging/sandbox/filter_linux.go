package sandbox

import (
	"fmt"
	"strings"
	"syscall"
	"unsafe"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// The filter is installed once, on the helper's main thread, and every program
// inherits it. That thread must make calls that programs may not, so the filter
// passes any call whose sixth argument is the helper's random key. A program
// cannot learn the key: exec clears the registers, and the helper's memory is
// closed to it.

// An action is a seccomp return value. None kills, because runtimes probe for features.
type action uint32

const allow action = unix.SECCOMP_RET_ALLOW

func refuse(errno syscall.Errno) action { return action(unix.SECCOMP_RET_ERRNO | errno) }

func ask(q question) action { return action(unix.SECCOMP_RET_TRACE | q) }

// A rule decides the named calls when all of its tests hold. Names that this
// architecture lacks are skipped.
type rule struct {
	calls  string
	tests  []test
	action action
}

// A test compares masked bits of one 32-bit word of struct seccomp_data.
type test struct {
	offset, mask, value uint32
	negated             bool
}

const (
	offsetCall = 0
	offsetArch = 4
	offsetArgs = 16
	keyArg     = 5
	allBits    = ^uint32(0)
)

func lowWord(arg int) uint32 { return offsetArgs + 8*uint32(arg) }

func masked(arg int, mask, value uint32) test { return test{lowWord(arg), mask, value, false} }

func equals(arg int, value uint32) test { return masked(arg, allBits, value) }

func hasAny(arg int, bits uint32) test { return test{lowWord(arg), bits, 0, true} }

func above32Bits(arg int) test { return test{lowWord(arg) + 4, allBits, 0, true} }

// when assembles "if every test holds, return a".
func when(a action, tests ...test) []bpf.Instruction {
	code := []bpf.Instruction{bpf.RetConstant{Val: uint32(a)}}
	for i := len(tests) - 1; i >= 0; i-- {
		t := tests[i]
		check := []bpf.Instruction{bpf.LoadAbsolute{Off: t.offset, Size: 4}}
		if t.mask != allBits {
			check = append(check, bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: t.mask})
		}
		fails := bpf.JumpNotEqual
		if t.negated {
			fails = bpf.JumpEqual
		}
		check = append(check, bpf.JumpIf{Cond: fails, Val: t.value, SkipTrue: uint8(len(code))})
		code = append(check, code...)
	}
	return code
}

func assembleFilter(level Level, key uintptr) ([]bpf.Instruction, error) {
	info, err := arch.GetInfo("")
	if err != nil {
		return nil, err
	}
	rules, otherwise := measuringRules, allow
	if level != None {
		rules, otherwise = confiningRules(), refuse(unix.ENOSYS)
	}
	// Another architecture numbers its calls differently. x32's numbers are in no list.
	code := when(otherwise, test{offsetArch, allBits, uint32(info.ID), true})
	// These come before any look at an argument, so that the kernel can cache them.
	code = append(code, bpf.LoadAbsolute{Off: offsetCall, Size: 4})
	for name := range strings.FieldsSeq(allowedCalls) {
		if number, ok := info.SyscallNames[name]; ok {
			code = append(code, bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: uint32(number), SkipTrue: 1}, bpf.RetConstant{Val: uint32(allow)})
		}
	}
	code = append(code, when(allow, equals(keyArg, uint32(key)), test{lowWord(keyArg) + 4, allBits, uint32(key >> 32), false})...)
	return append(code, assembleRules(info, rules, otherwise)...), nil
}

func assembleRules(info *arch.Info, rules []rule, otherwise action) []bpf.Instruction {
	var code []bpf.Instruction
	for _, r := range rules {
		for name := range strings.FieldsSeq(r.calls) {
			if number, ok := info.SyscallNames[name]; ok {
				code = append(code, when(r.action, append([]test{{offsetCall, allBits, uint32(number), false}}, r.tests...)...)...)
			}
		}
	}
	return append(code, when(otherwise)...)
}

// terminalFilter goes on top of the helper's filter, whose refusals still win.
func terminalFilter() (*unix.SockFprog, error) {
	info, err := arch.GetInfo("")
	if err != nil {
		return nil, err
	}
	code := when(allow, test{offset: offsetArch, mask: allBits, value: uint32(info.ID), negated: true})
	return loadable(append(code, assembleRules(info, terminalRules(), allow)...))
}

// loadable puts a filter in the form that the kernel takes.
func loadable(code []bpf.Instruction) (*unix.SockFprog, error) {
	raw, err := bpf.Assemble(code)
	if err != nil {
		return nil, err
	}
	return &unix.SockFprog{Len: uint16(len(raw)), Filter: (*unix.SockFilter)(unsafe.Pointer(&raw[0]))}, nil
}

// installFilter filters the calling thread, and all that it starts, for good.
func installFilter(level Level, key uintptr) error {
	code, err := assembleFilter(level, key)
	if err != nil {
		return err
	}
	program, err := loadable(code)
	if err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("setting no_new_privs: %w", err)
	}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, filterFlags, uintptr(unsafe.Pointer(program)))
	if errno == unix.EINVAL {
		filterFlags = 0
		_, _, errno = unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, filterFlags, uintptr(unsafe.Pointer(program)))
	}
	if errno != 0 {
		return fmt.Errorf("installing a seccomp filter: %w", errno)
	}
	return nil
}

// filterFlags are for each filter of a helper and its programs. installFilter clears them on a kernel that lacks the flag.
// Without it, kernels before 5.16 slow a filtered program down by a mitigation that only guards it from itself.
var filterFlags uintptr = unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
