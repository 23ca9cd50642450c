package report

import (
	"html/template"
	"regexp"
	"strings"

	"gavel/internal/base/text"
)

// sides are an expected and an actual output, escaped, with what differs marked.
type sides struct {
	Expected template.HTML
	Actual   template.HTML
}

var wordOrGap = regexp.MustCompile(`[\pL\pN_.+-]+|[ \t]+|(?s:.)`)

// markSides marks all between the start and the end that two outputs share.
// Where that has as many words in both, it marks only the words that differ.
func markSides(expected, actual string) sides {
	want := wordOrGap.FindAllString(text.Safe(expected), -1)
	got := wordOrGap.FindAllString(text.Safe(actual), -1)
	start := 0
	for start < min(len(want), len(got)) && want[start] == got[start] {
		start++
	}
	end := 0
	for end < min(len(want), len(got))-start && want[len(want)-1-end] == got[len(got)-1-end] {
		end++
	}
	markSide := func(words []string) template.HTML {
		return markWords(words, func(i int) bool {
			isBetween := start <= i && i < len(words)-end
			return isBetween && (len(want) != len(got) || want[i] != got[i])
		})
	}
	return sides{Expected: markSide(want), Actual: markSide(got)}
}

func markWords(words []string, differs func(i int) bool) template.HTML {
	var out strings.Builder
	for i, word := range words {
		if differs(i) && (i == 0 || !differs(i-1)) {
			out.WriteString("<mark>")
		}
		out.WriteString(template.HTMLEscapeString(word))
		if differs(i) && (i == len(words)-1 || !differs(i+1)) {
			out.WriteString("</mark>")
		}
	}
	return template.HTML(out.String())
}
