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

	"gavel/internal/base/unit"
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
	m := Machine{CPUs: cpus, Memory: UnknownMemory}
	memory := readWords(root, "proc/meminfo")
	if i := slices.Index(memory, "MemAvailable:"); i >= 0 {
		m.capMemory(numberAt(memory, i+1) * int64(unit.KiB))
	}
	for _, dir := range cgroupDirs(root) {
		// A cgroup has the files of version 2 or those of version 1.
		limit := readWords(root, dir+"/memory.max", dir+"/memory.limit_in_bytes")
		m.capMemory(numberAt(limit, 0))
		quota := readWords(root, dir+"/cpu.max", dir+"/cpu.cfs_quota_us", dir+"/cpu.cfs_period_us")
		m.capCPUs(numberAt(quota, 0), numberAt(quota, 1))
	}
	return m
}

func (m *Machine) capMemory(bytes int64) {
	if bytes > 0 {
		m.Memory = min(m.Memory, unit.Bytes(bytes))
	}
}

func (m *Machine) capCPUs(allowed, period int64) {
	if allowed > 0 && period > 0 {
		m.CPUs = min(m.CPUs, max(1, int(allowed/period)))
	}
}

// cgroupDirs lists the folders of the cgroups that may limit this process's CPU or memory.
func cgroupDirs(root fs.FS) (dirs []string) {
	for _, membership := range readWords(root, "proc/self/cgroup") {
		parts := strings.SplitN(membership, ":", 3)
		if len(parts) < 3 || !limitsCPUOrMemory(parts[1]) {
			continue
		}
		// A limit may be set at any level, and a container sees only the lower ones.
		for group := path.Clean("/" + parts[2]); ; group = path.Dir(group) {
			dirs = append(dirs, path.Join("sys/fs/cgroup", parts[1], group))
			if group == "/" {
				break
			}
		}
	}
	return dirs
}

// limitsCPUOrMemory takes a hierarchy's list of controllers, which is empty for version 2.
func limitsCPUOrMemory(controllers string) bool {
	return controllers == "" || controllers == "memory" || slices.Contains(strings.Split(controllers, ","), "cpu")
}

// readWords lists the words of those files that exist.
func readWords(root fs.FS, names ...string) (words []string) {
	for _, name := range names {
		data, _ := fs.ReadFile(root, name)
		words = append(words, strings.Fields(string(data))...)
	}
	return words
}

// numberAt is 0 where there is no such word, or it is not a number.
func numberAt(words []string, i int) int64 {
	if i >= len(words) {
		return 0
	}
	n, _ := strconv.ParseInt(words[i], 10, 64)
	return n
}

// machineID names what a timing depends on. Like machines share it, as a CI service's do. Tests replace it.
var machineID = sync.OnceValue(func() string {
	var system unix.Utsname
	_ = unix.Uname(&system) // It cannot fail.
	processor, known := processorModel()
	if !known {
		processor = unix.ByteSliceToString(system.Nodename[:])
	}
	return fmt.Sprintln(processor, runtime.GOARCH, runtime.NumCPU(), unix.ByteSliceToString(system.Release[:]))
})

var modelLine = regexp.MustCompile(`(?m)^(model|stepping|cache size|CPU part).*`)

func processorModel() (model string, known bool) {
	info, err := os.Open("/proc/cpuinfo")
	if err != nil {
		return "", false
	}
	defer info.Close()
	// Reading all of it makes the kernel ask every core for its frequency.
	start := make([]byte, 1024)
	n, _ := info.Read(start)
	return strings.Join(modelLine.FindAllString(string(start[:n]), -1), " "), true
}
