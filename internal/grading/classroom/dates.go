package classroom

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // A container may have no zone files.

	"golang.org/x/text/unicode/norm"
)

// A Moment is a date and a time, as exactly as it was written.
type Moment struct {
	Start time.Time
	// Length is that of its last unit: a minute for 23:59, and a second for 23:59:59.
	Length time.Duration
}

// End is the moment's last instant.
func (m Moment) End() time.Time { return m.Start.Add(m.Length - time.Nanosecond) }

// ParseTime reads a date with its time of day. Every character must be understood, and only one reading possible.
func ParseTime(spelt string, zone *time.Location) (Moment, error) {
	moment, err := parseTime(strings.ToLower(norm.NFKC.String(strings.TrimSpace(spelt))), zone)
	if err != nil {
		return Moment{}, fmt.Errorf("%q is not a date and time that gavel is sure of (%w); "+
			"write it like 2026-03-20 23:59", spelt, err)
	}
	return moment, nil
}

// The days of 2000-01-01 and 2100-01-01, as a spreadsheet counts them from 1899-12-30.
const (
	firstSerialDay = 36526
	lastSerialDay  = 73051
)

// allDashes is how Blackboard, and other names of files, spell a time.
var allDashes = regexp.MustCompile(`^(\d{4}[-._]\d\d?[-._]\d\d?)[-._ t](\d\d?)[-._](\d\d)(?:[-._](\d\d))?$`)

func parseTime(s string, zone *time.Location) (Moment, error) {
	if days, err := strconv.ParseFloat(s, 64); err == nil && firstSerialDay <= days && days < lastSerialDay {
		return fromSerial(days, zone)
	}
	if parts := allDashes.FindStringSubmatch(s); parts != nil {
		s = strings.TrimSuffix(parts[1]+" "+strings.Join(parts[2:], ":"), ":")
	}
	clock, rest, err := cutClock(s)
	if err != nil {
		return Moment{}, err
	}
	day, err := parseDay(rest)
	if err != nil {
		return Moment{}, err
	}
	return clock.on(day, zone)
}

func fromSerial(days float64, zone *time.Location) (Moment, error) {
	if days == math.Floor(days) {
		return Moment{}, errNoClock
	}
	seconds := int(math.Round(days * 24 * 60 * 60))
	return Moment{Start: time.Date(1899, 12, 30, 0, 0, seconds, 0, zone), Length: time.Second}, nil
}

var errNoClock = errors.New("it has no time of day")

// A clock is a time of day.
type clock struct {
	hour   int
	minute int
	// seconds holds their fraction too.
	seconds time.Duration
	length  time.Duration
	// zone is an offset such as +09:00 or an abbreviation such as kst, or "".
	zone string
}

const (
	morningWords   = `a\.? ?m\.?|오전|아침|새벽|午前|上午|凌晨`
	afternoonWords = `p\.? ?m\.?|오후|午後|下午`
	// eveningWords say nothing clear of the small hours.
	eveningWords = `밤|저녁|晚上`
	periodWords  = morningWords + `|` + afternoonWords + `|` + eveningWords
)

var (
	clockPattern = regexp.MustCompile(`(?:(?P<before>오전|아침|새벽|午前|上午|凌晨|오후|午後|下午|` + eveningWords + `) *)?` +
		`(?P<hour>\d+)(?:` +
		`[:h](?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?` +
		`| ?[시時时点](?: ?(?P<minute>\d\d?) ?[분分](?: ?(?P<second>\d\d?) ?[초秒])?)?` +
		`|(?P<bare> ?[ap]\.?m\b\.?))` +
		`(?: *(?P<after>` + periodWords + `))?(?: uhr)?` +
		`(?: *(?P<zone>(?:utc|gmt)? ?[+-]\d\d?(?::?\d\d)?$|[a-z]{1,5}$))?`)
	isMorning = regexp.MustCompile(`^(` + morningWords + `)$`).MatchString
	isEvening = regexp.MustCompile(`^(` + eveningWords + `)$`).MatchString
)

