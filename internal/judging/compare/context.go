package compare

import (
	"slices"
	"strings"
)

// A context has this many lines, and starts this many before the first that differs.
const (
	contextLines  = 8
	contextBefore = 2
	contextWidth  = 200
)

// Context gives the lines around the first difference of two outputs, for a page that marks what differs in them.
// There is none if a line is long, or if the rules let something differ that would then be marked.
func Context(expected, actual string, rules Rules) (want, got string, found bool) {
	if rules.Numbers || rules.IgnoreCase || rules.Mode.IsLoose() || rules.Mode == Unordered {
		return "", "", false
	}
	wanted, given := rules.linesToShow(expected), rules.linesToShow(actual)
	first := 0
	for first < min(len(wanted), len(given)) && wanted[first] == given[first] {
		first++
	}
	onlyWordsCount := rules.Mode != Lines && rules.Mode != Exact
	if onlyWordsCount && first < min(len(wanted), len(given)) && mayBeBrokenOtherwise(wanted[first], given[first]) {
		return "", "", false
	}
	start := max(0, first-contextBefore)
	want, wantFits := window(wanted, start)
	got, gotFits := window(given, start)
	return want, got, wantFits && gotFits
}

// mayBeBrokenOtherwise reports two lines of which one's words start the other's, so that the rest may follow below.
func mayBeBrokenOtherwise(a, b string) bool {
	first, second := strings.Fields(a), strings.Fields(b)
	shared := min(len(first), len(second))
	return slices.Equal(first[:shared], second[:shared])
}

// linesToShow leaves out the blanks that do not count.
func (r Rules) linesToShow(output string) []string {
	if r.Mode == Exact {
		return strings.Split(output, "\n")
	}
	lines := strings.Split(strings.TrimRight(output, " \t\r\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t\r")
		if r.Mode != Lines {
			lines[i] = strings.Join(strings.Fields(line), " ")
		}
	}
	return lines
}

func window(lines []string, start int) (shown string, fits bool) {
	end := min(len(lines), start+contextLines)
	shown = strings.Join(lines[start:end], "\n")
	if start > 0 {
		shown = "…\n" + shown
	}
	if end < len(lines) {
		shown += "\n…"
	}
	return shown, !slices.ContainsFunc(lines[start:end], func(line string) bool { return len(line) > contextWidth })
}
