package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"gavel/internal/result"
	"gavel/internal/text"
)

var (
	backticks = regexp.MustCompile("`+")
	// inert matches text that no Markdown, and none of GitHub's links, mentions or emoji, would act on.
	inert = regexp.MustCompile(`^(?:[\pL\pN ,;'/-]|\.(?:\d|$| ))*$`)
)

// fence is more backticks in a row than s has, and at least least.
func fence(s string, least int) string {
	for _, run := range backticks.FindAllString(s, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// literal puts text in a code span, unless it is plain words.
func literal(s string) string {
	if s = text.SafeLine(text.Clip(s, 300)); inert.MatchString(s) {
		return s
	}
	return fence(s, 1) + " " + s + " " + fence(s, 1)
}

// shownFailures bounds the failures that Markdown shows in full.
const shownFailures = 20

// Markdown writes the digest as a table, followed by the first failure of each suite.
func (d *Digest) Markdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\nCourse: %s\n\n", d.title, literal(d.course))
	for _, note := range d.notes {
		fmt.Fprintf(&out, "%s\n\n", note)
	}
	for i, row := range d.rows {
		for _, v := range row {
			// A table ends a cell at a bar even inside a code span.
			out.WriteString("| " + strings.ReplaceAll(literal(fmt.Sprint(v)), "|", `\|`) + " ")
		}
		if out.WriteString("|\n"); i == 0 {
			out.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	shown := 0
	for _, s := range d.suites {
		for _, c := range s.checks {
			if c.verdict == result.Accepted || c.verdict == result.Skipped || shown == shownFailures {
				continue
			}
			fmt.Fprintf(&out, "\n### %s, %s\n\n%s: %s\n", literal(s.name), literal(c.name), c.verdict, literal(c.message))
			if detail := text.Safe(firstLines(c.detail, 40)); detail != "" {
				fmt.Fprintf(&out, "\n%stext\n%s\n%[1]s\n", fence(detail, 3), detail)
			}
			shown++
			break
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
