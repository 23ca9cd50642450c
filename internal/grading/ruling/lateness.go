package ruling

import (
	"math"
	"time"

	"gavel/internal/base/fault"
	"gavel/internal/base/message"
)

// Lateness is an assignment's policy on late work.
type Lateness struct {
	// Deadline is the last moment that is on time, or zero.
	Deadline   time.Time
	Extensions map[string]Extension
	// Flat and PerDay are shares of the score.
	Flat   float64
	PerDay float64
	// FreeDays is a term's allowance of days that cost nothing, and Earlier the folders in which some may be used.
	FreeDays int
	Earlier  []string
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
	// Pushed, if set, takes the place of Time.
	Pushed *Span
	// Due is the student's own deadline in the LMS, or nil.
	Due *time.Time
	// Late and OnTime are what an LMS that gives no times says.
	Late   bool
	OnTime bool
}

// A Span says that some work came at or after After, which may be zero, and no later than By.
type Span struct {
	After, By time.Time
	// Rearranged, if set, is the file that was moved or deleted by then, without any change to the work's bytes.
	Rearranged string
}

// A Penalty is a share of a score that is lost, and why.
type Penalty struct {
	Share  float64
	Remark message.Message
	// FreeDays is how many of the student's free days went into it.
	FreeDays int
}

// Penalizes reports whether gavel takes anything off late work.
func (l Lateness) Penalizes() bool { return !l.ByLMS && l.Flat+l.PerDay > 0 }

// Penalty takes the free days that the student has left. isKnown is false if it depends on a time that is not known.
func (l Lateness) Penalty(student string, arrival Arrival, freeDays int) (p Penalty, isKnown bool) {
	if !l.Penalizes() {
		return Penalty{}, true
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
	case arrival.Pushed != nil && !deadline.IsZero():
		return l.penaltyWithin(*arrival.Pushed, deadline, freeDays)
	case arrival.Time != nil && !deadline.IsZero():
		return l.penaltyAfter(arrival.Time.Sub(deadline), freeDays), true
	case arrival.OnTime:
		return Penalty{}, true
	case arrival.Late && l.PerDay == 0 && freeDays == 0 && !extended:
		return Penalty{Share: l.Flat, Remark: message.New("late")}, true
	}
	return Penalty{}, false
}

// penaltyWithin is known if it is the same throughout a span.
func (l Lateness) penaltyWithin(span Span, deadline time.Time, freeDays int) (p Penalty, isKnown bool) {
	least, most := l.penaltyAfter(span.After.Sub(deadline), freeDays), l.penaltyAfter(span.By.Sub(deadline), freeDays)
	if least.Share != most.Share || least.FreeDays != most.FreeDays {
		return Penalty{}, false
	}
	if least.Remark.English != most.Remark.English {
		most.Remark = message.New("late")
	}
	return most, true
}

// penaltyAfter charges for each day begun, once the free ones are used.
func (l Lateness) penaltyAfter(delay time.Duration, freeDays int) Penalty {
	days := max(0, int(math.Ceil(delay.Hours()/24)))
	p := Penalty{FreeDays: min(days, freeDays)}
	if days == p.FreeDays {
		return p
	}
	p.Share = min(1, l.Flat+float64(days-p.FreeDays)*l.PerDay)
	p.Remark = message.New("days_late", days)
	if p.FreeDays > 0 {
		p.Remark = message.New("days_late_some_free", days, p.FreeDays)
	} else if days == 1 {
		p.Remark = message.New("day_late", days)
	}
	return p
}
