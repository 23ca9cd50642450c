package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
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
	s = text.SafeLine(text.Clip(s, 300))
	if inert.MatchString(s) {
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
	writeMarkdownTable(&out, d.rows)
	shown := 0
	for _, s := range d.suites {
		i := slices.IndexFunc(s.checks, isFailure)
		if i >= 0 && shown < shownFailures {
			writeMarkdownFailure(&out, s.name, s.checks[i])
			shown++
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func isFailure(c check) bool { return c.verdict != result.Accepted && c.verdict != result.Skipped }

func writeMarkdownTable(out *strings.Builder, rows [][]any) {
	for i, row := range rows {
		for _, value := range row {
			// A table ends a cell at a bar even inside a code span.
			escaped := strings.ReplaceAll(literal(fmt.Sprint(value)), "|", `\|`)
			out.WriteString("| " + escaped + " ")
		}
		out.WriteString("|\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
}

func writeMarkdownFailure(out *strings.Builder, suiteName string, c check) {
	fmt.Fprintf(out, "\n### %s, %s\n\n", literal(suiteName), literal(c.name))
	fmt.Fprintf(out, "%s: %s\n", c.verdict, literal(c.message))
	if detail := text.Safe(firstLines(c.detail, 40)); detail != "" {
		ticks := fence(detail, 3)
		fmt.Fprintf(out, "\n%stext\n%s\n%s\n", ticks, detail, ticks)
	}
}
