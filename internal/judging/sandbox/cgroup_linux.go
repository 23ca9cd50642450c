package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

const (
	cgroupMount = "/sys/fs/cgroup"
	// The helper shares its box's cgroup, because moving each program into one
	// would cost more than running it.
	helperMemory  = 64 * unit.MiB
	helperThreads = 32
)

// cgroups is a cgroup v2 that was delegated to this process.
type cgroups struct{ path string }

// delegatedCgroups takes over the process's cgroup if it is meant for that:
// marked as delegated or handed to this user, with the memory and pids
// controllers, and with no other process in it. Otherwise it returns nil.
var delegatedCgroups = sync.OnceValue(func() *cgroups {
	var mount unix.Statfs_t
	if unix.Statfs(cgroupMount, &mount) != nil || mount.Type != unix.CGROUP2_SUPER_MAGIC {
		return nil
	}
	membership, _ := os.ReadFile("/proc/self/cgroup")
	own, unified := strings.CutPrefix(strings.TrimSpace(string(membership)), "0::")
	path, self := filepath.Join(cgroupMount, own), strconv.Itoa(os.Getpid())
	controllers := readWords(path, "cgroup.controllers")
	if !unified || !isDelegated(path) || !slices.Contains(controllers, "memory") || !slices.Contains(controllers, "pids") ||
		!slices.Equal(readWords(path, "cgroup.procs"), []string{self}) {
		return nil
	}
	// Only a cgroup with no processes of its own can hand controllers down.
	leaf := filepath.Join(path, "judge")
	if os.MkdirAll(leaf, 0o755) != nil || writeControl(leaf, "cgroup.procs", self) != nil ||
		writeControl(path, "cgroup.subtree_control", "+memory +pids") != nil {
		return nil
	}
	return &cgroups{path}
})

// isDelegated follows systemd, which marks a cgroup and gives it to its user.
// Root owns every cgroup, so for root only the mark counts.
func isDelegated(path string) bool {
	for _, name := range []string{"user.delegate", "trusted.delegate"} {
		mark := make([]byte, 1)
		if _, err := unix.Getxattr(path, name, mark); err == nil && mark[0] == '1' {
			return true
		}
	}
	info, err := os.Stat(path)
	return err == nil && os.Geteuid() != 0 && owner(info) == os.Geteuid()
}

func readWords(dir, name string) []string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.Fields(string(data))
}

func writeControl(dir, name string, value any) error {
	return os.WriteFile(filepath.Join(dir, name), fmt.Append(nil, value), 0)
}

// A cgroup caps one box, beneath the limits that the watch enforces. Its
// methods do nothing on nil.
type cgroup struct {
	path   string
	limits Limits
	ooms   int
}

func (b *Box) makeCgroup() error {
	if b.pool.cgroups == nil {
		return nil
	}
	path, err := os.MkdirTemp(b.pool.cgroups.path, "box-")
	if err != nil {
		return fmt.Errorf("making a cgroup: %w", err)
	}
	b.cgroup = &cgroup{path: path}
	b.undo = append(b.undo, func() {
		// Killed programs take a moment to leave.
		for range 100 {
			if !errors.Is(os.Remove(path), unix.EBUSY) {
				return
			}
			time.Sleep(5 * time.Millisecond)
		}
	})
	_ = writeControl(path, "memory.swap.max", 0) // The file is missing where swap is not accounted.
	return nil
}

func (c *cgroup) add(pid int) error {
	if c == nil {
		return nil
	}
	return writeControl(c.path, "cgroup.procs", pid)
}

func (c *cgroup) limit(l Limits) error {
	if c == nil || c.limits == l {
		return nil
	}
	c.limits = l
	// The cgroup is also charged for output and scratch files.
	memory := l.Memory + l.Memory/8 + 2*l.Output + l.Scratch + helperMemory
	return errors.Join(writeControl(c.path, "memory.max", int64(memory)), writeControl(c.path, "pids.max", 2*l.Tasks+helperThreads))
}

// ranOutOfMemory reports whether it was the box's own cap that killed the
// program, or its helper.
func (c *cgroup) ranOutOfMemory(usage Usage, err error) bool {
	if c == nil || err == nil && usage.Succeeded() {
		return false
	}
	before, events := c.ooms, readWords(c.path, "memory.events")
	if i := slices.Index(events, "oom"); i >= 0 && i+1 < len(events) {
		c.ooms, _ = strconv.Atoi(events[i+1])
	}
	return c.ooms > before
}
