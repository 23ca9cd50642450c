package report

import (
	"fmt"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

// A page's plot has this many steps across and up, inside its margins. pages/parts.html draws the frame.
const (
	pagePlotWidth  = 250
	pagePlotHeight = 150
)

// A pagePlot is a growth, placed for a drawing in which y points down.
type pagePlot struct {
	Submission plottedCurve
	Reference  plottedCurve
	LimitY     int
	// The labels are those of the limit, of the lowest amount, and of the two ends of the sizes.
	Limit    message.Message
	Lowest   message.Message
	Smallest string
	Largest  string
}

type plottedCurve struct {
	Points []plottedPoint
	// Line joins the points, as SVG spells that.
	Line string
}

type plottedPoint struct {
	X, Y    int
	Stopped bool
}

func newPagePlot(g *result.Growth) *pagePlot {
	frame := newCanvas(g)
	across := frame.sizes
	across.steps = pagePlotWidth
	up := frame.amounts
	up.steps = pagePlotHeight
	place := func(curve result.Curve) (plotted plottedCurve) {
		var line []string
		for _, p := range curve.Points {
			point := plottedPoint{X: across.stepOf(float64(p.Size)), Y: pagePlotHeight - up.stepOf(p.Amount), Stopped: p.Stopped}
			plotted.Points = append(plotted.Points, point)
			line = append(line, fmt.Sprintf("%d,%d", point.X, point.Y))
		}
		plotted.Line = strings.Join(line, " ")
		return plotted
	}
	return &pagePlot{
		Submission: place(g.Submission),
		Reference:  place(g.Reference),
		LimitY:     pagePlotHeight - up.stepOf(g.Limit),
		Limit:      amountWords(g.Resource, g.Limit),
		Lowest:     amountWords(g.Resource, up.low),
		Smallest:   withCommas(frame.smallestSize),
		Largest:    withCommas(g.Largest),
	}
}
