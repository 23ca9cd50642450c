package grade

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"gavel/internal/classroom"
	"gavel/internal/document"
	"gavel/internal/fault"
	"gavel/internal/text"
)

// lateness is an assignment's policy on late work.
type lateness struct {
	deadline   time.Time
	extensions map[string]extension
	// flat and perDay are shares of the score.
	flat, perDay float64
	byLMS        bool
	at           fault.Position
}

type extension struct {
	until time.Time
	at    fault.Position
}

func parsePercent(s string) (float64, error) {
	number, found := strings.CutSuffix(s, "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if !found || err != nil || !(share >= 0 && share <= 100) {
		return 0, fmt.Errorf("%q is not a percentage; write it like 10%%", s)
	}
	return share / 100, nil
}

func (l *lateness) read(n document.Node) error {
	l.at = n.Position()
	if !n.IsMap() {
		l.byLMS = true
		return document.Choice(new(string), "lms")(n)
	}
	return document.Fields{"flat": document.Parsed(&l.flat, parsePercent), "per_day": document.Parsed(&l.perDay, parsePercent)}.Read(n)
}

func (l *lateness) readDeadlines(deadline, extensions document.Node, zone *time.Location) error {
	read := func(into *time.Time) document.Reader {
		return document.Parsed(into, func(s string) (time.Time, error) {
			at, err := classroom.ParseTime(s, zone)
			if strings.Count(s, ":") == 1 {
				at = at.Add(59 * time.Second) // 23:59 lasts until midnight.
			}
			return at, err
		})
	}
	if deadline.Present() {
		if err := read(&l.deadline)(deadline); err != nil {
			return err
		}
	} else if l.perDay > 0 {
		return l.at.Errorf("a daily penalty needs a deadline; add a line like: deadline: 2026-03-20 23:59")
	}
	l.extensions = map[string]extension{}
	return extensions.EachPair(func(pair document.Pair) error {
		e := extension{at: pair.Key.Position()}
		err := read(&e.until)(pair.Value)
		l.extensions[pair.Name] = e
		return err
	})
}

// share is how much of a score is lost, and why.
func (l *lateness) share(student string, w *work) (float64, string, error) {
	deadline := l.deadline
	e, extended := l.extensions[student]
	if extended {
		deadline = e.until
	}
	switch timed := w.Submitted != nil && !deadline.IsZero(); {
	case l.byLMS || l.flat+l.perDay == 0 || !timed && w.OnTime:
		return 0, "", nil
	case timed:
		days := math.Ceil(w.Submitted.Sub(deadline).Hours() / 24)
		if days <= 0 {
			return 0, "", nil
		}
		return min(1, l.flat+days*l.perDay), text.Count(int(days), "day") + " late", nil
	case w.Late && l.perDay == 0 && !extended:
		return l.flat, "late", nil
	}
	return 0, "", l.at.Errorf("the penalty needs to know when %s handed in, and the download does not say; add times: with a file of times, or write late: lms", student)
}
