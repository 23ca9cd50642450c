package engine

import (
	"context"
	"time"

	"gavel/internal/judging/runner"
	"gavel/internal/judging/speed"
	"gavel/internal/report/result"
)

// One machine's CPU time for the same run varies by two times and more, so a run a little over its limit proves nothing.
const (
	// closeCall is how many times its limit a case's first run may take. One that needs more is plainly too slow.
	closeCall = 2
	// narrowCall is the share of the limit up to which a run is a likely victim of noise.
	narrowCall = 1.25
	// A close call is run again this often at most: the more, the nearer that it came.
	closeCallReruns  = 2
	narrowCallReruns = 4
)

// caseOptions say how a case is to be judged.
type caseOptions struct {
	// release gives back the slot that the first run has.
	release func()
	// observe, if not nil, sees each attempt before its output is thrown away.
	observe func(*runner.Attempt)
	// matters, if not nil, reports whether the case can still change the score.
	matters func() bool
}

// judgeFairly judges a case. A run that noise could have pushed over its time limit
// is run again while nothing else runs, and the best run counts.
func (b *BuiltJob) judgeFairly(ctx context.Context, c Case, options caseOptions) result.Case {
	best := b.judgeCase(ctx, c, options.observe)
	// A run that was stopped is in doubt only if the machine has slowed down since it was measured.
	factor := b.factor
	if b.isOverTime(best) && !b.mode.Searching {
		factor = b.currentFactor()
	}
	options.release()
	hasSlowedDown := factor > b.factor
	if hasSlowedDown {
		best.NearLimit = true
	}
	if !b.isInDoubt(best) || options.matters != nil && !options.matters() {
		return best
	}
	releaseAll, err := b.engine.slots.acquireAll(ctx)
	if err != nil {
		return best
	}
	defer releaseAll()
	// Another case may have settled the score while this one waited.
	if options.matters != nil && !options.matters() {
		return best
	}
	if hasSlowedDown {
		return b.judgeOnSlowerMachine(ctx, c, best, factor, options.observe)
	}
	return b.rerun(ctx, c, best, options.observe)
}

// judgeOnSlowerMachine judges a case afresh, with a wider limit. One measurement may have met a bad moment,
// so the limit is only as wide as the machine is slow after the first run, and both before and after this one.
func (b *BuiltJob) judgeOnSlowerMachine(
	ctx context.Context, c Case, first result.Case, factor speed.Factor, observe func(*runner.Attempt),
) result.Case {
	wider := b.widened(min(factor, b.currentFactor()))
	fresh := wider.judgeCase(ctx, c, observe)
	if fresh.Verdict == result.JudgeError {
		return first
	}
	// What is plainly too slow for the wider limit is so for any narrower one.
	if fresh.Verdict == result.TimeLimit && !wider.isInDoubt(fresh) {
		return fresh
	}
	confirmed := b.widened(min(wider.factor, b.currentFactor()))
	switch {
	case wider.isInDoubt(fresh):
		return confirmed.rerun(ctx, c, fresh, observe)
	case fresh.CPU != nil && fresh.CPU.Duration() > confirmed.job.Limits.CPU:
		return confirmed.rerun(ctx, c, first, observe)
	}
	return fresh
}

func (b *BuiltJob) isOverTime(c result.Case) bool {
	return c.Verdict == result.TimeLimit && c.CPU != nil && c.CPU.Duration() >= b.job.Limits.CPU.Truncate(time.Millisecond)
}

func (b *BuiltJob) isInDoubt(c result.Case) bool {
	return c.IsCloseCall() && !b.mode.Searching && !b.job.TimingOnly
}

// rerun runs a close call again, with the machine to itself.
func (b *BuiltJob) rerun(ctx context.Context, c Case, best result.Case, observe func(*runner.Attempt)) result.Case {
	// These runs need only show whether it can be done in time.
	quick := *b
	quick.stopsEarly = true
	for tries := 0; tries < b.rerunsFor(best); tries++ {
		verdict := quick.judgeCase(ctx, c, observe)
		if verdict.Verdict == result.JudgeError {
			break
		}
		if verdict.Verdict != result.TimeLimit {
			verdict.NearLimit = true
			return verdict
		}
		// A run that was stopped says nothing of how long it needs.
		if verdict.NearLimit && *verdict.CPU < *best.CPU {
			best = verdict
		}
	}
	return best
}

func (b *BuiltJob) rerunsFor(best result.Case) int {
	if float64(best.CPU.Duration()) <= narrowCall*float64(b.job.Limits.CPU) {
		return narrowCallReruns
	}
	return closeCallReruns
}
