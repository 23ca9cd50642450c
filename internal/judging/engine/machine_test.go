package engine

import (
	"testing"
	"testing/fstest"

	"gavel/internal/base/unit"
)

func TestMeasureHeedsQuotas(t *testing.T) {
	for name, test := range map[string]struct {
		files map[string]string
		want  Machine
	}{
		"bare": {map[string]string{"proc/meminfo": "MemTotal: 9 kB\nMemAvailable: 2048 kB\n"}, Machine{16, 2 * unit.MiB}},
		"v2, limited above": {map[string]string{
			"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/cpu.max": "max 100000", "sys/fs/cgroup/a/b/memory.max": "max",
			"sys/fs/cgroup/a/cpu.max": "250000 100000", "sys/fs/cgroup/a/memory.max": "1048576",
		}, Machine{2, unit.MiB}},
		"v1 in a container": {map[string]string{
			"proc/self/cgroup": "4:memory:/docker/x\n2:cpu,cpuacct:/docker/x\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "1048576",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us": "50000", "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000",
		}, Machine{1, unit.MiB}},
		"no /proc": {nil, Machine{16, UnknownMemory}},
	} {
		root := fstest.MapFS{}
		for file, text := range test.files {
			root[file] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := measure(root, 16); got != test.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
