package main

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"gavel/internal/result"
)

//go:embed solutions.txtar
var moreSolutions []byte

// explain runs explain on every solution to the bundled problems, right or wrong, with the default budget.
func (b *bench) explain() {
	files := map[string]string{}
	for _, file := range txtar.Parse(moreSolutions).Files {
		files[file.Name] = string(file.Data)
	}
	paths := slices.Concat(
		must(filepath.Glob("reference/*/*/*")), must(filepath.Glob("reference/*/solution.*")), must(filepath.Glob(b.write(files)+"/reference/*/*/*")))
	var sizes []int64
	var times []time.Duration
	var wrong, measured, right, accused int
	for _, path := range paths {
		_, name, _ := strings.Cut(path, "reference/")
		problem, _, _ := strings.Cut(name, "/")
		var e result.Explanation
		b.ask(&e, "explain", problem, path, "--bundled")
		outcome := fmt.Sprintf("nothing in %d inputs", e.Tried.Inputs)
		switch {
		case e.Input != "":
			outcome = fmt.Sprintf("%s, size %d", e.Verdict, e.Size)
		case e.Growth != nil && e.Growth.Submission.Exponent != nil:
			outcome = fmt.Sprintf("%s, size^%.1f", e.Verdict, *e.Growth.Submission.Exponent)
		}
		fmt.Printf("%-56s %-24s %4.1f s\n", name, outcome, e.Tried.Time.Duration().Seconds())
		if strings.Contains(name, "/accepted/") || strings.Contains(name, "/solution.") {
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
