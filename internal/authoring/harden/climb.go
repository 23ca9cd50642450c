package harden

import (
	"context"
	"fmt"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/course/shape"
	"gavel/internal/explain"
	"gavel/internal/report/result"
)

const (
	// A time is clearly longer than another if it is longer by a share of that, and by some time besides.
	noiseShare = 0.15
	noiseTime  = 4 * time.Millisecond
	// goal is the multiple of its limit at which a program is too slow on any run. verify asks for as much.
	goal = 1.5
	// maxCombinations ends a climb whose budget has no end in sight.
	maxCombinations = 2000
	// modelShare is how much of each length a model keeps.
	modelShare = 0.25
	// modelFrom is the time from which a run is dear enough to try a mutation on a model first.
	modelFrom = 150 * time.Millisecond
)

func clearlyLonger(this, that time.Duration) bool {
	return this > that+time.Duration(noiseShare*float64(that))+noiseTime
}

// A timedInput is an input, with the CPU time that the program took on it.
type timedInput struct {
	values shape.Input
	probe  *explain.Probe
	time   time.Duration
}

// A start makes an input to climb from. It returns nil if it cannot.
type start func(context.Context) shape.Input

// A climb looks for the valid input on which one program takes longest.
type climb struct {
	oracle  *explain.Oracle
	suspect *explain.Suspect
	status  func(string)
	// deadline is when the last run may begin. That run is not cut short, since the longest is the one that counts.
	deadline time.Time
	starts   []start

	// best has no probe until some input has been timed.
	best timedInput
	// model, if not nil, is a small cut of the input whose probe is modelOf.
	model   *timedInput
	modelOf *explain.Probe
	seen    map[content.Digest]bool
	seeds   int
	runs    int
}

