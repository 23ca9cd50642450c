package function

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/course/value"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/runner"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// runLone has a driver call the submission's function. The driver reads the
// arguments from standard input and writes the result to descriptor 3, so that
// the function may print what it likes.
func runLone(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error) {
	var expected value.Value
	if c.Expected.Source != nil {
		var err error
		if expected, err = readResult(s.Spec.Function, c.Expected.Source); err != nil {
			return nil, err
		}
	}
	a, err := s.RunWithOutput(ctx, driverInput(s, c.Input, expected), driverDescriptors)
	if err != nil {
		return nil, err
	}
	if a.Verdict != result.Accepted {
		return a, nil
	}
	if err := readReturned(s, a, c, expected); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func driverDescriptors(stdin, output *os.File) []*os.File { return []*os.File{stdin, nil, nil, output} }

// driverInput spells a case's arguments as the language's driver reads them.
// A driver in C is also told the lengths of the expected arrays.
func driverInput(s *runner.Session, input runner.File, expected value.Value) runner.File {
	function := s.Spec.Function
	l := s.Spec.Source.Language
	spelt := runner.File{Source: func(w io.Writer) error {
		args, err := readArguments(function, input.Source)
		if err != nil {
			return err
		}
		_, err = w.Write(l.DriverInput(function, args, expected))
		return err
	}}
	if input.Digest != "" {
		spelt.Digest = content.Key(input.Digest, l.Dialect, function, l.DriverInput(function, nil, expected))
	}
	return spelt
}

// readReturned reads what the driver wrote, and rejects the attempt if that is not a result.
func readReturned(s *runner.Session, a *runner.Attempt, c runner.Case, expected value.Value) error {
	function := s.Spec.Function
	switch a.Output.Head(len(lang.WrongFunction) + 1) {
	case lang.WrongFunction:
		a.Verdict = result.CompileError
		a.Message = s.Submission.WrongFunction()
		return nil
	case "":
		a.Verdict = result.RuntimeError
		a.Message = fmt.Sprintf("the program ended before %s returned", function.Name)
		s.BlameDeadThread(a)
		return nil
	}
	rewritten := func(w io.Writer) error { return value.Rewrite(w, function.Result, a.Output.Reader()) }
	var err error
	a.Check = func(ctx context.Context) error { return s.CheckAnswer(ctx, c, a) }
	if c.Expected.Source != nil && s.Check.Referees[runner.Checker] == nil {
		var returned value.Value
		a.Check = func(context.Context) error {
			a.Reject(compare.Values(expected, returned, s.Check.Rules))
			return nil
		}
		returned, err = value.Read(function.Result, a.Output.Reader(), roomFor(expected))
	} else {
		// An answer of any size may be right, so it is only ever streamed.
		err = rewritten(io.Discard)
	}
	switch {
	case errors.Is(err, value.ErrTooLarge):
		rejectReturned(a, expected, "returned a far larger value than expected")
	case errors.Is(err, value.ErrMismatch):
		rejectReturned(a, expected, "returned a value that is not of type "+function.Result.String())
	case err != nil:
		return err
	default:
		a.Respelt = rewritten
	}
	return nil
}

// roomFor is the size up to which a result is read. It leaves room to say where a near miss differs.
func roomFor(expected value.Value) int {
	const spare = 1 << 20
	return 2*value.Size(expected) + spare
}

func rejectReturned(a *runner.Attempt, expected value.Value, message string) {
	const shown = 60
	a.Reject(&compare.Difference{
		Message:  message,
		Expected: text.Clip(string(value.Append(nil, expected)), shown),
		Actual:   a.Output.Head(shown),
	})
}

// readArguments reads the input of a function's case.
func readArguments(function *value.Signature, input content.Source) ([]value.Value, error) {
	data, err := input.ReadAll()
	if err != nil {
		return nil, err
	}
	return function.ParseArguments(data)
}

// readResult reads the expected output of a function's case.
func readResult(function *value.Signature, output content.Source) (value.Value, error) {
	data, err := output.ReadAll()
	if err != nil {
		return nil, err
	}
	return value.Parse(function.Result, bytes.TrimSpace(data))
}
