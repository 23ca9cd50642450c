package engine_test

import (
	"fmt"
	"testing"

	"gavel/internal/base/testenv"
	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

func engineOptions(jobs int) engine.Options { return engine.Options{Sandbox: usualLevel(), Jobs: jobs} }

func repeated(name string, count int, input, output string) (cases []string) {
	for i := range count {
		cases = append(cases, fmt.Sprint(name, "-", i), input, output)
	}
	return cases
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
		judge := newBench(b, usualLevel(), testenv.Must(testenv.Must(course.OpenDir("../../..")).Problem(id)))
		for _, l := range lang.BuiltIn() {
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
