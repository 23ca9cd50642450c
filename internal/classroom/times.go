package classroom

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // A container may have no zone files.
)

var timeLayouts = []string{
	time.RFC3339, "2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05Z07:00",
	"Monday, 2 January 2006, 3:04 PM", "Monday, January 2, 2006, 3:04 PM", "Monday, 2 January 2006, 15:04",
	"2 Jan 2006 15:04:05", "2 Jan 2006 15:04", "2.1.2006 15:04:05", "2.1.2006 15:04",
}

var numbers = regexp.MustCompile(`\d+`)

// ParseTime reads a time that starts with its year, or names its month in English. A date such
// as 03/04/2026 is refused, since the day and the month cannot be told apart.
func ParseTime(s string, zone *time.Location) (time.Time, error) {
	// A spreadsheet stores a time as the days since 1899-12-30.
	if days, err := strconv.ParseFloat(s, 64); err == nil && 36526 <= days && days < 73051 {
		return time.Date(1899, 12, 30, 0, 0, int(math.Round(days*24*60*60)), 0, zone), nil
	}
	for _, layout := range timeLayouts {
		if at, err := time.ParseInLocation(layout, s, zone); err == nil {
			return at, nil
		}
	}
	found := numbers.FindAllString(s, -1)
	wrong := fmt.Errorf("%q is not a date and time; write it like 2026-03-20 23:59", s)
	lower := strings.ToLower(s)
	if len(found) < 5 || len(found) > 6 || len(found[0]) != 4 || strings.ContainsAny(strings.NewReplacer("am", "", "pm", "", "t", "").Replace(lower), "abcdefghijklmnopqrsuvwxyz+") {
		return time.Time{}, wrong
	}
	var n [6]int
	for i, digits := range found {
		n[i], _ = strconv.Atoi(digits)
	}
	if strings.Contains(lower, "pm") || strings.Contains(s, "오후") {
		n[3] = n[3]%12 + 12
	} else if strings.Contains(lower, "am") || strings.Contains(s, "오전") {
		n[3] %= 12
	}
	at := time.Date(n[0], time.Month(n[1]), n[2], n[3], n[4], n[5], 0, zone)
	if int(at.Month()) != n[1] || at.Day() != n[2] || at.Minute() != n[4] {
		return time.Time{}, wrong
	}
	return at, nil
}
