package sandbox

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

// status is what /proc/PID/status says of a thread; zero if it is gone.
type status struct {
	state           byte
	process, tracer int
	resident, peak  unit.Bytes
	pageTables      unit.Bytes
}

func procPath(tid int, name string) string { return "/proc/" + strconv.Itoa(tid) + "/" + name }

func readStatus(tid int) status {
	fd, err := unix.Open(procPath(tid, "status"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return status{}
	}
	defer unix.Close(fd)
	var buf [8192]byte
	n, err := unix.Read(fd, buf[:])
	if err != nil {
		return status{}
	}
	// The kernel escapes newlines in the thread's name, so a name cannot forge a field.
	field := func(name string) []byte {
		_, rest, _ := bytes.Cut(buf[:n], []byte("\n"+name+":"))
		value, _, _ := bytes.Cut(rest, []byte("\n"))
		return bytes.TrimSpace(bytes.TrimSuffix(value, []byte("kB")))
	}
	number := func(name string) int {
		value, _ := strconv.Atoi(string(field(name)))
		return value
	}
	size := func(name string) unit.Bytes { return unit.Bytes(number(name)) * unit.KiB }
	s := status{
		process: number("Tgid"), tracer: number("TracerPid"),
		resident: size("VmRSS"), peak: size("VmHWM"), pageTables: size("VmPTE"),
	}
	if state := field("State"); len(state) > 0 {
		s.state = state[0]
	}
	return s
}

// runnable reports a thread that waits only for a CPU, the tracer or, if it counts, the disk.
func (s status) runnable(disk bool) bool {
	return s.state == 'R' || s.state == 't' || disk && s.state == 'D'
}

// processCPU reads the CPU clock of a process, as clock_getcpuclockid(3) names it.
func processCPU(pid int) time.Duration {
	const scheduler = 2
	var now unix.Timespec
	if unix.ClockGettime(^int32(pid)<<3|scheduler, &now) != nil {
		return 0
	}
	return time.Duration(now.Nano())
}

// appendUnlinked adds the deleted files from dir that a process holds open.
func appendUnlinked(files []unix.Stat_t, pid int, dir string) []unix.Stat_t {
	entries, _ := os.ReadDir(procPath(pid, "fd"))
	for _, entry := range entries {
		path := procPath(pid, "fd/"+entry.Name())
		var stat unix.Stat_t
		if unix.Stat(path, &stat) != nil || stat.Nlink != 0 {
			continue
		}
		target, _ := os.Readlink(path)
		if strings.HasPrefix(target, dir) && !slices.ContainsFunc(files, func(s unix.Stat_t) bool { return s.Ino == stat.Ino }) {
			files = append(files, stat)
		}
	}
	return files
}

// holdsFileIn reports whether a process has a named file below dir open, other than as a standard stream.
func holdsFileIn(pid int, dir string) bool {
	entries, _ := os.ReadDir(procPath(pid, "fd"))
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		fd, _ := strconv.Atoi(entry.Name())
		target, _ := os.Readlink(procPath(pid, "fd/"+entry.Name()))
		return fd > unix.Stderr && Below(target, dir) && !strings.HasSuffix(target, " (deleted)")
	})
}

// inspect measures a process that is not traced.
func inspect(pid int) (used sample, runnable bool) {
	threads, _ := os.ReadDir(procPath(pid, "task"))
	for _, thread := range threads {
		tid, _ := strconv.Atoi(thread.Name())
		s := readStatus(tid)
		used.peak, runnable = max(used.peak, s.peak), runnable || s.runnable(true)
	}
	used.cpu = processCPU(pid)
	return used, runnable
}

// maxRSSUnit is the unit of ru_maxrss.
const maxRSSUnit = unit.KiB
