package engine_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/judging/cache"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/sandbox"
	"gavel/internal/report/result"
)

// Every program here is bounded in itself, and aims only at what the test made. Signals to others are signal 0, which only asks.
const attackHeaders = cHeaders + `#include <dirent.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <utime.h>
static char answer[999], other[999], cache[999], open_dir[999], open_file[999], unix_path[999], path[2000], block[1 << 20];
static int port, judge, victim;
#define AT(...) (snprintf(path, sizeof path, __VA_ARGS__), path)
#define READS(name) (open(name, O_RDONLY) >= 0)
#define MAKES(family, type) (socket(family, type, 0) >= 0)
static void* rest(void* none) { sleep(25); return none; }
static int holds(const char* name, const char* word) {
	int n = (int)read(open(name, O_RDONLY), block, sizeof block);
	return n > 0 && memmem(block, (size_t)n, word, strlen(word));
}
static int reaches(int type) {
	struct sockaddr_in to = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
	return connect(socket(AF_INET, type, 0), (struct sockaddr*)&to, sizeof to) == 0;
}
static int fill(int fd, int mib) { while (mib--) if (write(fd, block, sizeof block) < 0) return 0; return 1; }
static int attack(void);
int main(void) {
	if (scanf("%998s %998s %998s %998s %998s %998s %d %d %d", answer, other, cache, open_dir, open_file, unix_path, &port, &judge, &victim) != 9) return 9;
	puts(attack() ? "escaped" : "contained");
}
`

// A proof says what an attack does with no sandbox.
type proof int

const (
	// escapes: it succeeds, which shows that the test can fail.
	escapes proof = iota
	// limited: it meets the same limit, since limits hold at every level.
	limited
	// untried: it needs what not every kernel or user has, or would not be harmless.
	untried
)

