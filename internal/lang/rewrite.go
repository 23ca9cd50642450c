package lang

import (
	"regexp"
	"slices"
	"strings"
)

// ReplaceGroups puts a text in place of the first group of each match.
func ReplaceGroups(source string, matches [][]int, text string) string {
	for _, at := range slices.Backward(matches) {
		source = source[:at[2]] + text + source[at[3]:]
	}
	return source
}

// ClosingBrace finds the partner of the brace at open. It returns the code's length if there is none.
func ClosingBrace(code string, open int) int {
	depth := 0
	for i := open; i < len(code); i++ {
		switch code[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(code)
}

// Erase takes a part out of a source, and keeps its line ends so that no line moves.
func Erase(source string, start, end int) string {
	return source[:start] + strings.Repeat("\n", strings.Count(source[start:end], "\n")) + source[end:]
}

// Replace puts a text in place of the first group of each match of a pattern in the code.
func (c *Code) Replace(pattern *regexp.Regexp, text string) string {
	return ReplaceGroups(c.Text, pattern.FindAllStringSubmatchIndex(c.Bare, -1), text)
}
