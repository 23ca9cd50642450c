package text

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync"
	"unicode/utf8"
)

// Tidiness says how much of a test file's form is the editor's and not the author's.
type Tidiness int

const (
	// Verbatim keeps every byte.
	Verbatim Tidiness = iota
	// LineEnds gives UTF-8 with LF line ends and no byte-order mark.
	LineEnds
	// Blanks also drops blanks at the end of each line and empty lines at the
	// end of the file, and ends the last line.
	Blanks
)

const chunkSize = 256 << 10

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// Tidy copies a test file from src to dst as a clean editor would have saved it. UTF-8 is streamed, and any other
// encoding is decoded whole. So once a whole chunk is UTF-8 and more than ASCII, the rest must be UTF-8 too.
func (e Encoding) Tidy(dst io.Writer, src io.Reader, level Tidiness) error {
	if level == Verbatim {
		_, err := io.Copy(dst, src)
		return err
	}
	chunk, _ := chunks.Get().(*[chunkSize]byte)
	defer chunks.Put(chunk)
	t := tidier{dst: dst, level: level}
	decode, lines, carried, isUTF8 := e.Decode, 0, 0, false
	for isFirst := true; ; isFirst = false {
		n, err := io.ReadFull(src, chunk[carried:])
		n += carried
		if whole := wholeRunes(chunk[:n]); err == nil && utf8.Valid(whole) && (!isFirst || startsStream(whole)) {
			size := len(whole)
			if isFirst {
				whole = bytes.TrimPrefix(whole, []byte("\uFEFF"))
			}
			if err := t.write(whole); err != nil {
				return err
			}
			decode, lines = e.toUTF8, lines+bytes.Count(whole, []byte("\n"))
			if isUTF8 = isUTF8 || !isASCII(chunk[:size]); isUTF8 {
				decode = requireUTF8
			}
			carried = copy(chunk[:], chunk[size:n])
			continue
		}
		rest := bytes.NewBuffer(chunk[:n:n])
		if err == nil && !isUTF8 {
			_, err = rest.ReadFrom(src)
		}
		if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF { //nolint:errorlint // One that is wrapped is a damaged file's.
			return err
		}
		decoded, err := decode(rest.Bytes())
		if mistake, is := errors.AsType[NotUnicode](err); is {
			return NotUnicode{Line: lines + mistake.Line}
		}
		return t.finish(cmp.Or(err, t.write(decoded)))
	}
}

// wholeRunes is data without a last character that is cut short.
func wholeRunes(data []byte) []byte {
	for end := len(data) - 1; end >= max(0, len(data)-utf8.UTFMax); end-- {
		if utf8.RuneStart(data[end]) && !utf8.FullRune(data[end:]) {
			return data[:end]
		}
	}
	return data
}

// startsStream reports whether a file's first chunk, which is valid UTF-8, can be tidied without the rest.
// It cannot if it is UTF-16, or if its lines may end in CR alone.
func startsStream(chunk []byte) bool {
	mayEndInCR := !bytes.Contains(chunk, []byte("\n")) && bytes.Contains(chunk, []byte("\r"))
	return !bytes.Contains(chunk[:2], []byte{0}) && (!mayEndInCR || isASCII(chunk))
}

func isASCII(data []byte) bool {
	var all byte
	for _, b := range data {
		all |= b
	}
	return all < utf8.RuneSelf
}

// A tidier holds white space back until it knows whether text follows it.
type tidier struct {
	dst      io.Writer
	level    Tidiness
	newlines int
	blanks   []byte
	started  bool
	out      []byte
}

func (t *tidier) write(chunk []byte) error {
	droppable := "\r"
	if t.level == Blanks {
		droppable = " \t\r"
	}
	t.out = t.out[:0]
	for line := range bytes.Lines(chunk) {
		line, ended := bytes.CutSuffix(line, []byte("\n"))
		body := line
		if n := len(line); n > 0 && line[n-1] <= ' ' {
			body = bytes.TrimRight(line, droppable)
		}
		if len(body) > 0 {
			t.release()
			t.out = append(t.out, body...)
			t.started = true
		}
		if ended {
			t.blanks = t.blanks[:0]
			t.newlines++
		} else {
			t.blanks = append(t.blanks, line[len(body):]...)
		}
	}
	_, err := t.dst.Write(t.out)
	return err
}

func (t *tidier) release() {
	for ; t.newlines > 0; t.newlines-- {
		t.out = append(t.out, '\n')
	}
	t.out = append(t.out, t.blanks...)
	t.blanks = t.blanks[:0]
}

func (t *tidier) finish(err error) error {
	if err != nil {
		return err
	}
	t.out = t.out[:0]
	if t.level == LineEnds {
		t.release()
	} else if t.started {
		t.out = append(t.out, '\n')
	}
	_, err = t.dst.Write(t.out)
	return err
}
