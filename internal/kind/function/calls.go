package function

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"sync"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/course/value"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/runner"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// runCalls has a driver make a case's calls of the submission's methods, one after the other.
func runCalls(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error) {
	function := s.Spec.Function
	parse := sync.OnceValues(func() ([]value.Call, error) { return readCalls(function, c.Input.Source) })
	// No report shows a plain function's arguments, so they are read only if no other run has spelt them.
	calls := []value.Call{{Method: function}}
	if !function.IsPlain() {
		var err error
		if calls, err = parse(); err != nil {
			return nil, err
		}
	}
	input, err := driverInput(s, c, parse)
	if err != nil {
		return nil, err
	}
	a, err := s.RunWithOutput(ctx, input, driverDescriptors)
	if err != nil {
		return nil, err
	}
	made := &callsMade{Attempt: a, session: s, function: function, calls: calls, expected: c.Expected}
	if line := made.resultToCompare(); line != nil {
		err = made.readReturned(line)
	} else {
		err = made.takeAnswers(c)
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// takeAnswers reads the answers, and sets the check of them.
func (a *callsMade) takeAnswers(c runner.Case) error {
	s := a.session
	answers, err := content.Source(a.readAnswers).Digest()
	a.Check = func(ctx context.Context) error {
		switch {
		case s.Check.Referees[runner.Checker] != nil:
			return s.CheckAnswer(ctx, c, a.Attempt)
		case answers == c.Expected.Digest:
			return nil
		default:
			return a.compareAnswers()
		}
	}
	return err
}

func driverDescriptors(stdin, output *os.File) []*os.File { return []*os.File{stdin, nil, nil, output} }

// driverInput spells a case's calls as the language's driver reads them. Its digest lets runs share one copy.
func driverInput(s *runner.Session, c runner.Case, parse func() ([]value.Call, error)) (runner.File, error) {
	function, l := s.Spec.Function, s.Spec.Source.Language
	var expected value.Value
	if l.NeedsLengths(function) {
		var err error
		if expected, err = readResult(function, c.Expected); err != nil {
			return runner.File{}, err
		}
	}
	spelt := runner.File{Source: func(w io.Writer) error {
		calls, err := parse()
		if err == nil {
			_, err = w.Write(l.DriverInput(function, calls, expected))
		}
		return err
	}}
	if c.Input.Digest != "" {
		spelt.Digest = content.Key(c.Input.Digest, l.Dialect, function, value.AppendLengths(nil, expected))
	}
	return spelt, nil
}

// callsMade is an attempt, with the calls of its case.
type callsMade struct {
	*runner.Attempt
	session  *runner.Session
	function *value.Signature
	calls    []value.Call
	expected runner.File
}

// resultToCompare is what a plain function has returned, if an expected output will judge it, or else nil.
func (a *callsMade) resultToCompare() *io.SectionReader {
	isCompared := a.expected.Source != nil && a.session.Check.Referees[runner.Checker] == nil
	if !isCompared || !a.function.IsPlain() || a.Verdict != result.Accepted {
		return nil
	}
	if line := lang.NewDriverLines(a.Output.File).Next(); line != nil && !spells(line, wrongFunction) {
		return line
	}
	return nil
}

// readReturned reads a plain function's result in one pass, since it may be large, and sets the check of it.
func (a *callsMade) readReturned(line *io.SectionReader) error {
	a.Respelt = a.firstAnswers(1)
	output, err := a.expected.Source.ReadAll()
	if err != nil || spells(line, bytes.TrimSpace(output)) {
		a.Check = func(context.Context) error { return nil }
		return err
	}
	expected, err := value.Parse(a.function.Result, output)
	if err != nil {
		return err
	}
	returned, err := value.Read(a.function.Result, line, roomFor(expected))
	a.Check = func(context.Context) error {
		a.Reject(compare.Values(expected, returned, a.session.Check.Rules))
		return nil
	}
	switch {
	case errors.Is(err, value.ErrTooLarge):
		return a.rejectResult(message.New("returned_too_large"), line)
	case errors.Is(err, value.ErrMismatch):
		return a.rejectMalformed(0, line)
	}
	return err
}

// firstAnswers is the output of the first calls. An answer of any size may be right, so it is only ever streamed.
func (a *callsMade) firstAnswers(count int) content.Source {
	return func(w io.Writer) error {
		_, _, err := rewrite(w, a.calls[:count], lang.NewDriverLines(a.Output.File))
		return err
	}
}

// readAnswers writes the driver's answers as an output, and fails the attempt if a call has none.
func (a *callsMade) readAnswers(w io.Writer) error {
	lines := lang.NewDriverLines(a.Output.File)
	answered, bad, err := rewrite(w, a.calls, lines)
	if err != nil {
		return err
	}
	a.Respelt = a.firstAnswers(answered)
	switch {
	case a.Verdict != result.Accepted && a.function.IsPlain():
		return nil
	case bad != nil && spells(bad, wrongFunction):
		a.rejectMissing(answered)
		return nil
	case bad != nil && a.Verdict == result.Accepted:
		return a.rejectMalformed(answered, bad)
	case bad != nil:
		// The run went on, and failed in a later call.
		answered++
		for answered < len(a.calls) && lines.Next() != nil {
			answered++
		}
	case a.Verdict == result.Accepted && answered < len(a.calls):
		a.rejectEarlyEnd()
	}
	if a.Verdict != result.Accepted && lines.Started && !a.function.IsPlain() {
		a.placeFailure(answered)
	}
	return lines.Err()
}

// rewrite turns a driver's lines into an output. It stops at their end, or at a bad line, which is no answer to its call.
func rewrite(w io.Writer, calls []value.Call, lines *lang.DriverLines) (answered int, bad *io.SectionReader, err error) {
	var reader value.AnswerReader
	out := bufio.NewWriter(w)
	for ; answered < len(calls); answered++ {
		method, line := calls[answered].Method, lines.Next()
		if line == nil {
			break
		}
		if spells(line, wrongFunction) {
			return answered, line, out.Flush()
		}
		if method.Answers() && reader.Rewrite(out, method, line) != nil {
			return answered, line, out.Flush()
		}
	}
	return answered, nil, errors.Join(lines.Err(), out.Flush())
}

var wrongFunction = []byte(lang.WrongFunction)

// spells reports whether a line is exactly some bytes.
func spells(line *io.SectionReader, want []byte) bool {
	if line.Size() != int64(len(want)) {
		return false
	}
	got := make([]byte, len(want))
	n, _ := line.ReadAt(got, 0) // What cannot be read is not equal.
	return bytes.Equal(got[:n], want)
}

// compareAnswers compares the answer of each call with the expected one.
func (a *callsMade) compareAnswers() error {
	output, err := a.expected.Source.ReadAll()
	if err != nil {
		return err
	}
	lines := lang.NewDriverLines(a.Output.File)
	var reader value.AnswerReader
	for i, expected := range value.AnswerLines(a.calls, output) {
		line := lines.Next()
		if line == nil {
			return lines.Err()
		}
		if !a.calls[i].Method.Answers() || spells(line, expected) {
			continue
		}
		if err := a.compareAnswer(&reader, i, expected, line); err != nil || a.Verdict != result.Accepted {
			return err
		}
	}
	return nil
}

func (a *callsMade) compareAnswer(reader *value.AnswerReader, i int, expected []byte, line *io.SectionReader) error {
	method, rules := a.calls[i].Method, a.session.Check.Rules
	want, err := reader.Read(method, expected, math.MaxInt)
	if err != nil {
		return fmt.Errorf("the expected output has no answer to call %d; make it again with gavel gen", i+1)
	}
	got, err := reader.ReadDriverLine(method, line, roomFor(want.Values))
	switch {
	case errors.Is(err, value.ErrTooLarge):
		a.rejectCall(i, message.New("gave_too_large"), result.Difference{Expected: string(expected), Actual: head(line, shownCall)})
	case err != nil:
		return err
	default:
		if d := compare.Answers(method, want, got, rules); d != nil {
			a.rejectCall(i, d.Message, result.Difference{Expected: d.Expected, Actual: d.Actual})
		}
	}
	return nil
}

// roomFor is the size up to which an answer is read. It leaves room to say where a near miss differs.
func roomFor(expected value.Value) int {
	const spare = 1 << 20
	return 2*value.Size(expected) + spare
}

// readResult reads the expected output of a plain function. It is nil if the case has none.
func readResult(function *value.Signature, output runner.File) (expected value.Value, err error) {
	if output.Source == nil {
		return expected, nil
	}
	data, err := output.Source.ReadAll()
	if err != nil {
		return nil, err
	}
	return value.Parse(function.Result, data)
}

// readCalls reads the input of a case of a function, of several, or of a class.
func readCalls(function *value.Signature, input content.Source) ([]value.Call, error) {
	data, err := input.ReadAll()
	if err != nil {
		return nil, err
	}
	return function.ParseCalls(data)
}
