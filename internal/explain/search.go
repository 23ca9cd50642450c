package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/report/result"
)

const (
	// usualInputs is how many small inputs a search without a budget tries, and maxSweeps ends any search.
	usualInputs = 2500
	maxSweeps   = 200
	// Once an input is known, sweeps look for a smaller one, until polishInputs are tried or staleSweeps in a row are in vain.
	polishInputs = 1000
	staleSweeps  = 3
	// restarts is how many more failures are shrunk.
	// Shrinking can end in a small input that is not the smallest.
	restarts = 4
)

// A search looks for the smallest input that one suspect fails.
type search struct {
	*Suspect
	// budget is 0 if only the work is bounded.
	budget time.Duration
	// timed ends with the whole budget. outer does not, for the runs that must finish.
	timed, outer context.Context
	best         *Failure
	nextBatch    int
	// stageEnd, if not 0, is the suspect's spending at which the stage in hand ends.
	stageEnd time.Duration
	// offered holds the inputs of the batches so far. It does not depend on how many of them have run.
	offered map[content.Digest]bool
}

// Search returns the smallest failure that it finds and confirms, or nil. likely holds inputs that the suspect is
// likely to fail. A budget, if not 0, bounds the real time.
func (s *Suspect) Search(ctx context.Context, budget time.Duration, likely []*Probe) (*Failure, error) {
	started := time.Now()
	timed, cancel := within(ctx, budget)
	defer cancel()
	defer s.allow(allowance(budget))()
	attempt := s.newSearch(ctx, timed, budget)
	err := attempt.run(timed, likely)
	if errors.Is(err, errMisled) {
		attempt = s.newSearch(ctx, timed, budget)
		err = attempt.run(timed, likely)
	}
	if hasRunOut(err) && ctx.Err() == nil {
		s.tried.OutOfTime = true
		err = nil
	}
	s.tried.Time += result.InMillis(time.Since(started))
	return attempt.best, err
}

func (s *Suspect) newSearch(outer, timed context.Context, budget time.Duration) *search {
	return &search{Suspect: s, budget: budget, timed: timed, outer: outer, offered: map[content.Digest]bool{}}
}

// within ends a context after a budget, unless that is 0.
func within(ctx context.Context, budget time.Duration) (context.Context, context.CancelFunc) {
	if budget == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, budget)
}

func hasRunOut(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, errOutOfWork)
}

func (s *search) run(ctx context.Context, likely []*Probe) error {
	// Small inputs come first, but may not use up what a known failure needs to shrink.
	stages := []func(context.Context) error{
		func(ctx context.Context) error { return s.runStage(ctx, 3, s.sweepFirst) },
		func(ctx context.Context) error { return s.tryAndShrink(ctx, smallOnes(likely)) },
		func(ctx context.Context) error { return s.sweepBefore(ctx, likely) },
		func(ctx context.Context) error { return s.tryAndShrink(ctx, likely) },
		func(ctx context.Context) error { return s.runStage(ctx, 3, s.tryLarge) },
		func(ctx context.Context) error { return s.sweep(ctx, maxSweeps) },
	}
	for _, stage := range stages {
		if err := stage(ctx); err != nil {
			return err
		}
		if s.best != nil {
			return s.polish(ctx)
		}
	}
	return nil
}

func smallOnes(probes []*Probe) []*Probe {
	return slices.DeleteFunc(slices.Clone(probes), func(p *Probe) bool { return !isSmall(p) })
}

// sweepBefore makes more sweeps where a large input is known to fail, since those cost less than shrinking it.
func (s *search) sweepBefore(ctx context.Context, likely []*Probe) error {
	const sweeps = 3
	if len(likely) == 0 {
		return nil
	}
	return s.runStage(ctx, 5, func(ctx context.Context) error { return s.sweep(ctx, sweeps) })
}

// runStage gives a stage one of so many equal parts of the search. Shrinking what it finds may take the rest.
func (s *search) runStage(ctx context.Context, parts time.Duration, stage func(context.Context) error) error {
	part, cancel := within(ctx, s.budget/parts)
	defer cancel()
	s.stageEnd = s.spentSoFar() + allowance(s.budget)/parts
	defer func() { s.stageEnd = 0 }()
	err := stage(part)
	if hasRunOut(err) {
		return s.outer.Err()
	}
	return err
}

// firstInStage is firstFailure, within what is left of any stage's part.
func (s *search) firstInStage(ctx context.Context, probes []*Probe) (*Failure, error) {
	if s.stageEnd != 0 {
		defer s.allow(s.stageEnd - s.spentSoFar())()
	}
	return s.firstFailure(ctx, probes)
}

