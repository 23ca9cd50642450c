package engine_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gavel/internal/base/testenv"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/sandbox"
	"gavel/internal/judging/speed"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// countingProgram adds a byte to a file at each run, which it can with no sandbox. Its input is the
// file's path, and then the CPU time for each run to take; the last holds for all later runs.
var countingProgram = cMain(`char path[999]; if (scanf("%998s", path) != 1) return 1;
	FILE *log = fopen(path, "a"); fputc('x', log); long runs = ftell(log), ms = 0; fclose(log);
	while (runs-- > 0 && scanf("%ld", &ms) == 1) {}
	while (clock() < ms * 1000) for (volatile int i = 0; i < 100000; i++) {}`)

func countRuns(log string) int {
	data, _ := os.ReadFile(log)
	return len(data)
}

func TestCloseCalls(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name string
		// times are those of each run, under a limit of 400 ms.
		times     string
		want      result.Verdict
		runs      int
		closeCall bool
	}{
		{name: "in time", times: "0", want: result.Accepted, runs: 1},
		{name: "noise made it take far longer once", times: "680 0", want: result.Accepted, runs: 2},
		{name: "a near miss gets more runs", times: "420 420 420 420 0", want: result.Accepted, runs: 5},
		{name: "always a little slow", times: "640", want: result.TimeLimit, runs: 3, closeCall: true},
		{name: "far too slow", times: "20000", want: result.TimeLimit, runs: 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			log := filepath.Join(t.TempDir(), "log")
			p := newCourse(t, "time_limit: 400ms\nmemory_limit: 64MB", nil, "1", log+" "+test.times, "")
			r := newBench(t, sandbox.None, p).judge("c", countingProgram)
			expect(t, r, test.want)
			if runs := countRuns(log); runs != test.runs || r.CloseCall != test.closeCall {
				t.Errorf("it ran %d times, and is a close call: %v", runs, r.CloseCall)
			}
		})
	}
}

func TestACloseCallThatCannotChangeTheScoreIsNotRunAgain(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	p := newCourse(t, "time_limit: 400ms\nmemory_limit: 64MB", nil, "1", log+"1 0", "other", "2", log+" 600", "")
	r := newBenchWith(t, engine.Options{Sandbox: sandbox.None, Jobs: 1}, p).judge("c", countingProgram)
	if runs := countRuns(log); runs != 1 || r.CloseCall || r.Cases[1].Verdict != result.TimeLimit {
		t.Errorf("it ran %d times: %s", runs, describe(r))
	}
}

// It is not parallel, since it changes what the process measures.
func TestLimitsTravel(t *testing.T) {
	testenv.OnlyInCI(t)
	t.Setenv("GAVEL_CACHE", t.TempDir())
	measure := *engine.MeasureSpeed
	defer func() { *engine.MeasureSpeed = measure }()
	source := filepath.Join(testenv.Write(t, t.TempDir(), files{"a.c": countingProgram}), "a.c")
	logs := t.TempDir()
	// speeds are what is measured in turn; the last holds from then on.
	judge := func(t *testing.T, name, settings, needs string, strict bool, speeds ...speed.Speed) result.Result {
		*engine.MeasureSpeed = func() speed.Speed {
			now := speeds[0]
			speeds = speeds[min(1, len(speeds)-1):]
			return now
		}
		log := filepath.Join(logs, strings.ReplaceAll(name, " ", "-"))
		p := newCourse(t, "time_limit: 200ms\nmemory_limit: 64MB", files{"gavel.yaml": settings}, "1", log+" "+needs, "")
		newBench(t, sandbox.None, p).needs("c")
		e := testenv.Must(engine.Open(t.Context(), engine.Options{Sandbox: sandbox.None}))
		defer func() { _ = e.Close() }()
		planned := testenv.Must(plan.New(p, plan.Selection{Strict: strict}))
		job := loadJob(planned, p, source, nil)
		return testenv.Must(e.JudgeAll(t.Context(), planned.Store, []engine.Job{job}, nil))[0]
	}
	const stated = "machine_speed: 1000"
	tests := []struct {
		name     string
		settings string
		// needs is the program's time in ms. By default that is 150% of the manifest's limit.
		needs  string
		strict bool
		speeds []speed.Speed
		// want is the verdict, the limit, the factor, and whether the result came from the cache.
		want string
	}{
		{name: "half as fast", settings: stated, speeds: []speed.Speed{500}, want: "AC 400 2 false"},
		{name: "half as fast", settings: stated, speeds: []speed.Speed{700}, want: "TLE 280 1.4 false"},
		{name: "strict", settings: stated, strict: true, speeds: []speed.Speed{500}, want: "TLE 200 0 false"},
		{name: "no stated speed", speeds: []speed.Speed{500}, want: "TLE 200 0 false"},
		{name: "a faster machine", settings: stated, speeds: []speed.Speed{9000}, want: "TLE 200 1 false"},
		{name: "a faster machine", settings: stated, speeds: []speed.Speed{9000}, want: "TLE 200 1 false"},
		{name: "it slows down", settings: stated, speeds: []speed.Speed{1000, 400}, want: "AC 500 2.5 false"},
		{name: "one bad moment", settings: stated, speeds: []speed.Speed{1000, 400, 1000}, want: "TLE 200 1 false"},
		{name: "two bad moments", settings: stated, speeds: []speed.Speed{1000, 400, 400, 1000}, want: "TLE 200 1 false"},
		{name: "too slow even so", settings: stated, needs: "20000", speeds: []speed.Speed{1000, 500}, want: "TLE 400 2 false"},
		{name: "too slow even so", settings: stated, needs: "20000", speeds: []speed.Speed{1000}, want: "TLE 400 2 true"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := judge(t, test.name, test.settings, cmp.Or(test.needs, "300"), test.strict, test.speeds...)
			got := fmt.Sprintf("%s %d %v %v", r.Verdict, r.Limits.CPU, r.Limits.SpeedFactor, r.Cases[0].Cached)
			if got != test.want || r.Limits.Stated() != 200 {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

// A compile error has an empty program built, and so does a crash. Neither may wait for the other's slot.
func TestChecksOfTheToolchainShareOneSlot(t *testing.T) {
	t.Parallel()
	p := newCourse(t, "time_limit: 1s\nmemory_limit: 64MB", nil, "1", "", "")
	newBench(t, sandbox.None, p).needs("c")
	e := testenv.Must(engine.Open(t.Context(), engine.Options{Jobs: 1, Reuse: engine.ReuseNothing}))
	defer func() { _ = e.Close() }()
	c := testenv.Must(p.Languages.Lookup("c"))
	planned := testenv.Must(plan.New(p, plan.Selection{}))
	broken, right := planned.Job("", lang.OneFileSource(c, "int main(")), planned.Job("", lang.OneFileSource(c, cMain("")))
	testenv.Must(e.Toolchain(t.Context(), c))
	var all sync.WaitGroup
	var errs [3]error
	for i, step := range []func() error{
		func() error { _, err := e.Build(t.Context(), broken.Program); return err },
		func() error { _, err := e.Build(t.Context(), right.Program); return err },
		func() error { return e.CheckRuntime(t.Context(), right.Program, right.Limits) },
	} {
		all.Go(func() { errs[i] = step() })
		time.Sleep(3 * time.Millisecond) // In this order, they once waited for each other.
	}
	all.Wait()
	if errs[0] == nil || errs[1] != nil || errs[2] != nil {
		t.Errorf("got %v", errs)
	}
}
