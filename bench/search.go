package main

import (
	_ "embed"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"gavel/internal/report/result"
)

//go:embed search.txtar
var searchProblem []byte

// released builds the gavel of the commit that is the baseline.
func (b *bench) released() *bench {
	dir := b.temp()
	build := exec.Command("sh", "-c", `git archive "$0" | tar -x -C "$1" && cd "$1" && go build -o gavel .`, b.commit, dir)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	timed(build)
	return &bench{gavel: filepath.Join(dir, "gavel"), dir: b.dir}
}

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
	const pairs = 3
	released := b.released()
	for _, solution := range []string{"solution.py", "solution.java", "solution.js", "solution.cpp"} {
		course := released.newSearchCourse(solution)
		rate := func(of *bench) float64 {
			var e result.Explanation
			of.ask(&e, "explain", "-C", course, "run", filepath.Join(course, solution), "--budget", "10s")
			return float64(e.Tried.Inputs) / e.Tried.Time.Duration().Seconds()
		}
		var before, after, gains []float64
		for range pairs {
			was, is := rate(released), rate(b)
			before, after, gains = append(before, was), append(after, is), append(gains, is/was)
		}
		fmt.Printf("%-14s %4.0f a second against %4.0f: %.1f times\n", solution, median(after), median(before), median(gains))
	}
}

// explained explains a class of different wrong Python programs.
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
	released := b.released()
	course, class := released.newSearchCourse("solution.py"), b.write(students)
	grade := func(of *bench) (time.Duration, []result.Graded) {
		var graded result.Class
		took := of.ask(&graded, "grade", "-C", course, class, "--problem", "run", "--out", b.temp(), "--explain")
		return took, graded.Results
	}
	before, was := grade(released)
	after, is := grade(b)
	var shown, larger, smaller int
	for i := range is {
		old, now := sizeShown(was[i]), sizeShown(is[i])
		if now != noInput {
			shown++
		}
		switch {
		case now < old:
			smaller++
		case now > old:
			larger++
		}
	}
	fmt.Printf("%d programs: %v against %v, which is %.2f of it\n", len(students), round(after), round(before), ratio(after, before))
	fmt.Printf("%d got an input: %d a smaller one, and %d a larger\n", shown, smaller, larger)
}

// noInput counts as larger than any input.
const noInput = math.MaxInt64

func sizeShown(graded result.Graded) int64 {
	if graded.Explanation == nil || graded.Explanation.Input == "" {
		return noInput
	}
	return graded.Explanation.Size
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
