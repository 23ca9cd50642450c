package explain

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"gavel/internal/base/message"
	"gavel/internal/judging/crash"
	"gavel/internal/judging/engine"
	"gavel/internal/lang"
	"gavel/internal/lang/mutant"
	"gavel/internal/report/result"
)

// changesBudget is the real time after which no further change is tried. Most of it goes to the compiler.
const changesBudget = 3 * time.Second

// suspectLine finds a line on which one small change makes the suspect pass all that is known.
func (s *Suspect) suspectLine(ctx context.Context, f *Failure, surveyed survey) []result.Cause {
	source := s.job.Program.Source
	changes := mutant.Changes(source)
	slices.SortStableFunc(changes, func(a, b mutant.Change) int { return int(a.Kind - b.Kind) })
	failed := surveyed.failed()
	probes := slices.Concat([]*Probe{f.Probe}, failed[:min(len(failed), mostWitnesses)], surveyed.probes)
	probes = append(probes, slices.DeleteFunc(slices.Clone(s.oracle.practice), isSmall)...)
	// A change that passes the small inputs still has the cases to pass.
	ctx, cancel := context.WithTimeout(ctx, 4*changesBudget)
	defer cancel()
	deadline := time.Now().Add(changesBudget)
	mends := make([]bool, len(changes))
	var isFound atomic.Bool
	var trying errgroup.Group
	trying.SetLimit(s.oracle.engine.Jobs())
	for i, change := range changes {
		trying.Go(func() error {
			if !isFound.Load() && time.Now().Before(deadline) && s.passesAs(ctx, change.Apply(source), probes) {
				mends[i] = true
				isFound.Store(true)
			}
			return nil
		})
	}
	_ = trying.Wait() // A change that cannot be tried is no evidence.
	i := slices.Index(mends, true)
	if i < 0 {
		return nil
	}
	file, line := source.PlaceOf(changes[i].File, changes[i].Line)
	code := strings.Split(source.Files[changes[i].FileIndex].Text, "\n")[changes[i].Line-1]
	place := crash.Place{File: file, Line: line, Code: strings.TrimSpace(code)}
	return []result.Cause{causeAt(place, result.CauseSuspectLine, message.New("suspect_line"))}
}

// passesAs reports whether another form of the suspect passes some probes, and every case.
func (s *Suspect) passesAs(ctx context.Context, source lang.Source, probes []*Probe) bool {
	job := s.job
	job.Program.Source = source
	changed, err := s.oracle.Suspect(ctx, job, result.Result{Verdict: result.Accepted, Cases: s.cases})
	if err != nil {
		return false
	}
	// Nearly every change fails the first, so that is not worth starting a runtime for.
	first := changed.built
	if isSmall(probes[0]) {
		first = first.Within(changed.searchLimit)
	}
	if trial, err := changed.run(ctx, first, probes[0]); err != nil || trial.Verdict != result.Accepted {
		return false
	}
	changed.Slow = true
	if f, err := changed.firstFailure(ctx, probes[1:]); f != nil || err != nil {
		return false
	}
	store := s.oracle.Plan.Store
	return !slices.ContainsFunc(job.Cases, func(c engine.Case) bool {
		if c.Further() != "" {
			return false
		}
		trial, err := changed.built.Try(ctx, store.Source(c.Input), store.Source(c.Output))
		return err != nil || trial.Verdict != result.Accepted
	})
}