// tryAndShrink takes the first of some probes that fails, if any does, and shrinks and confirms it.
func (s *search) tryAndShrink(ctx context.Context, probes []*Probe) error {
	found, err := s.firstInStage(ctx, probes)
	if found == nil {
		return err
	}
	s.oracle.Status(fmt.Sprintf("Shrinking an input of %d bytes", len(found.Input)))
	shrunk, err := s.shrink(s.timed, found)
	// What has been shrunk so far is still worth confirming.
	if err != nil && !hasRunOut(err) {
		return err
	}
	if s.best != nil && shrunk.Compare(s.best.Probe) >= 0 {
		return err
	}
	s.oracle.Status("Confirming it")
	confirmed, confirmErr := s.confirm(s.outer, shrunk)
	didNotRecur := confirmed == nil && confirmErr == nil
	if didNotRecur && s.best == nil && !overLimit(found.Trial.Verdict) {
		confirmed, confirmErr = s.confirm(s.outer, found)
	}
	if confirmErr != nil {
		return confirmErr
	}
	if confirmed != nil {
		s.best = confirmed
	}
	return err
}

// offer notes some probes, charges for making them, and counts those that are new.
func (s *search) offer(probes []*Probe) (fresh int) {
	for _, p := range probes {
		s.charge(p.cost)
		if !s.offered[p.key()] {
			s.offered[p.key()] = true
			fresh++
		}
	}
	return fresh
}

// sweep goes on through the batches, until it has a failure, has ended a number of sweeps, or meets no new input.
func (s *search) sweep(ctx context.Context, sweeps int) error {
	for stale := 0; s.best == nil && s.nextBatch < sweeps*batchesPerSweep; s.nextBatch++ {
		if stale >= staleSweeps*batchesPerSweep || (s.budget == 0 && len(s.offered) >= usualInputs) {
			return nil
		}
		s.oracle.Status(fmt.Sprintf("Searching: %d inputs tried", s.tried.Inputs))
		probes, err := s.oracle.batch(ctx, s.nextBatch)
		if err != nil {
			return err
		}
		if stale++; s.offer(probes) > 0 {
			stale = 0
		}
		if err := s.tryAndShrink(ctx, probes); err != nil {
			return err
		}
	}
	return nil
}

// sweepFirst tries the inputs that have broken other submissions, and then makes one sweep.
func (s *search) sweepFirst(ctx context.Context) error {
	if err := s.tryAndShrink(ctx, s.oracle.shownInputs()); err != nil {
		return err
	}
	return s.sweep(ctx, 1)
}

func (s *search) tryLarge(ctx context.Context) error {
	for n := 0; s.best == nil; n++ {
		s.oracle.Status("Trying large inputs")
		probes, err := s.oracle.large(ctx, n)
		if probes == nil {
			return err
		}
		s.offer(probes)
		if err := s.tryAndShrink(ctx, probes); err != nil {
			return err
		}
	}
	return nil
}

// polish looks for smaller failures than the best, and shrinks a few others in the same hope.
func (s *search) polish(ctx context.Context) error {
	// Each run that has no end is slow, and an unsteady program's failures are luck.
	if overLimit(s.best.Trial.Verdict) || s.unsteady {
		return nil
	}
	clear(s.offered)
	restartsLeft := restarts
	smallest := s.oracle.smallestSize(ctx)
	for n, stale := 0, 0; stale < staleSweeps*batchesPerSweep && len(s.offered) < polishInputs; n++ {
		size := s.best.Size.Count
		if size <= smallest {
			return nil
		}
		s.oracle.Status(fmt.Sprintf("Looking for an input smaller than %d bytes", len(s.best.Input)))
		probes, err := s.oracle.batch(ctx, n)
		if err != nil {
			return err
		}
		smaller := upToSize(probes, size-1)
		s.offer(smaller)
		if err := s.tryAndShrink(ctx, smaller); err != nil {
			return err
		}
		// Sweeps cover the few sizes next to the smallest well enough.
		if mayRestart := restartsLeft > 0 && size > smallest+2; mayRestart && s.best.Size.Count == size {
			near := upToSize(probes[len(smaller):], 4*size)
			s.offer(near)
			found, err := s.firstFailure(ctx, near)
			if found != nil {
				restartsLeft--
				err = s.tryAndShrink(ctx, []*Probe{found.Probe})
			}
			if err != nil {
				return err
			}
		}
		if stale++; s.best.Size.Count < size {
			stale = 0
		}
	}
	return nil
}

func upToSize(probes []*Probe, most int64) []*Probe {
	return slices.DeleteFunc(slices.Clone(probes), func(p *Probe) bool { return p.Size.Count > most })
}
