package sandbox

import (
	"context"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"

	"gavel/internal/base/testenv"
	"gavel/internal/base/unit"
)

func openPool(t *testing.T, options Options) *Pool {
	pool, err := Open(context.Background(), options)
	if err != nil {
		testenv.Lacks(t, err)
	}
	t.Cleanup(func() { _ = pool.Close() })
	return pool
}

// roomy has times that no machine is slow enough to reach.
var roomy = Limits{
	CPU:       time.Hour,
	Wall:      time.Hour,
	Deadline:  time.Hour,
	Memory:    64 * unit.MiB,
	Output:    unit.MiB,
	Scratch:   unit.MiB,
	Tasks:     20,
	Processes: true,
}

// asleep says that it has started, and then outlasts go test.
const asleep = "echo; exec sleep 3000"

// shell runs a script, and calls meanwhile once it has started.
func shell(ctx context.Context, pool *Pool, limits Limits, script string, meanwhile func(*Box)) (Usage, string, error) {
	box := testenv.Must(pool.Acquire(nil, ""))
	defer box.Release()
	output := testenv.Must(NewStream())
	defer output.Close()
	if meanwhile != nil {
		go func() {
			for info, err := output.Stat(); err == nil && info.Size() == 0; info, err = output.Stat() {
				time.Sleep(time.Millisecond)
			}
			meanwhile(box)
		}()
	}
	usage, err := box.Run(ctx, Command{Args: []string{"/bin/sh", "-c", script}, Env: []string{"PATH=/usr/bin:/bin"}, Files: []*os.File{output, output, output}, Limits: limits})
	printed := make([]byte, 1000)
	n, _ := output.ReadAt(printed, 0)
	return usage, string(printed[:n]), err
}

func TestEveryVersionOfLandlock(t *testing.T) {
	for version := 1; version <= 6; version++ {
		dir := testenv.Write(t, t.TempDir(), map[string]string{"file": "secret"})
		pool := openPool(t, Options{Level: Landlock, landlockVersion: version})
		script := strings.ReplaceAll(`exec 2>/dev/null; cat F; truncate -s0 F; chmod 0 F; rm -f F; kill -0 $PPID && echo signalled; echo ok > own; cat own`, "F", dir+"/file")
		_, printed, err := shell(t.Context(), pool, roomy, script, nil)
		if left, _ := os.ReadFile(dir + "/file"); err != nil || printed != "ok\n" || string(left) != "secret" {
			t.Errorf("version %d: printed %q, left %q, %v", version, printed, left, err)
		}
	}
}

func TestTheMachinesFailuresAreNotThePrograms(t *testing.T) {
	pool := openPool(t, Options{Level: Auto})
	if _, _, err := shell(t.Context(), pool, roomy, asleep, func(box *Box) { _ = box.helper.Process.Kill() }); err == nil {
		t.Error("a dead helper gave no error")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, _, err := shell(ctx, pool, roomy, asleep, func(*Box) { cancel() }); err == nil {
		t.Error("a cancelled run gave no error")
	}
	hurried := roomy
	hurried.Deadline = 50 * time.Millisecond
	if usage, _, err := shell(t.Context(), pool, hurried, asleep, nil); err != nil || usage.Breach != Starved {
		t.Errorf("got %+v, %v", usage, err)
	}
	killed := func(box *Box) {
		children, _ := os.ReadFile(procPath(box.helper.Process.Pid, "task/"+strconv.Itoa(box.helper.Process.Pid)+"/children"))
		_ = syscall.Kill(testenv.Must(strconv.Atoi(strings.TrimSpace(string(children)))), unix.SIGKILL)
	}
	if usage, _, err := shell(t.Context(), pool, roomy, asleep, killed); err != nil || !usage.KilledFromOutside {
		t.Errorf("got %+v, %v", usage, err)
	}
}

// This is the runner that macOS uses.
func TestUntracedRunnerKeepsLimits(t *testing.T) {
	pool := openPool(t, Options{Level: None})
	pool.idle[0].destroy()
	pool.idle, pool.untraced = nil, true
	// Each script can reach only the limit that it is for, however busy the machine is.
	shortWall := roomy
	shortWall.Wall = 300 * time.Millisecond
	shortCPU := roomy
	shortCPU.CPU = 300 * time.Millisecond
	for _, test := range []struct {
		name   string
		script string
		limits Limits
		want   Breach
	}{
		{name: "within", script: "exit 0", limits: roomy, want: Within},
		{name: "wall", script: asleep, limits: shortWall, want: OverWall},
		{name: "CPU", script: "while :; do :; done", limits: shortCPU, want: OverCPU},
		{name: "memory", script: "exec dd if=/dev/zero of=/dev/null bs=200M count=1", limits: roomy, want: OverMemory},
		{name: "output", script: "exec head -c 2000000 /dev/zero", limits: roomy, want: OverOutput},
	} {
		t.Run(test.name, func(t *testing.T) {
			usage, printed, err := shell(t.Context(), pool, test.limits, test.script, nil)
			if err != nil || usage.Breach != test.want {
				t.Errorf("got %+v, %v, %q", usage, err, printed)
			}
		})
	}
}

func TestEveryRefusedCallHasItsReasonInTheDocs(t *testing.T) {
	docs := string(testenv.Must(os.ReadFile("../../../docs/sandbox.md")))
	named := regexp.MustCompile("`([a-z0-9_*]+)`").FindAllStringSubmatch(docs, -1)
	allowed := " " + strings.Join(strings.Fields(allowedCalls), " ") + " "
	for call := range arch.X86_64.SyscallNames {
		explained := strings.Contains(allowed, " "+call+" ")
		for _, m := range named {
			matched, _ := path.Match(m[1], call)
			explained = explained || matched && len(m[1]) > 2
		}
		if !explained {
			t.Errorf("%s is not simply allowed, and docs/sandbox.md does not say why", call)
		}
	}
}

func TestNoTerminalWithoutPtrace(t *testing.T) {
	box := &Box{pool: &Pool{untraced: true}}
	_, err := box.Run(context.Background(), Command{AtTerminal: true})
	if err == nil || !strings.Contains(err.Error(), "cannot give the program a terminal: it takes ptrace") {
		t.Errorf("got %v", err)
	}
}
