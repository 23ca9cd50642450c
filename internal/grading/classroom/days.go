package classroom

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/goodsign/monday"
	"golang.org/x/text/unicode/norm"
)

// A calendar is one language's names for months and weekdays, each as its words in lower case.
type calendar struct {
	months   []calendarName
	weekdays []calendarName
}

type calendarName struct {
	words []string
	// number is the time.Month or time.Weekday.
	number int
}

var calendars = sync.OnceValue(func() (all []calendar) {
	for _, locale := range monday.ListLocales() {
		all = append(all, newCalendar(locale))
	}
	return all
})

func newCalendar(locale monday.Locale) (c calendar) {
	spell := func(day time.Time, layout string) []string {
		words := dateWords(strings.ToLower(norm.NFKC.String(monday.Format(day, layout, locale))))
		return slices.DeleteFunc(words, isNumber)
	}
	for month := time.January; month <= time.December; month++ {
		// After a day, a month's name may take another ending.
		for _, layout := range []string{"January", "Jan", "2 January", "2 Jan"} {
			day := time.Date(2026, month, 1, 0, 0, 0, 0, time.UTC)
			c.months = append(c.months, calendarName{words: spell(day, layout), number: int(month)})
		}
	}
	c.months = append(c.months, calendarName{words: []string{"sept"}, number: int(time.September)})
	for i := range 7 {
		for _, layout := range []string{"Monday", "Mon"} {
			day := time.Date(2026, time.January, 1+i, 0, 0, 0, 0, time.UTC)
			c.weekdays = append(c.weekdays, calendarName{words: spell(day, layout), number: int(day.Weekday())})
		}
	}
	return c
}

var (
	dateWord = regexp.MustCompile(`\d+|[\pL\pM]+`)
	// dateText is all that a date may be made of.
	dateText = regexp.MustCompile(`^[\d\pL\pM\s.,/_()'’、،-]*$`)
	// yearFirst is the order of East Asia's dates, whose words only mark the numbers.
	yearFirst = regexp.MustCompile(`(\d{4}) *[년年] *(\d\d?) *[월月] *(\d\d?) *[일日]`)
	// markedMonth is such a month in a date that has the day first, as Moodle's Korean has.
	markedMonth = regexp.MustCompile(`\b(\d\d?) +(\d\d?) *[월月] +(\d{4})`)
	ordinal     = regexp.MustCompile(`(\d)(st|nd|rd|th|er)\b`)
	// dotted is a date with the day first, as much of Europe writes it.
	dotted = regexp.MustCompile(`\b\d\d?\. ?\d\d?\. ?\d{4}`)
)

// fillers are words that say nothing of the date, as in "20 de marzo de 2026, a las".
var fillers = strings.Fields("at of the de del a las à le um den am kl klo om às г р року в")

// dateWords splits at any apostrophe, also at Ukrainian's, which Unicode counts as a letter.
func dateWords(s string) []string {
	return dateWord.FindAllString(strings.ReplaceAll(s, "\u02bc", "'"), -1)
}

func isNumber(word string) bool { return '0' <= word[0] && word[0] <= '9' }

var errNoDay = errors.New("its date is not understood")

// parseDay reads a date in whichever languages have all of its words, which must agree.
func parseDay(s string) (time.Time, error) {
	if !dateText.MatchString(s) {
		return time.Time{}, errNoDay
	}
	s = yearFirst.ReplaceAllString(s, "$1-$2-$3 ")
	s = markedMonth.ReplaceAllString(s, "$3-$2-$1 ")
	s = ordinal.ReplaceAllString(s, "$1")
	words := dateWords(s)
	languages := calendars()
	if !slices.ContainsFunc(words, func(word string) bool { return !isNumber(word) }) {
		languages = []calendar{{}}
	}
	var days []time.Time
	for _, c := range languages {
		for _, day := range c.readings(words, dotted.MatchString(s)) {
			if !slices.Contains(days, day) {
				days = append(days, day)
			}
		}
	}
	switch len(days) {
	case 0:
		return time.Time{}, errNoDay
	case 1:
		return days[0], nil
	default:
		const spelling = "2 January"
		return time.Time{}, errors.New("it may be " + days[0].Format(spelling) + " or " + days[1].Format(spelling))
	}
}

// readings lists the days that some words can mean. If they name a weekday, it must be the day's.
func (c calendar) readings(words []string, dayFirst bool) []time.Time {
	days := c.readingsWithoutWeekday(words, dayFirst)
	for _, weekday := range c.weekdays {
		rest, found := without(words, weekday.words)
		if !found {
			continue
		}
		for _, day := range c.readingsWithoutWeekday(rest, dayFirst) {
			if int(day.Weekday()) == weekday.number {
				days = append(days, day)
			}
		}
	}
	return days
}

func (c calendar) readingsWithoutWeekday(words []string, dayFirst bool) (days []time.Time) {
	if numbers, ok := onlyNumbers(words); ok && len(numbers) == 3 {
		a, b, last := numbers[0], numbers[1], numbers[2]
		days = slices.Concat(realDay(a, b, last), realDay(last, b, a))
		if !dayFirst {
			days = append(days, realDay(last, a, b)...)
		}
	}
	for _, month := range c.months {
		rest, found := without(words, month.words)
		if !found {
			continue
		}
		if numbers, ok := onlyNumbers(rest); ok && len(numbers) == 2 {
			a, b := numbers[0], numbers[1]
			days = slices.Concat(days, realDay(a, month.number, b), realDay(b, month.number, a))
		}
	}
	return days
}

// without takes a phrase out of some words.
func without(words, phrase []string) (rest []string, found bool) {
	for i := 0; len(phrase) > 0 && i+len(phrase) <= len(words); i++ {
		if slices.Equal(words[i:i+len(phrase)], phrase) {
			return slices.Concat(words[:i], words[i+len(phrase):]), true
		}
	}
	return nil, false
}

// onlyNumbers fails on a word that is neither a number nor a filler.
func onlyNumbers(words []string) (numbers []int, ok bool) {
	for _, word := range words {
		if number, err := strconv.Atoi(word); err == nil {
			numbers = append(numbers, number)
		} else if !slices.Contains(fillers, word) {
			return nil, false
		}
	}
	return numbers, true
}

// realDay is a list of one day, or of none if there is no such day. A year of two digits is not understood.
func realDay(year, month, day int) []time.Time {
	at := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < 1970 || year > 2199 || int(at.Month()) != month || at.Day() != day {
		return nil
	}
	return []time.Time{at}
}
