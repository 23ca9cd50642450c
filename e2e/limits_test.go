package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gavel/internal/base/testenv"
)

// spinning takes some CPU time, whatever the machine's speed, and then prints ok.
func spinning(ms int) string {
	return fmt.Sprintf(`#include <stdio.h>
#include <time.h>
int main(void) { while (clock() < %d * 1000L) for (volatile int i = 0; i < 100000; i++) {} puts("ok"); }
`, ms)
}

func newTimedCourse(t *testing.T, settings string) string {
	require(t, "gcc")
	return write(t, t.TempDir(), files{
		"gavel.yaml":              settings,
		"problems/p/problem.yaml": "# the limit\ntime_limit: 300ms # a guess\nmemory_limit: 64MB\nlanguages: [c]\n",
		"testcases/p/1.in":        "",
		"testcases/p/1.out":       "ok",
	})
}

func TestLimitsAreWidenedOnASlowerMachine(t *testing.T) {
	t.Parallel()
	// No machine is near this fast, so the factor is the cap.
	dir := write(t, newTimedCourse(t, "machine_speed: 900000000\n"), files{"in/a/p.c": spinning(700)})
	const note = "Time limits were widened for a slower machine: p in c, 0.3 s ×4"
	t.Run("run", func(t *testing.T) {
		gavel(t, dir, "run", "p", "in/a/p.c").exits(0).says("Limits for c: 0.3 s, 64 MiB; ×4 for a slower machine: 1.2 s")
		gavel(t, dir, "run", "p", "in/a/p.c", "--strict-limits").exits(1).says("TLE").omits("×")
		for format, want := range map[string]string{
			"markdown": "0.3 s ×4", "junit": note, "csv": ",300,4", "json": `"stated_cpu_ms": 300, "speed_factor": 4`,
		} {
			gavel(t, dir, "run", "p", "in/a/p.c", "--format", format).exits(0).says(want)
		}
	})
	t.Run("grade", func(t *testing.T) {
		gavel(t, dir, "grade", "in", "--problem", "p", "--out", "out").exits(0).says(note, "AC 100")
		contains(t, read(t, dir, "out/index.html"), note)
		contains(t, read(t, dir, "out/feedback/a.html"), "×4 for a slower machine")
	})
	t.Run("a student's repository has the speed", func(t *testing.T) {
		write(t, dir, files{"testcases/p/sample.in": "", "testcases/p/sample.out": "ok"})
		out := t.TempDir()
		gavel(t, dir, "export", "p", "--to", "student", "--out", out).exits(0)
		contains(t, read(t, out, "gavel.yaml"), "machine_speed: 900000000")
	})
}

func TestCalibrate(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	const settings = "# mine\nseed: s # secret\n"
	dir := newTimedCourse(t, settings)
	gavel(t, dir, "calibrate", "--dry-run").exits(0).says("states none")
	gavel(t, dir, "calibrate").exits(0).says("gavel.yaml now says so")
	gavel(t, dir, "calibrate").exits(0).says("in place of")
	gavel(t, newTimedCourse(t, "machine_speed: 900000000"), "calibrate", "--dry-run").exits(0).says("past the cap")
	gavel(t, newTimedCourse(t, "machine_speed: 1.349"), "calibrate", "--dry-run").exits(0).says("times as fast")
	matches(t, read(t, dir, "gavel.yaml"), `\A`+settings+`machine_speed: [1-9]\d*\n\z`)
}

func TestAScoreThatHangsOnACloseCallIsListed(t *testing.T) {
	t.Parallel()
	dir := write(t, newTimedCourse(t, ""), files{"in/near/p.c": spinning(450), "in/far/p.c": spinning(20000)})
	graded := gavel(t, dir, "grade", "in", "--problem", "p", "--out", "out").exits(0)
	graded.says("near/p.c: its score hangs on a close call", "of 0.3 s").omits("far/p.c")
	write(t, dir, files{"a.yaml": strings.ReplaceAll(graded.block(), "REASON", "too slow")})
	gavel(t, dir, "grade", "in", "--problem", "p", "--out", "out", "--assignment", "a.yaml").exits(0).omits("attention")
}

func TestVerifyChoosesALimit(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Parallel()
	t.Run("it shows the gap, and stores its proposal", func(t *testing.T) {
		t.Parallel()
		dir := write(t, newTimedCourse(t, ""), files{
			"reference/p/solution.c":                 spinning(0),
			"reference/p/time_limit_exceeded/slow.c": spinning(20000),
			"problems/p/problem.yaml":                "# the limit\ntime_limit: 320ms # a guess\nmemory_limit: 64MB\nlanguages: [c]\n",
		})
		gavel(t, dir, "verify").exits(0).matches(`^c +\d+ ms +0.32 s +over \d+ ms +[\d.]+ s`)
		gavel(t, dir, "verify", "--write").exits(0).says("now in its manifest")
		matches(t, read(t, dir, "problems/p/problem.yaml"), `\A# the limit\ntime_limit: \d+ms # a guess\nmemory_limit`)
		gavel(t, dir, "verify").exits(0).omits("warning")
	})
	t.Run("an accepted solution that needs more is timed to its end", func(t *testing.T) {
		t.Parallel()
		dir := write(t, newTimedCourse(t, ""), files{
			"reference/p/solution.c":      spinning(0),
			"reference/p/accepted/slow.c": spinning(700),
		})
		gavel(t, dir, "verify", "--write").exits(1).says("suggested: time_limit: 2s")
		gavel(t, dir, "verify").exits(0)
	})
	t.Run("a solution that fails gives no advice", func(t *testing.T) {
		t.Parallel()
		dir := write(t, newTimedCourse(t, ""), files{
			"reference/p/solution.c":       spinning(0),
			"reference/p/accepted/wrong.c": "int main(void) { return 0; }",
		})
		gavel(t, dir, "verify", "--write").exits(1).omits("would do", "manifest")
		contains(t, read(t, dir, "problems/p/problem.yaml"), "300ms")
	})
	t.Run("a run that was stopped gives no advice", func(t *testing.T) {
		t.Parallel()
		dir := write(t, newTimedCourse(t, ""), files{
			"reference/p/solution.c":         spinning(0),
			"reference/p/accepted/endless.c": spinning(25000),
		})
		gavel(t, dir, "verify", "--write").exits(1).omits("would do", "suggested")
		contains(t, read(t, dir, "problems/p/problem.yaml"), "300ms")
	})
}
