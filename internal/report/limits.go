package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/judging/speed"
	"gavel/internal/report/result"
)

// widenings has, for each problem and language, the limits that were widened most.
type widenings map[string]result.Limits

func (w widenings) add(r *result.Result) {
	subject := r.Problem + " in " + r.Language
	if r.Limits != nil && r.Limits.SpeedFactor > max(1, w[subject].SpeedFactor) {
		w[subject] = *r.Limits
	}
}

// notes is one sentence, or none if no limit was widened.
func (w widenings) notes() []string {
	var parts []string
	for _, subject := range slices.SortedFunc(maps.Keys(w), text.CompareNatural) {
		l := w[subject]
		parts = append(parts, fmt.Sprintf("%s, %s ×%v", subject, unit.Seconds(l.Stated().Duration()), l.SpeedFactor))
	}
	if parts == nil {
		return nil
	}
	return []string{"Time limits were widened for a slower machine: " + strings.Join(parts, "; ")}
}

func widenedInResults(results []result.Result) []string {
	w := widenings{}
	for i := range results {
		w.add(&results[i])
	}
	return w.notes()
}

func widenedInClass(class *result.Class) []string {
	w := widenings{}
	for i := range class.Results {
		w.add(&class.Results[i].Result)
	}
	return w.notes()
}

func widenedInChecks(reports ...*result.CheckReport) []string {
	w := widenings{}
	for _, r := range reports {
		for i := range r.Solutions {
			w.add(&r.Solutions[i].Result)
		}
	}
	return w.notes()
}

func (t *Terminal) widened(notes []string) {
	for _, note := range notes {
		t.prose(faint, "%s", text.SafeLine(note))
	}
}

// gaps shows where each language's time limit lies between its solutions.
func (t *Terminal) gaps(gaps []result.Gap) {
	if len(gaps) == 0 {
		return
	}
	columns := []column{
		{title: "Language", most: 12},
		{title: "Slowest accepted", number: true},
		{title: "Limit", number: true},
		{title: "Fastest too slow", number: true},
		{title: "Proposed"},
	}
	var rows [][]cell
	for _, gap := range gaps {
		proposed := ""
		if gap.Proposed > 0 {
			proposed = unit.Seconds(gap.Proposed.Duration())
		}
		if gap.ProposedAllowance != "" {
			proposed += ", as " + gap.ProposedAllowance
		}
		rows = append(rows, []cell{
			{text: gap.Language},
			timingCell(gap.Accepted),
			{text: unit.Seconds(gap.Limit.Duration())},
			timingCell(gap.TooSlow),
			{text: proposed},
		})
	}
	t.line("")
	t.table(columns, rows)
}

func timingCell(timing *result.Timing) cell {
	if timing == nil {
		return cell{}
	}
	spelt := timeCell(&timing.CPU)
	if timing.Stopped {
		spelt.text = "over " + spelt.text
	}
	return spelt
}

// CalibrationJSON writes what calibrate measured.
func CalibrationJSON(w io.Writer, course string, c result.Calibration) error {
	return writeJSON(w, struct {
		header
		result.Calibration
	}{header: newHeader(course), Calibration: c})
}

// Calibration prints what calibrate measured.
func (t *Terminal) Calibration(course string, c result.Calibration) {
	t.prose(faint, "Course: %s", course)
	t.prose(plain, "This machine's speed is %s.", c.Speed)
	switch {
	case c.Written && c.Stated > 0:
		t.prose(green, "gavel.yaml now says so, in place of %s.", c.Stated)
	case c.Written:
		t.prose(green, "gavel.yaml now says so. On a slower machine, time limits are widened up to ×%v.", speed.MaxFactor)
	case c.Stated > 0:
		t.prose(plain, "The course's is %s, so time limits are ×%v here.", c.Stated, c.Factor)
		t.speedWarning(c.Speed.Ratio(c.Stated))
	default:
		t.prose(plain, "The course states none, so its time limits are the same on every machine.")
	}
}

// speedWarning says where widening cannot make up for the difference between two machines.
func (t *Terminal) speedWarning(timesAsSlow float64) {
	switch {
	case timesAsSlow > float64(speed.MaxFactor):
		t.prose(yellow, "It is %.1f times as slow, which is past the cap: a right program may be TLE here.", timesAsSlow)
	case timesAsSlow < 1:
		t.prose(yellow, "It is %.1f times as fast: a program that is too slow there may pass here.", 1/timesAsSlow)
	}
}
