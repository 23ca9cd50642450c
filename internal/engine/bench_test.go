package engine_test

import (
	"fmt"
	"os/exec"
	"runtime"
	"testing"

	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/language"
	"gavel/internal/result"
	"gavel/internal/testenv"
)

func engineOptions(jobs int) engine.Options { return engine.Options{Sandbox: usualLevel(), Jobs: jobs} }

func repeated(name string, count int, input, output string) (cases []string) {
	for i := range count {
		cases = append(cases, fmt.Sprint(name, "-", i), input, output)
	}
	return cases
}

// BenchmarkBusyMachine judges programs that need 70% and 150% of their limit, 100 times each,
// beside four busy processes for each core.
func BenchmarkBusyMachine(b *testing.B) {
	p := newCourse(b, "time_limit: 200ms\nmemory_limit: 64MB", nil, append(repeated("AC", 100, "140", ""), repeated("TLE", 100, "300", "")...)...)
	judge := newBench(b, usualLevel(), p)
	for range 4 * runtime.NumCPU() {
		// It ends by itself once this process is gone.
		busy := exec.CommandContext(b.Context(), "sh", "-c", `while kill -0 $PPID; do :; done`)
		if err := busy.Start(); err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = busy.Wait() })
	}
	for b.Loop() {
		r := judge.judge("c", cMain(`long ms; if (scanf("%ld", &ms) != 1) return 1; while (clock() < ms * 1000) for (volatile int i = 0; i < 100000; i++) {}`))
		expectByName(b, r)
		b.ReportMetric(float64(r.Count(result.Is(result.Accepted))), "AC")
		b.ReportMetric(float64(r.Count(result.Is(result.TimeLimit))), "TLE")
	}
}

// BenchmarkInteractions ends an interaction in each way 100 times, and fails on any other verdict.
func BenchmarkInteractions(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(float64(len(judgeEndings(b, 8, 100).Cases)), "runs")
	}
}

// BenchmarkOrdinarySolutions measures what each language needs for the bundled problems, which their allowances rest on.
func BenchmarkOrdinarySolutions(b *testing.B) {
	for _, id := range []string{"2206", "60063"} {
		judge := newBench(b, usualLevel(), testenv.Must(testenv.Must(course.OpenDir("../..")).Problem(id)))
		for _, l := range language.BuiltIn() {
			b.Run(id+"/"+string(l.ID), func(b *testing.B) {
				for b.Loop() {
					r := judge.in(b).judge(l.ID, programs(id)(l))
					expect(b, r, result.Accepted)
					b.ReportMetric(float64(*r.CPU), "cpu-ms")
					b.ReportMetric(float64(*r.Memory)/1024, "MiB")
				}
			})
		}
	}
}
