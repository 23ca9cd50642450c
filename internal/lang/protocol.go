package lang

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"slices"

	"gavel/internal/course/value"
)

// A driver reads from standard input the constructor's arguments, the number of calls, and then each call's method
// and arguments. A lone function is one call. The driver answers on descriptor 3, where no debug print can land.
// It writes an empty line once the solution is loaded, and then a line for each call: the parts of its answer with
// commas between them, value.Thrown, or WrongFunction. A part is JSON, but a map is written {key=value}, with each
// key in its own type.

const (
	// WrongFunction is a driver's answer when, in a language that cannot tell sooner, a function is missing or
	// takes other arguments.
	WrongFunction = "!function"
	// FlushedCalls is how many calls a driver answers at once, so that a crash or a hang can be put down to one.
	// Later answers wait in a buffer, since a write would cost more than most calls.
	FlushedCalls = 1000
	// Cycle is what a driver writes into a linked list that leads back into itself.
	Cycle = "!cycle"
)

// NeedsLengths reports whether the driver must be told the lengths of the
// result's arrays. As on Programmers, a plain function in C returns a bare pointer.
func (l *Language) NeedsLengths(function *value.Signature) bool {
	return l.calls().IsProcedural && function.Result.Depth > 0 && function.IsPlain()
}

// DriverInput is what the driver reads for some calls. expected counts only where NeedsLengths.
func (l *Language) DriverInput(function *value.Signature, calls []value.Call, expected value.Value) []byte {
	first := []value.Value{}
	if function.IsClass() {
		first = driverArguments(calls[0])
		calls = calls[1:]
	}
	methods := function.Callable()
	placeOf := func(call value.Call) int64 { return int64(slices.Index(methods, call.Method)) }
	if l.calls().ReadsJSON {
		rest := make([]value.Value, len(calls))
		for i, call := range calls {
			rest[i] = []value.Value{placeOf(call), driverArguments(call)}
		}
		return value.Append(nil, []value.Value{first, rest})
	}
	input := appendPlain(nil, first...)
	input = appendPlain(input, int64(len(calls)))
	for _, call := range calls {
		input = appendPlain(input, placeOf(call))
		input = appendPlain(input, driverArguments(call)...)
	}
	if l.NeedsLengths(function) {
		input = value.AppendLengths(input, expected)
	}
	return input
}

func driverArguments(call value.Call) []value.Value {
	args := make([]value.Value, len(call.Args))
	for i, arg := range call.Args {
		args[i] = value.ForDriver(call.Method.Params[i].Type, arg)
	}
	return args
}

func appendPlain(input []byte, values ...value.Value) []byte {
	for _, v := range values {
		input = value.AppendPlain(input, v)
	}
	return input
}

// DriverLines reads a driver's answers, without holding a long one in memory.
type DriverLines struct {
	// Started says that the driver came to the first call.
	Started bool

	output io.ReaderAt
	in     *bufio.Reader
	offset int64
	short  bytes.Reader
	line   io.SectionReader
	err    error
}

// NewDriverLines reads up to the line of the first call.
func NewDriverLines(output io.ReaderAt) *DriverLines {
	lines := &DriverLines{output: output, in: bufio.NewReader(io.NewSectionReader(output, 0, math.MaxInt64))}
	lines.Started = lines.Next() != nil
	return lines
}

// Next is the next whole line without its end, or nil. It is valid until Next is called again.
func (d *DriverLines) Next() *io.SectionReader {
	start := d.offset
	for d.err == nil {
		piece, err := d.in.ReadSlice('\n')
		d.offset += int64(len(piece))
		switch size := d.offset - start; {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			d.err = err
		case size == int64(len(piece)):
			// Reading each short line from the file again would cost a system call, and a new reader an allocation.
			d.short.Reset(piece)
			d.line = *io.NewSectionReader(&d.short, 0, size-1)
			return &d.line
		default:
			return io.NewSectionReader(d.output, start, size-1)
		}
	}
	return nil
}

// Err is the reason why the output could not be read, if there is one.
func (d *DriverLines) Err() error {
	if errors.Is(d.err, io.EOF) {
		return nil
	}
	return d.err
}
