// Package report turns results into tables, JSON and pages. Whatever a user or
// a program wrote stays text in all of them.
package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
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
		used += twwidth.Width(string(r))
		if used > width && i > 0 {
			return s[:i], s[i:]
		}
	}
	return s, ""
}

// clipEnd cuts the end off s, if it is wider than width.
func clipEnd(s string, width int) string {
	if twwidth.Width(s) <= width {
		return s
	}
	head, _ := split(s, width-1)
	return head + "…"
}

// clipStart cuts the start off s, as suits a path, if it is wider than width.
func clipStart(s string, width int) string {
	if twwidth.Width(s) <= width {
		return s
	}
	for twwidth.Width(s) >= width {
		_, s = split(s, 1)
	}
	return "…" + s
}

// prose writes a paragraph, wrapped between words. Whatever follows a line break in it is quoted.
func (t *Terminal) prose(as style, format string, args ...any) {
	lines := strings.Split(text.Safe(fmt.Sprintf(format, args...)), "\n")
	t.wrap(as, lines[0])
	for _, line := range lines[1:] {
		t.quote(line)
	}
}

// wrap writes one line as several, of which the later ones are indented.
func (t *Terminal) wrap(as style, line string) {
	indent := ""
	for {
		head, rest := splitBetweenWords(line, Width-len(indent))
		t.line(indent + t.paint(head, as))
		if rest == "" {
			return
		}
		line = strings.TrimLeft(rest, " ")
		indent = "  "
	}
}

// splitBetweenWords is split, but cuts a word only if nothing comes before it.
func splitBetweenWords(s string, width int) (head, rest string) {
	head, rest = split(s, width)
	cutsWord := rest != "" && rest[0] != ' '
	space := strings.LastIndex(head, " ")
	if cutsWord && space > 0 {
		return s[:space], s[space:]
	}
	return head, rest
}

// quote writes what a program printed, behind a margin that it cannot forge its way out of.
func (t *Terminal) quote(s string) {
	s = strings.TrimRight(text.Safe(s), "\n")
	for line := range strings.SplitSeq(s, "\n") {
		// The rest of a long line has another margin, so that it is not read as a line of its own.
		for margin := "  | "; ; margin = "  : " {
			head, rest := split(line, Width-len(margin))
			t.line(t.paint(margin, faint) + head)
			if rest == "" {
				break
			}
			line = rest
		}
	}
}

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

// Heading names the course and the sandbox's level, above a report.
func (t *Terminal) Heading(course, sandbox string) {
	t.prose(faint, "Course: %s", course)
	t.prose(faint, "Sandbox: %s", sandbox)
}

// Notes prints a heading and a list.
func (t *Terminal) Notes(heading string, notes []string) {
	t.prose(plain, "%s", heading)
	for _, note := range notes {
		t.prose(yellow, "- %s", note)
	}
}
