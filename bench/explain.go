package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"gavel/internal/report/result"
)

//go:embed solutions.txtar
var moreSolutions []byte

func filesIn(archive []byte) map[string]string {
	files := map[string]string{}
	for _, file := range txtar.Parse(archive).Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

// A solution is one to a bundled problem. Its name is its path below reference.
type solution struct{ problem, name, path string }

func (s solution) isRight() bool {
	return strings.Contains(s.name, "/accepted/") || strings.Contains(s.name, "/solution.")
}

// solutions lists those to the problems that have inputs to search.
func (b *bench) solutions() []solution {
	paths := slices.Concat(
		must(filepath.Glob("reference/*/*/*")),
		must(filepath.Glob("reference/*/solution.*")),
		must(filepath.Glob(b.write(filesIn(moreSolutions))+"/reference/*/*/*")))
	var all []solution
	for _, path := range paths {
		_, name, _ := strings.Cut(path, "reference/")
		problem, _, _ := strings.Cut(name, "/")
		if manifest := must(os.ReadFile("problems/" + problem + "/problem.yaml")); !bytes.Contains(manifest, []byte("\nsuite:")) {
			all = append(all, solution{problem: problem, name: name, path: path})
		}
	}
	return all
}

func (b *bench) explainOne(s solution) (e result.Explanation) {
	b.ask(&e, "explain", s.problem, s.path, "--bundled")
	return e
}

// explain runs explain on every solution, right or wrong, with no budget.
func (b *bench) explain() {
	var sizes []int64
	var times []time.Duration
	var wrong, measured, right, accused int
	for _, s := range b.solutions() {
		e := b.explainOne(s)
		b.shown[s.name] = e.Input
		outcome := fmt.Sprintf("nothing in %d inputs", e.Tried.Inputs)
		switch {
		case e.Input != "":
			outcome = fmt.Sprintf("%s, size %d", e.Verdict, e.Size)
		case e.Growth != nil && e.Growth.Submission.Exponent != nil:
			outcome = fmt.Sprintf("%s, size^%.1f", e.Verdict, *e.Growth.Submission.Exponent)
		}
		fmt.Printf("%-56s %-24s %4.1f s\n", s.name, outcome, e.Tried.Time.Duration().Seconds())
		if s.isRight() {
			if right++; e.Found || e.Unsteady {
				accused++
			}
			continue
		}
		if wrong++; e.Input != "" {
			sizes, times = append(sizes, e.Size), append(times, e.Tried.Time.Duration())
		} else if e.Growth != nil {
			measured++
		}
	}
	fmt.Printf("%d wrong solutions: %d got an input (median size %d, median search %.1f s), and %d their growth instead\n",
		wrong, len(sizes), median(sizes), median(times).Seconds(), measured)
	fmt.Printf("%d right solutions: %d accused\n", right, accused)
}
