package explain

import (
	"math"
	"slices"

	"gavel/internal/report/result"
)

const (
	// fittedPoints is how many of the largest measurements decide the exponent.
	fittedPoints = 6
	// fewestSlopes is how many slopes must agree on it.
	fewestSlopes = 3
	// steep is the slope above which no noise could pass for growth, and slopes need not agree.
	steep = 4.5
)

// fit finds the power of the size that a curve follows above its start-up cost. It takes the
// median of the slopes from each point to the next. Neither a disturbed run moves that, nor
// a step at which the inputs happen to get easier, as when a cut blocks the way through a maze.
func fit(c *result.Curve, noise float64, largest int64) {
	points := slices.DeleteFunc(slices.Clone(c.Points), func(p result.Point) bool { return p.Stopped })
	if len(points) < 3 {
		c.TooLittle = true
		return
	}
	startUp := startUpCost(points)
	from := firstFitted(points, startUp, noise)
	// Growth so steep that one point alone lies between the noise and the limit
	// is at least as steep as the way to the limit. So the run that was stopped counts too.
	if from == len(points)-1 {
		points = c.Points
	}
	last := points[len(points)-1]
	slopes := logSlopes(points[from:], startUp)
	grows := len(slopes) > 0 && median(slopes) > 0.2
	if !grows || !bearOut(points[from:], startUp) {
		c.TooLittle = grows || len(slopes) > 0 && len(slopes) < fewestSlopes
		if last.Size == largest && !last.Stopped {
			c.Estimate = &last.Amount
		}
		return
	}
	c.Exponent = new(math.Round(median(slopes)*100) / 100)
	if last.Size == largest && !last.Stopped {
		c.Estimate = &last.Amount
	} else {
		c.Estimate = new(extrapolate(points[from:], startUp, *c.Exponent, largest))
	}
}

// bearOut reports whether enough of the slopes between some points, and most, lie near their median.
func bearOut(points []result.Point, startUp float64) bool {
	slopes := logSlopes(points, startUp)
	middle := median(slices.Clone(slopes))
	if slices.Min(slopes) > steep || len(slopes) >= fewestSlopes && middle > steep {
		return true
	}
	near := 0
	for i, slope := range slopes {
		// One timing may be off by this factor, which moves the slope more over a short step.
		const disturbance = 1.4
		step := math.Log(float64(points[i+1].Size) / float64(points[i].Size))
		if math.Abs(slope-middle) <= min(math.Log(disturbance)/step, max(0.4, middle/3)) {
			near++
		}
	}
	return near >= fewestSlopes && 2*near > len(slopes)
}

// withdrawIfContradicted takes back what a curve says, if a run needed more than that allows.
// failed is the case that went over the limit, with that limit.
func withdrawIfContradicted(c *result.Curve, failed result.Point, largest int64) {
	if len(c.Points) == 0 {
		return
	}
	last := c.Points[len(c.Points)-1]
	// Flat timings say nothing of inputs far larger than any that was run.
	if c.Exponent == nil && !last.Stopped && last.Size < failed.Size/4 {
		c.TooLittle = true
	}
	if c.Estimate == nil {
		return
	}
	for _, run := range append(slices.Clone(c.Points), failed) {
		predicted := *c.Estimate
		if c.Exponent != nil {
			predicted = startUpCost(c.Points) + predicted*math.Pow(float64(run.Size)/float64(largest), *c.Exponent)
		}
		// A power is rough, so only the estimate itself is held to the very amount.
		wasCut := run.Stopped || run == failed
		if run.Amount > *c.Estimate && (wasCut || run.Amount > 1.2**c.Estimate) || wasCut && run.Amount > 2*predicted {
			*c = result.Curve{Points: c.Points, TooLittle: true}
			return
		}
	}
}

// withdrawIfBelowReading takes back a power by which the time would grow more slowly than the input that must be read.
// Such timings show a runtime that warms up.
func withdrawIfBelowReading(c *result.Curve, g *result.Growth) {
	const nearlyLinear = 0.65
	if g.Resource == result.Time && g.Unit != "" && c.Exponent != nil && *c.Exponent < nearlyLinear {
		*c = result.Curve{Points: c.Points, TooLittle: true}
	}
}

// startUpCost is what the smallest inputs take.
func startUpCost(points []result.Point) float64 {
	count := max(1, min(5, len(points)/3))
	var amounts []float64
	for _, p := range points[:count] {
		amounts = append(amounts, p.Amount)
	}
	return median(amounts)
}

// firstFitted is the index from which the points are among the largest, and clearly above the start-up cost.
func firstFitted(points []result.Point, startUp, noise float64) int {
	threshold := max(noise, startUp/2)
	earliest := max(0, len(points)-fittedPoints)
	from := len(points)
	for from > earliest && points[from-1].Amount-startUp > threshold {
		from--
	}
	return from
}

// logSlopes lists the slopes from each point to the next, on logarithmic axes.
func logSlopes(points []result.Point, startUp float64) []float64 {
	var slopes []float64
	for i := 1; i < len(points); i++ {
		a, b := points[i-1], points[i]
		rise := math.Log((b.Amount - startUp) / (a.Amount - startUp))
		run := math.Log(float64(b.Size) / float64(a.Size))
		slopes = append(slopes, rise/run)
	}
	return slopes
}

// extrapolate is the median of what each point predicts for a size.
func extrapolate(points []result.Point, startUp, exponent float64, size int64) float64 {
	// JSON has no infinity.
	const ceiling = 1e300
	var estimates []float64
	for _, p := range points {
		factor := math.Pow(float64(size)/float64(p.Size), exponent)
		estimates = append(estimates, min(ceiling, startUp+(p.Amount-startUp)*factor))
	}
	return median(estimates)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}