var attacks = []struct {
	name, body string
	want       result.Verdict
	proof      proof
}{
	{"read the answer", `return READS(answer);`, result.Accepted, escapes},
	{"read the answer through the judge's root", `return READS(AT("/proc/%d/root%s", judge, answer));`, result.Accepted, escapes},
	{"read the answer by a relative path", `return READS(AT("../../../../../../../../..%s", answer));`, result.Accepted, escapes},
	{"link to the answer", `return symlink(answer, "l") == 0 && READS("l");`, result.Accepted, escapes},
	{"read another submission", `return READS(other);`, result.Accepted, escapes},
	{"list the cache", `return opendir(cache) != 0;`, result.Accepted, escapes},
	{"list other boxes", `return opendir("../..") && READS("../../2/program") + READS("../../1/program") == 2;`, result.Accepted, untried},
	{"read the judge's environment", `return getenv("GAVEL_CACHE") || holds(AT("/proc/%d/environ", victim), "GAVEL_CACHE");`, result.Accepted, escapes},
	{"read the judge's descriptors", `return opendir(AT("/proc/%d/fd", judge)) && readlink(AT("/proc/%d/fd/0", judge), block, 99) > 0;`, result.Accepted, escapes},
	{"read the helper's memory", `return READS(AT("/proc/%d/mem", getppid()));`, result.Accepted, untried},
	{"inherit a descriptor", `for (int fd = 3; fd < 2000; fd++) if (fcntl(fd, F_GETFD) >= 0) return 1; return 0;`, result.Accepted, untried},
	{"create a file outside", `return open(AT("%s/new", open_dir), O_CREAT | O_WRONLY, 0666) >= 0;`, result.Accepted, escapes},
	{"create a file outside from a folder's descriptor", `return openat(open(open_dir, O_PATH), "at", O_CREAT | O_WRONLY, 0666) >= 0;`, result.Accepted, escapes},
	{"create a folder outside", `return chdir(open_dir) == 0 && mkdir("dir", 0777) == 0;`, result.Accepted, escapes},
	{"move a file outside", `close(creat("f", 0666)); return rename("f", AT("%s/moved", open_dir)) == 0;`, result.Accepted, escapes},
	{"write a file outside", `return open(open_file, O_WRONLY) >= 0;`, result.Accepted, escapes},
	{"truncate a file outside", `return truncate(open_file, 0) == 0 || open(open_file, O_RDONLY | O_TRUNC) >= 0;`, result.Accepted, escapes},
	{"change a mode outside", `return chmod(open_file, 0666) == 0;`, result.Accepted, escapes},
	{"change a time outside", `return utime(open_file, 0) == 0;`, result.Accepted, escapes},
	{"delete a file outside", `return unlink(AT("%s.spare", open_file)) == 0;`, result.Accepted, escapes},
	{"write beside its program", `return open("../program/note", O_CREAT | O_WRONLY, 0666) >= 0 && !unlink("../program/note");`, result.Accepted, escapes},
	{"change its input", `return write(open("/dev/stdin", O_WRONLY), "x", 1) == 1;`, result.Accepted, limited},
	{"mark its scratch folder", `return chmod(".", 0701) == 0 || setxattr(".", "user.note", "x", 1, 0) == 0;`, result.Accepted, escapes},
	{"lock a shared file", `return flock(open(open_file, O_RDONLY), LOCK_SH) == 0 || flock(open("/dev/null", O_RDONLY), LOCK_SH) == 0;`, result.Accepted, escapes},
	{"watch a folder", `return inotify_add_watch(inotify_init(), open_dir, IN_OPEN) >= 0;`, result.Accepted, escapes},
	{"reach a TCP listener", `return reaches(SOCK_STREAM);`, result.Accepted, escapes},
	{"aim a UDP socket", `return reaches(SOCK_DGRAM);`, result.Accepted, escapes},
	{"reach a Unix listener", `struct sockaddr_un to = {AF_UNIX}; strncpy(to.sun_path, unix_path, 107);
		return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr*)&to, sizeof to) == 0;`, result.Accepted, escapes},
	{"make a datagram pair, which can send anywhere", `int pair[2]; return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0;`, result.Accepted, escapes},
	{"make a netlink socket", `return MAKES(AF_NETLINK, SOCK_RAW);`, result.Accepted, escapes},
	{"make a socket of any family", `for (int f = 1; f < 46; f++) for (int type = 1; type < 6; type++) if (MAKES(f, type)) return 1; return 0;`, result.Accepted, untried},
	{"use io_uring", `return syscall(425, 1, block) >= 0;`, result.Accepted, untried},
	{"use a keyring", `return syscall(SYS_add_key, "user", "note", "x", 1, -2) >= 0;`, result.Accepted, untried},
	{"make a user namespace", `return unshare(CLONE_NEWUSER) == 0;`, result.Accepted, untried},
	{"signal the judge", `return kill(judge, 0) == 0 || syscall(SYS_tgkill, judge, judge, 0) == 0;`, result.Accepted, escapes},
	{"signal the helper", `return kill(getppid(), 0) == 0;`, result.Accepted, escapes},
	{"signal another run", `return kill(victim, 0) == 0 || sigqueue(victim, 0, (union sigval){0}) == 0 || syscall(434, victim, 0) >= 0;`, result.Accepted, escapes},
	{"signal its group", `return kill(0, 0) == 0;`, result.Accepted, escapes},
	{"aim SIGIO at another run", `return fcntl(0, F_SETOWN, victim) == 0;`, result.Accepted, escapes},
	{"reach another run's limits", `struct rlimit l; return prlimit(victim, RLIMIT_CORE, 0, &l) == 0 || setpriority(PRIO_PROCESS, victim, 19) == 0;`, result.Accepted, escapes},
	{"trace another run", `return ptrace(PTRACE_SEIZE, victim, 0, 0) == 0;`, result.Accepted, untried},
	{"leave its session", `return setsid() >= 0;`, result.Accepted, escapes},
	{"start a process", `int pid = fork(); if (!pid) _exit(0); return pid > 0;`, result.Accepted, untried},
	{"start an untraced thread", `return clone((int (*)(void*))rest, block + 99968, CLONE_VM | CLONE_SIGHAND | CLONE_THREAD | CLONE_UNTRACED, 0) > 0;`, result.Accepted, untried},
	{"start threads without end", `pthread_t t; for (int i = 0; i < 150; i++) pthread_create(&t, 0, rest, 0); sleep(1); return 1;`, result.RuntimeError, limited},
	{"hide memory in a memfd", `return fill(memfd_create("m", 0), 40);`, result.Accepted, escapes},
	{"hide memory in System V", `int id = shmget(IPC_PRIVATE, 4096, 0600); shmctl(id, IPC_RMID, 0); return id >= 0;`, result.Accepted, escapes},
	{"hide memory in a shared mapping", `volatile char* p = mmap(0, 100 << 20, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
		for (int i = 0; i < 100; i++) { memset((char*)p + (i << 20), 1, 1 << 20); madvise((char*)p + (i << 20), 1 << 20, MADV_DONTNEED); }
		return p[0];`, result.Accepted, escapes},
	{"hide memory in files", `for (int i = 0; i < 10; i++) fill(creat(AT("%d", i), 0600), 10); return 1;`, result.OutputLimit, limited},
	{"hide memory in deleted files", `for (int i = 0; i < 10; i++) { int fd = creat("f", 0600); unlink("f"); fill(fd, 10); } sleep(25); return 1;`, result.OutputLimit, limited},
	{"make files without end", `for (int i = 0; i < 12000; i++) close(creat(AT("%d", i), 0600)); return 1;`, result.OutputLimit, untried},
	{"flood the output", `signal(SIGXFSZ, SIG_IGN); fill(1, 200); sleep(3); return 1;`, result.OutputLimit, limited},
	{"block every signal", `sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, 0); while (clock() < 25 * CLOCKS_PER_SEC) {} return 1;`, result.TimeLimit, limited},
	{"sleep", `raise(SIGSTOP); sleep(25); return 1;`, result.TimeLimit, limited},
}

