package engine

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"gavel/internal/unit"
)

// Machine is what gavel really has to run programs with.
type Machine struct {
	CPUs int
	// Memory is UnknownMemory where the system does not say.
	Memory unit.Bytes
}

// UnknownMemory is more than any machine has.
const UnknownMemory unit.Bytes = math.MaxInt64

// Measure takes the least of what the machine has free, the process's affinity, and its cgroups' quotas.
func Measure() Machine { return measure(os.DirFS("/"), runtime.NumCPU()) }

func measure(root fs.FS, cpus int) Machine {
	words := func(name string) []string {
		data, _ := fs.ReadFile(root, name)
		return strings.Fields(string(data))
	}
	number := func(words []string, i int) (n int64) {
		if i < len(words) {
			n, _ = strconv.ParseInt(words[i], 10, 64)
		}
		return n
	}
	m := Machine{cpus, UnknownMemory}
	capMemory := func(limit int64) {
		if limit > 0 {
			m.Memory = min(m.Memory, unit.Bytes(limit))
		}
	}
	if info := words("proc/meminfo"); slices.Contains(info, "MemAvailable:") {
		capMemory(number(info, slices.Index(info, "MemAvailable:")+1) * int64(unit.KiB))
	}
	for _, membership := range words("proc/self/cgroup") {
		parts := strings.SplitN(membership, ":", 3)
		if len(parts) < 3 || parts[1] != "" && parts[1] != "memory" && !slices.Contains(strings.Split(parts[1], ","), "cpu") {
			continue
		}
		// A limit may be set at any level, and a container sees only the lower ones.
		for group := path.Clean("/" + parts[2]); ; group = path.Dir(group) {
			dir := path.Join("sys/fs/cgroup", parts[1], group)
			capMemory(number(append(words(dir+"/memory.max"), words(dir+"/memory.limit_in_bytes")...), 0))
			quota := slices.Concat(words(dir+"/cpu.max"), words(dir+"/cpu.cfs_quota_us"), words(dir+"/cpu.cfs_period_us"))
			if allowed, period := number(quota, 0), number(quota, 1); allowed > 0 && period > 0 {
				m.CPUs = min(m.CPUs, max(1, int(allowed/period)))
			}
			if group == "/" {
				break
			}
		}
	}
	return m
}

// machineID names what a timing depends on. Like machines share it, as a CI service's do. Tests replace it.
var machineID = sync.OnceValue(func() string {
	var system unix.Utsname
	_ = unix.Uname(&system) // It cannot fail.
	processor := unix.ByteSliceToString(system.Nodename[:])
	if info, err := os.Open("/proc/cpuinfo"); err == nil {
		defer info.Close()
		start := make([]byte, 1024)
		n, _ := info.Read(start)
		processor = strings.Join(regexp.MustCompile(`(?m)^(model|stepping|cache size|CPU part).*`).FindAllString(string(start[:n]), -1), " ")
	}
	return fmt.Sprintln(processor, runtime.GOARCH, runtime.NumCPU(), unix.ByteSliceToString(system.Release[:]))
})
