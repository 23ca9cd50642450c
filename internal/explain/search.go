package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gavel/internal/result"
)

const (
	// maxSweeps ends a search whose budget has no end in sight.
	maxSweeps = 200
	// polishSweeps is how many sweeps look for a smaller input, once one is known.
	polishSweeps = 12
	// restarts is how many more failures are shrunk.
	// Shrinking can end in a small input that is not the smallest.
	restarts = 6
)

// A search looks for the smallest input that one suspect fails.
type search struct {
	*Suspect
	// timed ends with the whole budget. outer does not, for the runs that must finish.
	timed, outer context.Context
	best         *Failure
	nextBatch    int
}

// Search looks for a failure until the budget is spent, and returns the
// smallest that was confirmed, or nil. likely holds inputs that it is likely to fail.
func (s *Suspect) Search(ctx context.Context, budget time.Duration, likely []*Probe) (*Failure, error) {
	started := time.Now()
	timed, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	attempt := &search{Suspect: s, timed: timed, outer: ctx}
	err := attempt.run(timed, budget, likely)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		s.tried.OutOfTime = true
		err = nil
	}
	s.tried.Time += result.InMillis(time.Since(started))
	return attempt.best, err
}

func (s *search) run(ctx context.Context, budget time.Duration, likely []*Probe) error {
	// Small inputs come first, but may not use up the time that a known failure needs to shrink.
	if err := s.runFor(ctx, budget/3, s.sweepOnce); err != nil {
		return err
	}
	if s.best == nil {
		if err := s.tryAndShrink(ctx, likely); err != nil {
			return err
		}
	}
	if s.best == nil {
		if err := s.runFor(ctx, budget/3, s.tryLarge); err != nil {
			return err
		}
	}
	if err := s.sweep(ctx, maxSweeps); err != nil || s.best == nil {
		return err
	}
	return s.polish(ctx)
}

// share gives a stage a part of the budget. Shrinking what it finds may take the rest.
func (s *search) runFor(ctx context.Context, most time.Duration, stage func(context.Context) error) error {
	part, cancel := context.WithTimeout(ctx, most)
	defer cancel()
	err := stage(part)
	if errors.Is(err, context.DeadlineExceeded) {
		return s.outer.Err()
	}
	return err
}

// follow takes the first of some probes that fails, if any does, shrinks and confirms it.
func (s *search) tryAndShrink(ctx context.Context, probes []*Probe) error {
	found, err := s.firstFailure(ctx, probes)
	if found == nil {
		return err
	}
	s.oracle.Status(fmt.Sprintf("Shrinking an input of %d bytes", len(found.Input)))
	shrunk, err := s.shrink(s.timed, found)
	// When the budget ends, what has been shrunk so far is still worth confirming.
	if err != nil && s.timed.Err() == nil {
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

// sweep goes on through the batches, until it has a failure or has ended a number of sweeps.
func (s *search) sweep(ctx context.Context, sweeps int) error {
	for ; s.best == nil && s.nextBatch < sweeps*batchesPerSweep; s.nextBatch++ {
		s.oracle.Status(fmt.Sprintf("Searching: %d inputs tried", s.tried.Inputs))
		probes, err := s.oracle.batch(ctx, s.nextBatch)
		if err != nil {
			return err
		}
		if err := s.tryAndShrink(ctx, probes); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) sweepOnce(ctx context.Context) error { return s.sweep(ctx, 1) }

func (s *search) tryLarge(ctx context.Context) error {
	for n := 0; s.best == nil; n++ {
		s.oracle.Status("Trying large inputs")
		probes, err := s.oracle.large(ctx, n)
		if probes == nil {
			return err
		}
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
	restartsLeft := restarts
	for n := range polishSweeps * batchesPerSweep {
		s.oracle.Status(fmt.Sprintf("Looking for an input smaller than %d bytes", len(s.best.Input)))
		probes, err := s.oracle.batch(ctx, n)
		if err != nil {
			return err
		}
		before := s.best
		smaller, _ := slices.BinarySearchFunc(probes, s.best.Probe, (*Probe).Compare)
		if err := s.tryAndShrink(ctx, probes[:smaller]); err != nil {
			return err
		}
		improved := s.best != before
		mayRestart := restartsLeft > 0 && n < 2*batchesPerSweep
		if improved || !mayRestart {
			continue
		}
		near := upToSize(probes[smaller:], 4*s.best.Size.Count)
		if found, _ := s.firstFailure(ctx, near); found != nil {
			restartsLeft--
			if err := s.tryAndShrink(ctx, []*Probe{found.Probe}); err != nil {
				return err
			}
		}
	}
	return nil
}

func upToSize(probes []*Probe, most int64) []*Probe {
	return slices.DeleteFunc(slices.Clone(probes), func(p *Probe) bool { return p.Size.Count > most })
}
