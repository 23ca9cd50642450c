package value

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
)

// Fields is the value of a tuple with a type for each place.
type Fields []Value

// Entries is the value of a map, in the order of its keys.
type Entries []Entry

// An Entry is a key, which is an int64 or a string, and its value.
type Entry struct{ Key, Value Value }

// Pairs lists each entry as an array of its key and its value.
func (e Entries) Pairs() []Value {
	pairs := make([]Value, len(e))
	for i, entry := range e {
		pairs[i] = []Value{entry.Key, entry.Value}
	}
	return pairs
}

// Sort puts the entries in the order of their keys.
func (e Entries) Sort() {
	slices.SortFunc(e, func(a, b Entry) int {
		if number, ok := a.Key.(int64); ok {
			other, _ := b.Key.(int64)
			return cmp.Compare(number, other)
		}
		word, _ := a.Key.(string)
		other, _ := b.Key.(string)
		return cmp.Compare(word, other)
	})
}

func (e Entries) append(out []byte) []byte {
	out = append(out, '{')
	for i, entry := range e {
		if i > 0 {
			out = append(out, ',')
		}
		key := entry.Key
		if number, ok := key.(int64); ok {
			key = strconv.FormatInt(number, 10)
		}
		out = Append(append(Append(out, key), ':'), entry.Value)
	}
	return append(out, '}')
}

// compound reads a map, a tuple or a value that may be absent.
func (s *scanner) compound(t Type) (Value, error) {
	switch t.Base {
	case Map:
		return s.entries(t, func() (Value, error) { return s.value(t.Of[1]) })
	case Tuple:
		fields := make(Fields, len(t.Of))
		return fields, s.fields(t, func(i int) (err error) {
			fields[i], err = s.value(t.Of[i])
			return err
		})
	default:
		if absent, err := s.skipNull(); absent || err != nil {
			return nil, err
		}
		return s.value(t.Of[0])
	}
}

// rewriteCompound holds a map's text until its end, so that equal maps are spelt alike.
func (s *scanner) rewriteCompound(out *bufio.Writer, t Type) error {
	switch t.Base {
	case Map:
		var spelt bytes.Buffer
		buffered := bufio.NewWriterSize(&spelt, itemSize)
		entries, err := s.entries(t, func() (Value, error) {
			spelt.Reset()
			err := s.rewrite(buffered, t.Of[1])
			_ = buffered.Flush() // A buffer takes any write.
			return json.RawMessage(bytes.Clone(spelt.Bytes())), err
		})
		_, _ = out.Write(entries.append(out.AvailableBuffer()))
		return err
	case Tuple:
		before := byte('[')
		err := s.fields(t, func(i int) error {
			_ = out.WriteByte(before)
			before = ','
			return s.rewrite(out, t.Of[i])
		})
		_ = out.WriteByte(']')
		return err
	default:
		if absent, err := s.skipNull(); absent || err != nil {
			_, _ = out.WriteString("null")
			return err
		}
		return s.rewrite(out, t.Of[0])
	}
}

// fields reads a tuple's punctuation, and has read take each field.
func (s *scanner) fields(t Type, read func(i int) error) error {
	count := 0
	err := s.elements(func(i int) error {
		if count++; count > len(t.Of) {
			return ErrMismatch
		}
		return read(i)
	})
	if err == nil && count < len(t.Of) {
		return ErrMismatch
	}
	return err
}

// entries reads a map, and has read take each value. No key may come twice.
func (s *scanner) entries(t Type, read func() (Value, error)) (Entries, error) {
	entries := Entries{}
	seen := map[Value]bool{}
	err := s.between('{', '}', func(int) error {
		key, err := s.key(t.Of[0])
		if err != nil || seen[key] {
			return mismatch(err)
		}
		seen[key] = true
		v, err := read()
		entries = append(entries, Entry{Key: key, Value: v})
		return err
	})
	entries.Sort()
	return entries, err
}

// key reads up to an entry's value. JSON makes a string of every key, so a driver writes 1=2 for "1":2,
// and a key of the wrong type shows.
func (s *scanner) key(t Type) (Value, error) {
	s.room -= itemSize
	if err := s.readToken(); err != nil {
		return nil, err
	}
	separator, err := s.next()
	isJSON := separator == ':' && s.token[0] == '"'
	if err != nil || separator != '=' && !isJSON {
		return nil, mismatch(err)
	}
	if isJSON && t.Base.IsNumber() {
		if s.token = s.token[1 : len(s.token)-1]; !isPlainInteger(s.token) {
			return nil, ErrMismatch
		}
	}
	return s.scalar(t)
}

// skipNull reads a null, if one comes next.
func (s *scanner) skipNull() (found bool, err error) {
	first, err := s.next()
	if err != nil {
		return false, mismatch(err)
	}
	_ = s.in.UnreadByte() // One was just read.
	if first != 'n' {
		return false, nil
	}
	if err := s.readToken(); err != nil || !s.isNull() {
		return false, mismatch(err)
	}
	return true, nil
}