// cutClock finds the time of day, and returns the text around it.
func cutClock(s string) (c clock, rest string, err error) {
	at := clockPattern.FindStringSubmatchIndex(s)
	if at == nil {
		return clock{}, "", errNoClock
	}
	parts := namedGroups(clockPattern, s, at)
	c = clock{length: time.Minute, zone: parts["zone"]}
	c.hour, _ = strconv.Atoi(parts["hour"])
	c.minute, _ = strconv.Atoi(parts["minute"])
	if second := parts["second"]; second != "" {
		c.seconds, _ = time.ParseDuration(strings.Replace(second, ",", ".", 1) + "s")
		c.length = time.Second - c.seconds%time.Second
	}
	if period := strings.TrimSpace(parts["before"] + parts["bare"] + parts["after"]); period != "" {
		if c.hour, err = hourOfDay(c.hour, period); err != nil {
			return clock{}, "", err
		}
	}
	endOfDay := c.hour == 24 && c.minute == 0 && c.seconds == 0
	if c.hour > 23 && !endOfDay || c.minute > 59 || c.seconds >= time.Minute {
		return clock{}, "", errors.New("there is no such time of day")
	}
	// ISO 8601 has a T between the date and the time.
	before := isoSeparator.ReplaceAllString(s[:at[0]], "$1")
	return c, before + " " + s[at[1]:], nil
}

var (
	isoSeparator = regexp.MustCompile(`(\d)t$`)
	isPeriod     = regexp.MustCompile(`^(` + periodWords + `)$`).MatchString
)

// hourOfDay counts an hour from midnight, given the word for its half of the day.
func hourOfDay(hour int, period string) (int, error) {
	unclear := fmt.Errorf("it is not clear which hour %d %s is", hour, period)
	switch {
	case !isPeriod(period):
		return 0, unclear
	case isMorning(period) && hour <= 12:
		return hour % 12, nil
	case isMorning(period), hour == 0, isEvening(period) && (hour < 5 || hour == 12):
		return 0, unclear
	case hour > 12:
		return hour, nil
	default:
		return hour%12 + 12, nil
	}
}

var offsetPattern = regexp.MustCompile(`^(?:utc|gmt)? ?([+-])(\d\d?)(?::?(\d\d))?$`)

// on is the moment at which a day's clock shows this time. zone counts unless the clock has its own.
func (c clock) on(day time.Time, zone *time.Location) (Moment, error) {
	zone, isAbbreviation := c.location(zone)
	start := time.Date(day.Year(), day.Month(), day.Day(), c.hour, c.minute, 0, 0, zone).Add(c.seconds)
	// Abbreviations are not unique, so only that of the assignment's own zone is understood.
	if name, _ := start.Zone(); isAbbreviation && !strings.EqualFold(name, c.zone) {
		return Moment{}, fmt.Errorf("%s is not %s, the time in %s then", strings.ToUpper(c.zone), name, zone)
	}
	if start.Hour() != c.hour%24 {
		return Moment{}, fmt.Errorf("the clocks in %s skip that hour", zone)
	}
	return Moment{Start: start, Length: c.length}, nil
}

func (c clock) location(usual *time.Location) (zone *time.Location, isAbbreviation bool) {
	if c.zone == "z" || c.zone == "utc" || c.zone == "gmt" {
		return time.UTC, false
	}
	parts := offsetPattern.FindStringSubmatch(c.zone)
	if parts == nil {
		return usual, c.zone != ""
	}
	hours, _ := strconv.Atoi(parts[2])
	minutes, _ := strconv.Atoi(parts[3])
	if hours > 14 || minutes > 59 {
		return usual, true
	}
	offset := (hours*60 + minutes) * 60
	if parts[1] == "-" {
		offset = -offset
	}
	return time.FixedZone("", offset), false
}

// namedGroups gives the text of the groups that took part in a match. Several may share a name.
func namedGroups(pattern *regexp.Regexp, s string, at []int) map[string]string {
	groups := map[string]string{}
	for i, name := range pattern.SubexpNames() {
		if at[2*i] >= 0 {
			groups[name] = s[at[2*i]:at[2*i+1]]
		}
	}
	return groups
}
