package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"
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

// sniffSize is how much of a stream decides its encoding.
const sniffSize = 256 << 10

var sniffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, sniffSize) }}

// Tidy copies a test file from src to dst as a clean editor would have saved it.
func Tidy(dst io.Writer, src io.Reader, level Tidiness) error {
	if level == Verbatim {
		_, err := io.Copy(dst, src)
		return err
	}
	in, _ := sniffers.Get().(*bufio.Reader)
	defer sniffers.Put(in)
	in.Reset(src)
	head, err := in.Peek(sniffSize)
	t := tidier{dst: dst, level: level}
	if errors.Is(err, io.EOF) {
		return t.finish(t.write(Decode(head)))
	}
	if err != nil {
		return err
	}
	// A character may be cut in two at the end of head.
	if cut := bytes.LastIndexAny(head, " \n"); cut > 0 {
		head = head[:cut]
	}
	rest := in
	if enc := detect(head); enc != nil {
		rest = bufio.NewReaderSize(enc.NewDecoder().Reader(in), sniffSize)
	}
	if start, _ := rest.Peek(len(bom)); string(start) == bom {
		_, _ = rest.Discard(len(bom))
	}
	for {
		chunk, err := rest.Peek(sniffSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if werr := t.write(chunk); werr != nil || err != nil {
			return t.finish(werr)
		}
		_, _ = rest.Discard(len(chunk))
	}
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
