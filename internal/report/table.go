package report

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"gavel/internal/base/text"
)

// gap lies between two columns.
const gap = "  "

// A column is one column of a table.
type column struct {
	title string
	// most is the width that it may keep if the table is too wide; 0 for a column that is never cut.
	most int
	// number aligns it to the right.
	number bool
	// path keeps the end of what is cut.
	path bool
}

func (c column) alignment() tw.Align {
	if c.number {
		return tw.AlignRight
	}
	return tw.AlignLeft
}

func (c column) clip(s string, width int) string {
	if c.path {
		return clipStart(s, width)
	}
	return clipEnd(s, width)
}

// A cell's text need not be safe.
type cell struct {
	text  string
	style style
}

func textCell(format string, args ...any) cell { return cell{text: fmt.Sprintf(format, args...)} }

func (t *Terminal) table(columns []column, rows [][]cell) {
	for _, row := range rows {
		for i := range row {
			row[i].text = text.SafeLine(text.Clip(row[i].text, 1000))
		}
	}
	widths := columnWidths(columns, rows)
	var titles, rules []string
	for i, c := range columns {
		titles = append(titles, t.paint(c.title, bold))
		rules = append(rules, t.paint(strings.Repeat("-", widths[i]), faint))
	}
	lines := [][]string{titles, rules}
	for _, row := range rows {
		line := make([]string, len(row))
		for i, c := range row {
			line[i] = t.paint(columns[i].clip(c.text, widths[i]), c.style)
		}
		lines = append(lines, line)
	}
	aligned, err := align(columns, lines)
	t.err = cmp.Or(t.err, err)
	for line := range strings.Lines(aligned) {
		t.line(padding.ReplaceAllString(line, ""))
	}
}

// padding matches the blanks that end a row, after which tablewriter may reset the colour once more.
var padding = regexp.MustCompile(`(?: +(?:\x1b\[0m)*)?\n$`)

// align pads the cells of some lines into columns, with no borders.
func align(columns []column, lines [][]string) (string, error) {
	var alignment tw.Alignment
	for _, c := range columns {
		alignment = append(alignment, c.alignment())
	}
	borderless := tw.Rendition{
		Borders:  tw.BorderNone,
		Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
	}
	var out strings.Builder
	table := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(borderless)),
		tablewriter.WithPadding(tw.Padding{Right: gap, Overwrite: true}),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithAlignment(alignment),
	)
	err := cmp.Or(table.Bulk(lines), table.Render())
	return out.String(), err
}

// columnWidths gives each column the width of its contents, and then narrows them until the table fits.
func columnWidths(columns []column, rows [][]cell) []int {
	widths := make([]int, len(columns))
	total := len(gap) * (len(columns) - 1)
	for i, c := range columns {
		widths[i] = twwidth.Width(c.title)
		for _, row := range rows {
			widths[i] = min(Width, max(widths[i], twwidth.Width(row[i].text)))
		}
		total += widths[i]
	}
	for ; total > Width; total-- {
		i := columnToNarrow(columns, widths)
		if i < 0 {
			break
		}
		widths[i]--
	}
	return widths
}

// columnToNarrow finds the column that is furthest above its share. It returns -1 if none may be cut.
func columnToNarrow(columns []column, widths []int) int {
	chosen := -1
	largestExcess := math.MinInt
	for i, c := range columns {
		mayBeCut := c.most > 0 && widths[i] > len(c.title)
		excess := widths[i] - c.most
		if mayBeCut && excess > largestExcess {
			chosen = i
			largestExcess = excess
		}
	}
	return chosen
}
