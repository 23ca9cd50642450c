package engine

import (
	"context"

	"gavel/internal/result"
)

// reruns is how often a near miss is run again.
const reruns = 2

// judgeFairly judges a case in the slot that release gives back. A run a little
// over its time limit is run again alone, and the best run counts.
func (b *BuiltJob) judgeFairly(ctx context.Context, c Case, release func(), observe func(*attempt)) result.Case {
	best := b.judgeCase(ctx, c, observe)
	release()
	if !b.isNearMiss(best) {
		return best
	}
	releaseAll, err := b.engine.slots.acquireAll(ctx)
	if err != nil {
		return best
	}
	defer releaseAll()
	for range reruns {
		again := b.judgeCase(ctx, c, observe)
		if again.CPU != nil && *again.CPU < *best.CPU {
			best = again
			best.NearLimit = true
		}
		if !b.isNearMiss(best) {
			break
		}
	}
	return best
}

func (b *BuiltJob) isNearMiss(c result.Case) bool {
	return c.Verdict == result.TimeLimit && c.NearLimit && !b.shortened
}
