package report

import (
	"strconv"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

// A passage is a sentence, and perhaps some text that it introduces. Terminals and pages show the same ones.
type passage struct {
	Sentence message.Message
	Quote    string
	// Remarks are gavel's own words in Quote, which a page translates.
	Remarks []message.Message
	// IsCode says that Quote is source, whose lines may be wrapped.
	IsCode bool
	style  style
	// role tells a page that it can show the passage in a better way than as text.
	role passageRole
}

type passageRole int

const (
	roleText passageRole = iota
	roleExpected
	roleActual
	rolePlot
)

// passages tell an explanation, which may be nil.
func passages(e *result.Explanation) []passage {
	if e == nil {
		return nil
	}
	var told []passage
	if e.Verdict == result.CompileError {
		told = append(told, passage{Sentence: message.New("labelled", e.Verdict, message.Message(e.Failure)), Quote: firstLines(e.Compiler, 40), IsCode: true, style: red})
	}
	told = append(told, examplePassages(e)...)
	told = append(told, causePassages(e)...)
	if e.Growth != nil {
		told = append(told, growthPassages(e.Growth)...)
	}
	return told
}

// examplePassages tell the failing input, and the answers to it.
func examplePassages(e *result.Explanation) []passage {
	size := sizeWords(e.Size, e.Unit)
	if e.Withheld {
		return []passage{{Sentence: message.New("fails_on_withheld_input", e.Verdict, size), style: red}}
	}
	if e.Input == "" {
		return nil
	}
	if e.Code != "" {
		told := []passage{{
			Sentence: message.New("fails_on_calls", e.Verdict),
			Quote:    strings.TrimSuffix(e.Code, "\n"),
			Remarks:  e.Remarks,
			IsCode:   true,
			style:    red,
		}}
		return appendQuote(told, message.New("title_checker"), e.Checker)
	}
	told := []passage{{
		Sentence: message.New("fails_on_input", e.Verdict, size),
		Quote:    firstRows(strings.TrimSuffix(e.Input, "\n"), 30),
		style:    red,
	}}
	told = appendQuote(told, message.New("title_command"), e.Command)
	told = append(told, withRole(roleExpected, appendQuote(nil, message.New("title_expected"), e.Expected))...)
	printedNothing := e.Verdict == result.WrongAnswer && e.Transcript == "" && isBlank(e.Actual)
	if printedNothing {
		told = append(told, passage{Sentence: message.New("got_nothing"), role: roleActual})
	}
	told = append(told, withRole(roleActual, appendQuote(nil, message.New("title_got"), e.Actual))...)
	if e.Actual != "" && e.Actual+"\n" == e.Expected {
		told = append(told, passage{Sentence: message.New("last_newline_missing")})
	}
	told = appendQuote(told, message.New("title_checker"), e.Checker)
	return appendQuote(told, transcriptTitle(e.Command), e.Transcript)
}

// appendQuote adds the start of a text below its title, unless the text is blank.
func appendQuote(told []passage, title message.Message, quote string) []passage {
	if isBlank(quote) {
		return told
	}
	return append(told, passage{Sentence: title, Quote: firstLines(strings.TrimRight(quote, "\n"), 12)})
}

func withRole(role passageRole, told []passage) []passage {
	for i := range told {
		told[i].role = role
	}
	return told
}

// causePassages tell what is known of why the program fails.
func causePassages(e *result.Explanation) []passage {
	var told []passage
	crash := e.Crash
	if crash != nil && crash.File != "" {
		sentence := message.New("at_line", crash.File, crash.Line, message.Message(crash.Cause))
		told = append(told, passage{Sentence: sentence, Quote: crash.Code, IsCode: true, style: bold})
	} else if showsMessage(e) {
		told = append(told, passage{Sentence: message.New("labelled", e.Verdict, message.Message(e.Failure)), style: bold})
	}
	if crash != nil && crash.Report != "" {
		told = append(told, passage{Sentence: message.New("title_report"), Quote: firstLines(crash.Report, 12), IsCode: true})
	}
	for _, c := range e.Causes {
		told = append(told, foundCausePassages(e, c)...)
	}
	if e.Endless {
		sentence := message.New("endless_memory")
		if e.Verdict == result.TimeLimit {
			sentence = message.New("endless_time")
		}
		told = append(told, passage{Sentence: sentence, style: bold})
	}
	if e.Unsteady {
		told = append(told, passage{Sentence: message.New("unsteady_answers"), style: yellow})
	}
	return told
}

// foundCausePassages tell a cause, unless the crash or the message has said the same.
func foundCausePassages(e *result.Explanation, c result.Cause) []passage {
	isCrash := e.Crash != nil && e.Crash.File == c.File && e.Crash.Line == c.Line && message.Text(e.Crash.Cause) == c.Text
	isMessage := c.File == "" && showsMessage(e) && message.Message(e.Failure).Includes(message.Message(c.Text))
	if isCrash || isMessage {
		return nil
	}
	sentence := c.Placed()
	switch {
	case c.Aside:
		return []passage{{Sentence: message.New("aside", sentence), Quote: c.Code, IsCode: true}}
	case c.Kind == result.CauseKnownMistake:
		sentence = message.New("the_hint", sentence)
	case c.File == "" && c.Kind != result.CauseCondition:
		sentence = message.New("the_cause", sentence)
	}
	told := []passage{{Sentence: sentence, Quote: c.Code, IsCode: true, style: bold}}
	if !isBlank(c.Evidence) {
		told = append(told, passage{Sentence: message.New("title_report"), Quote: firstLines(c.Evidence, 12), IsCode: true})
	}
	return told
}

// showsMessage reports whether the case's message adds to what the example shows.
func showsMessage(e *result.Explanation) bool {
	if e.Withheld && e.Failure.English != "" {
		return true
	}
	return e.Input != "" && e.NeedsMessage()
}

// withCommas spells a number with its digits in threes.
func withCommas(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func sizeWords(size int64, noun string) message.Message {
	if noun == "" {
		return message.New("numbers_up_to", withCommas(size))
	}
	return message.Count(withCommas(size), noun)
}
