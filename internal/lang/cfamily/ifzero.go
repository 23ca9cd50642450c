package cfamily

import (
	"regexp"
	"strings"

	"gavel/internal/lang"
)

var (
	ifZero = regexp.MustCompile(`^\s*#\s*if(\s+0|\s*\(\s*0\s*\))\s*$`)
	// anyDirective also matches the start of one that is spelt with a digraph or a trigraph, or split over lines.
	anyDirective = regexp.MustCompile(`^\s*(?:#\s*(\w*)|%[:\\]|\?[?\\])`)
)

// skippedByIfZero finds the lines between an #if 0 and its #else, #elif or #endif.
// A directive that it cannot read ends the block, so that no compiled code is ever taken for skipped.
func skippedByIfZero(code *lang.Code) (skipped []lang.Token) {
	at, depth, isContinued := 0, 0, false
	for line := range strings.Lines(code.Bare) {
		written := code.Text[at : at+len(line)]
		// After a backslash or a comment, a # may be in the middle of a line.
		startsLine := !isContinued && strings.HasPrefix(strings.TrimSpace(written), "#")
		if depth > 0 {
			if depth = depthAfter(line, depth, startsLine); depth > 0 {
				skipped = append(skipped, lang.Token{Text: line, Start: at})
			}
		} else if startsLine && ifZero.MatchString(line) {
			depth = 1
		}
		end := strings.TrimSpace(written)
		at, isContinued = at+len(line), strings.HasSuffix(end, `\`) || strings.HasSuffix(end, "??/")
	}
	return skipped
}

// depthAfter counts the conditionals that are open after a line of a skipped block. It is 0 where the block ends.
func depthAfter(line string, depth int, startsLine bool) int {
	directive := anyDirective.FindStringSubmatch(line)
	if directive == nil {
		return depth
	}
	if !startsLine {
		return 0
	}
	switch directive[1] {
	case "if", "ifdef", "ifndef":
		return depth + 1
	case "endif":
		return depth - 1
	case "else", "elif", "elifdef", "elifndef":
		if depth > 1 {
			return depth
		}
	case "define", "undef", "include", "pragma", "error", "warning", "line":
		return depth
	}
	return 0
}
