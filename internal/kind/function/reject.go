package function

import (
	"bufio"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/course/value"
	"gavel/internal/judging/compare"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// A report shows so much of a call or its answer, and of a plain function's result.
const (
	shownCall   = 200
	shownResult = 60
)

func (a *callsMade) rejectEarlyEnd() {
	a.Verdict = result.RuntimeError
	a.Message = message.New("program_ended_early")
	if a.function.IsPlain() {
		a.Message = message.New("ended_before_return", a.function.Name)
	}
	a.session.BlameDeadThread(a.Attempt)
}

// rejectMalformed fails a call whose line is not of its method's types.
func (a *callsMade) rejectMalformed(i int, line *io.SectionReader) error {
	method := a.calls[i].Method
	var advice message.Message
	if strings.TrimSpace(head(line, shownResult)) == "null" {
		nothing := a.session.Spec.Source.Language.SpellNothing()
		line = io.NewSectionReader(strings.NewReader(nothing), 0, int64(len(nothing)))
		advice = message.New("return_missing")
	}
	if a.function.IsPlain() {
		return a.rejectResult(message.New("returned_wrong_type", method.Result).And(advice), line)
	}
	how := message.New("gave_wrong_form", method.AnswerForm()).And(advice)
	if cycle.MatchReader(bufio.NewReader(io.NewSectionReader(line, 0, line.Size()))) {
		how = message.New("gave_cycle")
	}
	a.rejectCall(i, how, result.Difference{Expected: strings.TrimPrefix(method.AnswerForm().English, "of type "), Actual: head(line, shownCall)})
	return nil
}

var cycle = regexp.MustCompile(regexp.QuoteMeta(lang.Cycle))

// rejectResult fails a plain function whose result cannot be compared. The driver's own spelling stands as its answer.
func (a *callsMade) rejectResult(how message.Message, line *io.SectionReader) error {
	expected, err := readResult(a.function, a.expected)
	a.Respelt = func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(line, 0, line.Size()))
		return err
	}
	a.Reject(&compare.Difference{
		Message:  how,
		Expected: text.Clip(string(value.Append(nil, expected)), shownResult),
		Actual:   head(line, shownResult),
	})
	return err
}

// rejectMissing fails a call of a method that the submission lacks. Without its class or its one function it
// can pass no case, which in a compiled language is a CE.
func (a *callsMade) rejectMissing(i int) {
	s, function, method := a.session, a.function, a.calls[i].Method
	if method == function {
		a.Verdict = result.CompileError
		a.Message = s.Submission.WrongFunction()
		return
	}
	a.Verdict = result.RuntimeError
	a.Message = message.New("method_missing",
		method.Name, s.Spec.Source.Language.Declaration(function, method))
	a.Detail.CallNumber = i + 1
}

// placeFailure says in which call a run ended badly, after it had answered so many.
func (a *callsMade) placeFailure(done int) {
	switch {
	case done == len(a.calls):
		if a.Verdict == result.RuntimeError {
			a.Message = message.New("after_last_call", a.Message)
		}
	case done < lang.FlushedCalls:
		a.Detail.CallNumber = done + 1
		a.Message = message.New("in_call", a.Message, a.nameCall(done))
		a.Detail.Call = text.Clip(a.calls[done].String(), shownCall)
	case a.Verdict == result.RuntimeError:
		a.Message = message.New("in_call_or_later", a.Message, done+1)
	}
}

// nameCall names a call without its arguments, which may be secret.
func (a *callsMade) nameCall(i int) message.Message {
	name := a.calls[i].Method.Name
	if len(a.calls) == 1 {
		return message.Plain(name)
	}
	return message.New("numbered_call", i+1, name)
}

func (a *callsMade) rejectCall(i int, how message.Message, d result.Difference) {
	a.Reject(&compare.Difference{
		Message:  message.New("call_failed", a.nameCall(i), how),
		Expected: text.Clip(d.Expected, shownCall),
		Actual:   text.Clip(d.Actual, shownCall),
	})
	a.Detail.CallNumber = i + 1
	a.Detail.Call = text.Clip(a.calls[i].String(), shownCall)
}

// head is the start of a line, clipped to be shown.
func head(line *io.SectionReader, limit int) string {
	start := make([]byte, min(line.Size(), int64(limit+utf8.UTFMax)))
	n, _ := line.ReadAt(start, 0) // What cannot be read is not shown.
	return text.Clip(string(start[:n]), limit)
}
