package engine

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
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// runFunction has a driver call the submission's function. The driver reads the
// arguments from standard input and writes the result to descriptor 3, so that
// the function may print what it likes.
func (b *BuiltJob) runFunction(ctx context.Context, c caseData) (*attempt, error) {
	var expected value.Value
	if c.expected.source != nil {
		var err error
		if expected, err = ReadResult(b.job.Program.Function, c.expected.source); err != nil {
			return nil, err
		}
	}
	a, err := b.runWithOutput(ctx, b.driverInput(c.input, expected), driverDescriptors)
	if err != nil {
		return nil, err
	}
	a.expected = expected
	if a.Verdict != result.Accepted {
		return a, nil
	}
	if err := b.readReturned(a, c); err != nil {
		a.close()
		return nil, err
	}
	return a, nil
}

func driverDescriptors(stdin, output *os.File) []*os.File { return []*os.File{stdin, nil, nil, output} }

// driverInput spells a case's arguments as the language's driver reads them.
// A driver in C is also told the lengths of the expected arrays.
func (b *BuiltJob) driverInput(input testFile, expected value.Value) testFile {
	function := b.job.Program.Function
	l := b.job.Program.Source.Language
	spelt := testFile{source: func(w io.Writer) error {
		args, err := ReadArguments(function, input.source)
		if err != nil {
			return err
		}
		_, err = w.Write(l.DriverInput(function, args, expected))
		return err
	}}
	if input.digest != "" {
		spelt.digest = content.Key(input.digest, l.Dialect, function, l.DriverInput(function, nil, expected))
	}
	return spelt
}

// readReturned reads what the driver wrote, and rejects the attempt if that is not a result.
func (b *BuiltJob) readReturned(a *attempt, c caseData) error {
	function := b.job.Program.Function
	switch a.output.Head(len(lang.WrongFunction) + 1) {
	case lang.WrongFunction:
		a.Verdict = result.CompileError
		a.Message = b.submission.WrongFunction()
		return nil
	case "":
		a.Verdict = result.RuntimeError
		a.Message = fmt.Sprintf("the program ended before %s returned", function.Name)
		b.blameDeadThread(a)
		return nil
	}
	rewritten := func(w io.Writer) error { return value.Rewrite(w, function.Result, a.output.Reader()) }
	var err error
	if c.expected.source != nil && b.job.Check.Checker == nil {
		a.returned, err = value.Read(function.Result, a.output.Reader(), roomFor(a.expected))
	} else {
		// An answer of any size may be right, so it is only ever streamed.
		err = rewritten(io.Discard)
	}
	switch {
	case errors.Is(err, value.ErrTooLarge):
		a.rejectReturned("returned a far larger value than expected")
	case errors.Is(err, value.ErrMismatch):
		a.rejectReturned("returned a value that is not of type " + function.Result.String())
	case err != nil:
		return err
	default:
		a.returnedJSON = rewritten
	}
	return nil
}

// roomFor is the size up to which a result is read. It leaves room to say where a near miss differs.
func roomFor(expected value.Value) int {
	const spare = 1 << 20
	return 2*value.Size(expected) + spare
}

func (a *attempt) rejectReturned(message string) {
	const shown = 60
	a.reject(&compare.Difference{
		Message:  message,
		Expected: text.Clip(string(value.Append(nil, a.expected)), shown),
		Actual:   a.output.Head(shown),
	})
}

// ReadArguments reads the input of a function's case.
func ReadArguments(function *value.Signature, input content.Source) ([]value.Value, error) {
	data, err := input.ReadAll()
	if err != nil {
		return nil, err
	}
	return function.ParseArguments(data)
}

// ReadResult reads the expected output of a function's case.
func ReadResult(function *value.Signature, output content.Source) (value.Value, error) {
	data, err := output.ReadAll()
	if err != nil {
		return nil, err
	}
	return value.Parse(function.Result, bytes.TrimSpace(data))
}
