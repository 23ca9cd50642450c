package shape

import (
	"bytes"
	"context"
	"errors"

	"gavel/internal/base/text"
)

// Read parses and validates a test input. The error is a *Violation. reached may be nil.
func (s *Shape) Read(data []byte, reached Reached) (Input, error) {
	top := s.newScope(Input{}, reached)
	var err error
	switch {
	case s.calls != nil:
		err = s.readCalls(data, top)
	case s.function != nil:
		err = s.readArguments(data, top)
	default:
		err = s.readText(data, top)
	}
	if err != nil {
		return nil, err
	}
	return top.names, s.checkConditions(top.names, &meter{ctx: context.Background(), mostSteps: readingSteps})
}

func (s *Shape) readText(data []byte, top *scope) error {
	r := &reader{rest: data}
	if err := s.block.read(r, top); err != nil {
		return err
	}
	return r.finish()
}

// Write spells an input as a test file.
func (s *Shape) Write(input Input) []byte {
	switch {
	case s.calls != nil:
		return s.writeCalls(input)
	case s.function != nil:
		return s.writeArguments(input)
	default:
		return s.block.write(nil, input)
	}
}

// A reader takes a text apart by lines, and a line by spaces.
type reader struct {
	rest []byte
	// current is what is left of the line numbered line.
	current []byte
	line    int
	// hasTaken says that a token of that line has been read.
	hasTaken bool
}

func (r *reader) nextLine() {
	r.current, r.rest, _ = bytes.Cut(r.rest, []byte{'\n'})
	r.line++
	r.hasTaken = false
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

func (r *reader) skipBlanks() {
	for len(r.current) > 0 && isBlank(r.current[0]) {
		r.current = r.current[1:]
	}
}

func (r *reader) more() bool {
	r.skipBlanks()
	return len(r.current) > 0
}

func (r *reader) token() ([]byte, error) {
	if !r.more() {
		return nil, r.fail("is missing")
	}
	end := 0
	for end < len(r.current) && !isBlank(r.current[end]) {
		end++
	}
	token := r.current[:end]
	r.current = r.current[end:]
	r.hasTaken = true
	return token, nil
}

func (r *reader) restOfLine() string {
	rest := bytes.Trim(r.current, " \t\r")
	r.current = nil
	return string(rest)
}

// restOfLineWithBlanks leaves out only the blank that parts it from a token before it.
func (r *reader) restOfLineWithBlanks() string {
	rest := bytes.TrimSuffix(r.current, []byte{'\r'})
	if r.hasTaken {
		rest = bytes.TrimPrefix(rest, []byte{' '})
	}
	r.current = nil
	return string(rest)
}

func (r *reader) endLine() error {
	if r.more() {
		return r.fail("is followed by %q, where its line should end", text.Clip(string(r.current), 20))
	}
	return nil
}

func (r *reader) finish() error {
	for len(r.rest) > 0 {
		r.nextLine()
		if r.more() {
			return r.fail("the input should have ended before %q", text.Clip(string(r.current), 20))
		}
	}
	return nil
}

func (r *reader) fail(format string, args ...any) error {
	return atLine(violation(format, args...), r.line)
}

// atLine gives a violation its line, counted from its field's first, unless it has one.
func atLine(err error, first int) error {
	if v, ok := errors.AsType[*Violation](err); ok && v.Line == 0 {
		v.Line = first + v.row
	}
	return err
}

// rows reads count lines.
func (r *reader) rows(count int, row func() (Value, error)) (Value, error) {
	rows := make([]Value, 0, min(count, len(r.rest)+1))
	for i := range count {
		r.nextLine()
		v, err := row()
		if err == nil {
			err = r.endLine()
		}
		if err != nil {
			return nil, within(err, index(i), i)
		}
		rows = append(rows, v)
	}
	return rows, nil
}

// tokensLeft counts the tokens of the current line, up to any that is the given one.
func (r *reader) tokensLeft(until string) (count int, found bool) {
	line := reader{current: r.current}
	for ; line.more(); count++ {
		if token, _ := line.token(); string(token) == until {
			return count, true
		}
	}
	return count, false
}

// tokens reads count values from the current line.
func (r *reader) tokens(count int, of kind, s *scope) (Value, error) {
	list := make([]Value, 0, min(count, len(r.current)))
	for len(list) < count {
		v, err := of.read(r, s)
		if err != nil {
			return nil, within(err, index(len(list)), 0)
		}
		list = append(list, v)
	}
	return list, nil
}

// read checks each value as it comes, because a later length may rest on it.
func (b block) read(r *reader, s *scope) error {
	for _, line := range b.lines {
		first := r.line + 1
		if !line[0].kind.traits().takesLines {
			r.nextLine()
		}
		var last *field
		for _, f := range line {
			if !f.isIn(s.names) {
				continue
			}
			v, err := f.readChecked(r, s)
			if err != nil {
				return atLine(within(err, f.name, 0), first)
			}
			s.names[f.name] = v
			last = f
		}
		if err := r.endLine(); err != nil {
			return within(err, last.name, 0)
		}
	}
	return nil
}

func (f *field) readChecked(r *reader, s *scope) (Value, error) {
	v, err := f.kind.read(r, s)
	if err != nil {
		return nil, err
	}
	if f.repeat() != nil {
		return v, nil // Its rounds were checked as they were read.
	}
	return v, f.kind.check(v, s)
}

func (b block) write(out []byte, input Input) []byte {
	for _, line := range b.lines {
		start := len(out)
		for _, f := range line {
			if !f.isIn(input) {
				continue
			}
			before := len(out)
			if before > start {
				out = append(out, ' ')
			}
			spaced := len(out)
			out = f.kind.write(out, input[f.name])
			if len(out) == spaced {
				out = out[:before] // An empty value needs no space before it.
			}
		}
		if !line[0].kind.traits().takesLines {
			out = append(out, '\n')
		}
	}
	return out
}

func writeTokens(out []byte, list Value, of kind) []byte {
	for i, item := range items(list) {
		if i > 0 {
			out = append(out, ' ')
		}
		out = of.write(out, item)
	}
	return out
}
