package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gavel/internal/report/result"
)

type results struct{ Results []result.Result }

// accepted stops the benchmark unless every result is AC in the strongest sandbox. It counts the cases that really ran.
func (r results) accepted() (ran int) {
	for _, each := range r.Results {
		if each.Verdict != result.Accepted || each.Sandbox != "namespace" {
			log.Panicf("%s: %s in the %s sandbox: %s", each.Submission, each.Verdict, each.Sandbox, each.Message)
		}
		ran += len(each.Cases) - each.CachedCases()
	}
	return ran
}

const adder = "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n"

// rounds is how often each side of a comparison runs, in turn, so that a slow minute hits both.
const rounds = 5

// cases measures what a tiny case costs: the whole command's time, over its cases.
func (b *bench) cases() {
	const count = 2000
	files := map[string]string{"problems/add/problem.yaml": "time_limit: 1s\nmemory_limit: 64MB\n"}
	for i := range count {
		files[fmt.Sprintf("testcases/add/%d.in", i)], files[fmt.Sprintf("testcases/add/%d.out", i)] = fmt.Sprintln(i, 7), fmt.Sprintln(i+7)
	}
	course, work := b.write(files), b.write(map[string]string{"main.c": adder})
	binary := filepath.Join(work, "main")
	timed(exec.Command("gcc", "-O2", "-o", binary, binary+".c", "-lm", "-pthread"))
	each := func(count int, args ...string) time.Duration {
		started := time.Now()
		for i := range count {
			command := exec.Command(args[0], args[1:]...)
			input := must(os.Open(filepath.Join(course, fmt.Sprintf("testcases/add/%d.in", i))))
			command.Stdin = input
			if printed := must(command.Output()); !bytes.Equal(printed, fmt.Appendln(nil, i+7)) {
				log.Panicf("%v printed %q", args, printed)
			}
			check(input.Close())
		}
		return time.Since(started) / time.Duration(count)
	}
	var bare, judged []time.Duration
	var ratios []float64
	for range rounds {
		// The build stays in the cache, and no result does.
		b.ask(new(results), "run", "-C", course, "add", binary+".c", "--case", "0")
		check(os.RemoveAll(filepath.Join(os.Getenv("GAVEL_CACHE"), "v1", "results")))
		var r results
		took := b.ask(&r, "run", "-C", course, "add", binary+".c", "--jobs", "1", "--sandbox", "namespace")
		judged, bare = append(judged, took/time.Duration(r.accepted())), append(bare, each(count, binary))
		ratios = append(ratios, ratio(judged[len(judged)-1], bare[len(bare)-1]))
	}
	fmt.Printf("a bare start from Go   %v\ngavel                  %v, %.2f times that (from %.2f to %.2f)\n", round(median(bare)), round(median(judged)), median(ratios), slices.Min(ratios), slices.Max(ratios))
	rival := func(name string, args ...string) {
		took := each(count/4, args...)
		fmt.Printf("%-22s %v, %.2f times that\n", name, round(took), ratio(took, each(count/4, binary)))
	}
	if _, err := exec.LookPath("bwrap"); err != nil {
		fmt.Println("bubblewrap is not installed")
	} else {
		rival("bubblewrap", strings.Fields("bwrap --unshare-all --die-with-parent --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 "+
			"--proc /proc --dev /dev --tmpfs /tmp --ro-bind "+binary+" /main /main")...)
	}
	if b.isolate != "" {
		_, box := timed(exec.Command(b.isolate, "--init"))
		defer timed(exec.Command(b.isolate, "--cleanup"))
		check(os.WriteFile(filepath.Join(strings.TrimSpace(string(box)), "box", "main"), must(os.ReadFile(binary)), 0o755))
		rival("isolate", b.isolate, "--silent", "--time=1", "--run", "--", "./main")
	}
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

// round keeps three digits.
func round(d time.Duration) time.Duration {
	step := time.Duration(1)
	for d/step >= 1000 {
		step *= 10
	}
	return d.Round(step)
}

// start measures commands that should feel instant.
func (b *bench) start() {
	const runs = 41
	solution := "reference/2206/accepted/one_mark.cpp"
	var r results
	b.ask(&r, "run", "2206", solution)
	r.accepted()
	for _, args := range [][]string{{"/bin/true"}, {b.gavel, "--version"}, {b.gavel, "list"}, {b.gavel, "run", "2206", solution}} {
		var times []time.Duration
		for range runs {
			took, _ := timed(exec.Command(args[0], args[1:]...))
			times = append(times, took)
		}
		fmt.Printf("%-52s %v\n", strings.Join(append([]string{filepath.Base(args[0])}, args[1:]...), " "), round(median(times)))
	}
}
