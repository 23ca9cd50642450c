package value

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
)

// The ways in which a stream can fail to be the value that is asked for.
var (
	ErrMismatch = errors.New("the text is not one value of the type")
	ErrTooLarge = errors.New("the value is too large")
)

const (
	// itemSize is what Size counts for an array or a scalar. It covers the digits of any usual number.
	itemSize = 32
	// escapeSize is the most that JSON spends on one byte of a string.
	escapeSize = len(`\u0000`)
)

// Size is about the most room, in bytes, that reading a value equal to v can take.
func Size(v Value) int {
	size := itemSize
	switch v := v.(type) {
	case string:
		size += escapeSize * len(v)
	case []Value, Fields, Entries:
		for _, item := range Items(v) {
			size += Size(item)
		}
	}
	return size
}

// Read reads the JSON of one value of type t. It gives up once that takes more room than it is given.
func Read(t Type, r io.Reader, room int) (Value, error) {
	s := scanner{in: bufio.NewReader(r), room: room}
	v, err := s.value(t)
	if err != nil {
		return nil, err
	}
	return v, s.end()
}

// Rewrite copies one value of type t as a line, in Append's spelling. It holds only one scalar or map at a time.
func Rewrite(w io.Writer, t Type, r io.Reader) error {
	s := scanner{in: bufio.NewReader(r), room: math.MaxInt}
	out := bufio.NewWriter(w)
	if err := s.rewrite(out, t); err != nil {
		return err
	}
	_ = out.WriteByte('\n') // Flush reports any failure.
	return errors.Join(s.end(), out.Flush())
}

// A scanner reads JSON whose type is known.
type scanner struct {
	in    *bufio.Reader
	room  int
	token []byte
	line  bytes.Reader
}

// restart has the scanner read one line.
func (s *scanner) restart(line []byte, room int) {
	s.line.Reset(line)
	s.reset(&s.line, room)
}

// reset keeps the scanner's buffer, which many short lines would otherwise each cost.
func (s *scanner) reset(r io.Reader, room int) {
	s.room = room
	if s.in == nil {
		s.in = bufio.NewReader(r)
	}
	s.in.Reset(r)
}

// expect reads one byte of punctuation.
func (s *scanner) expect(wanted byte) error {
	if b, err := s.next(); err != nil || b != wanted {
		return mismatch(err)
	}
	return nil
}

func (s *scanner) value(t Type) (Value, error) {
	if s.room -= itemSize; s.room < 0 {
		return nil, ErrTooLarge
	}
	if t.Depth == 0 && t.Base.IsNode() {
		items := []Value{}
		err := s.nodes(t.Base, func(item Value) { items = append(items, item) })
		return items, err
	}
	if t.Depth == 0 && t.Base.IsCompound() {
		return s.compound(t)
	}
	if t.Depth == 0 {
		if err := s.readToken(); err != nil {
			return nil, err
		}
		return s.scalar(t)
	}
	array := []Value{}
	err := s.elements(func(int) error {
		item, err := s.value(t.Elem())
		array = append(array, item)
		return err
	})
	return array, err
}

// rewrite may ignore a failed write, since out fails again on each later one.
func (s *scanner) rewrite(out *bufio.Writer, t Type) error {
	if t.Depth == 0 && t.Base.IsNode() {
		return s.rewriteNodes(out, t.Base)
	}
	if t.Depth == 0 && t.Base.IsCompound() {
		return s.rewriteCompound(out, t)
	}
	if t.Depth == 0 {
		return s.rewriteScalar(out, t)
	}
	_ = out.WriteByte('[')
	err := s.elements(func(i int) error {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		return s.rewrite(out, t.Elem())
	})
	_ = out.WriteByte(']')
	return err
}

func (s *scanner) rewriteNodes(out *bufio.Writer, base Base) error {
	_ = out.WriteByte('[')
	separator := ""
	err := s.nodes(base, func(item Value) {
		_, _ = out.Write(Append(append(out.AvailableBuffer(), separator...), item))
		separator = ","
	})
	_ = out.WriteByte(']')
	return err
}

