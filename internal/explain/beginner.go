package explain

import (
	"regexp"
	"strconv"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/judging/crash"
	"gavel/internal/report/result"
)

// This file names beginners' mistakes, of which a tool reports only the effect.

func isAside(c result.Cause) bool { return c.Aside }

var (
	notAPointer    = regexp.MustCompile(`type .[\w ]+ ?\*., but (?:the )?argument (\d*) ?has type .[\w ]+.$`)
	scanfArguments = regexp.MustCompile(`\bscanf\s*\(\s*"[^"]*"\s*,([^()]*)\)`)
)

// missingAddress finds a call of scanf that is given a variable in place of its address.
func missingAddress(w crash.Warning) (cause result.Cause, found bool) {
	warning, call := notAPointer.FindStringSubmatch(w.Text), scanfArguments.FindStringSubmatch(w.Code)
	if warning == nil || call == nil {
		return cause, false
	}
	arguments := strings.Split(call[1], ",")
	// GCC counts from 1 and includes the format. Clang gives no number.
	number, _ := strconv.Atoi(warning[1])
	i := max(0, number-2)
	if i >= len(arguments) || strings.Contains(arguments[i], "&") {
		return cause, false
	}
	return causeAt(w.Place, result.CauseUndefined, message.New("needs_address", strings.TrimSpace(arguments[i]))), true
}

var largeNumber = regexp.MustCompile(`\d{3}`)

// simplifyCauses says whether a recursion is endless or only deep, and drops a crash's report where a cause says it all.
func (s *Suspect) simplifyCauses(e *result.Explanation, on example) {
	const tinySize = 40
	isTiny := len(on.input) <= tinySize && !largeNumber.Match(on.input)
	for i := range e.Causes {
		c := &e.Causes[i]
		switch words := message.Message(c.Text); {
		// In C, a large local array overflows the stack too.
		case c.Kind == result.CauseStackOverflow && isTiny && !s.job.Program.Source.Language.HasUndefinedBehaviour():
			c.Text = message.Text(message.New("no_base_case"))
		case words.Has("recursion_too_deep"):
			c.Text = message.Text(words.And(message.New("raise_recursion_limit")))
		case !words.Has("needs_address"):
			continue
		}
		if e.Crash != nil {
			e.Crash = &result.Crash{File: c.File, Line: c.Line, Code: c.Code, Cause: message.Cause(c.Text)}
		}
	}
}
