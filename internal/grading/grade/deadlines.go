package grade

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"gavel/internal/course/document"
	"gavel/internal/grading/classroom"
	"gavel/internal/grading/ruling"
)

func parseZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fmt.Errorf("%q is not a time zone; write it like Asia/Seoul", name)
	}
	return zone, nil
}

func parsePercent(s string) (share float64, err error) {
	number, hasSign := strings.CutSuffix(s, "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	inRange := 0 <= percent && percent <= 100
	if !hasSign || err != nil || !inRange {
		return 0, fmt.Errorf("%q is not a percentage; write it like 10%%", s)
	}
	return percent / 100, nil
}

// readLateness reads the penalties, or the word lms.
func readLateness(into *ruling.Lateness, dir string) document.Reader {
	return func(n document.Node) error {
		into.At = n.Position()
		if !n.IsMap() {
			into.ByLMS = true
			return document.Choice(new(string), "lms")(n)
		}
		err := document.Fields{
			"flat":      document.Parsed(&into.Flat, parsePercent),
			"per_day":   document.Parsed(&into.PerDay, parsePercent),
			"free_days": document.Parsed(&into.FreeDays, parseDays),
			"earlier":   document.List(&into.Earlier, func(path *string) document.Reader { return readPath(path, dir) }),
		}.Read(n)
		switch {
		case err != nil:
			return err
		case into.FreeDays > 0 && !into.Penalizes():
			return n.Errorf("free days need a penalty to be free of; add per_day: or flat:")
		case into.FreeDays == 0 && into.Earlier != nil:
			return n.Errorf("earlier: only counts the free days that are used; add free_days:, or remove it")
		}
		return nil
	}
}

func parseDays(s string) (int, error) {
	days, err := strconv.Atoi(s)
	if err != nil || days < 0 || days > 366 {
		return 0, fmt.Errorf("%q is not a number of days; write it like 3", s)
	}
	return days, nil
}

// readDeadlines reads the class's deadline and the students' own. Either may be absent.
// hasLMS says that a server may give the deadline.
func readDeadlines(into *ruling.Lateness, deadline, extensions document.Node, zone *time.Location, hasLMS bool) error {
	if zone == nil && (deadline.Present() || extensions.Present()) {
		return cmp.Or(deadline, extensions).Errorf(
			"a deadline needs its time zone; add a line like: time_zone: Asia/Seoul")
	}
	if deadline.Present() {
		if err := readDeadline(&into.Deadline, zone)(deadline); err != nil {
			return err
		}
	} else if !hasLMS && (into.PerDay > 0 || into.FreeDays > 0) {
		return into.At.Errorf("counting days needs a deadline; add a line like: deadline: 2026-03-20 23:59")
	}
	into.Extensions = map[string]ruling.Extension{}
	return extensions.EachPair(func(pair document.Pair) error {
		extension := ruling.Extension{At: pair.Key.Position()}
		err := readDeadline(&extension.Until, zone)(pair.Value)
		into.Extensions[pair.Name] = extension
		return err
	})
}

// readDeadline gives the last instant that is on time: 23:59 lasts until midnight.
func readDeadline(into *time.Time, zone *time.Location) document.Reader {
	return document.Parsed(into, func(s string) (time.Time, error) {
		moment, err := classroom.ParseTime(s, zone)
		return moment.End().In(zone), err
	})
}