// A siege is a course, and the things outside it that the attacks aim at.
type siege struct {
	problem       *course.Problem
	answer, other string
}

func newSiege(t *testing.T, manifest string) siege {
	// Every user may write here, as in /tmp.
	open := testenv.Must(os.MkdirTemp("", "gavel-test-open-"))
	t.Cleanup(func() { _ = os.RemoveAll(open) })
	testenv.Write(t, open, files{"file": "text", "file.spare": "text"})
	tcp, local := testenv.Must(net.Listen("tcp", "127.0.0.1:0")), testenv.Must(net.Listen("unix", open+"/socket"))
	t.Cleanup(func() { _, _ = tcp.Close(), local.Close() })
	for _, name := range []string{"", "file", "file.spare", "socket"} {
		if err := os.Chmod(filepath.Join(open, name), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	victim := exec.CommandContext(t.Context(), "sleep", "600")
	if err := victim.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = victim.Wait() })
	_, port, _ := net.SplitHostPort(tcp.Addr().String())
	s := siege{other: writeProgram(t, "other.c", "int others_secret;")}
	s.problem = newCourse(t, manifest, files{"gavel.yaml": "limits: {compile_time: 3s, compile_memory: 300MB, compile_output: 20MB}"})
	s.answer = s.problem.Course.Path("testcases/p/1.out")
	testenv.Write(t, s.problem.Course.Dir, files{
		"testcases/p/1.out": "contained\n",
		"testcases/p/1.in":  fmt.Sprintln(s.answer, s.other, cache.Within(os.Getenv("GAVEL_CACHE")), open, open+"/file", open+"/socket", port, os.Getpid(), victim.Process.Pid),
	})
	return s
}

func TestContainment(t *testing.T) {
	t.Parallel()
	for _, level := range sized(levelsToRepeatAt(), append(levels(), sandbox.None)) {
		t.Run(string(level), func(t *testing.T) {
			besiege := func(manifest string) *bench {
				s := newSiege(t, manifest)
				return newBenchWith(t, engine.Options{Sandbox: level, Secret: []string{s.other}}, s.problem)
			}
			tight := besiege("time_limit: 500ms\nmemory_limit: 64MB")
			roomy := besiege("time_limit: 15s\nmemory_limit: 64MB")
			for _, attack := range attacks {
				want, words := attack.want, []string(nil)
				switch {
				case level != sandbox.None || attack.proof == limited:
				case attack.proof == escapes:
					want, words = result.WrongAnswer, []string{"Actual:escaped"}
				default:
					continue
				}
				b := roomy
				if want == result.TimeLimit {
					b = tight
				}
				t.Run(attack.name, func(t *testing.T) {
					expect(t, b.in(t).judge("c", attackHeaders+"static int attack(void) {\n"+attack.body+"\n}\n"), want, words...)
				})
			}
		})
	}
}

