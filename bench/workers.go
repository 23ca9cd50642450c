package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// distribute grades a class on two workers with one job each. It returns the coordinator's time and use.
func (b *bench) distribute(c class, problems string) (time.Duration, *os.ProcessState) {
	out := b.temp()
	defer os.RemoveAll(out)
	coordinator := exec.Command(b.gavel, "grade", "-C", c.course, c.students, "--problem", problems, "--out", out, "--listen", "0")
	said := bufio.NewReader(must(coordinator.StderrPipe()))
	started := time.Now()
	check(coordinator.Start())
	var join []string
	for len(join) < 2 || join[1] != "worker" {
		join = strings.Fields(must(said.ReadString('\n')))
	}
	for range 2 {
		worker := exec.Command(b.gavel, append(join[1:], "--jobs", "1")...)
		check(worker.Start())
		defer func() { check(worker.Wait()) }()
	}
	must(io.Copy(io.Discard, said))
	check(coordinator.Wait())
	took := time.Since(started)
	var r results
	if check(json.Unmarshal(must(os.ReadFile(filepath.Join(out, "results.json"))), &r)); r.accepted() == 0 {
		log.Panic("no case ran")
	}
	return took, coordinator.ProcessState
}

func (b *bench) workers() {
	const size = 60
	c := b.newClass(size)
	b.grade(c, b.temp(), "--jobs", "2")
	var locals, spread []time.Duration
	var added []float64
	for range rounds {
		forgetAllButHeaders()
		local, _ := b.grade(c, b.temp(), "--jobs", "2")
		forgetAllButHeaders()
		took, _ := b.distribute(c, "2206")
		locals, spread, added = append(locals, local), append(spread, took), append(added, 100*ratio(took, local)-100)
	}
	fmt.Printf("one gavel, two jobs     %v\ntwo workers, a job each %v, %+.1f%% (from %+.1f to %+.1f)\n", round(median(locals)), round(median(spread)), median(added), slices.Min(added), slices.Max(added))
	_, printed := timed(exec.Command("go", "test", "-run", "^$", "-bench", "EmptyJobs", "-benchtime", "1x", "gavel/internal/judging/cluster"))
	for line := range strings.Lines(string(printed)) {
		if strings.HasPrefix(line, "Benchmark") || strings.Contains(line, "FAIL") {
			fmt.Print(line)
		}
	}
}

// coordinator measures its cost for ten problems of forty cases. Where all students hand in
// the same, only ten jobs travel, and what remains is reading the download and writing reports.
func (b *bench) coordinator() {
	files, ids := map[string]string{"gavel.yaml": "languages: {sh: {extensions: [.sh], run: 'sh {main}'}}"}, strings.Fields("a b c d e f g h i j")
	for _, id := range ids {
		files["problems/"+id+"/problem.yaml"] = "time_limit: 2s\nmemory_limit: 64MB"
		for i := range 40 {
			name := fmt.Sprint("testcases/", id, "/", i)
			files[name+".in"], files[name+".out"] = fmt.Sprintln(i), fmt.Sprintln(i)
		}
	}
	course := b.write(files)
	for _, size := range []struct{ students, different int }{{200, 200}, {1000, 1}, {10000, 1}} {
		work := map[string]string{}
		for student := range size.students {
			for _, id := range ids {
				work[fmt.Sprintf("%d/%s.sh", student, id)] = "read n; echo $n\n" + strings.Repeat(fmt.Sprintf("# %-40s\n", fmt.Sprint(id, student%size.different)), 30)
			}
		}
		forgetAllButHeaders()
		took, state := b.distribute(class{course, b.write(work)}, strings.Join(ids, ","))
		usage, _ := state.SysUsage().(*syscall.Rusage)
		fmt.Printf("%6d submissions, %4d different: %v; %v of CPU for each; %d MiB\n",
			len(work), size.different*len(ids), round(took), round((state.UserTime()+state.SystemTime())/time.Duration(len(work))), usage.Maxrss>>10)
	}
}
