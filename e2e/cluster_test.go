package e2e

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gavel/internal/base/testenv"
)

// A daemon ends with the test that started it. So where a step starts one for later steps, it names the whole test.

func TestAWorkerNeedsTheWholeInvitation(t *testing.T) {
	t.Parallel()
	dir := newCourse(t, 2)
	writeClass(t, dir, 1, "")
	coordinator := launch(t, gradeCommand(dir, "class.zip", "--out", "out", "--listen", "0"), noCredential)
	join := coordinator.invitation(t)
	address, pin, credential := join[:1], join[1:3], join[3:5]

	t.Run("the address is on loopback, with TLS", func(t *testing.T) {
		contains(t, address[0], "tls://127.0.0.1:")
	})
	t.Run("a wrong credential", func(t *testing.T) {
		startWorker(t, "x", slices.Concat(address, pin)).finish(t).exits(2).says("refused the credential")
	})
	t.Run("no credential", func(t *testing.T) {
		startWorker(t, "x", slices.Concat(address, pin), noCredential).finish(t).exits(2).says("takes a credential")
	})
	t.Run("a wrong pin", func(t *testing.T) {
		wrongPin := []string{"--pin", strings.Repeat("ab", 32)}
		worker := startWorker(t, "x", slices.Concat(join, wrongPin))
		worker.finish(t).exits(2).says("certificate is not the one")
	})
	t.Run("no pin", func(t *testing.T) {
		worker := startWorker(t, "x", slices.Concat(address, credential))
		worker.finish(t).exits(2).says("does not trust its certificate")
	})
	t.Run("only the one that has it all joins", func(t *testing.T) {
		startWorker(t, "invited", join)
		coordinator.finish(t).exits(0).says("invited joined").omits("x joined")
	})
}

// dropSpeedWarnings is needed since a busy machine may make a worker seem slow.
func dropSpeedWarnings(t *testing.T, out string) {
	warning := regexp.MustCompile(`"warnings":\[.*?\],|<p>Worker .*</p>`)
	for _, name := range []string{"results.json", "index.html"} {
		write(t, out, files{name: warning.ReplaceAllString(read(t, out, name), "")})
	}
}

