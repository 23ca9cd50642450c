// Package report turns results into tables, JSON and pages. Whatever a user or
// a program wrote stays text in all of them.
package report

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"gavel/internal/result"
	"gavel/internal/text"
)

// Width is how many columns every report fits in.
const Width = 80

// Terminal writes reports for people. It keeps the first error, for Err.
type Terminal struct {
	out    io.Writer
	colour bool
	err    error
}

// NewTerminal writes to out, in colour if that is asked for.
func NewTerminal(out io.Writer, colour bool) *Terminal {
	// Terminals draw … one column wide even in a Korean locale, where the library would count two.
	twwidth.SetEastAsian(false)
	return &Terminal{out: out, colour: colour}
}

// Err is the first failure to write.
func (t *Terminal) Err() error { return t.err }

func (t *Terminal) line(s string) {
	_, err := io.WriteString(t.out, strings.TrimRight(s, " ")+"\n")
	t.err = cmp.Or(t.err, err)
}

// A style is the parameter of an ANSI escape sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

func (t *Terminal) paint(s string, as style) string {
	if !t.colour || as == plain || s == "" {
		return s
	}
	return "\x1b[" + string(as) + "m" + s + "\x1b[0m"
}

func verdictStyle(v result.Verdict) style {
	switch {
	case v == result.Accepted:
		return green
	case v.Rejects():
		return red
	case v == result.JudgeError:
		return yellow
	}
	return faint
}

// split takes from s as much as fits in width columns.
func split(s string, width int) (head, rest string) {
	used := 0
	for i, r := range s {
		if used += twwidth.Width(string(r)); used > width && i > 0 {
			return s[:i], s[i:]
		}
	}
	return s, ""
}

// shorten cuts the end off s, or with keepEnd its start, as suits a path.
func shorten(s string, width int, keepEnd bool) string {
	if twwidth.Width(s) <= width {
		return s
	}
	if !keepEnd {
		head, _ := split(s, width-1)
		return head + "…"
	}
	for twwidth.Width(s) >= width {
		_, s = split(s, 1)
	}
	return "…" + s
}

// prose writes a paragraph, wrapped between words. Later lines are indented.
func (t *Terminal) prose(as style, format string, args ...any) {
	for i, paragraph := range strings.Split(text.Safe(fmt.Sprintf(format, args...)), "\n") {
		if i > 0 {
			t.quote(paragraph)
			continue
		}
		for indent := ""; ; indent = "  " {
			head, rest := split(paragraph, Width-len(indent))
			if space := strings.LastIndex(head, " "); rest != "" && rest[0] != ' ' && space > 0 {
				head, rest = head[:space], paragraph[space:]
			}
			if t.line(indent + t.paint(head, as)); rest == "" {
				break
			}
			paragraph = strings.TrimLeft(rest, " ")
		}
	}
}

// quote writes what a program printed, behind a margin that it cannot forge its way out of.
func (t *Terminal) quote(s string) {
	const margin = "  | "
	for _, rest := range strings.Split(strings.TrimRight(text.Safe(s), "\n"), "\n") {
		for head := ""; ; {
			head, rest = split(rest, Width-len(margin))
			if t.line(t.paint(margin, faint) + head); rest == "" {
				break
			}
		}
	}
}

// A column is one column of a table.
type column struct {
	title string
	// most is the width that it may keep if the table is too wide; 0 for a column that is never cut.
	most int
	// number aligns it to the right, and path keeps the end of what is cut.
	number, path bool
}

// A cell's text need not be safe.
type cell struct {
	text  string
	style style
}

func textCell(format string, args ...any) cell { return cell{text: fmt.Sprintf(format, args...)} }

func verdictCell(v result.Verdict) cell { return cell{string(v), verdictStyle(v)} }

const gap = "  "

// fit decides the columns' widths: the one that is furthest above its share gives way first.
func fit(columns []column, rows [][]cell) []int {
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
		widest := -1
		for i, c := range columns {
			if c.most > 0 && widths[i] > len(c.title) && (widest < 0 || widths[i]-c.most > widths[widest]-columns[widest].most) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

func (t *Terminal) table(columns []column, rows [][]cell) {
	for _, row := range rows {
		for i := range row {
			row[i].text = text.SafeLine(text.Clip(row[i].text, 1000))
		}
	}
	widths := fit(columns, rows)
	var header, rule []string
	var alignment tw.Alignment
	for i, c := range columns {
		header, rule = append(header, t.paint(c.title, bold)), append(rule, t.paint(strings.Repeat("-", widths[i]), faint))
		alignment = append(alignment, map[bool]tw.Align{false: tw.AlignLeft, true: tw.AlignRight}[c.number])
	}
	lines := [][]string{header, rule}
	for _, row := range rows {
		line := make([]string, len(row))
		for i, c := range row {
			line[i] = t.paint(shorten(c.text, widths[i], columns[i].path), c.style)
		}
		lines = append(lines, line)
	}
	var drawn strings.Builder
	table := tablewriter.NewTable(&drawn,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone, Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithPadding(tw.Padding{Right: gap, Overwrite: true}),
		tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithAlignment(slices.Clone(alignment)),
	)
	t.err = cmp.Or(t.err, table.Bulk(lines), table.Render())
	for line := range strings.Lines(drawn.String()) {
		t.line(padding.ReplaceAllString(line, ""))
	}
}

// padding matches the blanks that end a row, after which tablewriter may reset the colour once more.
var padding = regexp.MustCompile(`(?: +(?:\x1b\[0m)*)?\n$`)

// quoteInput quotes the start of an input.
func (t *Terminal) quoteInput(input string) {
	t.quote(firstRows(strings.TrimSuffix(input, "\n"), 12))
}

// quoteAnswer quotes the start of an answer below a title, unless it is empty.
func (t *Terminal) quoteAnswer(title, answer string) {
	if answer == "" {
		return
	}
	t.prose(plain, "%s", title)
	t.quote(firstLines(strings.TrimSuffix(answer, "\n"), 4))
}
