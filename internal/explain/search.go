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
	// restarts is how many more failures are shrunk, since shrinking can end in a small input that is not the smallest.
	restarts = 6
)

// A search looks for the smallest input that one suspect fails.
type search struct {
	*Suspect
	// timed ends with the whole budget. outer does not, for the runs that must finish.
	timed, outer context.Context
	best         *Failure
	next         int
}

// Search looks for a failure until the budget is spent, and returns the
// smallest that was confirmed, or nil. leads are inputs that it is likely to fail.
func (s *Suspect) Search(ctx context.Context, budget time.Duration, leads []*Probe) (*Failure, error) {
	started := time.Now()
	timed, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	h := &search{Suspect: s, timed: timed, outer: ctx}
	err := h.run(timed, budget, leads)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		s.tried.OutOfTime, err = true, nil
	}
	s.tried.Time += result.InMillis(time.Since(started))
	return h.best, err
}

func (h *search) run(ctx context.Context, budget time.Duration, leads []*Probe) error {
	// Small inputs come first, but may not use up the time that a known failure needs to shrink.
	if err := h.share(ctx, budget/3, func(ctx context.Context) error { return h.sweep(ctx, 1) }); err != nil {
		return err
	}
	if h.best == nil {
		if err := h.follow(ctx, leads); err != nil {
			return err
		}
	}
	if h.best == nil {
		if err := h.share(ctx, budget/3, h.tryLarge); err != nil {
			return err
		}
	}
	if err := h.sweep(ctx, maxSweeps); err != nil || h.best == nil {
		return err
	}
	return h.polish(ctx)
}

// share gives a stage a part of the budget. Shrinking what it finds may take the rest.
func (h *search) share(ctx context.Context, most time.Duration, stage func(context.Context) error) error {
	part, cancel := context.WithTimeout(ctx, most)
	defer cancel()
	err := stage(part)
	if errors.Is(err, context.DeadlineExceeded) {
		return h.outer.Err()
	}
	return err
}

// follow takes the first of some probes that fails, if any does, shrinks and confirms it.
func (h *search) follow(ctx context.Context, probes []*Probe) error {
	found, err := h.firstFailure(ctx, probes)
	if found == nil {
		return err
	}
	h.oracle.Status(fmt.Sprintf("Shrinking an input of %d bytes", len(found.Input)))
	shrunk, err := h.shrink(h.timed, found)
	if err != nil && h.timed.Err() == nil || h.best != nil && shrunk.Compare(h.best.Probe) >= 0 {
		return err
	}
	h.oracle.Status("Confirming it")
	confirmed, confirmErr := h.confirm(h.outer, shrunk)
	if confirmed == nil && confirmErr == nil && h.best == nil && !overLimit(found.Trial.Verdict) {
		confirmed, confirmErr = h.confirm(h.outer, found)
	}
	if confirmErr != nil {
		return confirmErr
	}
	if confirmed != nil {
		h.best = confirmed
	}
	return err
}

// sweep goes on through the batches, until it has a failure or has ended a number of sweeps.
func (h *search) sweep(ctx context.Context, sweeps int) error {
	for ; h.best == nil && h.next < sweeps*batchesPerSweep; h.next++ {
		h.oracle.Status(fmt.Sprintf("Searching: %d inputs tried", h.tried.Inputs))
		probes, err := h.oracle.batch(ctx, h.next)
		if err == nil {
			err = h.follow(ctx, probes)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (h *search) tryLarge(ctx context.Context) error {
	for n := 0; h.best == nil; n++ {
		h.oracle.Status("Trying large inputs")
		probes, err := h.oracle.large(ctx, n)
		if probes == nil {
			return err
		}
		if err := h.follow(ctx, probes); err != nil {
			return err
		}
	}
	return nil
}

// polish looks for smaller failures than the best, and shrinks a few others in the same hope.
func (h *search) polish(ctx context.Context) error {
	// Each run that has no end is slow, and an unsteady program's failures are luck.
	if overLimit(h.best.Trial.Verdict) || h.unsteady {
		return nil
	}
	left := restarts
	for n := range polishSweeps * batchesPerSweep {
		h.oracle.Status(fmt.Sprintf("Looking for an input smaller than %d bytes", len(h.best.Input)))
		probes, err := h.oracle.batch(ctx, n)
		if err != nil {
			return err
		}
		before := h.best
		smaller, _ := slices.BinarySearchFunc(probes, h.best.Probe, (*Probe).Compare)
		if err := h.follow(ctx, probes[:smaller]); err != nil {
			return err
		}
		near := slices.DeleteFunc(slices.Clone(probes[smaller:]), func(p *Probe) bool { return p.Size.Count > 4*h.best.Size.Count })
		if h.best != before || left == 0 || n >= 2*batchesPerSweep {
			continue
		}
		if found, _ := h.firstFailure(ctx, near); found != nil {
			left--
			if err := h.follow(ctx, []*Probe{found.Probe}); err != nil {
				return err
			}
		}
	}
	return nil
}
