package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	seccomp "github.com/elastic/go-seccomp-bpf"

	"gavel/internal/base/testenv"
)

func init() { commands["refuse"] = refuse }

// refuse WHAT COMMAND… runs a command as a container would that refuses namespaces, landlock or ptrace.
func refuse() {
	group := seccomp.SyscallGroup{Action: seccomp.ActionErrno}
	if strings.Contains(os.Args[1], "namespaces") {
		newUser := seccomp.Condition{Argument: 0, Operation: seccomp.BitsSet, Value: syscall.CLONE_NEWUSER}
		group.NamesWithCondtions = []seccomp.NameWithConditions{
			{Name: "clone", Conditions: seccomp.ArgumentConditions{newUser}},
		}
	}
	for word, call := range map[string]string{"landlock": "landlock_create_ruleset", "ptrace": "ptrace"} {
		if strings.Contains(os.Args[1], word) {
			group.Names = append(group.Names, call)
		}
	}
	err := seccomp.LoadFilter(seccomp.Filter{
		NoNewPrivs: true,
		Flag:       seccomp.FilterFlagTSync,
		Policy:     seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{group}},
	})
	if err == nil {
		err = syscall.Exec(testenv.Must(exec.LookPath(os.Args[2])), os.Args[2:], os.Environ())
	}
	panic(err)
}

// lingering leaves a file, takes a name, and sleeps for longer than go test waits.
const lingering = `package main
	import ("os"; "syscall"; "time"; "unsafe")
	func init() {
		os.WriteFile("note", nil, 0o600)
		name := unsafe.Pointer(syscall.StringBytePtr(%q))
		syscall.Syscall(syscall.SYS_PRCTL, syscall.PR_SET_NAME, uintptr(name), 0)
	}
	func main() { time.Sleep(time.Hour) }`

func isRunning(name string) bool {
	for _, file := range testenv.Must(filepath.Glob("/proc/[0-9]*/stat")) {
		stat, _ := os.ReadFile(file)
		_, state, found := strings.Cut(string(stat), "("+name+") ")
		if found && !strings.HasPrefix(state, "Z") {
			return true
		}
	}
	return false
}

func TestNothingOutlivesGavel(t *testing.T) {
	t.Parallel()
	name := fmt.Sprint("linger", os.Getpid())
	dir := write(t, t.TempDir(), files{
		"problems/p/problem.yaml": lines("time_limit: 3600s", "memory_limit: 64MB"),
		"testcases/p/1.in":        "",
		"testcases/p/1.out":       "",
		"quick.go":                "package main\nfunc main() {}",
		"linger.go":               fmt.Sprintf(lingering, name),
	})
	for _, level := range []string{"namespace", "landlock", "none"} {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
			step(t, level+"/"+signal.String(), func(t *testing.T) {
				checkNothingOutlives(t, dir, name, level, signal)
			})
		}
	}
}

func checkNothingOutlives(t *testing.T, dir, name, level string, signal syscall.Signal) {
	temp := t.TempDir()
	env := []string{"TMPDIR=" + temp, "GAVEL_CACHE=" + os.Getenv("GAVEL_CACHE")}
	runQuickProgram := func() outcome { return shell(t, dir, "gavel run p quick.go --sandbox "+level, env...) }
	if trial := runQuickProgram(); trial.status != 0 {
		testenv.Lacks(t, trial.printed)
	}

	judging := launch(t, commandIn(dir, "gavel", "run", "p", "linger.go", "--sandbox", level), env...)
	testenv.Eventually(t, "the program to run", func() bool { return isRunning(name) || judging.hasEnded() })
	if judging.hasEnded() {
		t.Fatal("gavel ended before the signal")
	}
	judging.signal(signal)
	judging.finish(t)
	testenv.Eventually(t, "the program to go", func() bool { return !isRunning(name) })

	if signal == syscall.SIGKILL {
		if len(testenv.Must(os.ReadDir(temp))) == 0 {
			t.Error("nothing was left for the next run to clear")
		}
		runQuickProgram().exits(0)
	}
	if left := testenv.Must(os.ReadDir(temp)); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
