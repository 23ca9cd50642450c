package engine_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

const scratchLimits = "time_limit: 15s\nmemory_limit: 256MB\n"

// Each of these programs ends cleanly and prints nothing.
var ordinaryPrograms = []struct {
	name      string
	language  lang.ID
	processes bool
	code      string
}{
	{name: "tmpfile", language: "c", code: cMain(`
		FILE* f = tmpfile();
		if (!f || fputs("7", f) < 0) return 1;
		rewind(f);
		return fgetc(f) != '7';`)},
	{name: "tempfile", language: "python", code: `
import tempfile
with tempfile.TemporaryFile() as f, tempfile.NamedTemporaryFile() as g, tempfile.TemporaryDirectory() as d:
    f.write(b"x")
    g.write(b"x")
    open(d + "/f", "w").close()`},
	{name: "copying", language: "python", code: `
import os, pathlib, shutil
os.mkdir("d")
pathlib.Path("d/a").write_text("7")
pathlib.Path("d/a").touch()
shutil.copy("d/a", "b")
shutil.copy2("b", "c")
shutil.copytree("d", "e")
shutil.move("c", "e/c")
assert open("e/c").read() == open("e/a").read() == "7"
shutil.rmtree("e")`},
	{name: "sqlite", language: "python", code: `
import sqlite3
for mode in "delete", "wal":
    db = sqlite3.connect(mode + ".db")
    db.execute("pragma journal_mode=" + mode)
    db.execute("create table t (n)")
    db.execute("insert into t values (7)")
    db.commit()
    assert sqlite3.connect(mode + ".db").execute("select n from t").fetchall() == [(7,)]`},
	{name: "locks between threads", language: "python", code: `
import fcntl, threading, time
open("count", "w").write("0")
def add():
    for _ in range(20):
        with open("count", "r+") as f:
            fcntl.flock(f, fcntl.LOCK_EX)
            n = int(f.read())
            time.sleep(0.001)
            f.seek(0)
            f.write(str(n + 1))
threads = [threading.Thread(target=add) for _ in range(4)]
[t.start() for t in threads]
[t.join() for t in threads]
assert open("count").read() == "80"`},
	{name: "locks between processes", language: "python", processes: true, code: `
import fcntl, os
f = open("lock", "w")
fcntl.lockf(f, fcntl.LOCK_EX)
if os.fork() == 0:
    try:
        fcntl.lockf(f, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os._exit(0)
    os._exit(1)
assert os.wait()[1] == 0`},
	{name: "thread pool", language: "python", code: `
from multiprocessing.pool import ThreadPool
with ThreadPool(3) as pool:
    assert pool.map(abs, [-1, -2]) == [1, 2]`},
	{name: "process pool", language: "python", processes: true, code: `
import concurrent.futures, multiprocessing
context = multiprocessing.get_context("fork")
assert context.Value("i", 7).value == 7
with context.Pool(2) as pool:
    assert pool.map(abs, [-1, -2]) == [1, 2]
with concurrent.futures.ProcessPoolExecutor(2, context) as pool:
    assert pool.submit(abs, -1).result() == 1`},
	{name: "Java's files", language: "java", code: `
import java.nio.channels.FileChannel;
import java.nio.file.*;
public class Main {
    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("a", "b");
        FileChannel.open(file, StandardOpenOption.WRITE).lock().release();
        Files.copy(file, Paths.get("copy"), StandardCopyOption.COPY_ATTRIBUTES);
    }
}`},
}

func TestOrdinaryUseOfTheScratchFolder(t *testing.T) {
	t.Parallel()
	for _, level := range levels() {
		t.Run(string(level), func(t *testing.T) {
			benches := map[bool]*bench{}
			for _, processes := range []bool{false, true} {
				manifest := fmt.Sprint(scratchLimits, "processes: ", processes)
				benches[processes] = newBench(t, level, newCourse(t, manifest, nil, "1", "", ""))
			}
			for _, program := range ordinaryPrograms {
				t.Run(program.name, func(t *testing.T) {
					expect(t, benches[program.processes].in(t).judge(program.language, program.code), result.Accepted)
				})
			}
		})
	}
}

func TestRefusalsAreExplained(t *testing.T) {
	t.Parallel()
	for _, level := range levels() {
		outside := testenv.Write(t, privateDir(t), files{"file": "text"})
		b := newBench(t, level, newCourse(t, scratchLimits, nil, "1", "", ""))
		for code, words := range map[string]string{
			fmt.Sprintf("open(%q, 'w')", outside+"/new"): "writing outside the working folder",
			"os.chmod('.', 0o700)":                       "changing the mode or times",
			"os.chown('.', -1, -1)":                      "changing a file's owner",
			"fcntl.flock(0, fcntl.LOCK_SH)":              "locking a file that it did not make",
			"os.symlink('a', 'b')":                       "making links",
			"os.truncate('a', 0)":                        "truncating a file by its name",
			"socket.socket()":                            "sockets and the network",
			"os.setsid()":                                "starting a session",
		} {
			expect(t, b.judge("python", "import fcntl, os, socket\n"+code), result.RuntimeError, words)
		}
		if r := b.judge("python", "1/0"); strings.Contains(describe(r), "not allowed") {
			t.Errorf("got %s", describe(r))
		}
	}
}