func (s *scanner) rewriteScalar(out *bufio.Writer, t Type) error {
	if err := s.readToken(); err != nil {
		return err
	}
	// So few digits fit any integer type, and are already spelt as they should be.
	const fewDigits = 9
	if (t.Base == Int || t.Base == Long) && len(s.token) <= fewDigits && isPlainInteger(s.token) {
		_, err := out.Write(s.token)
		return err
	}
	v, err := s.scalar(t)
	if err == nil {
		_, err = out.Write(Append(out.AvailableBuffer(), v))
	}
	return err
}

// elements reads an array's punctuation, and has read take each element.
func (s *scanner) elements(read func(i int) error) error { return s.between('[', ']', read) }

// between reads two brackets and the commas between them, and has read take each item.
func (s *scanner) between(opening, closing byte, read func(i int) error) error {
	if err := s.expect(opening); err != nil {
		return err
	}
	if b, err := s.next(); err != nil {
		return mismatch(err)
	} else if b == closing {
		return nil
	}
	_ = s.in.UnreadByte() // One was just read.
	for i := 0; ; i++ {
		if err := read(i); err != nil {
			return err
		}
		switch b, err := s.next(); {
		case err == nil && b == closing:
			return nil
		case err != nil || b != ',':
			return mismatch(err)
		}
	}
}

// scalar makes a value of the token.
func (s *scanner) scalar(t Type) (Value, error) {
	switch t.Base {
	case String:
		return s.text()
	case Char:
		v, err := s.text()
		if word, _ := v.(string); IsChar(word) {
			return v, err
		}
	case Bool:
		if word := string(s.token); word == "true" || word == "false" {
			return word == "true", nil
		}
	default:
		if isPlainInteger(s.token) || json.Valid(s.token) {
			if number, ok := convertNumber(t, string(s.token)); ok {
				return number, nil
			}
		}
	}
	return nil, ErrMismatch
}

// text makes a string of the token.
func (s *scanner) text() (Value, error) {
	if s.token[0] != '"' {
		return nil, ErrMismatch
	}
	inside := s.token[1 : len(s.token)-1]
	s.room -= max(0, len(s.token)-itemSize)
	if !bytes.ContainsFunc(inside, mayNeedEscape) {
		return string(inside), nil
	}
	var decoded string
	if json.Unmarshal(s.token, &decoded) != nil {
		return nil, ErrMismatch
	}
	return decoded, nil
}

// readToken reads a string with its quotes, or else a word.
func (s *scanner) readToken() error {
	first, err := s.next()
	if err != nil {
		return mismatch(err)
	}
	s.token = append(s.token[:0], first)
	quoted := first == '"'
	for escaped := false; len(s.token)-itemSize <= s.room; {
		b, err := s.in.ReadByte()
		switch {
		case !quoted && errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return mismatch(err)
		case !quoted && (b == ',' || b == ']' || b == '}' || b == '=' || isSpace(b)):
			return s.in.UnreadByte()
		}
		s.token = append(s.token, b)
		if quoted && b == '"' && !escaped {
			return nil
		}
		escaped = b == '\\' && !escaped
	}
	return ErrTooLarge
}

// next reads the first byte that is not white space.
func (s *scanner) next() (byte, error) {
	for {
		if b, err := s.in.ReadByte(); err != nil || !isSpace(b) {
			return b, err
		}
	}
}

// end fails if anything but white space is left.
func (s *scanner) end() error {
	if _, err := s.next(); !errors.Is(err, io.EOF) {
		return mismatch(err)
	}
	return nil
}

// mismatch is the error for an unwanted byte or an early end, unless the reading itself failed.
func mismatch(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return ErrMismatch
	}
	return err
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\t' || b == '\r' }

// isPlainInteger reports an integer in Append's spelling. That spares most numbers the general check of their syntax.
func isPlainInteger(token []byte) bool {
	digits := bytes.TrimPrefix(token, []byte("-"))
	for _, b := range digits {
		if b < '0' || b > '9' {
			return false
		}
	}
	return len(digits) > 0 && (len(token) == 1 || digits[0] != '0')
}
