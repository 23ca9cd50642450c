package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"gavel/internal/testenv"
)

const (
	token = "a-token-for-these-tests"
	// slowly makes a run long enough to be killed in.
	slowly = "i=0; while [ $((i+=1)) -lt 20000 ]; do :; done\n"
)

// A daemon is a process that runs beside a test, which ends it.
type daemon struct {
	*exec.Cmd
	t     *testing.T
	ended chan struct{}
	mu    sync.Mutex
	said  bytes.Buffer
}

func (d *daemon) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.said.Write(p)
}

func (d *daemon) log() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.said.String()
}

// launch starts a command with the token, a cache of its own, and any further variables.
func launch(t *testing.T, command *exec.Cmd, env ...string) *daemon {
	d := &daemon{Cmd: command, t: t, ended: make(chan struct{})}
	d.Env = append(append(os.Environ(), "GAVEL_CREDENTIAL="+token, "GAVEL_CACHE="+t.TempDir(), "TMPDIR="+t.TempDir()), env...)
	d.Stdout, d.Stderr, d.WaitDelay = d, d, time.Second
	if err := d.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = d.Wait()
		close(d.ended)
	}()
	t.Cleanup(func() {
		if d.kill(); t.Failed() {
			t.Logf("%v said:\n%.3000s", d.Args, d.log())
		}
	})
	return d
}

func (d *daemon) kill() {
	_ = d.Process.Kill()
	<-d.ended
}

func (d *daemon) over() bool {
	select {
	case <-d.ended:
		return true
	default:
		return false
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for started := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(started) > 3*time.Minute {
			t.Fatal("waited in vain: " + what)
		}
	}
}

// await returns the last group of a pattern, once the daemon has said it.
func (d *daemon) await(pattern string) (found string) {
	d.t.Helper()
	eventually(d.t, pattern, func() bool {
		over, m := d.over(), regexp.MustCompile(pattern).FindStringSubmatch(d.log())
		if m != nil {
			found = m[len(m)-1]
		} else if over {
			d.t.Fatalf("%v ended without %q", d.Args, pattern)
		}
		return m != nil
	})
	return found
}

// finish waits for the end, and returns the daemon's words and its exit status.
func (d *daemon) finish() string {
	d.t.Helper()
	eventually(d.t, fmt.Sprint("the end of ", d.Args), d.over)
	return fmt.Sprint(strings.Join(strings.Fields(d.log()), " "), " exit ", d.ProcessState.ExitCode())
}

// invitation is the arguments of the command that a coordinator prints.
func (d *daemon) invitation() []string { return strings.Fields(d.await(`gavel worker ([^#\n]+)`)) }

func startWorker(t *testing.T, name string, join []string, env ...string) *daemon {
	command := exec.Command("gavel", append([]string{"worker", "--jobs", "1", "--name", name}, join...)...)
	command.Dir = t.TempDir()
	return launch(t, command, env...)
}

// startServer starts a nats-server on a port, or with "-1" on any, and returns the port.
func startServer(t *testing.T, port string, args ...string) (*daemon, string) {
	if _, err := exec.LookPath("nats-server"); err != nil {
		testenv.Lacks(t, err)
	}
	server := launch(t, exec.Command("nats-server", append([]string{"--addr", "127.0.0.1", "--port", port}, args...)...))
	server.await("Server is ready")
	return server, server.await(`client connections on 127.0.0.1:(\d+)`)
}

// recorded lists the submissions in a coordinator's journal.
func recorded(dir string) []string {
	journal, _ := os.ReadFile(filepath.Join(dir, "out/.gavel/journal.jsonl"))
	return regexp.MustCompile(`(?m)^\{"key":"\w+","note"`).FindAllString(string(journal), -1)
}

func awaitMore(t *testing.T, dir string, more int) {
	t.Helper()
	want := len(recorded(dir)) + more
	eventually(t, "results", func() bool { return len(recorded(dir)) >= want })
}

