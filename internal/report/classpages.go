package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"gavel/internal/result"
	"gavel/internal/text"
)

//go:embed class.html
var classTemplates string

func parseClassTemplates() (*template.Template, error) {
	functions := template.FuncMap{
		"points":     points,
		"score":      score,
		"grade":      gradeText,
		"total":      totalText,
		"safe":       text.Safe,
		"limits":     spellLimits,
		"steps":      spellSteps,
		"deadline":   spellDeadline,
		"subject":    subject,
		"inputTitle": inputTitle,
		"orNothing":  orNothing,
		"list":       text.List[string],
		"clip":       func(s string) string { return firstLines(s, 12) },
		"time":       func(cpu *result.Millis) string { return timeCell(cpu).text },
		"memory":     func(memory *result.KiB) string { return memoryCell(memory).text },
	}
	return template.New("").Funcs(functions).Parse(classTemplates)
}

type indexPage struct {
	*result.Class
	Names   []string
	Spread  []bar
	Hardest []bar
	Widened []string
	// Block would settle all that needs attention.
	Block      string
	FileGroups []*fileGroup
}

// Index writes the class's page. names holds each student's file name.
func Index(w io.Writer, class *result.Class, names []string) error {
	templates, err := parseClassTemplates()
	if err != nil {
		return err
	}
	return templates.ExecuteTemplate(w, "index", indexPage{
		Class:      class,
		Names:      names,
		Spread:     scoreSpread(class),
		Widened:    widenedInClass(class),
		Hardest:    hardestCases(class),
		Block:      strings.Join(result.SettlingBlock(class.Attention), "\n"),
		FileGroups: groupFiles(class.Files),
	})
}

// A bar is one row of a bar chart.
type bar struct {
	Label string
	Count int
	// Share is the count as a percentage of the largest.
	Share int
}

// The chart of scores has a bar for each tenth of the points, and then these.
const (
	fullScoreBar = 10 + iota
	notJudgedBar
	missingBar
	barsPerChart
)

// scoreSpread counts the students by their total scores.
func scoreSpread(class *result.Class) []bar {
	bars := make([]bar, barsPerChart)
	for i := range fullScoreBar {
		bars[i].Label = fmt.Sprintf("%d–%d%%", 10*i, 10*i+9)
	}
	bars[fullScoreBar].Label = "100%"
	bars[notJudgedBar].Label = "not judged"
	bars[missingBar].Label = "missing"
	for _, row := range class.Rows() {
		bars[barOf(row)].Count++
	}
	return withShares(bars)
}

func barOf(row result.Row) int {
	total, most, status := row.Total()
	switch status {
	case result.NotJudged:
		return notJudgedBar
	case result.Missing:
		return missingBar
	case result.Judged:
		// It keeps a division by zero away, and an exact tenth out of the bar below.
		const epsilon = 1e-9
		tenths := 10 * total / max(most, epsilon)
		return min(fullScoreBar, int(tenths+epsilon))
	}
	return 0
}

// hardestCases lists the cases that the most students fail.
func hardestCases(class *result.Class) []bar {
	failures := map[string]int{}
	for _, row := range class.Rows() {
		for _, graded := range row {
			for _, c := range graded.Cases {
				if c.Verdict.Rejects() {
					failures[graded.Problem+": "+c.Name]++
				}
			}
		}
	}
	var bars []bar
	for name, count := range failures {
		bars = append(bars, bar{Label: name, Count: count})
	}
	slices.SortFunc(bars, func(a, b bar) int {
		return cmp.Or(b.Count-a.Count, text.CompareNatural(a.Label, b.Label))
	})
	return withShares(bars[:min(len(bars), barsPerChart)])
}

func withShares(bars []bar) []bar {
	most := 1
	for _, b := range bars {
		most = max(most, b.Count)
	}
	for i := range bars {
		bars[i].Share = 100 * bars[i].Count / most
	}
	return bars
}
