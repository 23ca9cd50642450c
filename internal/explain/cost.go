package explain

import (
	"context"
	"maps"
	"slices"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/report/result"
)

// examineCost looks for a small input that takes too much time or memory, and measures growth unless
// that input shows a program without end. failedCase may be nil.
func (s *Suspect) examineCost(ctx context.Context, failedCase *Probe) (*Failure, *result.Growth, error) {
	started := time.Now()
	budget := s.oracle.Budget
	failure, err := s.findCostlyInput(ctx, failedCase)
	endless := failure != nil && s.isEndless(failure)
	if err == nil && !endless && budget == 0 && s.judged == result.MemoryLimit {
		failure, err = s.findFillingInput(ctx, failedCase, failure)
	}
	var growth *result.Growth
	if err == nil && failedCase != nil && !endless {
		// Confirming a suspicion takes a whole time limit, which must not leave nothing to measure with.
		left := max(budget/2, budget-time.Since(started))
		growth, err = s.measureGrowth(ctx, left, failedCase)
	}
	s.tried.Time = result.InMillis(time.Since(started))
	return failure, growth, err
}

// findCostlyInput tries one sweep of small inputs, and then the failed case if that is small.
func (s *Suspect) findCostlyInput(ctx context.Context, failedCase *Probe) (*Failure, error) {
	budget := s.oracle.Budget
	timed, cancel := within(ctx, budget)
	defer cancel()
	defer s.allow(allowance(budget))()
	attempt := s.newSearch(ctx, timed, budget)
	err := attempt.runStage(timed, 5, attempt.sweepFirst)
	caseIsSmall := failedCase != nil && isSmall(failedCase)
	if err != nil || attempt.best != nil || !caseIsSmall {
		return attempt.best, err
	}
	err = attempt.runStage(timed, 5, func(ctx context.Context) error {
		return attempt.tryAndShrink(ctx, []*Probe{failedCase})
	})
	if err != nil || attempt.best != nil || len(s.passes) > 0 {
		return attempt.best, err
	}
	// A program that waits for ever is too slow even to try, but its case may be small as it is.
	failure, err := s.confirm(ctx, suspectedFailure(failedCase, s.judged))
	if failure != nil {
		failure.minimal = true
	}
	return failure, err
}

// findFillingInput is findCostlyInput again, with ample time for a run to fill its memory. Short runs show a
// program without end cheaply, but how much memory another reaches in one depends on the machine's speed.
// earlier is what they found, and may be nil.
func (s *Suspect) findFillingInput(ctx context.Context, failedCase *Probe, earlier *Failure) (*Failure, error) {
	s.mu.Lock()
	for _, c := range s.cases {
		if c.Verdict == result.MemoryLimit && c.CPU != nil {
			s.searchLimit = max(s.searchLimit, ampleLimit(c.CPU.Duration()))
		}
	}
	maps.DeleteFunc(s.verdicts, func(_ content.Digest, v result.Verdict) bool { return v == result.TimeLimit })
	s.mu.Unlock()
	failure, err := s.findCostlyInput(ctx, failedCase)
	if earlier != nil && (failure == nil || !failure.minimal) {
		return earlier, err
	}
	return failure, err
}

// isEndless reports a failure for time or memory that comes out of nowhere. A
// costly algorithm would show in the small inputs that it only just passes.
func (s *Suspect) isEndless(f *Failure) bool {
	if !overLimit(f.Trial.Verdict) || !f.minimal || !isSmall(f.Probe) {
		return false
	}
	if len(s.passes) == 0 {
		return true
	}
	resource := result.Time
	slack := float64(baseSearchLimit / 4 / time.Millisecond)
	if f.Trial.Verdict == result.MemoryLimit {
		resource = result.Memory
		slack = float64(result.InKiB(s.job.Limits.Memory / 16))
	}
	var amounts []float64
	for _, pass := range s.passes {
		amounts = append(amounts, amountOf(pass, resource))
	}
	return slices.Max(amounts) < 2*median(amounts)+slack
}
