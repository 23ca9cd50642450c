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

// Tidy copies a test file from src to dst as a clean editor would have saved it.
// ASCII, which large test files are, reads the same in any encoding, and is streamed. The rest is decoded whole.
func (e Encoding) Tidy(dst io.Writer, src io.Reader, level Tidiness) error {
	if level == Verbatim {
		_, err := io.Copy(dst, src)
		return err
	}
	chunk, _ := chunks.Get().(*[chunkSize]byte)
	defer chunks.Put(chunk)
	t := tidier{dst: dst, level: level}
	decode, lines := e.Decode, 0
	for {
		n, err := io.ReadFull(src, chunk[:])
		if err == nil && isPlainASCII(chunk[:]) {
			if err := t.write(chunk[:]); err != nil {
				return err
			}
			decode, lines = e.toUTF8, lines+bytes.Count(chunk[:], []byte("\n"))
			continue
		}
		rest := bytes.NewBuffer(chunk[:n:n])
		if err == nil {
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

func isPlainASCII(data []byte) bool {
	var all byte
	for _, b := range data {
		all |= b
	}
	return all < utf8.RuneSelf && !needsEncoding(data[:2])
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
