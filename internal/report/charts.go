package report

import (
	"cmp"
	"fmt"
	"slices"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// A bar is one row of a bar chart.
type bar struct {
	Label string
	// Students are those whom it counts.
	Students []studentLink
	// NotRun counts the students for whom a case was skipped.
	NotRun int
	// Share is the count as a percentage of the largest.
	Share int
}

// The chart of scores has a bar for each tenth of the points, and then these.
const (
	fullScoreBar = 10 + iota
	notMarkedBar
	notJudgedBar
	missingBar
	barsPerChart
)

// scoreSpread counts the students by their total scores.
func scoreSpread(class *result.Class, links linker) []bar {
	bars := make([]bar, barsPerChart)
	for i := range fullScoreBar {
		bars[i].Label = fmt.Sprintf("%d–%d%%", 10*i, 10*i+9)
	}
	bars[fullScoreBar].Label = "100%"
	bars[notMarkedBar].Label = statusWords(result.NotMarked)
	bars[notJudgedBar].Label = statusWords(result.NotJudged)
	bars[missingBar].Label = statusWords(result.Missing)
	for _, record := range class.Records() {
		b := &bars[barOf(record.Total())]
		b.Students = append(b.Students, links.to(record.Student, ""))
	}
	if class.Rubric == nil {
		bars = slices.Delete(bars, notMarkedBar, notMarkedBar+1)
	}
	return withShares(bars)
}

func barOf(total result.Sum) int {
	switch total.Status {
	case result.NotMarked:
		return notMarkedBar
	case result.NotJudged:
		return notJudgedBar
	case result.Missing:
		return missingBar
	default:
		// It keeps a division by zero away, and an exact tenth out of the bar below.
		const epsilon = 1e-9
		tenths := 10 * total.Points / max(total.Most, epsilon)
		return min(fullScoreBar, int(tenths+epsilon))
	}
}

// hardestCases lists the cases that the most students fail.
func hardestCases(class *result.Class, links linker) []bar {
	byLabel := map[string]bar{}
	for _, row := range class.Rows() {
		for problem, graded := range row {
			ran := 0
			for _, c := range graded.Cases {
				label := graded.Problem + ": " + c.Name
				b := byLabel[label]
				b.Label = label
				if c.Verdict.Rejects() {
					b.Students = append(b.Students, links.to(graded.Student, caseAnchor(problem, ran)))
				}
				if c.Verdict == result.Skipped {
					b.NotRun++
				} else {
					ran++
				}
				byLabel[label] = b
			}
		}
	}
	var bars []bar
	for _, b := range byLabel {
		if b.Students != nil {
			bars = append(bars, b)
		}
	}
	slices.SortFunc(bars, func(a, b bar) int {
		return cmp.Or(len(b.Students)-len(a.Students), text.CompareNatural(a.Label, b.Label))
	})
	return withShares(bars[:min(len(bars), barsPerChart-1)])
}

func withShares(bars []bar) []bar {
	most := 1
	for _, b := range bars {
		most = max(most, len(b.Students))
	}
	for i := range bars {
		bars[i].Share = 100 * len(bars[i].Students) / most
	}
	return bars
}
