package main

import (
	_ "embed"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gavel/internal/report/result"
)

//go:embed search.txtar
var searchProblem []byte

// newSearchCourse has the small problem, with its solver in one language.
func (b *bench) newSearchCourse(solver string) string {
	files := filesIn(searchProblem)
	course := b.write(map[string]string{
		"gavel.yaml":                "seed: search\n",
		"problems/run/problem.yaml": files["problem.yaml"],
		"reference/run/" + solver:   files[solver],
		solver:                      files[solver] + "\n",
	})
	b.ask(new(any), "gen", "-C", course)
	return course
}

// tries measures how many inputs a second explain tries on a right solution, whose solver is in the same language.
func (b *bench) tries() {
	for _, solution := range []string{"solution.py", "solution.java", "solution.js", "solution.cpp"} {
		course := b.newSearchCourse(solution)
		var e result.Explanation
		b.ask(&e, "explain", "-C", course, "run", filepath.Join(course, solution), "--budget", "10s")
		fmt.Printf("%-14s %4.0f a second\n", solution, float64(e.Tried.Inputs)/e.Tried.Time.Duration().Seconds())
	}
}

// explained explains a class of different wrong Python programs, and then again.
func (b *bench) explained() {
	const copies = 5
	files := filesIn(searchProblem)
	pieces := strings.Split(strings.TrimSpace(files["mistakes"]), "\n")
	students := map[string]string{}
	for i := 0; i < len(pieces); i += 2 {
		for range copies {
			id := fmt.Sprintf("s%03d", len(students))
			wrong := strings.Replace(files["solution.py"], pieces[i], pieces[i+1], 1)
			students[id+".py"] = strings.ReplaceAll(wrong, "best", "best_"+id)
		}
	}
	course, class, out := b.newSearchCourse("solution.py"), b.write(students), b.temp()
	var graded result.Class
	args := []string{"grade", "-C", course, class, "--problem", "run", "--out", out, "--explain"}
	first, again := b.ask(&graded, args...), b.ask(new(any), args...)
	shown := 0
	for _, r := range graded.Results {
		if r.Explanation != nil && r.Explanation.Input != "" {
			shown++
		}
	}
	fmt.Printf("%d programs: %v, and %d got an input\n", len(students), round(first), shown)
	fmt.Printf("again: %v, %.1f%% of the first\n", round(again), 100*ratio(again, first))
}

// busy explains each wrong solution on an idle machine, and then beside four busy processes for each core.
func (b *bench) busy() {
	wrong := slices.DeleteFunc(b.solutions(), solution.isRight)
	for _, s := range wrong {
		if _, isKnown := b.shown[s.name]; !isKnown {
			b.shown[s.name] = b.explainOne(s).Input
		}
	}
	for range 4 * runtime.NumCPU() {
		spinner := exec.Command("sh", "-c", `while kill -0 "$PPID"; do :; done`)
		check(spinner.Start())
		defer func() { check(spinner.Process.Kill()) }()
	}
	differ := 0
	for _, s := range wrong {
		if b.explainOne(s).Input != b.shown[s.name] {
			log.Printf("%s gets another input", s.name)
			differ++
		}
	}
	fmt.Printf("%d wrong solutions: %d got another input on the busy machine\n", len(wrong), differ)
}
