package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// distribute grades a class on workers with one job each, and returns the time from the coordinator's start to its end.
func (b *bench) distribute(c class, workers int) time.Duration {
	var printed bytes.Buffer
	coordinator := exec.Command(b.gavel, "grade", "-C", c.course, c.students, "--problem", "2206", "--out", b.temp(), "--listen", "0", "--format", "json")
	coordinator.Stdout = &printed
	said := bufio.NewReader(must(coordinator.StderrPipe()))
	started := time.Now()
	check(coordinator.Start())
	var join []string
	for len(join) < 2 || join[1] != "worker" {
		join = strings.Fields(must(said.ReadString('\n')))
	}
	for range workers {
		worker := exec.Command(b.gavel, append(join[1:], "--jobs", "1")...)
		check(worker.Start())
		defer func() { check(worker.Wait()) }()
	}
	must(io.Copy(io.Discard, said))
	check(coordinator.Wait())
	took := time.Since(started)
	var r results
	if check(json.Unmarshal(printed.Bytes(), &r)); r.accepted() == 0 {
		log.Panic("no case ran")
	}
	return took
}

func (b *bench) workers() {
	const size, rounds = 60, 3
	c := b.newClass(size)
	b.grade(c, b.temp(), "--jobs", "2")
	forget := func() {
		for _, kind := range []string{"builds", "results"} {
			check(os.RemoveAll(filepath.Join(os.Getenv("GAVEL_CACHE"), "v1", kind)))
		}
	}
	var locals, spread []time.Duration
	for range rounds {
		forget()
		local, _ := b.grade(c, b.temp(), "--jobs", "2")
		forget()
		locals, spread = append(locals, local), append(spread, b.distribute(c, 2))
	}
	fmt.Printf("one gavel, two jobs     %v\ntwo workers, a job each %v, %+.1f%%\n", round(median(locals)), round(median(spread)), 100*ratio(median(spread), median(locals))-100)
	_, printed := timed(exec.Command("go", "test", "-run", "^$", "-bench", "EmptyJobs", "-benchtime", "1x", "gavel/internal/cluster"))
	for line := range strings.Lines(string(printed)) {
		if strings.HasPrefix(line, "Benchmark") || strings.Contains(line, "FAIL") {
			fmt.Print(line)
		}
	}
}