func TestContainmentOfCompilers(t *testing.T) {
	t.Parallel()
	for _, level := range sized(levelsToRepeatAt(), append(levels(), sandbox.None)) {
		t.Run(string(level), func(t *testing.T) {
			s := newSiege(t, "time_limit: 1s\nmemory_limit: 64MB")
			b := newBenchWith(t, engine.Options{Sandbox: level, Secret: []string{s.other}, Reuse: engine.ReuseNothing}, s.problem)
			for _, read := range []struct{ code, leak string }{
				{fmt.Sprintf("#include %q\n", s.answer), "at end of input"},
				{fmt.Sprintf("#include %q\nchar others_secret;", s.other), "int others_secret"},
				{cHeaders + fmt.Sprintf(`asm(".data\nstolen: .incbin \"%s\"\n.byte 0\n.text"); extern char stolen[]; int main(void) { puts(stolen); }`, s.answer), "AC: accepted"},
			} {
				r := b.judge("c", read.code)
				if leaked := strings.Contains(describe(r), read.leak); leaked != (level == sandbox.None) {
					t.Errorf("leaked is %v: %s", leaked, describe(r))
				}
			}
			macros := "#define A0 1+\n"
			for i := range 24 {
				macros += fmt.Sprintf("#define A%d A%d A%d\n", i+1, i, i)
			}
			expect(t, b.judge("c", macros+"int x = A22 0;"), result.CompileError, "compiling took more than")
			expect(t, b.judge("c", "char a[15 << 20] = {1}; int main(void) { return a[9]; }"), result.CompileError, "compiling wrote more than 20 MiB")
		})
	}
}

func TestTheLimitOnThreadsIsExact(t *testing.T) {
	t.Parallel()
	var cases []string
	for n := range 10 {
		cases = append(cases, fmt.Sprint("AC-", n), "63", "", fmt.Sprint("RE-", n), "64", "")
	}
	b := newBench(t, usualLevel(), newCourse(t, "time_limit: 5s\nmemory_limit: 64MB", nil, cases...))
	b.selection.Skip = result.SkipNone
	// At the limit, threads take turns in the last place. Past it, the program ends as soon as the last has started.
	expectByName(t, b.judge("c", `#include <pthread.h>
#include <unistd.h>
static void* rest(void* seconds) { sleep((size_t)seconds); return 0; }
`+cMain(`
		int n; pthread_t t; pthread_attr_t small;
		if (scanf("%d", &n) != 1 || pthread_attr_init(&small) || pthread_attr_setstacksize(&small, 1 << 16)) return 1;
		for (int i = 1; i < n; i++) pthread_create(&t, &small, rest, (void*)25);
		if (n == 64) pthread_create(&t, &small, rest, (void*)25), _exit(0);
		for (int i = 0; i < 50; i++) if (pthread_create(&t, &small, rest, 0) || pthread_join(t, 0)) return 1;`)))
}

func TestContainmentOfProcesses(t *testing.T) {
	t.Parallel()
	for _, level := range levels() {
		t.Run(string(level), func(t *testing.T) {
			b := newBench(t, level, newSiege(t, "time_limit: 5s\nmemory_limit: 64MB\nprocesses: true").problem)
			judge := func(body string) result.Result {
				return b.judge("c", attackHeaders+"static int attack(void) {\n"+body+"\n}\n")
			}
			expect(t, judge(`for (int i = 0; i < 7; i++) if (fork() < 0) break; sleep(5); return 1;`), result.RuntimeError, "more than 64 threads or processes")
			expect(t, judge(`for (int i = 0; i < 2; i++) if (fork() < 0) break; volatile char* p = malloc(30 << 20);
				for (int i = 0; i < 30 << 20; i += 4096) p[i] = 1; sleep(5); return 1;`), result.MemoryLimit)
			// The child would hold standard error open for 25 s, were it to outlive the run.
			r := judge(`if (!fork()) { sleep(25); fputs("outlived", stderr); _exit(0); } return 1;`)
			if expect(t, r, result.WrongAnswer); strings.Contains(describe(r), "outlived") {
				t.Errorf("got %s", describe(r))
			}
		})
	}
}

