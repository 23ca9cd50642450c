package classroom

import (
	"testing"
	"time"

	"gavel/internal/base/testenv"
)

// A date is refused, or else it is a moment that reads back from its standard spelling.
func FuzzParseTime(f *testing.F) {
	for _, seed := range []string{
		"2026-03-20 23:59", "2026-03-20T23:59:59.5+09:00", "Friday, 20 March 2026, 11:59 PM", "46101.5",
		"2026년 3월 20일 오후 11:59", "2026-03-20-23-59-59", "Nov 1, 2026 1:30 am UTC",
	} {
		f.Add(seed)
	}
	zone := testenv.Must(time.LoadLocation("America/New_York"))
	f.Fuzz(func(t *testing.T, spelt string) {
		moment, err := ParseTime(spelt, zone)
		if err != nil {
			return
		}
		standard := moment.Start.Format(time.RFC3339)
		again, err := ParseTime(standard, zone)
		if err != nil || moment.Length <= 0 || again.Start.Sub(moment.Start).Abs() >= time.Minute {
			t.Fatalf("%q is %v, and %s is %v: %v", spelt, moment, standard, again, err)
		}
	})
}
