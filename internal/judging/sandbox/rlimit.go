package sandbox

import (
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

const (
	maxOpenFiles = 256
	// stackHeadroom puts the stack's limit above the memory limit, so that
	// endless recursion always ends as too much memory, and never as a crash.
	stackHeadroom = 64 * unit.MiB
)

type rlimit struct {
	resource int
	value    unix.Rlimit
}

// rlimits are the kernel's own limits for a run. There is none on address
// space, of which Go, Java and Node reserve far more than they use.
func rlimits(l Limits) []rlimit {
	bounded := func(resource int, soft uint64, raisable bool) rlimit {
		var own unix.Rlimit
		_ = unix.Getrlimit(resource, &own) // It fails only for an unknown resource.
		value := unix.Rlimit{Cur: min(soft, own.Max), Max: min(soft, own.Max)}
		if raisable {
			value.Max = own.Max
		}
		return rlimit{resource, value}
	}
	return []rlimit{
		bounded(unix.RLIMIT_CORE, 0, false),
		bounded(unix.RLIMIT_NOFILE, maxOpenFiles, false),
		// A block more than allowed, so that going past the limit can be seen.
		bounded(unix.RLIMIT_FSIZE, uint64(max(l.Output, l.Scratch)+4*unit.KiB), false),
		// Solutions often raise their own stack limit, and crash if they cannot.
		bounded(unix.RLIMIT_STACK, uint64(l.Memory+stackHeadroom), true),
		// The watch stops a run long before this does.
		bounded(unix.RLIMIT_CPU, uint64(2*l.CPU/time.Second+5), false),
	}
}
