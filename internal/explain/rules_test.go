package explain

import (
	"fmt"
	"strings"
	"testing"

	"gavel/internal/report/result"
)

func TestAClippedReportKeepsTheInnermostFrames(t *testing.T) {
	report := "first\n" + strings.Repeat("frame\n", 3*reportLines) + "last\n"
	for _, row := range []struct {
		outermostFirst bool
		kept, lost     string
	}{
		{outermostFirst: true, kept: "last", lost: "first"},
		{outermostFirst: false, kept: "first", lost: "last"},
	} {
		got := clipReport(report, row.outermostFirst)
		if !strings.Contains(got, row.kept) || strings.Contains(got, row.lost) || strings.Count(got, "\n") != reportLines-1 {
			t.Errorf("%+v: got %q", row, got)
		}
	}
}

func TestOnlyAWholeNameIsAMention(t *testing.T) {
	for code, want := range map[string]bool{"sum += a[i];": true, "return (sum);": true, "checksum++;": false, "sum2 = 0;": false} {
		if mentions(code, "sum") != want {
			t.Errorf("%s: want %v", code, want)
		}
	}
}

func TestACurveEndsWhereARunWasStopped(t *testing.T) {
	type points = []result.Point
	for want, row := range map[string][2]points{
		"[1 2 4]": {{{Size: 4}, {Size: 1}}, {{Size: 2}}},
		"[1 2]":   {{{Size: 4}, {Size: 1}}, {{Size: 2, Stopped: true}}},
		"[]":      {},
	} {
		var sizes []int64
		for _, p := range merged(row[0], row[1]) {
			sizes = append(sizes, p.Size)
		}
		if got := fmt.Sprint(sizes); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMedian(t *testing.T) {
	for want, values := range map[float64][]float64{7: {7}, 2: {9, 1, 2}, 2.5: {4, 1, 3, 2}} {
		if got := median(values); got != want {
			t.Errorf("%v: got %v", values, got)
		}
	}
}
