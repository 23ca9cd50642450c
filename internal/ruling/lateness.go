package ruling

import (
	"math"
	"time"

	"gavel/internal/fault"
	"gavel/internal/text"
)

// Lateness is an assignment's policy on late work.
type Lateness struct {
	// Deadline is the last moment that is on time, or zero.
	Deadline   time.Time
	Extensions map[string]Extension
	// Flat and PerDay are shares of the score.
	Flat   float64
	PerDay float64
	// ByLMS leaves the penalty to the LMS.
	ByLMS bool
	At    fault.Position
}

// Extension is one student's own deadline.
type Extension struct {
	Until time.Time
	At    fault.Position
}

// Arrival is what is known of when some work was handed in.
type Arrival struct {
	Time *time.Time
	// Due is the student's own deadline in the LMS, or nil.
	Due *time.Time
	// Late and OnTime are what an LMS that gives no times says.
	Late   bool
	OnTime bool
}

// A Penalty is a share of a score that is lost, and why.
type Penalty struct {
	Share  float64
	Remark string
}

// Penalizes reports whether gavel takes anything off late work.
func (l Lateness) Penalizes() bool { return !l.ByLMS && l.Flat+l.PerDay > 0 }

// Penalty fails if it depends on a time that is not known.
func (l Lateness) Penalty(student string, arrival Arrival) (Penalty, error) {
	if !l.Penalizes() {
		return Penalty{}, nil
	}
	deadline := l.Deadline
	if arrival.Due != nil {
		deadline = *arrival.Due
	}
	extension, extended := l.Extensions[student]
	if extended {
		deadline = extension.Until
	}
	switch {
	case arrival.Time != nil && !deadline.IsZero():
		return l.penaltyAfter(arrival.Time.Sub(deadline)), nil
	case arrival.OnTime:
		return Penalty{}, nil
	case arrival.Late && l.PerDay == 0 && !extended:
		return Penalty{Share: l.Flat, Remark: "late"}, nil
	}
	return Penalty{}, l.At.Errorf("the penalty needs to know when %s handed in, and the download does not say; "+
		"add times: with a file of times, or write late: lms", student)
}

// penaltyAfter charges for each day begun.
func (l Lateness) penaltyAfter(delay time.Duration) Penalty {
	if delay <= 0 {
		return Penalty{}
	}
	days := math.Ceil(delay.Hours() / 24)
	return Penalty{Share: min(1, l.Flat+days*l.PerDay), Remark: text.Count(int(days), "day") + " late"}
}