// run climbs until the program is far over its limit, or the time is spent.
func (c *climb) run(ctx context.Context) error {
	// Where each run is dear, the starts alone would take all of the time.
	startsEnd := time.Now().Add(time.Until(c.deadline) / 5)
	for len(c.starts) > 0 && c.goesOn(ctx) && (c.best.probe == nil || time.Now().Before(startsEnd)) {
		if err := c.tryNextStart(ctx); err != nil {
			return err
		}
	}
	mutations := c.oracle.Problem.Shape.Mutations()
	if c.best.probe == nil || len(mutations) == 0 {
		return ctx.Err()
	}
	if err := c.sweep(ctx, mutations, c.tryOnModelFirst); err != nil {
		return err
	}
	for len(c.starts) > 0 && c.goesOn(ctx) {
		if err := c.tryNextStart(ctx); err != nil {
			return err
		}
	}
	// A model hides what is slow only at full size.
	if err := c.sweep(ctx, mutations, c.tryMutation); err != nil {
		return err
	}
	for i := 0; i < maxCombinations && c.goesOn(ctx); i++ {
		if err := c.tryOnModelFirst(ctx, shape.Combine(mutations, c.nextSeed())); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (c *climb) goesOn(ctx context.Context) bool {
	return !c.hasArrived() && ctx.Err() == nil && time.Now().Before(c.deadline)
}

func (c *climb) hasArrived() bool {
	limit := c.suspect.TimeLimit()
	if !c.suspect.TimesPastLimit() {
		return c.best.time > limit
	}
	return float64(c.best.time) >= goal*float64(limit)
}

func (c *climb) nextSeed() shape.Seed {
	c.seeds++
	return shape.NewSeed(c.oracle.Seed, "climb", fmt.Sprint(c.seeds))
}

// sweep goes round the mutations until each has been tried on the best input.
func (c *climb) sweep(
	ctx context.Context, mutations []shape.Mutation, try func(context.Context, shape.Mutation) error,
) error {
	untried := len(mutations)
	for i := 0; untried > 0 && c.goesOn(ctx); i++ {
		before := c.best.probe
		if err := try(ctx, mutations[i%len(mutations)]); err != nil {
			return err
		}
		untried--
		if c.best.probe != before {
			untried = len(mutations)
		}
	}
	return nil
}

func (c *climb) tryNextStart(ctx context.Context) error {
	timed, cancel := context.WithDeadline(ctx, c.deadline)
	defer cancel()
	next := c.starts[0]
	c.starts = c.starts[1:]
	return c.try(ctx, next(timed))
}

func (c *climb) tryMutation(ctx context.Context, m shape.Mutation) error {
	return c.try(ctx, m.Apply(c.best.values, c.nextSeed()))
}

// tryOnModelFirst spends a dear run only on a mutation that makes a small cut of the input slower.
func (c *climb) tryOnModelFirst(ctx context.Context, m shape.Mutation) error {
	if err := c.updateModel(ctx); err != nil {
		return err
	}
	if c.model != nil {
		changed, err := c.timeIfNew(ctx, m.Apply(c.model.values, c.nextSeed()))
		if changed == nil || !clearlyLonger(changed.time, c.model.time) {
			return err
		}
	}
	return c.tryMutation(ctx, m)
}

// updateModel cuts the best input down, unless that would save little, or leave too little time to measure.
func (c *climb) updateModel(ctx context.Context) error {
	if c.modelOf == c.best.probe {
		return nil
	}
	c.modelOf = c.best.probe
	c.model = nil
	if c.best.time < modelFrom {
		return nil
	}
	model, err := c.timeIfNew(ctx, c.oracle.Problem.Shape.Reduce(ctx, c.best.values, modelShare))
	if model != nil && model.time > noiseTime && model.time < c.best.time/2 {
		c.model = model
	}
	return err
}

// try makes an input the best, if it is better and fit to be a case. The input may be nil.
func (c *climb) try(ctx context.Context, values shape.Input) error {
	next, err := c.timeIfNew(ctx, values)
	if next == nil || !c.prefers(next) {
		return err
	}
	if answered, err := c.oracle.Answers(ctx, next.probe); !answered {
		return err
	}
	// Noise only adds time, so of two runs the shorter is the truer. It seldom doubles a time.
	if c.best.probe != nil && next.time < 2*c.best.time+noiseTime {
		again, err := c.measure(ctx, next.probe)
		if err != nil {
			return err
		}
		next.time = min(next.time, again)
	}
	if c.prefers(next) {
		c.best = *next
	}
	return nil
}

// prefers takes a clear gain. Where the times tell nothing it takes a much larger input,
// which has more room to get slow.
func (c *climb) prefers(next *timedInput) bool {
	if c.best.probe == nil || clearlyLonger(next.time, c.best.time) {
		return true
	}
	muchLarger := next.probe.Size.Count-c.best.probe.Size.Count > c.best.probe.Size.Count/10
	return muchLarger && !clearlyLonger(c.best.time, next.time)
}

// timeIfNew returns nil for an input that is nil, or has been timed before.
func (c *climb) timeIfNew(ctx context.Context, values shape.Input) (timed *timedInput, err error) {
	if values == nil {
		return timed, nil
	}
	probe := c.oracle.ProbeOf(values)
	digest, err := content.Bytes(probe.Input).Digest()
	if err != nil || c.seen[digest] {
		return nil, err
	}
	c.seen[digest] = true
	used, err := c.measure(ctx, probe)
	if err != nil {
		return nil, err
	}
	return &timedInput{values: values, probe: probe, time: used}, nil
}

// measure gives 0 for a run that fails otherwise than for time.
func (c *climb) measure(ctx context.Context, probe *explain.Probe) (time.Duration, error) {
	limit := c.suspect.TimeLimit()
	c.status(fmt.Sprintf("%d ms of %d ms, after %d runs", c.best.time.Milliseconds(), limit.Milliseconds(), c.runs))
	c.runs++
	trial, err := c.suspect.Time(ctx, probe)
	switch {
	case err != nil:
		return 0, err
	case trial.Verdict == result.TimeLimit || trial.Verdict == result.Accepted:
		return trial.Used, nil
	}
	return 0, nil
}
