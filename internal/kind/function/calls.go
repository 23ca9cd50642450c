package function

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/course/value"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/runner"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// shownCall is how much of a call or an answer a report shows.
const shownCall = 200

// runCalls has a driver make a case's calls of the submission's methods, one after the other.
func runCalls(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error) {
	function := s.Spec.Function
	calls, err := readCalls(function, c.Input.Source)
	if err != nil {
		return nil, err
	}
	l := s.Spec.Source.Language
	input := runner.File{Source: content.Bytes(l.CallsInput(function, calls))}
	a, err := s.RunWithOutput(ctx, input, driverDescriptors)
	if err != nil {
		return nil, err
	}
	written, err := a.Output.Source().ReadAll()
	if err != nil {
		a.Close()
		return nil, err
	}
	made := callsMade{Attempt: a, calls: calls}
	readAnswers(s, made, written)
	a.Check = func(ctx context.Context) error {
		if s.Check.Referees[runner.Checker] != nil {
			return s.CheckAnswer(ctx, c, a)
		}
		return checkCalls(s, c, made)
	}
	return a, nil
}

// callsMade is an attempt, with the calls of its case.
type callsMade struct {
	*runner.Attempt
	calls []value.Call
}

// readAnswers turns what the driver wrote into an output, and fails the attempt if a call has no answer.
func readAnswers(s *runner.Session, a callsMade, written []byte) {
	lines, started := lang.DriverLines(written)
	lines = lines[:min(len(lines), len(a.calls))]
	var answers bytes.Buffer
	defer func() { a.Respelt = content.Bytes(answers.Bytes()) }()
	var reader value.AnswerReader
	for i, line := range lines {
		method := a.calls[i].Method
		if string(line) == lang.WrongFunction {
			rejectMissing(s, a, i)
			return
		}
		if method.Answers() && reader.Rewrite(&answers, method, line) != nil && a.Verdict == result.Accepted {
			a.rejectCall(i, whyNoAnswer(method, line), result.Difference{Expected: method.AnswerForm(), Actual: string(line)})
			return
		}
	}
	done := len(lines)
	if a.Verdict == result.Accepted && done < len(a.calls) {
		a.Verdict = result.RuntimeError
		a.Message = "the program ended early"
		s.BlameDeadThread(a.Attempt)
	}
	if a.Verdict != result.Accepted && started {
		a.placeFailure(done)
	}
}

func whyNoAnswer(method *value.Signature, line []byte) string {
	if bytes.Contains(line, []byte(lang.Cycle)) {
		return "gave a list that leads back into itself"
	}
	return "gave a value that is not " + method.AnswerForm()
}

// rejectMissing fails a call of a method that the submission lacks. Without its class or its one function it
// can pass no case, which in a compiled language is a CE.
func rejectMissing(s *runner.Session, a callsMade, i int) {
	function, method := s.Spec.Function, a.calls[i].Method
	if method == function {
		a.Verdict = result.CompileError
		a.Message = s.Submission.WrongFunction()
		return
	}
	a.Verdict = result.RuntimeError
	a.Message = fmt.Sprintf("%s is missing or has other types; expected: %s",
		method.Name, s.Spec.Source.Language.Declaration(function, method))
	a.Detail.CallNumber = i + 1
}

// placeFailure says in which call a run ended badly, after it had answered so many.
func (a callsMade) placeFailure(done int) {
	switch {
	case done == len(a.calls):
		if a.Verdict == result.RuntimeError {
			a.Message += ", after the last call"
		}
	case done < lang.FlushedCalls:
		a.Detail.CallNumber = done + 1
		a.Message += ", in " + a.nameCall(done)
		a.Detail.Call = text.Clip(a.calls[done].String(), shownCall)
	case a.Verdict == result.RuntimeError:
		a.Message += fmt.Sprintf(", in call %d or a later one", done+1)
	}
}

// nameCall names a call without its arguments, which may be secret.
func (a callsMade) nameCall(i int) string {
	name := a.calls[i].Method.Name
	if len(a.calls) == 1 {
		return name
	}
	return fmt.Sprintf("call %d (%s)", i+1, name)
}

func (a callsMade) rejectCall(i int, how string, d result.Difference) {
	a.Reject(&compare.Difference{
		Message:  a.nameCall(i) + " " + how,
		Expected: text.Clip(d.Expected, shownCall),
		Actual:   text.Clip(d.Actual, shownCall),
	})
	a.Detail.CallNumber = i + 1
	a.Detail.Call = text.Clip(a.calls[i].String(), shownCall)
}

// checkCalls compares the answer of each call with the expected one.
func checkCalls(s *runner.Session, c runner.Case, a callsMade) error {
	expectedOutput, err := c.Expected.Source.ReadAll()
	if err != nil {
		return err
	}
	actualOutput, err := a.Respelt.ReadAll()
	if err != nil || bytes.Equal(expectedOutput, actualOutput) {
		return err
	}
	expected := value.AnswerLines(a.calls, expectedOutput)
	actual := value.AnswerLines(a.calls, actualOutput)
	var reader value.AnswerReader
	for i, call := range a.calls {
		if bytes.Equal(expected[i], actual[i]) {
			continue
		}
		want, err := reader.Read(call.Method, expected[i], math.MaxInt)
		if err != nil {
			return fmt.Errorf("the expected output has no answer to call %d; make it again with gavel gen", i+1)
		}
		got, err := reader.Read(call.Method, actual[i], roomFor(want.Values))
		difference := &compare.Difference{Message: "gave a far larger value than expected"}
		if !errors.Is(err, value.ErrTooLarge) {
			difference = compare.Answers(call.Method, want, got, s.Check.Rules)
		}
		if difference != nil {
			a.rejectCall(i, difference.Message, result.Difference{
				Expected: cmp.Or(difference.Expected, string(expected[i])),
				Actual:   cmp.Or(difference.Actual, string(actual[i])),
			})
			return nil
		}
	}
	return nil
}

// readCalls reads the input of a case of a function, of several, or of a class.
func readCalls(function *value.Signature, input content.Source) ([]value.Call, error) {
	data, err := input.ReadAll()
	if err != nil {
		return nil, err
	}
	return function.ParseCalls(data)
}
