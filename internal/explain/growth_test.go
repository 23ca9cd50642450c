package explain

import (
	"math"
	"testing"

	"gavel/internal/result"
)

func TestFitFindsThePowerAboveTheStartUpCost(t *testing.T) {
	for _, power := range []float64{0, 1, 2, 3} {
		var c result.Curve
		for size := 1.0; size <= 4096; size *= 2 {
			c.Points = append(c.Points, result.Point{Size: int64(size), Amount: 40 + 3000*math.Pow(size/4096, power)})
		}
		c.Points[len(c.Points)-3].Amount *= 1.1 // A disturbed run.
		c.Points = append(c.Points, result.Point{Size: 8192, Amount: 3100, Stopped: true})
		fit(&c, 2, 40960)
		if power == 0 {
			if c.Exponent != nil || c.Estimate != nil {
				t.Errorf("a flat curve grows as size^%v", *c.Exponent)
			}
		} else if want := 3000 * math.Pow(10, power); c.Exponent == nil || math.Abs(*c.Exponent-power) > 0.1 || math.Abs(*c.Estimate/want-1) > 0.3 {
			t.Errorf("size^%v: %+v", power, c)
		}
	}
}
