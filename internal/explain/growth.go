package explain

import (
	"context"
	"math"
	"slices"
	"time"

	"gavel/internal/engine"
	"gavel/internal/result"
	"gavel/internal/shape"
)

// ladder lists ever smaller versions of an input, smallest first. They keep whatever in it made a program slow.
func (o *Oracle) ladder(ctx context.Context, top *Probe) []*Probe {
	description, rungs := o.Problem.Shape, []*Probe{top}
	values, err := description.Read(top.Input, nil)
	// dimensions is how many lengths multiply to the size.
	for dimensions := 2.0; err == nil && ctx.Err() == nil; {
		size := float64(rungs[len(rungs)-1].Size.Count)
		// Small steps at the low end give an exponential algorithm enough points.
		share := math.Pow(map[bool]float64{true: 0.88, false: 0.5}[size < 100], 1/dimensions)
		values = description.Reduce(ctx, values, share)
		next := o.written(values)
		if next.Size.Count >= int64(size) || next.Size.Count == 0 {
			break
		}
		rungs, dimensions = append(rungs, next), max(1, math.Round(math.Log(float64(next.Size.Count)/size)/math.Log(share)))
	}
	slices.Reverse(rungs)
	return rungs
}

func amountOf(trial engine.Trial, resource result.Resource) float64 {
	if resource == result.Memory {
		return float64(*trial.Memory)
	}
	return float64(trial.Used) / float64(time.Millisecond)
}

// measure runs the suspect and the reference solver on ever larger versions of the case that it fails.
func (s *Suspect) measure(outer context.Context, budget time.Duration, verdict result.Verdict, lead *Probe) (*result.Growth, error) {
	o, limits := s.oracle, s.built.Limits()
	if o.Problem.Shape == nil {
		return nil, nil //nolint:nilnil // Without a description no input can be made smaller.
	}
	ctx, cancel := context.WithTimeout(outer, budget)
	defer cancel()
	o.Status("Measuring growth")
	g := &result.Growth{Resource: result.Time, Unit: lead.Size.Unit, Limit: float64(limits.CPU.Milliseconds()), Largest: lead.Size.Count}
	if verdict == result.MemoryLimit {
		g.Resource, g.Limit = result.Memory, float64(result.InKiB(limits.Memory+s.job.Program.Source.Language.Overhead))
	}
	built, stopped := s.built.Within(budget/5), false
	for _, rung := range o.ladder(ctx, lead) {
		// One run at a time, so that none disturbs another.
		a, err := o.answerTo(ctx, rung)
		var trial engine.Trial
		if a != nil && !stopped {
			trial, err = s.run(ctx, built, rung)
		}
		if err != nil && ctx.Err() == nil {
			return nil, err
		}
		if a != nil && a.run.Memory != nil {
			g.Reference.Points = append(g.Reference.Points, result.Point{Size: rung.Size.Count, Amount: amountOf(a.run, g.Resource)})
		}
		if err == nil && trial.Memory != nil {
			stopped = overLimit(trial.Verdict)
			g.Submission.Points = append(g.Submission.Points, result.Point{Size: rung.Size.Count, Amount: amountOf(trial, g.Resource), Stopped: stopped})
		}
	}
	largest, _ := o.batches.Get("largest", func() ([]*Probe, error) {
		return sorted([]*Probe{o.draw(shape.Recipe{Shape: o.Problem.Shape, Extremes: []shape.Extreme{shape.Largest}}, o.seed())}), nil
	})
	for _, p := range largest {
		g.Largest = max(g.Largest, p.Size.Count)
	}
	// Less than this above a program's start is noise.
	noise := map[result.Resource]float64{result.Time: 2, result.Memory: 1024}[g.Resource]
	fit(&g.Submission, noise, g.Largest)
	fit(&g.Reference, noise, g.Largest)
	return g, outer.Err()
}

// fittedPoints is how many of the largest measurements decide the exponent.
const fittedPoints = 6

// fit finds the power of the size that a curve follows above its start-up cost. It takes the
// median of the slopes from each point to the next. Neither a disturbed run moves that, nor
// a step at which the inputs happen to get easier, as when a cut blocks the way through a maze.
func fit(c *result.Curve, noise float64, largest int64) {
	ended := slices.DeleteFunc(slices.Clone(c.Points), func(p result.Point) bool { return p.Stopped })
	if len(ended) < 3 {
		return
	}
	var first []float64
	for _, p := range ended[:max(1, min(5, len(ended)/3))] {
		first = append(first, p.Amount)
	}
	start := median(first)
	from := len(ended)
	for from > 0 && len(ended)-from < fittedPoints && ended[from-1].Amount-start > max(noise, start/2) {
		from--
	}
	// Growth so steep that one point alone lies between the noise and the limit is at least as steep as the way to the limit.
	if from == len(ended)-1 {
		ended = c.Points
	}
	var slopes []float64
	for i := from + 1; i < len(ended); i++ {
		a, b := ended[i-1], ended[i]
		slopes = append(slopes, math.Log((b.Amount-start)/(a.Amount-start))/math.Log(float64(b.Size)/float64(a.Size)))
	}
	last := ended[len(ended)-1]
	if len(slopes) > 0 && median(slopes) > 0.2 {
		c.Exponent = new(math.Round(median(slopes)*100) / 100)
		var estimates []float64
		for _, p := range ended[from:] {
			estimates = append(estimates, min(1e300, start+(p.Amount-start)*math.Pow(float64(largest)/float64(p.Size), *c.Exponent)))
		}
		if c.Estimate = new(median(estimates)); last.Size == largest && !last.Stopped {
			c.Estimate = &last.Amount
		}
	} else if last.Size == largest {
		c.Estimate = &last.Amount
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}
