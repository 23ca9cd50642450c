package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

func TestTablesFitAndLineUp(t *testing.T) {
	hostile := strings.Repeat("한글\x1b[2J\r\xff", 40)
	var results []result.Result
	for _, name := range []string{"a.c", "과제/견본 학생.cpp", hostile} {
		results = append(results, result.Result{
			Problem:    hostile,
			Submission: name,
			Verdict:    result.WrongAnswer,
			Message:    message.New("verdict_on_case", result.WrongAnswer.Words(), name),
		})
	}
	for _, r := range results {
		results[0].Cases = append(results[0].Cases, result.Case{
			Name:    r.Submission,
			Verdict: result.WrongAnswer,
			CPU:     new(result.Millis(12345)),
			Memory:  new(result.KiB(1 << 20)),
			Message: message.New("differs_at_line", 1),
			Detail:  &result.Detail{Expected: hostile, Actual: "9", Stderr: hostile + "\n::error::x"},
		})
	}
	width := (&runewidth.Condition{}).StringWidth
	for i, shown := range [][]result.Result{results[:1], results, results[:1], results} {
		var out strings.Builder
		NewTerminal(&out, i >= 2).Results(hostile, hostile, shown)
		column, rows := 0, 0
		uncoloured := regexp.MustCompile(`\x1b\[\d+m`).ReplaceAllString(out.String(), "")
		for line := range strings.SplitSeq(uncoloured, "\n") {
			isCommand := strings.HasPrefix(strings.TrimSpace(line), "::")
			if width(line) > Width || strings.ContainsAny(line, "\x1b\r") || isCommand {
				t.Errorf("bad line %q", line)
			}
			if before, _, found := strings.Cut(line, "Verdict"); found {
				column = width(before)
			} else if before, _, found := strings.Cut(line, " WA  "); found {
				rows++
				if width(before)+1 != column {
					t.Errorf("out of line: %q", line)
				}
			}
		}
		if rows != 3 {
			t.Errorf("%d rows in\n%s", rows, &out)
		}
	}
}

func TestAWideInputFillsNoMoreRowsThanANarrowOne(t *testing.T) {
	for width, want := range map[int]string{5: "… and 88 more lines", 1000: "… and 98 more lines"} {
		input := strings.Repeat(strings.Repeat("0", width)+"\n", 100)
		if got := firstRows(strings.TrimSpace(input), 12); !strings.HasSuffix(got, want) {
			t.Errorf("%d wide: %s", width, got)
		}
	}
}