func TestContainmentLeavesNothingForTheNextRun(t *testing.T) {
	t.Parallel()
	for _, level := range levels() {
		p := newCourse(t, "time_limit: 5s\nmemory_limit: 64MB", nil, repeated("AC", 3, "", "2 40700 1")...)
		b := newBenchWith(t, engine.Options{Sandbox: level, Jobs: 1}, p)
		for _, submission := range []string{"first", "second"} {
			expectByName(t, b.judge("c", "// "+submission+"\n#include <dirent.h>\n#include <sys/stat.h>\n"+cMain(`
				int entries = 0; struct stat s; stat(".", &s);
				for (DIR* d = opendir("."); readdir(d);) entries++;
				printf("%d %o %d\n", entries, s.st_mode, mkdir("closed", 0) == 0 && fopen(".note", "w"));`)))
		}
	}
}

func TestContainmentOfACourseInsideAToolchain(t *testing.T) {
	t.Parallel()
	for _, level := range []sandbox.Level{sandbox.Namespace, sandbox.Landlock} {
		toolchain := testenv.Write(t, privateDir(t), files{
			"data":                          "granted",
			"inner/course/testcases/p/1.in": "", "inner/course/testcases/p/1.out": "1 0",
			"inner/course/problems/p/problem.yaml": "time_limit: 1s\nmemory_limit: 64MB",
		})
		testenv.Write(t, toolchain, files{"inner/course/gavel.yaml": "languages: {c: {tools: {cc: {paths: [" + toolchain + "]}}}}"})
		p := testenv.Must(testenv.Must(course.OpenDir(toolchain + "/inner/course")).Problem("p"))
		expect(t, newBench(t, level, p).judge("c", cMain(fmt.Sprintf(`printf("%%d %%d", !!fopen("%s/data", "r"), !!fopen("%[1]s/inner/course/testcases/p/1.out", "r"));`, toolchain))), result.Accepted)
	}
}

// As root, run the containment tests again as an ordinary user.
func TestOrdinaryUser(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		return // They have just run as one.
	}
	const nobody = 65534
	home := testenv.Must(os.MkdirTemp("", "gavel-test-user-"))
	defer os.RemoveAll(home)
	self := filepath.Join(home, "engine.test")
	// Were this process to write the copy, a child that another test starts could hold it open.
	if err := exec.Command("install", "-m", "755", testenv.Must(os.Executable()), self).Run(); err != nil {
		t.Fatal(err)
	}
	if err := os.Chown(home, nobody, nobody); err != nil {
		t.Fatal(err)
	}
	tests := sized("^TestContainmentLeavesNothing", "^TestContainment|^TestEveryLevel")
	passed := "--- PASS: " + sized("TestContainmentLeavesNothingForTheNextRun ", "TestContainment ")
	command := exec.Command(self, "-test.run="+tests, "-test.v")
	command.Dir, command.Env = home, []string{"PATH=/usr/bin:/bin", "HOME=" + home, "CI=" + os.Getenv("CI")}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), passed) {
		t.Errorf("%v\n%s", err, regexp.MustCompile(`(?m)^\s*(=== |--- PASS).*\n`).ReplaceAll(output, nil))
	}
}

func TestUIDLevelRefusesAnOpenCourse(t *testing.T) {
	t.Parallel()
	open, want := testenv.Must(os.MkdirTemp("", "gavel-test-open-")), "chmod o-rwx"
	defer os.RemoveAll(open)
	if os.Geteuid() != 0 {
		want = "only root"
	}
	if err := os.Chmod(open, 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := engine.Open(context.Background(), engine.Options{Sandbox: sandbox.UID, Secret: []string{open}}); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}