// casesThatRan names the cases that were neither recalled nor skipped, for some student.
func casesThatRan(class classResults) []string {
	ran := map[string]bool{}
	for _, r := range class.Results {
		for _, c := range r.Cases {
			if !c.Cached && c.Verdict != "SKIP" {
				ran[c.Name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(ran))
}

func TestThreeWorkersAreOneRun(t *testing.T) {
	t.Parallel()
	dir := newMixedClass(t)
	out := filepath.Join(dir, "out")
	coordinate := func(t *testing.T, more ...string) *daemon {
		args := append([]string{"in", "--assignment", "a.yaml", "--out", "out", "--listen", "0"}, more...)
		command := gradeCommand(dir, args...)
		return launch(t, command, noCredential)
	}
	first := coordinate(t)
	join := append(first.invitation(t), "--stay")
	var workers []*daemon
	for _, name := range []string{"w1", "w2", "w3"} {
		workers = append(workers, startWorker(t, name, join))
	}
	graded := first.finish(t).exits(0).says("Judged by w")

	step(t, "the reports are the same", func(t *testing.T) {
		grade(t, dir, "in", "--assignment", "a.yaml", "--out", "whole").exits(0)
		dropSpeedWarnings(t, out)
		sameReports(t, out, dir+"/whole")
	})
	t.Run("the credential is in no report", func(t *testing.T) {
		secret := strings.TrimSpace(read(t, out, ".gavel/credential"))
		omits(t, graded.printed, secret)
		for name, text := range readReports(t, out) {
			omits(t, name+text, secret)
		}
	})
	t.Run("the queue is removed", func(t *testing.T) {
		if exists(out, ".gavel/queue") {
			t.Error("it was left behind")
		}
	})
	step(t, "only a new case runs, although each worker has a cache of its own", func(t *testing.T) {
		addCase(t, dir, "2")
		coordinate(t).finish(t).exits(0)
		if ran := casesThatRan(readResults(t, out)); !slices.Equal(ran, []string{"new"}) {
			t.Errorf("%v ran", ran)
		}
	})
	t.Run("each result says who judged it", func(t *testing.T) {
		for _, r := range readResults(t, out).Results {
			if len(r.Cases) > 0 && (r.Worker == "" || r.Toolchain == "") {
				t.Errorf("%+v", r)
			}
		}
	})
	// A worker that was slow to start may have missed both gradings, and must be ready for a signal.
	var joined []*daemon
	for _, worker := range workers {
		if strings.Contains(worker.log(), "Joined") {
			joined = append(joined, worker)
		} else {
			worker.kill()
		}
	}
	step(t, "a worker that stays ends on a signal", func(t *testing.T) {
		for _, worker := range joined[1:] {
			worker.signal(syscall.SIGTERM)
			worker.finish(t).exits(0)
		}
	})
	step(t, "another server on the same port gets nothing from a worker that stays", func(t *testing.T) {
		address := strings.TrimPrefix(join[0], "tls://")
		startCoordinator(t, dir, "in", "--assignment", "a.yaml", "--out", "other", "--listen", address)
		joined[0].finish(t).exits(2).says("certificate is not the one")
	})
	step(t, "with every result in the journal, they stand if no worker comes", func(t *testing.T) {
		coordinate(t, "--wait", "1s").finish(t).exits(0).omits("joined").says("Earlier results in")
	})
}

func TestTheEmbeddedServerOutlivesKills(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	whole := t
	class := newGatedClass(t, 20)
	coordinate := func() *daemon {
		return startCoordinator(whole, class.dir, "class.zip", "--out", "out", "--listen", "0")
	}
	coordinator := coordinate()
	join := coordinator.invitation(t)
	steady := startWorker(t, "steady", join)
	leaving := startWorker(t, "leaving", join)
	steady.await(t, "Joined")
	class.advance(t, 3)
	// The steady worker is held, so that each of the others surely has jobs when it goes.
	steady.signal(syscall.SIGSTOP)

	step(t, "the coordinator is killed", func(t *testing.T) {
		coordinator.kill()
		coordinator = coordinate()
		coordinator.await(t, "leaving joined")
		class.advance(t, 2)
	})
	step(t, "a worker leaves", func(t *testing.T) {
		leaving.signal(syscall.SIGINT)
		leaving.finish(t).exits(0)
	})
	step(t, "a worker is killed", func(t *testing.T) {
		doomed := startWorker(t, "doomed", join)
		class.advance(t, 4)
		doomed.kill()
	})
	step(t, "each submission is graded once", func(t *testing.T) {
		class.open(t)
		steady.signal(syscall.SIGCONT)
		coordinator.finish(t).exits(0).says("doomed: ")
		steady.finish(t).exits(0)
		class.checkOnce(t)
	})
}

func holdsMessages(store string) bool {
	found := false
	_ = filepath.WalkDir(store, func(name string, _ fs.DirEntry, _ error) error {
		found = found || strings.HasSuffix(name, ".blk")
		return nil
	})
	return found
}

func TestASeparateServerOutlivesKills(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	whole := t
	class := newGatedClass(t, 30)
	store := t.TempDir()
	config := filepath.Join(class.dir, "nats.conf")
	write(t, class.dir, files{"nats.conf": lines(
		// The small limit sends every reply through the object store.
		"max_payload: 2048",
		"jetstream: {store_dir: '"+store+"'}",
		"authorization: {token: "+token+"}",
	)})
	server, port := startServer(t, anyPort, "--config", config)
	address := "127.0.0.1:" + port + "/week3"
	join := []string{address}
	coordinate := func(out string) *daemon {
		return startCoordinator(whole, class.dir, "class.zip", "--out", out, "--cluster", address)
	}
	// A worker may come first.
	doomed := startWorker(t, "doomed", join)
	coordinator := coordinate("out")
	coordinator.await(t, "doomed joined")
	var steady *daemon

	t.Run("a second coordinator is refused", func(t *testing.T) {
		coordinate("rival").finish(t).exits(2).says("another gavel is grading")
	})
	t.Run("a wrong credential is refused", func(t *testing.T) {
		startWorker(t, "x", join, "GAVEL_CREDENTIAL=wrong").finish(t).exits(2).says("refused the credential")
	})
	t.Run("a worker that asks for TLS does not do without", func(t *testing.T) {
		startWorker(t, "x", []string{"tls://" + address}).finish(t).exits(2).says("does not offer TLS")
	})
	step(t, "the coordinator is killed", func(t *testing.T) {
		class.advance(t, 3)
		coordinator.kill()
		coordinator = coordinate("out")
		coordinator.await(t, "doomed joined")
		steady = startWorker(whole, "steady", join)
		coordinator.await(t, "steady joined")
		class.advance(t, 3)
	})
	step(t, "the server is killed", func(t *testing.T) {
		server.kill()
		startServer(whole, port, "--config", config)
		class.advance(t, 3)
	})
	step(t, "a worker is killed, and each submission is graded once", func(t *testing.T) {
		doomed.kill()
		class.open(t)
		coordinator.finish(t).exits(0)
		steady.finish(t).exits(0)
		class.checkOnce(t)
	})
	step(t, "the server forgets the class", func(t *testing.T) {
		testenv.Eventually(t, "an empty store", func() bool { return !holdsMessages(store) })
	})
}

func TestAServerThatCannotServeIsNamed(t *testing.T) {
	t.Parallel()
	dir := newCourse(t, 2)
	writeClass(t, dir, 1, "")
	coordinate := func(t *testing.T, port string) *daemon {
		return startCoordinator(t, dir, "class.zip", "--out", "out", "--cluster", "localhost:"+port)
	}
	t.Run("it asks for no credential", func(t *testing.T) {
		_, port := startServer(t, anyPort, "--jetstream", "--store_dir", t.TempDir())
		coordinate(t, port).finish(t).exits(2).says("lets anybody in")
		startWorker(t, "x", []string{"localhost:" + port}).finish(t).exits(2).says("lets anybody in")
	})
	t.Run("its port is taken", func(t *testing.T) {
		_, port := startServer(t, anyPort)
		coordinator := startCoordinator(t, dir, "class.zip", "--out", "out", "--listen", port)
		coordinator.finish(t).exits(2).says("choose another address")
	})
	t.Run("it has no JetStream", func(t *testing.T) {
		_, port := startServer(t, anyPort, "--auth", token)
		coordinate(t, port).finish(t).exits(2).says("has no JetStream")
		worker := startWorker(t, "x", []string{"localhost:" + port, "--wait", "1s"})
		worker.finish(t).exits(3).says("no coordinator has answered")
	})
	t.Run("it loses its store", func(t *testing.T) {
		testenv.OnlyInCI(t)
		server, port := startServer(t, anyPort, "--auth", token, "--jetstream", "--store_dir", t.TempDir())
		coordinator := coordinate(t, port)
		coordinator.await(t, "No worker can take 2 submissions in sh: none is there")
		server.kill()
		startServer(t, port, "--auth", token, "--jetstream", "--store_dir", t.TempDir())
		coordinator.finish(t).exits(3).says("lost the jobs; the same command resumes")
	})
}

func TestAJobThatKillsWorkersIsJE(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	// The busy submissions are likely to be in a worker's hands when it dies, and must not get the blame.
	const busy = "i=0; while [ $((i+=1)) -lt 20000 ]; do :; done\n"
	dir := newCourse(t, 2)
	write(t, dir, files{
		"in/a/11.sh": right,
		// Without a sandbox it can kill the worker that this test has just started.
		"in/b/11.sh": "read pid < " + dir + "/pid && kill -9 $pid",
		"in/c/11.sh": busy + right,
		"in/d/11.sh": busy + busy + right,
	})
	coordinator := startCoordinator(t, dir, "in", "--out", "out", "--listen", "0")
	// The worker's id is written before it can take a job.
	const script = `echo $$ > "$0"; exec gavel worker --jobs 1 --name w --sandbox none "$@"`
	args := slices.Concat([]string{"-c", script, dir + "/pid"}, coordinator.invitation(t))
	deaths := 0
	for deaths < 6 {
		worker := launch(t, commandIn(t.TempDir(), "sh", args...), withToken)
		testenv.Eventually(t, "an end", func() bool { return worker.hasEnded() || coordinator.hasEnded() })
		if !worker.hasEnded() || worker.finish(t).status == 0 {
			break
		}
		deaths++
	}
	if deaths != 3 {
		t.Fatalf("%d workers died, want 3", deaths)
	}
	coordinator.finish(t).exits(3).says(
		"Sandbox: none",
		"a AC 100",
		"b not judged",
		"c AC 100",
		"d AC 100",
		"3 workers were lost while they judged it",
	)
}

// withRare gives a PATH that has a toolchain called rare, which answers --version with a command.
func withRare(t *testing.T, version string) string {
	dir := write(t, t.TempDir(), files{
		"bin/rare": lines("#!/bin/sh", "[ $1 = --version ] && exec echo "+version, ". $1"),
	})
	check(t, os.Chmod(dir+"/bin/rare", 0o755))
	return "PATH=" + dir + "/bin:" + os.Getenv("PATH")
}

func TestAWorkerTakesOnlyItsLanguages(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	whole := t
	dir := write(t, newCourse(t, 2), files{
		"gavel.yaml": lines(
			"defaults: {time_limit: 5s, memory_limit: 64MB}",
			"languages:",
			"  rare: {extensions: [.rare], run: 'rare {main}', starter: ':'}",
			"  absent: {extensions: [.absent], run: 'absent {main}'}",
			"  sh: {extensions: [.sh], run: 'sh {main}'}",
		),
		"in/a/11.sh":   right,
		"in/b/11.rare": right,
	})
	coordinate := func(t *testing.T, more ...string) *daemon {
		return startCoordinator(t, dir, append(more, "in", "--out", "out", "--listen", "0")...)
	}
	// judgeWith grades one more student, on a worker with a version of the toolchain.
	judgeWith := func(t *testing.T, name, version string) outcome {
		write(t, dir, files{"in/c-" + name + "/11.rare": "# " + name + "\n" + right})
		coordinator := coordinate(t)
		join := coordinator.invitation(t)
		// A broken toolchain must not turn the queue into JEs.
		broken := startWorker(t, "broken", join, withRare(t, "rare 0.0; exit 9"))
		broken.await(t, "Leaving rare to others: even an empty")
		startWorker(t, name, join, withRare(t, version))
		return coordinator.finish(t).exits(0).says("b AC 100")
	}

	step(t, "both sides say what is lacking", func(t *testing.T) {
		coordinator := coordinate(t)
		plain := startWorker(whole, "plain", append(coordinator.invitation(t), "--stay"))
		coordinator.await(t, "No worker can take 1 submission in rare: plain: cannot judge rare")
		plain.await(t, "Leaving rare to others")
		testenv.Eventually(t, "the other submission", func() bool { return len(recorded(t, dir)) > 0 })
	})
	step(t, "after the wait, only that language is not judged", func(t *testing.T) {
		coordinate(t, "--wait", "1s").finish(t).exits(3).says("a AC 100", "b not judged")
	})
	step(t, "a worker that has the language takes it", func(t *testing.T) {
		judgeWith(t, "old", "rare 1.0")
	})
	step(t, "a grading is cut short after a result on the old toolchain", func(t *testing.T) {
		earlier := len(recorded(t, dir))
		// No worker can take the second, so the grading does not end by itself.
		write(t, dir, files{"in/d/11.rare": "# d\n" + right, "in/b/22.absent": right})
		startWorker(t, "old", coordinate(t).invitation(t), withRare(t, "rare 1.0"))
		testenv.Eventually(t, "the result", func() bool { return len(recorded(t, dir)) > earlier })
	})
	step(t, "toolchains that differ are named", func(t *testing.T) {
		check(t, os.Remove(filepath.Join(dir, "in/b/22.absent")))
		graded := judgeWith(t, "new", "rare 2.0")
		graded.says("rare toolchains differ; rare 1.0 on old; rare 2.0 on new")
		contains(t, read(t, dir, "out/index.html"), "rare 2.0 on new.</p>")
	})
	step(t, "a regrade of the class notices the new toolchain", func(t *testing.T) {
		judgeWith(t, "new", "rare 2.0").says("Judged by new: 4").omits("toolchains differ")
	})
}
