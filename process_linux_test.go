package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	seccomp "github.com/elastic/go-seccomp-bpf"

	"gavel/internal/testenv"
)

func init() { commands["refuse"] = refuse }

// refuse WHAT COMMAND… runs a command as a container would that refuses namespaces, landlock or ptrace.
func refuse() {
	group := seccomp.SyscallGroup{Action: seccomp.ActionErrno}
	if strings.Contains(os.Args[1], "namespaces") {
		group.NamesWithCondtions = []seccomp.NameWithConditions{{
			Name: "clone", Conditions: seccomp.ArgumentConditions{{Argument: 0, Operation: seccomp.BitsSet, Value: syscall.CLONE_NEWUSER}},
		}}
	}
	for word, call := range map[string]string{"landlock": "landlock_create_ruleset", "ptrace": "ptrace"} {
		if strings.Contains(os.Args[1], word) {
			group.Names = append(group.Names, call)
		}
	}
	err := seccomp.LoadFilter(seccomp.Filter{
		NoNewPrivs: true, Flag: seccomp.FilterFlagTSync,
		Policy: seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{group}},
	})
	if err == nil {
		err = syscall.Exec(testenv.Must(exec.LookPath(os.Args[2])), os.Args[2:], os.Environ())
	}
	panic(err)
}

func TestNothingOutlivesGavel(t *testing.T) {
	t.Parallel()
	name := fmt.Sprint("linger", os.Getpid())
	dir := testenv.Write(t, t.TempDir(), map[string]string{
		"problems/p/problem.yaml": "time_limit: 200s\nmemory_limit: 64MB", "testcases/p/1.in": "", "testcases/p/1.out": "",
		"quick.go": "package main\nfunc main() {}",
		"linger.go": fmt.Sprintf(`package main
			import ("os"; "syscall"; "time"; "unsafe")
			func init() {
				os.WriteFile("note", nil, 0o600)
				syscall.Syscall(syscall.SYS_PRCTL, syscall.PR_SET_NAME, uintptr(unsafe.Pointer(syscall.StringBytePtr(%q))), 0)
			}
			func main() { time.Sleep(30 * time.Second) }`, name),
	})
	running := func() bool {
		for _, file := range testenv.Must(filepath.Glob("/proc/[0-9]*/stat")) {
			if stat, _ := os.ReadFile(file); strings.Contains(string(stat), "("+name+")") && !strings.Contains(string(stat), ") Z") {
				return true
			}
		}
		return false
	}
	for _, level := range []string{"namespace", "landlock", "none"} {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
			temp := t.TempDir()
			gavel := func(program string) *exec.Cmd {
				command := exec.Command("gavel", "run", "p", program, "--sandbox", level)
				command.Dir, command.Env = dir, append(os.Environ(), "TMPDIR="+temp)
				return command
			}
			if output, err := gavel("quick.go").CombinedOutput(); err != nil {
				testenv.Lacks(t, string(output))
			}
			judging := gavel("linger.go")
			if err := judging.Start(); err != nil {
				t.Fatal(err)
			}
			eventually(t, "the program runs", running)
			started := time.Now()
			_, _ = judging.Process.Signal(signal), judging.Wait()
			eventually(t, "the program is gone", func() bool { return !running() })
			if time.Since(started) > 25*time.Second {
				t.Errorf("%s, %v: the program slept to its own end", level, signal)
			}
			if signal == syscall.SIGKILL && (len(testenv.Must(os.ReadDir(temp))) == 0 || gavel("quick.go").Run() != nil) {
				t.Errorf("%s: nothing was left to clear, or the next run failed", level)
			}
			if left := testenv.Must(os.ReadDir(temp)); len(left) > 0 {
				t.Errorf("%s, %v: left %v", level, signal, left)
			}
		}
	}
}