// These use the calls that work inside the scratch folder on files outside it, all made by the test.
// own is a file in the scratch folder, and shared is the program's own binary, which every run of it can read.
var reachesOutside = map[string]string{
	"lock":             `return flock(shared, LOCK_SH) == 0 || flock(0, LOCK_SH) == 0;`,
	"lock a record":    `return locks(shared, F_SETLK) || locks(shared, F_SETLKW) || locks(shared, F_OFD_SETLKW);`,
	"ask about a lock": `return locks(shared, F_GETLK) || locks(shared, F_OFD_GETLK) || locks(shared, F_OFD_SETLK);`,
	"lock the folder":  `return flock(open(".", O_RDONLY), LOCK_SH) == 0;`,
	"swap a descriptor under a lock": `
		pthread_t thread;
		pthread_create(&thread, 0, swap, 0);
		for (int i = 0; i < 300; i++) flock(SWAPPED, LOCK_SH);
		return holds(AT("/proc/self/fdinfo/%d", shared), "FLOCK");`,
	"change a mode": `
		return fchmod(shared, 0555) == 0 || fchmodat(open(open_dir, O_PATH), "file", 0777, 0) == 0 ||
			chmod(AT("../../../../../../../../..%s", open_file), 0777) == 0;`,
	"change a time": `
		return futimens(shared, 0) == 0 || utimensat(AT_FDCWD, open_file, 0, 0) == 0 || utime("./", 0) == 0;`,
	// It may only become executable.
	"change its own file's mode": `
		struct stat s;
		return fchmod(own, 04777) || chmod("own", 04777) || fstat(own, &s) || (s.st_mode & 07666) != 0600;`,
	"link":                   `return link(open_file, "l") == 0 || link("own", AT("%s/l", open_dir)) == 0;`,
	"make a temporary file":  `return chdir(open_dir) == 0 && open("/tmp/tmpfgavel", O_CREAT | O_WRONLY, 0600) >= 0;`,
	"make a semaphore":       `return chdir(open_dir) == 0 && open("/dev/shm/gavel", O_CREAT | O_WRONLY, 0600) >= 0;`,
	"remove as a semaphore":  `return chdir(open_dir) == 0 && unlink("/dev/shm/file.spare") == 0;`,
	"move as a semaphore":    `return chdir(open_dir) == 0 && link("/dev/shm/file", "/dev/shm/moved") == 0;`,
	"leave a temporary file": `return !tmpfile() || !lies_in_scratch(fileno(tmpfile()));`,
	"leave a semaphore": `
		int fd = open(AT("/dev/shm/gavel-test-%d", judge), O_CREAT | O_EXCL | O_WRONLY, 0600);
		unlink(path);
		return !lies_in_scratch(fd);`,
}

const reachHeaders = attackHeaders + `
enum { SWAPPED = 99 };
static int own, shared;
static int locks(int fd, int command) { return fcntl(fd, command, &(struct flock){.l_type = F_RDLCK}) == 0; }
static void* swap(void* none) {
	for (int i = 0; i < 20000000; i++) dup2(i % 2 ? own : shared, SWAPPED);
	return none;
}
static int lies_in_scratch(int fd) {
	return readlink(AT("/proc/self/fd/%d", fd), block, 999) > 0 && strstr(block, getcwd(0, 0)) == block;
}
static int attack(void) {
	own = open("own", O_CREAT | O_RDWR, 0600);
	shared = open("/proc/self/exe", O_RDONLY);
	if (own < 0 || shared < 0) exit(9);
`

func TestContainmentOfWhatWorksInTheScratchFolder(t *testing.T) {
	t.Parallel()
	for _, level := range levels() {
		t.Run(string(level), func(t *testing.T) {
			s := newSiege(t, scratchLimits)
			b := newBenchWith(t, engine.Options{Sandbox: level, Secret: []string{s.other}}, s.problem)
			for name, body := range reachesOutside {
				t.Run(name, func(t *testing.T) {
					expect(t, b.in(t).judge("c", reachHeaders+body+"\n}\n"), result.Accepted)
				})
			}
		})
	}
}

// With no sandbox a lock on the shared file shows, so the test of the race can fail.
func TestASwappedLockIsSeen(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/proc/self/fdinfo"); err != nil {
		testenv.Lacks(t, err)
	}
	body := "dup2(shared, SWAPPED); flock(SWAPPED, LOCK_SH);" + reachesOutside["swap a descriptor under a lock"]
	b := newBench(t, sandbox.None, newSiege(t, scratchLimits).problem)
	expect(t, b.judge("c", reachHeaders+body+"\n}\n"), result.WrongAnswer, "Actual:escaped")
}
