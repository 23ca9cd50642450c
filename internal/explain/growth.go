package explain

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"gavel/internal/course/shape"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// scaledDown lists an input and ever smaller versions of it, smallest first.
// They keep whatever in it made a program slow.
func (o *Oracle) scaledDown(ctx context.Context, input *Probe) []*Probe {
	description := o.Problem.Shape
	versions := []*Probe{input}
	values, err := description.Read(input.Input, nil)
	if err != nil {
		return versions
	}
	// dimensions is how many lengths multiply to the size.
	dimensions := 2.0
	for ctx.Err() == nil {
		size := float64(versions[len(versions)-1].Size.Count)
		sizeShare := 0.5
		if size < 100 {
			// Small steps at the low end give an exponential algorithm enough points.
			sizeShare = 0.88
		}
		lengthShare := math.Pow(sizeShare, 1/dimensions)
		values = description.Reduce(ctx, values, lengthShare)
		next := o.probeOf(values)
		if next.Size.Count >= int64(size) || next.Size.Count == 0 {
			break
		}
		versions = append(versions, next)
		actualShare := float64(next.Size.Count) / size
		dimensions = max(1, math.Round(math.Log(actualShare)/math.Log(lengthShare)))
	}
	slices.Reverse(versions)
	return versions
}

func amountOf(trial engine.Trial, resource result.Resource) float64 {
	if resource == result.Memory {
		return float64(*trial.Memory)
	}
	return float64(trial.Used) / float64(time.Millisecond)
}

// growthAllowance is the time that the runs which measure growth may use together, unless there is a budget.
const growthAllowance = 10 * time.Second

// measureGrowth runs the suspect and the reference solver on ever larger versions of the case that it fails.
// A budget, if not 0, bounds the real time.
func (s *Suspect) measureGrowth(ctx context.Context, budget time.Duration, failedCase *Probe) (*result.Growth, error) {
	o := s.oracle
	if o.Problem.Shape == nil {
		return nil, nil //nolint:nilnil // Without a description no input can be made smaller.
	}
	timed, cancel := within(ctx, budget)
	defer cancel()
	allowance := cmp.Or(budget, growthAllowance)
	defer s.allow(allowance)()
	o.Status("Measuring growth")
	g := s.newGrowth(failedCase)
	g.Largest = max(g.Largest, o.largestSize(ctx))
	built := s.built.Within(allowance / 5)
	versions := o.scaledDown(timed, failedCase)
	if err := s.addPoints(timed, g, built, versions); err != nil {
		return nil, err
	}
	fitSubmission(g, failedCase)
	// A steep curve may have only a few halvings between the noise and the limit.
	if g.Submission.TooLittle {
		finer := s.newGrowth(failedCase)
		if err := s.addPoints(timed, finer, built, o.betweenLargest(timed, versions[:len(g.Submission.Points)])); err != nil {
			return nil, err
		}
		g.Submission = result.Curve{Points: merged(g.Submission.Points, finer.Submission.Points)}
		fitSubmission(g, failedCase)
	}
	fit(&g.Reference, noiseOf(g.Resource), g.Largest)
	withdrawIfContradicted(&g.Reference, result.Point{}, g.Largest)
	withdrawIfBelowReading(&g.Reference, g)
	return g, ctx.Err()
}

func fitSubmission(g *result.Growth, failedCase *Probe) {
	fit(&g.Submission, noiseOf(g.Resource), g.Largest)
	withdrawIfContradicted(&g.Submission, result.Point{Size: failedCase.Size.Count, Amount: g.Limit}, g.Largest)
	withdrawIfBelowReading(&g.Submission, g)
}

// betweenLargest lists a version a little below each of the largest of some, smallest first.
func (o *Oracle) betweenLargest(ctx context.Context, versions []*Probe) (between []*Probe) {
	const most = 4
	description := o.Problem.Shape
	for i := max(1, len(versions)-most); i < len(versions); i++ {
		values, err := description.Read(versions[i].Input, nil)
		if err != nil {
			continue
		}
		// This takes a quarter from a list, and under half from a table.
		p := o.probeOf(description.Reduce(ctx, values, 0.75))
		if versions[i-1].Size.Count < p.Size.Count && p.Size.Count < versions[i].Size.Count {
			between = append(between, p)
		}
	}
	return between
}

// merged puts two runs of points in order of size, up to the first that was stopped.
func merged(a, b []result.Point) []result.Point {
	all := slices.Concat(a, b)
	slices.SortFunc(all, func(p, q result.Point) int { return cmp.Compare(p.Size, q.Size) })
	if stopped := slices.IndexFunc(all, func(p result.Point) bool { return p.Stopped }); stopped >= 0 {
		return all[:stopped+1]
	}
	return all
}

// newGrowth has no points yet. Its resource is the one that the suspect ran out of.
func (s *Suspect) newGrowth(failedCase *Probe) *result.Growth {
	limits := s.built.Limits()
	g := &result.Growth{
		Resource: result.Time,
		Unit:     failedCase.Size.Unit,
		Limit:    float64(limits.CPU.Milliseconds()),
		Largest:  failedCase.Size.Count,
	}
	if s.judged == result.MemoryLimit {
		g.Resource = result.Memory
		g.Limit = float64(result.InKiB(limits.Memory + s.job.Program.Source.Language.Overhead))
	}
	return g
}

// addPoints measures both programs on some inputs, and the suspect only until it goes over a limit.
// It runs one program at a time, so that none disturbs another.
func (s *Suspect) addPoints(ctx context.Context, g *result.Growth, built *engine.BuiltJob, inputs []*Probe) error {
	stopped := false
	for _, p := range inputs {
		if s.isOutOfWork() {
			break
		}
		a, err := s.oracle.answerTo(ctx, p)
		var trial engine.Trial
		if a != nil && !stopped {
			trial, err = s.run(ctx, built, p)
			s.charge(chargeFor(trial))
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
		if a != nil && a.run.Memory != nil {
			point := result.Point{Size: p.Size.Count, Amount: amountOf(a.run, g.Resource)}
			g.Reference.Points = append(g.Reference.Points, point)
		}
		if err == nil && trial.Memory != nil {
			stopped = overLimit(trial.Verdict)
			point := result.Point{Size: p.Size.Count, Amount: amountOf(trial, g.Resource), Stopped: stopped}
			g.Submission.Points = append(g.Submission.Points, point)
		}
	}
	return nil
}

// largestSize is the size of the description's largest input, or 0 if that cannot be drawn.
func (o *Oracle) largestSize(ctx context.Context) int64 {
	largest, _ := o.batches.Get("largest", func() ([]*Probe, error) {
		return sorted([]*Probe{o.drawExtreme(ctx, shape.Largest)}), nil
	})
	if len(largest) == 0 {
		return 0
	}
	return largest[0].Size.Count
}

// noiseOf is the amount above a program's start-up cost that says nothing: 4 ms, or 1 MiB.
func noiseOf(resource result.Resource) float64 {
	if resource == result.Memory {
		return 1024
	}
	return 4
}