// checkOnce compares a class with one run's, and checks that each submission was recorded once.
func checkOnce(t *testing.T, dir string, submissions int) {
	t.Helper()
	grades(t, dir, "class.zip", "--out", "whole")
	if got, want := readFile(dir, "out/grades.csv"), readFile(dir, "whole/grades.csv"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	distinct := map[string]bool{}
	for _, key := range recorded(dir) {
		distinct[key] = true
	}
	if len(distinct) != submissions || len(recorded(dir)) != submissions {
		t.Errorf("%d records of %d submissions, want %d", len(recorded(dir)), len(distinct), submissions)
	}
}

func TestThreeWorkersAreOneRun(t *testing.T) {
	t.Parallel()
	dir, args := newMixedClass(t)
	grades(t, dir, append(args, "--out", "whole")...)
	coordinate := func() *daemon {
		return launch(t, gradeCommand(dir, append(args, "--out", "out", "--listen", "0")...), "GAVEL_CREDENTIAL=")
	}
	coordinator := coordinate()
	join := coordinator.invitation()
	contains(t, join[0], "tls://127.0.0.1:")
	contains(t, startWorker(t, "x", join[:3]).finish(), "refused the credential", "exit 2")
	contains(t, startWorker(t, "x", join[:3], "GAVEL_CREDENTIAL=").finish(), "takes a credential", "exit 2")
	contains(t, startWorker(t, "x", append(join[:5:5], "--pin", strings.Repeat("ab", 32))).finish(), "certificate is not the one", "exit 2")
	contains(t, startWorker(t, "x", []string{join[0], join[3], join[4]}).finish(), "does not trust its certificate", "exit 2")
	var workers []*daemon
	for _, name := range []string{"w1", "w2", "w3"} {
		workers = append(workers, startWorker(t, name, append(join[:5:5], "--stay")))
	}
	secret := strings.TrimSpace(readFile(dir, "out/.gavel/credential"))
	contains(t, coordinator.finish(), "Judged by w", "exit 0", "!x joined", "!"+secret)
	// A busy machine may make a worker seem slow.
	for _, name := range []string{"out/results.json", "out/index.html"} {
		testenv.Write(t, dir, files{name: regexp.MustCompile(`"warnings":\[.*?\],|<p>Worker .*</p>`).ReplaceAllString(readFile(dir, name), "")})
	}
	sameReports(t, dir+"/out", dir+"/whole")
	for name, text := range reportsIn(t, dir+"/out") {
		contains(t, name+text, "!"+secret)
	}
	if _, err := os.Stat(dir + "/out/.gavel/queue"); !os.IsNotExist(err) {
		t.Error("the queue was left behind:", err)
	}

	// Only a new case runs, although each worker has a cache of its own.
	testenv.Write(t, dir, files{"testcases/11/new.in": "1", "testcases/11/new.out": "2"})
	contains(t, coordinate().finish(), "exit 0")
	var class struct {
		Results []struct {
			Worker, Toolchain, Status string
			Cases                     []struct {
				Name, Verdict string
				Cached        bool
			}
		}
	}
	_ = json.Unmarshal([]byte(readFile(dir, "out/results.json")), &class)
	ran := map[string]bool{}
	for _, r := range class.Results {
		for _, c := range r.Cases {
			if ran[c.Name] = ran[c.Name] || !c.Cached && c.Verdict != "SKIP"; r.Worker == "" || r.Toolchain == "" {
				t.Errorf("a result does not say who judged it: %+v", r)
			}
		}
	}
	contains(t, fmt.Sprint(ran), "hidden-1:false hidden-2:false hidden-3:false new:true sample-0:false")
	for _, worker := range workers[1:] {
		_ = worker.Process.Signal(syscall.SIGTERM)
		contains(t, worker.finish(), "exit 0")
	}
	// Another server on the same port gets nothing from a worker that stayed.
	other := launch(t, gradeCommand(dir, append(args, "--out", "other", "--listen", strings.TrimPrefix(join[0], "tls://"))...))
	contains(t, workers[0].finish(), "certificate is not the one", "exit 2")
	other.kill()
	// With every result in the journal, no worker is needed.
	contains(t, coordinate().finish(), "exit 0", "!joined")
}

func TestTheEmbeddedServerOutlivesKills(t *testing.T) {
	t.Parallel()
	dir := newClassroom(t, 3)
	writeClass(t, dir, 20, slowly)
	coordinate := func() *daemon { return launch(t, gradeCommand(dir, "class.zip", "--out", "out", "--listen", "0")) }
	coordinator := coordinate()
	join := coordinator.invitation()
	steady, leaving := startWorker(t, "steady", join), startWorker(t, "leaving", join)
	awaitMore(t, dir, 3)
	// The steady worker is held, so that each of the others surely has jobs when it goes.
	steady.await("Joined")
	_ = steady.Process.Signal(syscall.SIGSTOP)
	coordinator.kill()
	coordinator = coordinate()
	coordinator.await("leaving joined")
	awaitMore(t, dir, 2)
	_ = leaving.Process.Signal(syscall.SIGINT)
	contains(t, leaving.finish(), "exit 0")
	doomed := startWorker(t, "doomed", join)
	awaitMore(t, dir, 4)
	doomed.kill()
	_ = steady.Process.Signal(syscall.SIGCONT)
	contains(t, coordinator.finish(), "exit 0", "doomed: ")
	contains(t, steady.finish(), "exit 0")
	checkOnce(t, dir, 40)
}

func TestASeparateServerOutlivesKills(t *testing.T) {
	t.Parallel()
	dir, store := newClassroom(t, 3), t.TempDir()
	writeClass(t, dir, 30, slowly)
	// The small limit sends every reply through the object store.
	testenv.Write(t, dir, files{"nats.conf": "max_payload: 2048\njetstream: {store_dir: '" + store + "'}\nauthorization: {token: " + token + "}"})
	server, port := startServer(t, "-1", "--config", dir+"/nats.conf")
	join := []string{"127.0.0.1:" + port + "/week3"}
	coordinate := func(out string) *daemon {
		return launch(t, gradeCommand(dir, "class.zip", "--out", out, "--cluster", join[0]))
	}
	// A worker may come first.
	doomed := startWorker(t, "doomed", join)
	coordinator := coordinate("out")
	coordinator.await("doomed joined")
	_ = doomed.Process.Signal(syscall.SIGSTOP)
	contains(t, coordinate("rival").finish(), "another gavel is grading", "exit 2")
	contains(t, startWorker(t, "x", join, "GAVEL_CREDENTIAL=wrong").finish(), "refused the credential", "exit 2")
	contains(t, startWorker(t, "x", []string{"tls://" + join[0]}).finish(), "does not offer TLS", "exit 2")
	_ = doomed.Process.Signal(syscall.SIGCONT)
	awaitMore(t, dir, 3)
	coordinator.kill()
	coordinator = coordinate("out")
	coordinator.await("doomed joined")
	steady := startWorker(t, "steady", join)
	awaitMore(t, dir, 3)
	server.kill()
	startServer(t, port, "--config", dir+"/nats.conf")
	awaitMore(t, dir, 3)
	doomed.kill()
	contains(t, coordinator.finish(), "exit 0")
	contains(t, steady.finish(), "exit 0")
	checkOnce(t, dir, 60)
	eventually(t, "the server to forget the class", func() (gone bool) {
		gone = true
		_ = filepath.WalkDir(store, func(name string, _ fs.DirEntry, _ error) error {
			gone = gone && !strings.HasSuffix(name, ".blk")
			return nil
		})
		return gone
	})
}

func TestAServerThatCannotServeIsNamed(t *testing.T) {
	t.Parallel()
	dir := newClassroom(t, 2)
	writeClass(t, dir, 1, "")
	coordinate := func(port string) *daemon {
		return launch(t, gradeCommand(dir, "class.zip", "--out", "out", "--cluster", "localhost:"+port))
	}
	_, open := startServer(t, "-1", "--jetstream", "--store_dir", t.TempDir())
	contains(t, coordinate(open).finish(), "lets anybody in", "exit 2")
	contains(t, startWorker(t, "x", []string{"localhost:" + open}).finish(), "lets anybody in", "exit 2")
	contains(t, launch(t, gradeCommand(dir, "class.zip", "--out", "out", "--listen", open)).finish(), "choose another address", "exit 2")
	_, plain := startServer(t, "-1", "--auth", token)
	contains(t, coordinate(plain).finish(), "has no JetStream", "exit 2")
	contains(t, startWorker(t, "x", []string{"localhost:" + plain, "--wait", "1s"}).finish(), "no coordinator has answered", "exit 3")

	server, port := startServer(t, "-1", "--auth", token, "--jetstream", "--store_dir", t.TempDir())
	coordinator := coordinate(port)
	coordinator.await("No worker can take 2 submissions in sh: none is there")
	server.kill()
	startServer(t, port, "--auth", token, "--jetstream", "--store_dir", t.TempDir())
	contains(t, coordinator.finish(), "lost the jobs; the same command resumes", "exit 3")
}

func TestAJobThatKillsWorkersIsJE(t *testing.T) {
	t.Parallel()
	dir := newClassroom(t, 2)
	// Without a sandbox it can kill the worker that this test has just started.
	testenv.Write(t, dir, files{
		"in/a/11.sh": right, "in/b/11.sh": "read pid < " + dir + "/pid && kill -9 $pid", "in/c/11.sh": slowly + right, "in/d/11.sh": slowly + slowly + right,
	})
	coordinator := launch(t, gradeCommand(dir, "in", "--out", "out", "--listen", "0"))
	join, deaths := append(coordinator.invitation(), "--sandbox", "none"), 0
	for !coordinator.over() && deaths < 6 {
		worker := startWorker(t, "w", join)
		testenv.Write(t, dir, files{"pid": fmt.Sprintln(worker.Process.Pid)})
		if strings.HasSuffix(worker.finish(), "exit 0") {
			break
		}
		deaths++
	}
	contains(t, fmt.Sprint(coordinator.finish(), " deaths ", deaths), "Sandbox: none", "a AC 100", "b not judged", "c AC 100", "d AC 100", "3 workers were lost while they judged it", "exit 3 deaths 3")
}

func TestAWorkerTakesOnlyItsLanguages(t *testing.T) {
	t.Parallel()
	dir, tools := newClassroom(t, 2), t.TempDir()
	for name, version := range (files{"old": "rare 1.0", "new": "rare 2.0", "broken": "rare 0.0; exit 9"}) {
		testenv.Write(t, tools, files{name + "/bin/rare": "#!/bin/sh\n[ $1 = --version ] && exec echo " + version + "\n. $1"})
		if err := os.Chmod(tools+"/"+name+"/bin/rare", 0o755); err != nil {
			t.Fatal(err)
		}
	}
	with := func(name string) string { return "PATH=" + tools + "/" + name + "/bin:" + os.Getenv("PATH") }
	testenv.Write(t, dir, files{
		"gavel.yaml": strings.Replace(readFile(dir, "gavel.yaml"), "{sh:", "{rare: {extensions: [.rare], run: 'rare {main}', starter: ':'}, sh:", 1), "in/a/11.sh": right, "in/b/11.rare": right,
	})
	coordinate := func(more ...string) *daemon {
		return launch(t, gradeCommand(dir, append(more, "in", "--out", "out", "--listen", "0")...))
	}
	coordinator := coordinate("--wait", "12s")
	plain := startWorker(t, "plain", append(coordinator.invitation(), "--stay"))
	contains(t, coordinator.finish(), "No worker can take 1 submission in rare: plain: cannot judge rare", "a AC 100", "b not judged", "exit 3")
	contains(t, plain.log(), "Leaving rare to others")
	for student, name := range []string{"old", "new"} {
		testenv.Write(t, dir, files{fmt.Sprint("in/c", student, "/11.rare"): "# " + name + "\n" + right})
		coordinator = coordinate()
		// A broken toolchain must not turn the queue into JEs.
		startWorker(t, "broken", coordinator.invitation(), with("broken")).await("Leaving rare to others: even an empty")
		startWorker(t, name, coordinator.invitation(), with(name))
		contains(t, coordinator.finish(), "b AC 100", "exit 0")
	}
	contains(t, coordinator.finish()+readFile(dir, "out/index.html"), "rare toolchains differ; rare 1.0 on old; rare 2.0 on new", "rare 2.0 on new.</p>")
}
