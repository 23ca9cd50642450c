package classroom

import (
	"strings"
	"testing"
	"time"

	"github.com/goodsign/monday"
	"pgregory.net/rapid"

	"gavel/internal/base/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m) }

var seoul = testenv.Must(time.LoadLocation("Asia/Seoul"))

func TestSpellingsOfOneTime(t *testing.T) {
	want := time.Date(2026, 3, 20, 23, 10, 0, 0, seoul)
	for _, spelt := range []string{
		"2026-03-20 23:10", "2026-03-20-23-10-00", "2026/3/20 11:10 PM", "2026-03-20 11:10p.m.",
		"2026-03-20T14:10:00Z", "2026-03-20 09:10-05", "2026-03-20 09:10:00 -0500", "2026-03-20 19:40 GMT+5:30",
		"2026-03-20 23:10 KST", "2026-03-20 14:10 UTC", "20.03.2026 23:10:00", "20/03/2026 23:10", "3/20/2026 23:10",
		"2026. 3. 20. 오후 11:10", "2026년 3월 20일 밤 11시 10분", "2026년 3월 20일 (금) 23시 10분",
		"2026년 3월 20일 금요일, 오후 11:10", "2026年 03月 20日(金曜日) 23:10", "2026年3月20日 星期五 下午11:10",
		"Friday, 20 March 2026, 11:10 PM", "Friday, March 20, 2026, 11:10\u202fPM", "March 20th, 2026 at 11:10pm",
		"Fri, 20 Mar 2026 23:10:00 +0900", "23:10 20 Mar 2026", "Freitag, 20. März 2026, 23:10",
		"vendredi 20 mars 2026, 23h10", "viernes, 20 de marzo de 2026, 23:10", "sexta-feira, 20 mar. 2026, 23:10",
		"пятница, 20 марта 2026, 23:10", "piątek, 20 marca 2026, 23:10", "46101.9652777778",
		"금요일, 20 3월 2026, 11:10 PM", "п\u02bcятниця 20 березня 2026 23:10 PM",
	} {
		if got, err := ParseTime(spelt, seoul); err != nil || !got.Start.Equal(want) {
			t.Errorf("%s: got %v, %v", spelt, got.Start, err)
		}
	}
}

func TestTimesThatAreRefused(t *testing.T) {
	for spelt, cause := range map[string]string{
		"03/04/2026 10:00":               "3 April or 4 March",
		"2026-02-30 10:00":               "date",
		"26-03-20 10:00":                 "date",
		"2026-03-21":                     "no time of day",
		"46101":                          "no time of day",
		"2026-03-21 25:00":               "no such time",
		"2026-03-21 22:00 EST":           "EST is not KST",
		"2026-03-21 22:00+25":            "+25",
		"2026-03-21 13:00 AM":            "which hour",
		"2026년 3월 4일 밤 12시":              "which hour",
		"2026년 3월 4일 낮 1시":               "date",
		"2026-03-21 10:00 다음날":           "date",
		"2026-03-21 10:00 ~ 11:00":       "date",
		"Monday, 20 March 2026, 23:10":   "date",
		"2026-03-20 23:59 or soon after": "date",
	} {
		got, err := ParseTime(spelt, seoul)
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "write it like") {
			t.Errorf("%s: got %v, %v", spelt, got.Start, err)
		}
	}
	newYork := testenv.Must(time.LoadLocation("America/New_York"))
	if got, err := ParseTime("2026-03-08 02:30", newYork); err == nil {
		t.Errorf("an hour that the clocks skip is %v", got.Start)
	}
}

func TestATimeLastsItsWholeLastUnit(t *testing.T) {
	for spelt, want := range map[string]string{
		"2026-03-04 23:59":        "23:59:59.999",
		"2026년 3월 4일 23시 59분":     "23:59:59.999",
		"2026-03-04 23:59+09:00":  "23:59:59.999",
		"2026-03-04 23:59:30":     "23:59:30.999",
		"2026-03-04 23:59:30.400": "23:59:30.999",
		"2026-03-04 5pm":          "17:00:59.999",
	} {
		if got := testenv.Must(ParseTime(spelt, seoul)).End().Format("15:04:05.000"); got != want {
			t.Errorf("%s ends at %s, want %s", spelt, got, want)
		}
	}
}

func TestNoLanguagesDateIsMisread(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		minutes := rapid.IntRange(0, 10*365*24*60).Draw(t, "minutes")
		want := time.Date(2020, 1, 1, 0, minutes, 0, 0, seoul)
		locale := rapid.SampledFrom(monday.ListLocales()).Draw(t, "locale")
		layout := rapid.SampledFrom([]string{"Monday, 2 January 2006, 15:04", "2 Jan 2006 15:04"}).Draw(t, "layout")
		spelt := monday.Format(want, layout, locale)
		if got, err := ParseTime(spelt, seoul); err == nil && !got.Start.Equal(want) {
			t.Fatalf("%s is read as %v", spelt, got.Start)
		}
	})
}
