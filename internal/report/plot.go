package report

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gavel/internal/report/result"
)

const (
	plotRows    = 11
	plotColumns = 56
	// plotMargin is the width of the labels on the left.
	plotMargin = 9
)

// An axis spreads the values from low to high over some steps, logarithmically.
type axis struct {
	low, high float64
	steps     int
}

func (a axis) stepOf(value float64) int {
	span := cmp.Or(math.Log(a.high/a.low), 1)
	share := math.Log(max(value, a.low)/a.low) / span
	step := int(math.Round(share * float64(a.steps-1)))
	return max(0, min(a.steps-1, step))
}

func (a axis) valueAt(step int) float64 {
	return a.low * math.Pow(a.high/a.low, float64(step)/float64(a.steps-1))
}

// A canvas is the inside of a plot. Its first row is the lowest.
type canvas struct {
	sizes        axis
	amounts      axis
	smallestSize int64
	limitRow     int
	rows         [][]byte
}

// newCanvas has room for both curves, and shows only the limit.
func newCanvas(g *result.Growth) *canvas {
	amounts := axis{low: g.Limit / 10, high: g.Limit, steps: plotRows}
	smallest := g.Largest
	for _, p := range slices.Concat(g.Submission.Points, g.Reference.Points) {
		amounts.low = min(amounts.low, max(p.Amount, 0.5))
		amounts.high = max(amounts.high, p.Amount)
		smallest = min(smallest, max(p.Size, 1))
	}
	c := &canvas{
		sizes:        axis{low: float64(smallest), high: float64(g.Largest), steps: plotColumns},
		amounts:      amounts,
		smallestSize: smallest,
		limitRow:     amounts.stepOf(g.Limit),
		rows:         make([][]byte, plotRows),
	}
	for i := range c.rows {
		c.rows[i] = bytes.Repeat([]byte(" "), plotColumns)
	}
	c.rows[c.limitRow] = bytes.Repeat([]byte("-"), plotColumns)
	return c
}

func (c *canvas) draw(curve result.Curve, mark byte) {
	for _, p := range curve.Points {
		row := c.rows[c.amounts.stepOf(p.Amount)]
		x := c.sizes.stepOf(float64(p.Size))
		row[x] = mark
		if p.Stopped {
			row[x] = '^'
		}
	}
}

// plot draws both curves and the limit on logarithmic axes, where a power is a straight line.
func plot(g *result.Growth) string {
	c := newCanvas(g)
	c.draw(g.Reference, '.')
	c.draw(g.Submission, 'o')
	var lines []string
	for i, row := range slices.Backward(c.rows) {
		var label, legend string
		if i == c.limitRow {
			label = amountWords(g.Resource, g.Limit).English
			legend = " limit"
		} else if i%3 == 0 {
			label = amountWords(g.Resource, c.amounts.valueAt(i)).English
		}
		line := fmt.Sprintf("%*s |%s%s", plotMargin, label, row, legend)
		lines = append(lines, strings.TrimRight(line, " "))
	}
	margin := strings.Repeat(" ", plotMargin)
	sizes := fmt.Sprintf("%-10s%*s", withCommas(c.smallestSize), plotColumns-10, withCommas(g.Largest))
	lines = append(lines, margin+" +"+strings.Repeat("-", plotColumns), margin+"  "+sizes)
	measured := g.Submission.Points
	if len(measured) > 0 && measured[len(measured)-1].Stopped {
		lines = append(lines, margin+"  ^ was stopped before its end")
	}
	return strings.Join(lines, "\n")
}
