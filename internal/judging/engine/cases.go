package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/judging/runner"
	"gavel/internal/kind"
	"gavel/internal/report/result"
)

// runCases fills in the cases' verdicts. A case that the job's rule skips is SKIP, whether or not it happened to finish.
// It reports whether stopAt, which may be zero, kept a case from starting.
func (b *BuiltJob) runCases(
	ctx context.Context, verdicts []result.Case, stored *storedResults, counter *caseCounter, stopAt time.Time,
) (stopped bool) {
	due := b.dueInputs(ctx, stored)
	b.judgedInBatch = b.runBatch(ctx, due)
	unjudged := slices.Clone(verdicts)
	run := caseRun{BuiltJob: b, stored: stored, counter: counter, stopAt: stopAt, lane: b.newWarmLane(len(due))}
	stopped = run.all(ctx, verdicts)
	if run.lane.differs(verdicts) {
		copy(verdicts, unjudged)
		run.lane, run.counter = b.newWarmLane(0), new(caseCounter)
		stopped = run.all(ctx, verdicts)
	}
	for _, place := range run.lane.passed {
		if verdicts[place].Verdict == result.Accepted {
			stored.record(ctx, b.job.Cases[place], verdicts[place])
		}
	}
	return stopped
}

// dueInputs leaves out further checks, and the cases with a stored result.
func (b *BuiltJob) dueInputs(ctx context.Context, stored *storedResults) (inputs []runner.File) {
	for _, c := range b.job.Cases {
		if c.Further() == "" && !stored.has(ctx, c) {
			inputs = append(inputs, runner.Stored(b.store, c.Input))
		}
	}
	return inputs
}

// A caseRun is one pass through a job's cases.
type caseRun struct {
	*BuiltJob
	stored  *storedResults
	counter *caseCounter
	stopAt  time.Time
	lane    *warmLane
	board   *scoreboard
	running *sync.WaitGroup
}

// all starts the cases in order, and waits for them.
func (r caseRun) all(ctx context.Context, verdicts []result.Case) (stopped bool) {
	r.running = new(sync.WaitGroup)
	r.board = &scoreboard{
		verdicts: verdicts,
		skipper:  result.NewSkipper(r.job.Skip, r.job.Scoring),
		decided:  result.NewSkipper(result.SkipDecided, r.job.Scoring),
		running:  map[int]context.CancelFunc{},
	}
	startedAny := false
	for place, c := range r.job.Cases {
		if r.board.skips(place) {
			r.counter.add(1)
			continue
		}
		if known, found := r.stored.recall(ctx, c); found {
			r.finish(place, known)
			continue
		}
		release, err := r.engine.slots.acquire(ctx, r.memoryNeeded())
		if err != nil {
			break
		}
		if startedAny && !r.stopAt.IsZero() && time.Now().After(r.stopAt) {
			release()
			stopped = true
			continue
		}
		caseCtx, needed := r.board.start(ctx, place)
		if !needed {
			release()
			r.counter.add(1)
			continue
		}
		startedAny = true
		r.start(caseCtx, place, caseOptions{release: release, matters: func() bool { return r.board.matters(place) }})
	}
	r.lane.close()
	r.running.Wait()
	r.board.blankSkipped()
	return stopped
}

// start judges a case that has a slot. It waits only for the lane.
func (r caseRun) start(ctx context.Context, place int, options caseOptions) {
	c := r.job.Cases[place]
	keep := func(verdict result.Case) {
		r.stored.record(ctx, c, verdict)
		r.finish(place, verdict)
	}
	if r.lane.takes(c) {
		if r.lane.runtime == nil {
			keep(r.lane.judgeFirst(ctx, c, options))
			return
		}
		if verdict, passed := r.lane.pass(ctx, place, c); passed {
			options.release()
			r.finish(place, verdict)
			return
		}
	}
	r.running.Go(func() { keep(r.judgeAny(ctx, c, options)) })
}

func (r caseRun) finish(place int, verdict result.Case) {
	r.board.finish(place, verdict)
	r.counter.add(1)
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

// runBatch has a kind that can do so judge some inputs in one run. It returns the attempts that count.
func (b *BuiltJob) runBatch(ctx context.Context, inputs []runner.File) map[content.Digest]*runner.Attempt {
	batcher, canBatch := b.job.Kind.Kind.(kind.Batcher)
	if !canBatch || b.job.TimingOnly || b.engine.isCold || len(inputs) < 2 {
		return nil
	}
	release, err := b.engine.slots.acquire(ctx, b.memoryNeeded())
	if err != nil {
		return nil
	}
	defer release()
	return batcher.Batch(ctx, b.session(), inputs)
}
