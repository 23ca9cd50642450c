package engine_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"gavel/internal/judging/speed"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// fixedWork has programs that read a number, and do that many steps of what students' programs do.
var fixedWork = []struct {
	language lang.ID
	// limit leaves a runtime's start well under the smallest share.
	limit time.Duration
	code  string
}{
	{language: "cpp", limit: 200 * time.Millisecond, code: `
#include <cstdio>
#include <map>
int main() {
	long steps; if (scanf("%ld", &steps) != 1) return 1;
	std::map<unsigned, int> seen; unsigned x = 1;
	while (steps--) seen[(x = x * 1664525 + 1013904223) >> 17]++;
	return seen.empty();
}`},
	{language: "python", limit: 200 * time.Millisecond, code: `
steps = int(input())
grid = [[0] * 300 for _ in range(300)]
x = 1
for _ in range(steps):
    x = (x * 1664525 + 1013904223) % 4294967296
    grid[x % 300][(x >> 16) % 300] += 1
`},
	{language: "java", limit: 400 * time.Millisecond, code: `
public class Main {
	public static void main(String[] args) throws Exception {
		long steps = Long.parseLong(new java.io.BufferedReader(new java.io.InputStreamReader(System.in)).readLine());
		int[] table = new int[1 << 19];
		for (int x = 1; steps-- > 0; table[x >>> 13]++) x = x * 1664525 + 1013904223 + table[x >>> 13];
	}
}`},
}

// BenchmarkNoisyMachine judges programs that need some percentage of their limit on the idle machine,
// 100 times each, beside a neighbour on each core that sweeps memory. It fails if 60% or 250% ever errs.
func BenchmarkNoisyMachine(b *testing.B) {
	const runs = 100
	for _, work := range fixedWork {
		manifest := fmt.Sprintf("time_limit: %v\nmemory_limit: 256MB\nscoring: cases", work.limit)
		for _, percent := range []time.Duration{60, 250, 70, 200, 80, 150} {
			b.Run(fmt.Sprintf("%s/%d", work.language, percent), func(b *testing.B) {
				steps := stepsThatTake(b, work.language, work.code, work.limit*percent/100)
				// The speed belongs with the limit, so both are taken at one time.
				settings := files{"gavel.yaml": "machine_speed: " + speed.Measure(speed.Thorough).String()}
				judge := newBench(b, usualLevel(), newCourse(b, manifest, settings, repeated("c", runs, steps, "")...))
				defer sweepMemory()()
				for b.Loop() {
					r := judge.judge(work.language, work.code)
					want := result.Accepted
					if percent > 100 {
						want = result.TimeLimit
					}
					right := r.Count(result.Is(want))
					b.ReportMetric(float64(right), string(want))
					b.ReportMetric(float64(r.Limits.SpeedFactor), "factor")
					if right < runs && (percent == 60 || percent == 250) {
						b.Errorf("%d of %d are %s", right, runs, want)
					}
				}
			})
		}
	}
}

// stepsThatTake finds the input on which a program's median CPU time on the idle machine is the one wanted.
func stepsThatTake(b *testing.B, id lang.ID, code string, wanted time.Duration) string {
	median := func(steps float64) float64 {
		p := newCourse(b, "time_limit: 20s\nmemory_limit: 256MB", nil, repeated("c", 5, fmt.Sprint(int64(steps)), "")...)
		var times []float64
		for _, c := range newBenchWith(b, engineOptions(1), p).judge(id, code).Cases {
			times = append(times, float64(c.CPU.Duration()))
		}
		slices.Sort(times)
		return times[len(times)/2]
	}
	start := median(1)
	steps := 10_000.0
	for taken := median(steps); taken-start < float64(wanted)/10; taken = median(steps) {
		steps *= 5
	}
	for range 2 {
		steps *= (float64(wanted) - start) / (median(steps) - start)
	}
	return fmt.Sprint(int64(steps))
}

// sweepMemory keeps every core and the memory's bus busy, until it is stopped.
func sweepMemory() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var neighbours sync.WaitGroup
	for range runtime.NumCPU() {
		neighbours.Go(func() {
			const cacheLine = 64
			memory := make([]byte, 128<<20)
			for ctx.Err() == nil {
				for i := 0; i < len(memory); i += cacheLine {
					memory[i]++
				}
			}
		})
	}
	return func() {
		cancel()
		neighbours.Wait()
	}
}
