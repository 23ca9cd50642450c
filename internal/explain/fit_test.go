package explain

import (
	"math"
	"testing"

	"gavel/internal/course/shape"
	"gavel/internal/report/result"
)

func TestFitFindsThePowerAboveTheStartUpCost(t *testing.T) {
	for _, power := range []float64{0, 1, 2, 3} {
		var c result.Curve
		for size := 4.0; size < 4200; size *= math.Sqrt2 {
			amount := 40 + 3000*math.Pow(size/4096, power)
			c.Points = append(c.Points, result.Point{Size: int64(size), Amount: amount})
		}
		c.Points[len(c.Points)-3].Amount *= 1.3 // A disturbed run.
		c.Points = append(c.Points, result.Point{Size: 8192, Amount: 3100, Stopped: true})
		fit(&c, 2, 40960)
		if power == 0 {
			if c.Exponent != nil || c.Estimate != nil {
				t.Errorf("a flat curve grows as size^%v", *c.Exponent)
			}
			continue
		}
		want := 3000 * math.Pow(10, power)
		if c.Exponent == nil || math.Abs(*c.Exponent-power) > 0.1 || math.Abs(*c.Estimate/want-1) > 0.3 {
			t.Errorf("size^%v: %+v", power, c)
		}
	}
}

func TestFitPassesOverAStepToEasierInputs(t *testing.T) {
	// These are the times of a quadratic search, in mazes of which the last two are cut in half by a wall.
	var c result.Curve
	times := []float64{1, 2, 3, 2, 2, 3, 7, 41, 166, 868, 363, 1576}
	for i, size := range []int64{49, 64, 81, 196, 400, 841, 1764, 3600, 7396, 15129, 30625, 61504} {
		c.Points = append(c.Points, result.Point{Size: size, Amount: times[i]})
	}
	fit(&c, 2, 1e6)
	if c.Exponent == nil || math.Abs(*c.Exponent-2) > 0.2 || *c.Estimate < 1e6 {
		t.Errorf("%v, %v", *c.Exponent, *c.Estimate)
	}
}

// doubling is a curve over the sizes 1000, 2000, 4000 and so on.
func doubling(times ...float64) (c result.Curve) {
	for i, amount := range times {
		c.Points = append(c.Points, result.Point{Size: 1000 << i, Amount: amount})
	}
	return c
}

func TestGrowthIsStatedOnlyWhereTheTimingsBearItOut(t *testing.T) {
	tests := map[string]struct {
		curve result.Curve
		// failed is the size of the case that went over a limit of 12 s, and of the largest input.
		failed int64
		stated bool
	}{
		"quadratic":                           {curve: doubling(1, 1, 1, 11, 41, 161, 641, 2561), failed: 512000, stated: true},
		"two timings":                         {curve: doubling(10, 40), failed: 512000},
		"two timings above the noise":         {curve: doubling(10, 10, 10, 12, 17, 38), failed: 512000},
		"slopes that disagree":                {curve: doubling(1, 1, 1, 11, 90, 100, 400, 3000), failed: 512000},
		"a second where 12 s were not enough": {curve: doubling(1, 1, 1, 32, 63, 125, 250, 500), failed: 256000},
		"a runtime that warms up":             {curve: doubling(1, 1, 1, 3000, 4000, 5300, 7000, 9300, 12300), failed: 256000},
		"flat, but far below the case":        {curve: doubling(9, 9, 9, 9), failed: 512000},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := &result.Growth{Resource: result.Time, Unit: "value", Limit: 12000, Largest: test.failed, Submission: test.curve}
			fitSubmission(g, &Probe{Size: shape.Size{Count: test.failed}})
			c := g.Submission
			if (c.Exponent != nil) != test.stated || (c.Estimate != nil) != test.stated || c.TooLittle == test.stated {
				t.Errorf("%+v", c)
			}
		})
	}
}
