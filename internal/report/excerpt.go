package report

import (
	"fmt"
	"strings"

	"gavel/internal/base/text"
)

func firstLines(s string, most int) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = text.Clip(line, 5*Width)
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf(cutNote, len(lines)-most))
	}
	return strings.Join(lines, "\n")
}

// firstRows is firstLines for an input, whose long lines count as the rows that they fill.
func firstRows(s string, most int) string {
	var lines, rows int
	for line := range strings.Lines(s) {
		rows += 1 + min(len(line)/Width, 5)
		if rows > most && lines > 0 {
			break
		}
		lines++
	}
	return firstLines(s, max(lines, 1))
}

func lastLines(s string, most int) string {
	lines := strings.Split(strings.TrimRight(s, "\n"), "\n")
	last := lines[max(0, len(lines)-most):]
	return firstLines(strings.Join(last, "\n"), most)
}

// cutNote is the last line of a quotation that was cut short.
const cutNote = "… and %d more lines"
