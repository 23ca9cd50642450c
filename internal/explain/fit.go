package explain

import (
	"math"
	"slices"

	"gavel/internal/result"
)

// fittedPoints is how many of the largest measurements decide the exponent.
const fittedPoints = 6

// fit finds the power of the size that a curve follows above its start-up cost. It takes the
// median of the slopes from each point to the next. Neither a disturbed run moves that, nor
// a step at which the inputs happen to get easier, as when a cut blocks the way through a maze.
func fit(c *result.Curve, noise float64, largest int64) {
	points := slices.DeleteFunc(slices.Clone(c.Points), func(p result.Point) bool { return p.Stopped })
	if len(points) < 3 {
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
	if !grows {
		if last.Size == largest {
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
