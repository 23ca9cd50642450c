package engine

import (
	"context"
	"sync"
	"time"

	"gavel/internal/judging/runner"
	"gavel/internal/kind"
	"gavel/internal/report/result"
)

// runCases starts the cases in order, and fills in their verdicts.
// A case that the job's rule skips is SKIP, whether or not it happened to finish.
// It reports whether stopAt, which may be zero, kept a case from starting.
func (b *BuiltJob) runCases(
	ctx context.Context, verdicts []result.Case, stored *storedResults, counter *caseCounter, stopAt time.Time,
) (stopped bool) {
	board := &scoreboard{
		verdicts: verdicts,
		skipper:  result.NewSkipper(b.job.Skip, b.job.Scoring),
		decided:  result.NewSkipper(result.SkipDecided, b.job.Scoring),
		running:  map[int]context.CancelFunc{},
	}
	var runs sync.WaitGroup
	startedAny := false
	for place, c := range b.job.Cases {
		if board.skips(place) {
			counter.add(1)
			continue
		}
		if known, found := stored.recall(ctx, c); found {
			board.finish(place, known)
			counter.add(1)
			continue
		}
		release, err := b.engine.slots.acquire(ctx, b.memoryNeeded())
		if err != nil {
			break
		}
		if startedAny && !stopAt.IsZero() && time.Now().After(stopAt) {
			release()
			stopped = true
			continue
		}
		caseCtx, needed := board.start(ctx, place)
		if !needed {
			release()
			counter.add(1)
			continue
		}
		startedAny = true
		runs.Go(func() {
			matters := func() bool { return board.matters(place) }
			verdict := b.judgeAny(caseCtx, c, caseOptions{release: release, matters: matters})
			stored.record(caseCtx, c, verdict)
			board.finish(place, verdict)
			counter.add(1)
		})
	}
	runs.Wait()
	board.blankSkipped()
	return stopped
}

// A scoreboard collects one job's verdicts as its runs end. It knows each case by its place in the job.
type scoreboard struct {
	mu       sync.Mutex
	verdicts []result.Case
	skipper  *result.Skipper
	// decided knows which cases can no longer change the score, whether or not they are skipped.
	decided *result.Skipper
	running map[int]context.CancelFunc
}

func (s *scoreboard) matters(place int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.decided.Skips(place, s.verdicts[place])
}

func (s *scoreboard) skips(place int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.skipper.Skips(place, s.verdicts[place])
}

// start gives a run its context, unless the case came to be skipped while it waited for its turn.
func (s *scoreboard) start(ctx context.Context, place int) (runCtx context.Context, needed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.skipper.Skips(place, s.verdicts[place]) {
		return nil, false
	}
	runCtx, s.running[place] = context.WithCancel(ctx)
	return runCtx, true
}

// finish records a verdict, and stops the runs that it makes needless.
func (s *scoreboard) finish(place int, verdict result.Case) {
	s.mu.Lock()
	defer s.mu.Unlock()
	verdict.Name = s.verdicts[place].Name
	verdict.Public = s.verdicts[place].Public
	verdict.Further = s.verdicts[place].Further
	s.verdicts[place] = verdict
	s.skipper.Record(place, verdict)
	s.decided.Record(place, verdict)
	for other, cancel := range s.running {
		if other == place || s.skipper.Skips(other, s.verdicts[other]) {
			cancel()
			delete(s.running, other)
		}
	}
}

// blankSkipped takes back the verdicts of cases that finished before they were known to be needless.
func (s *scoreboard) blankSkipped() {
	for place, verdict := range s.verdicts {
		if s.skipper.Skips(place, verdict) {
			s.verdicts[place] = skipped(verdict)
		}
	}
}

func skipped(c result.Case) result.Case {
	return result.Case{Name: c.Name, Public: c.Public, Further: c.Further, Verdict: result.Skipped}
}

// A caseCounter reports each of a job's cases to Progress once, whether or not it runs.
type caseCounter struct {
	mu       sync.Mutex
	progress Progress
	left     int
}

func (c *caseCounter) add(cases int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.left -= cases
	if c.progress != nil && cases > 0 {
		c.progress(cases)
	}
}

// finish reports the cases that are left. Nothing may be running.
func (c *caseCounter) finish() { c.add(c.left) }

// runBatch has a kind that can do so pass cases in one run. It leaves out further checks, and stored results.
func (b *BuiltJob) runBatch(ctx context.Context, stored *storedResults) {
	batcher, canBatch := b.job.Kind.Kind.(kind.Batcher)
	if !canBatch || b.job.TimingOnly {
		return
	}
	var inputs []runner.File
	for _, c := range b.job.Cases {
		if _, found := stored.recall(ctx, c); !found && c.Further() == "" {
			inputs = append(inputs, runner.Stored(b.store, c.Input))
		}
	}
	if len(inputs) < 2 {
		return
	}
	if release, err := b.engine.slots.acquire(ctx, b.memoryNeeded()); err == nil {
		defer release()
		b.passedInBatch = batcher.Batch(ctx, b.session(), inputs)
	}
}
