package sandbox

import (
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

const (
	// maxRSSUnit is the unit of ru_maxrss.
	maxRSSUnit unit.Bytes = 1
	// ioctlPending is FIONREAD.
	ioctlPending = 0x4004667f

	procInfoCallPidInfo = 2
	procPidTaskInfo     = 4
)

// taskInfo is struct proc_taskinfo from <sys/proc_info.h>.
type taskInfo struct {
	_            uint64
	resident     uint64
	user, system uint64
	_            [2]uint64
	_            [10]int32
	running      int32
	_            int32
}

// inspect measures a process as proc_pidinfo(PROC_PIDTASKINFO) does.
func inspect(pid int) (used sample, runnable bool) {
	var info taskInfo
	_, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, procInfoCallPidInfo, uintptr(pid), procPidTaskInfo, 0,
		uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	if errno != 0 {
		return sample{}, false
	}
	// The times are in Mach ticks, which are nanoseconds only on Intel.
	cpu := time.Duration(info.user + info.system)
	if hertz, err := unix.SysctlUint64("hw.tbfrequency"); err == nil && hertz > 0 && runtime.GOARCH == "arm64" {
		cpu = time.Duration(float64(cpu) * float64(time.Second) / float64(hertz))
	}
	return sample{cpu: cpu, peak: unit.Bytes(info.resident)}, info.running > 0
}
