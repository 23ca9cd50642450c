package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"

	"gavel/internal/base/fault"
	"gavel/internal/base/text"
)

// Value is an int64, float64, bool, string, []Value, Fields or Entries. One that is absent is nil, as is a
// tree's missing child.
type Value = any

// Parse reads the JSON of one value of type t.
func Parse(t Type, data []byte) (Value, error) {
	if v, err := Read(t, bytes.NewReader(data), math.MaxInt); err == nil {
		return v, nil
	}
	return decode(t, data)
}

// Check is Parse for a caller that does not need the value.
func Check(t Type, data []byte) error {
	if Rewrite(io.Discard, t, bytes.NewReader(data)) == nil {
		return nil
	}
	_, err := decode(t, data)
	return err
}

// decode takes many times the memory that Read does, but can say what is wrong.
func decode(t Type, data []byte) (Value, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var raw any
	if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("a value of type %s is missing", t)
	} else if err != nil {
		return nil, fmt.Errorf("this is not JSON (%w)", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more follows the JSON value")
	}
	if t.Base == Char || t.Base.IsCompound() {
		return nil, fmt.Errorf("%s is not of type %s%s", text.Clip(string(bytes.TrimSpace(data)), 40), t, rulesOf(t))
	}
	return convert(t, raw)
}

// rulesOf is a clause on what a type demands beyond the form of its JSON, or "".
func rulesOf(t Type) string {
	var rules []string
	if t.Holds(Char) {
		rules = append(rules, "a char is one character of ASCII")
	}
	if t.Holds(Map) {
		rules = append(rules, "a map has each key once")
	}
	if rules == nil {
		return ""
	}
	return ", where " + strings.Join(rules, " and ")
}

func convert(t Type, raw any) (Value, error) {
	if t.Depth == 0 && t.Base.IsNode() {
		if nodes, err := Read(t, bytes.NewReader(Append(nil, raw)), math.MaxInt); err == nil {
			return nodes, nil
		}
	}
	switch raw := raw.(type) {
	case []any:
		for i := 0; t.Depth > 0 && i < len(raw); i++ {
			var err error
			if raw[i], err = convert(t.Elem(), raw[i]); err != nil {
				return nil, err
			}
		}
		if t.Depth > 0 {
			return raw, nil
		}
	case json.Number:
		if number, ok := convertNumber(t, string(raw)); ok {
			return number, nil
		}
	case bool:
		if t.Is(Bool) {
			return raw, nil
		}
	case string:
		if t.Is(String) {
			return raw, nil
		}
	}
	return nil, fmt.Errorf("%s is not of type %s", text.Clip(string(Append(nil, raw)), 40), t)
}

func convertNumber(t Type, literal string) (Value, bool) {
	if t.Is(Double) {
		number, err := strconv.ParseFloat(literal, 64)
		return number, err == nil
	}
	if t.Depth > 0 || t.Base != Int && t.Base != Long {
		return nil, false
	}
	number, err := strconv.ParseInt(literal, 10, 64)
	if err != nil {
		// Python's 7.0 and JavaScript's 1e3 are whole numbers too.
		if rough, err := strconv.ParseFloat(literal, 64); err != nil || math.Abs(rough) > 1e19 || len(literal) > 100 || rough != math.Trunc(rough) {
			return nil, false
		}
		exact, _, err := big.ParseFloat(literal, 10, 512, big.ToNearestEven)
		if err != nil {
			return nil, false
		}
		var accuracy big.Accuracy
		if number, accuracy = exact.Int64(); accuracy != big.Exact {
			return nil, false
		}
	}
	return number, t.Base == Long || number == int64(int32(number))
}

// LineError is a mistake on one line of a function's input.
type LineError struct {
	Line  int
	Cause error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Cause) }

// Place gives a *LineError its file. It returns any other error, or nil, as it is.
func Place(err error, file string) error {
	if mistake, ok := errors.AsType[*LineError](err); ok {
		return fault.Position{File: file, Line: mistake.Line}.Errorf("%w", mistake.Cause)
	}
	return err
}

// ParseArguments reads a test input: one JSON value for each parameter, a line each.
func (s *Signature) ParseArguments(data []byte) ([]Value, error) {
	var args []Value
	line := 0
	for row := range bytes.Lines(data) {
		if line++; len(bytes.TrimSpace(row)) == 0 {
			continue
		}
		if len(args) == len(s.Params) {
			return nil, &LineError{line, fmt.Errorf("%s takes %s, a line each; remove this line", s.Name, text.Count(len(s.Params), "value"))}
		}
		param := s.Params[len(args)]
		arg, err := Parse(param.Type, row)
		if err != nil {
			return nil, &LineError{line, fmt.Errorf("%s: %w; write each argument as JSON on one line", param.Name, err)}
		}
		args = append(args, arg)
	}
	if len(args) < len(s.Params) {
		return nil, &LineError{line + 1, fmt.Errorf("the value of %s is missing; write each argument on a line of its own", s.Params[len(args)].Name)}
	}
	return args, nil
}

// Append writes a value as compact JSON.
func Append(out []byte, v Value) []byte {
	switch v := v.(type) {
	case nil:
		return append(out, "null"...)
	case int64:
		return strconv.AppendInt(out, v, 10)
	case bool:
		return strconv.AppendBool(out, v)
	case string:
		if !strings.ContainsFunc(v, mayNeedEscape) {
			out = append(out, '"')
			out = append(out, v...)
			return append(out, '"')
		}
	case float64:
		start := len(out)
		format := byte('f')
		if size := math.Abs(v); size != 0 && (size < 1e-6 || size >= 1e21) {
			format = 'e'
		}
		// The point keeps it a double in languages that go by the spelling.
		if out = strconv.AppendFloat(out, v, format, -1, 64); !bytes.ContainsAny(out[start:], ".e") {
			out = append(out, ".0"...)
		}
		return out
	case json.RawMessage:
		return append(out, v...)
	case Entries:
		return v.append(out)
	case Fields:
		return Append(out, []Value(v))
	case []Value:
		out = append(out, '[')
		for i, item := range v {
			if i > 0 {
				out = append(out, ',')
			}
			out = Append(out, item)
		}
		return append(out, ']')
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // What was decoded can be encoded.
	return append(out, strings.TrimSuffix(encoded.String(), "\n")...)
}

func mayNeedEscape(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }

// AppendPlain writes a value in the form that drivers in compiled languages
// read, which needs no parser. Each scalar ends with a space. An array is its
// length and then its elements, a string its length in bytes and then those
// bytes, a bool 0 or 1, and a double its 64 bits as a signed integer.
func AppendPlain(out []byte, v Value) []byte {
	switch v := v.(type) {
	case int64:
		return append(strconv.AppendInt(out, v, 10), ' ')
	case float64:
		return AppendPlain(out, int64(math.Float64bits(v)))
	case bool:
		if v {
			return append(out, "1 "...)
		}
		return append(out, "0 "...)
	case string:
		return append(AppendPlain(out, int64(len(v))), v...)
	case []Value:
		out = AppendPlain(out, int64(len(v)))
		for _, item := range v {
			out = AppendPlain(out, item)
		}
	}
	return out
}

// AppendLengths writes only the lengths of a value's arrays, as AppendPlain would.
func AppendLengths(out []byte, v Value) []byte {
	if array, ok := v.([]Value); ok {
		out = AppendPlain(out, int64(len(array)))
		for _, item := range array {
			out = AppendLengths(out, item)
		}
	}
	return out
}
