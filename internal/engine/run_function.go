package engine

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"gavel/internal/compare"
	"gavel/internal/content"
	"gavel/internal/language"
	"gavel/internal/result"
	"gavel/internal/text"
	"gavel/internal/value"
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
	a, err := b.runWithOutput(ctx, b.driverInput(c.input, expected), func(stdin, output *os.File) []*os.File {
		return []*os.File{stdin, nil, nil, output}
	})
	if err != nil {
		return nil, err
	}
	a.expected = expected
	if a.Verdict != result.Accepted {
		return a, nil
	}
	if err := b.readReturned(a); err != nil {
		a.close()
		return nil, err
	}
	return a, nil
}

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
func (b *BuiltJob) readReturned(a *attempt) error {
	function := b.job.Program.Function
	data, err := a.output.Source().ReadAll()
	if err != nil {
		return err
	}
	if string(data) == language.WrongFunction {
		a.Verdict = result.CompileError
		a.Message = b.submission.WrongFunction()
		return nil
	}
	if len(data) == 0 {
		a.Verdict = result.RuntimeError
		a.Message = fmt.Sprintf("the program ended before %s returned", function.Name)
		return nil
	}
	returned, mismatch := value.Parse(function.Result, data)
	if mismatch != nil {
		const shown = 60
		a.reject(&compare.Difference{
			Message:  "returned a value that is not of type " + function.Result.String(),
			Expected: text.Clip(string(value.Append(nil, a.expected)), shown),
			Actual:   text.Clip(string(data), shown),
		})
		return nil
	}
	a.returned = returned
	return nil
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
