package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"gavel/internal/base/text"
)

// A Call is one line of a case's input, such as put(1, 10).
type Call struct {
	// Method is the class itself for the call of its constructor.
	Method *Signature
	Args   []Value
	Line   int
}

// Append writes the call as a line of input has it.
func (c Call) Append(out []byte) []byte {
	out = append(out, c.Method.Name...)
	out = append(out, '(')
	for i, arg := range c.Args {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = Append(out, arg)
	}
	return append(out, ')')
}

func (c Call) String() string { return string(c.Append(nil)) }

// ParseCalls reads a test input. A class's first call is its constructor's, and a lone function has one call.
// The error is a *LineError.
func (s *Signature) ParseCalls(data []byte) ([]Call, error) {
	if !s.HasMethods() {
		args, err := s.ParseArguments(data)
		return []Call{{Method: s, Args: args, Line: 1}}, err
	}
	var calls []Call
	var arguments scanner
	line := 0
	for row := range bytes.Lines(data) {
		line++
		row = bytes.TrimRight(bytes.TrimSpace(row), "; ")
		if len(row) == 0 {
			continue
		}
		call, err := s.parseCall(row, len(calls) == 0, &arguments)
		if err != nil {
			return nil, &LineError{Line: line, Cause: err}
		}
		call.Line = line
		calls = append(calls, call)
	}
	if len(calls) == 0 {
		return nil, &LineError{Line: 1, Cause: fmt.Errorf("there is no call; write one a line, like %s", s.exampleCall())}
	}
	return calls, nil
}

func (s *Signature) parseCall(row []byte, isFirst bool, arguments *scanner) (Call, error) {
	head, rest, opens := bytes.Cut(row, []byte("("))
	list, closes := bytes.CutSuffix(rest, []byte(")"))
	if !opens || !closes {
		return Call{}, fmt.Errorf("%q is not a call; write one a line, like %s", text.Clip(string(row), 40), s.exampleCall())
	}
	method, err := s.calledBy(string(bytes.TrimSpace(head)), isFirst)
	if err != nil {
		return Call{}, err
	}
	arguments.restart(list, math.MaxInt)
	args, err := arguments.list(method.Params)
	if err != nil || arguments.end() != nil {
		return Call{}, method.whyNotArguments(list)
	}
	return Call{Method: method, Args: args}, nil
}

func (s *Signature) calledBy(name string, isFirst bool) (*Signature, error) {
	method := s.Method(name)
	switch {
	case s.IsClass() && isFirst && name == s.Name:
		return s, nil
	case s.IsClass() && isFirst:
		return nil, fmt.Errorf("the first call must make the object; start with a line like %s", s.exampleCall())
	case s.IsClass() && name == s.Name:
		return nil, fmt.Errorf("a case has one %s, which its first line makes; start another case for this one", s.Name)
	case method == nil:
		return nil, fmt.Errorf("%q is not among the methods; %s", text.Clip(name, 40), text.Suggest(name, s.MethodNames()))
	}
	return method, nil
}

// list reads a value for each of some parameters, with commas between them.
func (s *scanner) list(params []Param) ([]Value, error) {
	values := make([]Value, len(params))
	for i, param := range params {
		if i > 0 {
			if err := s.expect(','); err != nil {
				return nil, err
			}
		}
		var err error
		if values[i], err = s.value(param.Type); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// whyNotArguments says what is wrong with the text between a call's brackets.
func (s *Signature) whyNotArguments(list []byte) error {
	var args []json.RawMessage
	if err := json.Unmarshal(slices.Concat([]byte("["), list, []byte("]")), &args); err != nil {
		return fmt.Errorf(`the arguments of %s are not JSON (%w); write them like 7, true, "text" or [1, 2]`, s.Name, err)
	}
	if len(args) != len(s.Params) {
		return fmt.Errorf("%s takes %s, not %d; write it like %s",
			s.Name, text.Count(len(s.Params), "argument"), len(args), s.SampleCall())
	}
	for i, param := range s.Params {
		if err := Check(param.Type, args[i]); err != nil {
			return fmt.Errorf("%s of %s: %w; write it like %s", param.Name, s.Name, err, s.SampleCall())
		}
	}
	return errors.New("the arguments cannot be read; write each as JSON")
}

func (s *Signature) exampleCall() Call { return s.SampleCalls()[0] }

// SampleCalls is a case that calls everything once.
func (s *Signature) SampleCalls() []Call {
	var calls []Call
	if s.IsClass() {
		calls = append(calls, s.SampleCall())
	}
	for _, method := range s.Callable() {
		calls = append(calls, method.SampleCall())
	}
	return calls
}

// SampleCall is a call with a small value for each parameter.
func (s *Signature) SampleCall() Call {
	call := Call{Method: s}
	for _, param := range s.Params {
		call.Args = append(call.Args, sampleOf(param.Type))
	}
	return call
}

// sampleOf is a small value of a type. Each array has one element.
func sampleOf(t Type) Value {
	switch {
	case t.Depth > 0:
		return []Value{sampleOf(t.Elem())}
	case t.Base.IsNode():
		return []Value{int64(1)}
	case t.Base == Bool:
		return true
	case t.Base == Map:
		return Entries{{Key: sampleOf(t.Of[0]), Value: sampleOf(t.Of[1])}}
	case t.Base == Tuple:
		var fields Fields
		for _, part := range t.Of {
			fields = append(fields, sampleOf(part))
		}
		return fields
	case t.Base == Maybe:
		return sampleOf(t.Of[0])
	case t.Base == String || t.Base == Char:
		return "a"
	case t.Base == Double:
		return 1.0
	default:
		return int64(1)
	}
}
