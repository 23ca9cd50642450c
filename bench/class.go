package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A class is different correct C++ solutions to 2206, and a course with ten of its small cases.
type class struct{ course, students string }

func (b *bench) newClass(size int) class {
	files := map[string]string{"problems/2206/problem.yaml": "time_limit: 2s\nmemory_limit: 192MB\n"}
	for i := 1; i <= 10; i++ {
		for _, ending := range []string{".in", ".out"} {
			name := fmt.Sprint("testcases/2206/maze-", i, ending)
			files[name] = string(must(os.ReadFile(name)))
		}
	}
	var body strings.Builder
	for line := range strings.Lines(string(must(os.ReadFile("reference/2206/accepted/one_mark.cpp")))) {
		if !strings.HasPrefix(line, "#include") {
			body.WriteString(line)
		}
	}
	solutions := map[string]string{}
	for i := range size {
		solutions[fmt.Sprintf("s%d.cpp", i)] = fmt.Sprintf("#include <bits/stdc++.h>\n%s\nint student%d = %[2]d;\n", &body, i)
	}
	return class{b.write(files), b.write(solutions)}
}

// grade returns how long grading took, and how many cases ran.
func (b *bench) grade(c class, out string, more ...string) (time.Duration, int) {
	var r results
	took := b.ask(&r, append([]string{"grade", "-C", c.course, c.students, "--problem", "2206", "--out", out}, more...)...)
	return took, r.accepted()
}

// regrade measures a second grading, and what a second job gains.
func (b *bench) regrade() {
	const size = 60
	c, out := b.newClass(size), b.temp()
	first, _ := b.grade(c, out, "--jobs", "2")
	fmt.Printf("with an empty cache    %v\n", round(first))
	for _, into := range []string{out, b.temp()} {
		again, ran := b.grade(c, into, "--jobs", "2")
		folder := "another"
		if into == out {
			folder = "the same"
		}
		share := 100 * ratio(again, first)
		fmt.Printf("again, into %-10s %v, %.2f%% of the first; %d cases ran\n", folder, round(again), share, ran)
	}
	for ending, text := range map[string]string{".in": "1 1\n0\n", ".out": "1\n"} {
		check(os.WriteFile(filepath.Join(c.course, "testcases/2206/added"+ending), []byte(text), 0o644))
	}
	took, ran := b.grade(c, out, "--jobs", "2")
	if fmt.Printf("with one more case     %v; %d cases ran, for %d students\n", round(took), ran, size); ran != size {
		log.Panic("more than the new case ran")
	}
	times := map[string][]time.Duration{}
	for range 3 {
		for _, jobs := range []string{"1", "2"} {
			forgetAllButHeaders()
			took, _ := b.grade(c, b.temp(), "--jobs", jobs)
			times[jobs] = append(times[jobs], took)
		}
	}
	one, two := median(times["1"]), median(times["2"])
	fmt.Printf("header built: one job  %v; two jobs %v, %.2f times as fast\n", round(one), round(two), ratio(one, two))
}

func forgetAllButHeaders() {
	for _, kind := range []string{"builds", "results"} {
		check(os.RemoveAll(filepath.Join(os.Getenv("GAVEL_CACHE"), "v1", kind)))
	}
}
