package sandbox

import (
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// allowedCalls touch only the caller, or files that the level already guards.
// A call that is neither here nor in a rule fails with ENOSYS, as on an older
// kernel. docs/sandbox.md gives the reason for every refusal.
const allowedCalls = `
	read write futex close fstat newfstatat lseek mprotect munmap brk madvise rt_sigaction rt_sigprocmask
	rt_sigreturn sched_yield clock_gettime readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2
	stat lstat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents getdents64
	getcwd chdir fchdir umask ftruncate fsync fdatasync fadvise64 readahead sendfile copy_file_range
	dup dup2 dup3 close_range pipe pipe2 eventfd eventfd2 signalfd signalfd4
	poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
	recvfrom recvmsg sendto shutdown getsockname getpeername getsockopt
	msync membarrier pkey_alloc pkey_free pkey_mprotect map_shadow_stack
	rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack pause restart_syscall
	nanosleep clock_nanosleep clock_getres gettimeofday time times alarm getitimer setitimer
	timer_create timer_settime timer_gettime timer_getoverrun timer_delete
	timerfd_create timerfd_settime timerfd_gettime
	getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid getresgid getgroups capget
	getrlimit setrlimit getrusage getpriority getrandom getcpu uname sysinfo
	sched_getaffinity sched_getparam sched_getscheduler sched_getattr sched_get_priority_max sched_get_priority_min
	arch_prctl set_tid_address set_robust_list rseq futex_waitv
	execve execveat wait4 waitid exit exit_group`

// A question is why the filter stops a call and asks the tracer.
type question uint32

const (
	askProcess question = iota + 1
	askSignal
	askLargeMemory
	askSharedMemory
	askWrite
	askLink
	askAttributes
	askLock
	// askRefused is for a call that always fails, so that the verdict can say why.
	askRefused
	askTerminalMode
	// These are asked only of a program at a terminal.
	askInput
	askIsTerminal
	askStderr
)

// largeMemory is the size from which the tracer checks whether a mapping was
// refused. The kernel refuses only what exceeds the machine's whole memory.
const largeMemory = 256 << 20

const (
	argProtection = 2
	argMapFlags   = 3
)

// measuringRules apply at every level, None too, so that all measure alike.
var measuringRules = []rule{
	{"mmap", []test{hasAny(argProtection, unix.PROT_WRITE), hasAny(1, ^uint32(largeMemory-1))}, ask(askLargeMemory)},
	{"mmap", []test{hasAny(argProtection, unix.PROT_WRITE), above32Bits(1)}, ask(askLargeMemory)},
	{"mremap", []test{hasAny(2, ^uint32(largeMemory-1))}, ask(askLargeMemory)},
	{"mremap", []test{above32Bits(2)}, ask(askLargeMemory)},
}

const (
	escapingCloneFlags = unix.CLONE_UNTRACED | unix.CLONE_PARENT | unix.CLONE_NEWNS | unix.CLONE_NEWUSER |
		unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP
	writingOpenFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC
	socketTypeMask   = 0xf

	ioctlPending     = unix.TIOCINQ // FIONREAD
	ioctlNonblocking = 0x5421       // FIONBIO
	ioctlKeepOnExec  = 0x5450       // FIONCLEX
	ioctlCloseOnExec = 0x5451       // FIOCLEX
)

// confiningRules decide the calls that are not simply allowed. The first rule that matches wins.
func confiningRules() []rule {
	rules := slices.Concat(
		[]rule{{"mmap", []test{hasAny(argMapFlags, unix.MAP_SHARED), hasAny(argMapFlags, unix.MAP_ANONYMOUS)}, ask(askSharedMemory)}},
		measuringRules,
		openRules("open", 1),
		openRules("openat", 2),
		lockRules(),
		terminalModeRules(),
		allowOnly("ioctl", 1, unix.ENOTTY, unix.TCGETS, unix.TCGETS2, unix.TIOCGWINSZ,
			ioctlPending, ioctlNonblocking, ioctlKeepOnExec, ioctlCloseOnExec),
		allowOnly("fcntl", 1, unix.EINVAL, unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD,
			unix.F_GETFL, unix.F_SETFL, unix.F_GETPIPE_SZ),
		allowOnly("prctl", 0, unix.EINVAL, unix.PR_SET_NAME, unix.PR_GET_NAME, unix.PR_SET_VMA, unix.PR_GET_DUMPABLE),
		allowOnly("prlimit64", 0, unix.EPERM, 0),
	)
	return append(rules, []rule{
		{"mmap mremap", nil, allow},
		{"creat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2", nil, ask(askWrite)},

		{"clone", []test{hasAny(0, escapingCloneFlags)}, refuse(unix.EPERM)},
		{"clone", []test{hasAny(0, unix.CLONE_THREAD)}, allow},
		// The check on a lock counts on only threads sharing descriptors.
		{"clone", []test{hasAny(0, unix.CLONE_FILES)}, refuse(unix.EPERM)},
		{"clone fork vfork", nil, ask(askProcess)},
		{"kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", nil, ask(askSignal)},

		{"socketpair", []test{equals(0, unix.AF_UNIX), masked(1, socketTypeMask, unix.SOCK_STREAM)}, allow},
		{"socketpair", []test{equals(0, unix.AF_UNIX), masked(1, socketTypeMask, unix.SOCK_SEQPACKET)}, allow},
		// The C library tries such a socket whenever it looks a user up, so its refusal explains nothing.
		{"socket", []test{equals(0, unix.AF_UNIX), hasAny(1, unix.SOCK_NONBLOCK)}, refuse(unix.EPERM)},
		{"socket", nil, ask(askRefused)},
		{"socketpair connect bind listen accept accept4 sendmsg sendmmsg setsockopt", nil, refuse(unix.EPERM)},

		{"chmod fchmod fchmodat utime utimes utimensat futimesat", nil, ask(askAttributes)},
		{"link linkat", nil, ask(askLink)},
		{"truncate symlink symlinkat mknod mknodat chown lchown fchownat setsid setpgid", nil, ask(askRefused)},
		// Make resets its effective ids to the real ones, which they are already. The call seems to succeed.
		{"setresuid setresgid", []test{equals(0, allBits), equals(2, allBits)}, refuse(0)},
		// Libraries try these of their own accord, and do without.
		{"fchown setpriority", nil, refuse(unix.EPERM)},
		{"sched_setaffinity sched_setscheduler sched_setparam sched_setattr", nil, refuse(unix.EPERM)},
		// Libraries that copy files take this for a file system that lacks the feature.
		{"fallocate listxattr llistxattr flistxattr", nil, refuse(unix.EOPNOTSUPP)},
	}...)
}

// lockRules ask about every kind of advisory lock.
func lockRules() []rule {
	rules := []rule{{calls: "flock", action: ask(askLock)}}
	for _, command := range []uint32{
		unix.F_GETLK, unix.F_SETLK, unix.F_SETLKW, unix.F_OFD_GETLK, unix.F_OFD_SETLK, unix.F_OFD_SETLKW,
	} {
		rules = append(rules, rule{calls: "fcntl", tests: []test{equals(1, command)}, action: ask(askLock)})
	}
	return rules
}

// openRules refuse truncation without the right to write, which Landlock before
// version 3 lets through.
func openRules(call string, flags int) []rule {
	return []rule{
		{call, []test{masked(flags, unix.O_ACCMODE|unix.O_TRUNC, unix.O_RDONLY|unix.O_TRUNC)}, refuse(unix.EACCES)},
		{call, []test{masked(flags, unix.O_ACCMODE, unix.O_ACCMODE)}, refuse(unix.EACCES)},
		{call, []test{hasAny(flags, writingOpenFlags)}, ask(askWrite)},
		{call, nil, allow},
	}
}

// allowOnly refuses call unless the argument is one of values.
func allowOnly(call string, arg int, errno syscall.Errno, values ...uint32) []rule {
	var rules []rule
	for _, value := range values {
		rules = append(rules, rule{call, []test{equals(arg, value)}, allow})
	}
	return append(rules, rule{call, nil, refuse(errno)})
}
