package value

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
)

// Thrown is the answer of a call that throws.
const Thrown = `{"throws":true}`

var thrownPattern = regexp.MustCompile(`^\{\s*"throws"\s*:\s*true\s*\}$`)

// An Answer is what came of one call.
type Answer struct {
	Threw bool
	// Values has one for each of the method's Parts, unless it threw.
	Values []Value
}

// Parts lists what is compared after a call: any result, which has no name, and each changed argument.
func (s *Signature) Parts() []Param {
	var parts []Param
	if !s.Result.IsVoid() {
		parts = append(parts, Param{Type: s.Result})
	}
	for _, param := range s.Params {
		if param.Changed {
			parts = append(parts, param)
		}
	}
	return parts
}

// Answers reports whether a call has a line in a case's output. That is its
// one part, an array of its several parts, null if it has none, or Thrown.
func (s *Signature) Answers() bool {
	return s.Throws || !s.Result.IsVoid() || slices.ContainsFunc(s.Params, func(p Param) bool { return p.Changed })
}

// An AnswerReader reads the lines of an output. The zero value is ready.
type AnswerReader struct{ scanner scanner }

// Read reads one call's answer. It gives up once that takes more room than it is given.
func (r *AnswerReader) Read(method *Signature, line []byte, room int) (Answer, error) {
	if method.Throws && thrownPattern.Match(line) {
		return Answer{Threw: true}, nil
	}
	parts := method.Parts()
	list, ok := partsIn(line, len(parts))
	if !ok {
		return Answer{}, ErrMismatch
	}
	r.scanner.restart(list, room)
	return r.readParts(parts)
}

// ReadDriverLine is Read for a driver's line, which is Thrown or the parts with commas between them.
func (r *AnswerReader) ReadDriverLine(method *Signature, line io.Reader, room int) (Answer, error) {
	r.scanner.reset(line, room)
	if r.threw(method) {
		return Answer{Threw: true}, nil
	}
	return r.readParts(method.Parts())
}

// threw reports whether the driver's line that is about to be read is Thrown.
func (r *AnswerReader) threw(method *Signature) bool {
	if !method.Throws {
		return false
	}
	start, _ := r.scanner.in.Peek(len(Thrown) + 1) // A short line is no error.
	return string(start) == Thrown
}

func (r *AnswerReader) readParts(parts []Param) (Answer, error) {
	values, err := r.scanner.list(parts)
	if err != nil {
		return Answer{}, err
	}
	return Answer{Values: values}, r.scanner.end()
}

// partsIn is an answer's values, with commas between them.
func partsIn(line []byte, parts int) (list []byte, ok bool) {
	switch parts {
	case 0:
		return nil, string(line) == "null"
	case 1:
		return line, true
	default:
		list, opens := bytes.CutPrefix(line, []byte("["))
		list, closes := bytes.CutSuffix(list, []byte("]"))
		return list, opens && closes
	}
}

// Rewrite turns a driver's line into a line of output. It holds only one scalar or map at a time.
// A failed write is left for out's Flush to report.
func (r *AnswerReader) Rewrite(out *bufio.Writer, method *Signature, line io.Reader) error {
	r.scanner.reset(line, math.MaxInt)
	switch parts := method.Parts(); {
	case r.threw(method):
		_, _ = out.WriteString(Thrown)
	case len(parts) == 0:
		_, _ = out.WriteString("null")
	default:
		if err := r.rewriteParts(out, parts); err != nil {
			return err
		}
	}
	_ = out.WriteByte('\n')
	return nil
}

func (r *AnswerReader) rewriteParts(out *bufio.Writer, parts []Param) error {
	if len(parts) > 1 {
		_ = out.WriteByte('[')
	}
	for i, part := range parts {
		if i > 0 {
			if err := r.scanner.expect(','); err != nil {
				return err
			}
			_ = out.WriteByte(',')
		}
		if err := r.scanner.rewrite(out, part.Type); err != nil {
			return err
		}
	}
	if len(parts) > 1 {
		_ = out.WriteByte(']')
	}
	return r.scanner.end()
}

// AnswerLines gives each call its line of an output, or nil if it has none or the output has ended.
func AnswerLines(calls []Call, output []byte) [][]byte {
	rows := nonBlankLines(output)
	lines := make([][]byte, len(calls))
	for i, call := range calls {
		if call.Method.Answers() && len(rows) > 0 {
			lines[i] = rows[0].text
			rows = rows[1:]
		}
	}
	return lines
}

type numberedLine struct {
	number int
	text   []byte
}

func nonBlankLines(data []byte) []numberedLine {
	var lines []numberedLine
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, numberedLine{number: number, text: line})
		}
	}
	return lines
}

// CheckOutput says why a text cannot be the expected output of some calls. The error is a *LineError.
func (s *Signature) CheckOutput(calls []Call, output []byte) error {
	if s.IsPlain() {
		if err := Check(s.Result, output); err != nil {
			return &LineError{Line: 1, Cause: fmt.Errorf("%w; write the result as JSON", err)}
		}
		return nil
	}
	const rule = "write one JSON value a line, for each call that has an answer"
	rows := nonBlankLines(output)
	var reader AnswerReader
	last := 0
	for _, call := range calls {
		if !call.Method.Answers() {
			continue
		}
		if len(rows) == 0 {
			return &LineError{Line: last + 1, Cause: fmt.Errorf("the answer to %s is missing; %s", call.mention(), rule)}
		}
		row := rows[0]
		if _, err := reader.Read(call.Method, row.text, math.MaxInt); err != nil {
			cause := fmt.Errorf("%s cannot be the answer to %s, which is %s; %s",
				text.Clip(string(row.text), 40), call.mention(), call.Method.AnswerForm(), rule)
			return &LineError{Line: row.number, Cause: cause}
		}
		last = row.number
		rows = rows[1:]
	}
	if len(rows) > 0 {
		return &LineError{Line: rows[0].number, Cause: fmt.Errorf("no call is left for this line; %s", rule)}
	}
	return nil
}

func (c Call) mention() string {
	return fmt.Sprintf("%s on line %d of the input", text.Clip(c.String(), 40), c.Line)
}

// AnswerForm says in words what a method's answer must be.
func (s *Signature) AnswerForm() message.Message {
	var types []string
	for _, part := range s.Parts() {
		types = append(types, part.Type.String())
	}
	var form message.Message
	switch len(types) {
	case 0:
		form = message.Plain("null")
	case 1:
		form = message.New("form_type", types[0])
	default:
		form = message.New("form_array", text.List(types))
	}
	if s.Throws {
		form = message.New("form_or", form, Thrown)
	}
	return form
}
