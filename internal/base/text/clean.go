package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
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
func (e Encoding) Tidy(dst io.Writer, src io.Reader, level Tidiness) error {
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
		return t.finish(t.write(e.Decode(head)))
	}
	if err != nil {
		return err
	}
	enc, err := e.chooseForStream(in, t.write)
	if err != nil {
		return err
	}
	rest := in
	if enc != nil {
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

// chooseForStream is choose for a long file. It may consume the ASCII at the file's start, which it gives to pass.
func (e Encoding) chooseForStream(in *bufio.Reader, pass func([]byte) error) (encoding.Encoding, error) {
	head, err := in.Peek(sniffSize)
	if e == "" {
		// A character may be cut in two at the end of head.
		if cut := bytes.LastIndexAny(head, " \n"); cut > 0 {
			head = head[:cut]
		}
		return detect(head), err
	}
	if utf16 := detectUTF16(head); utf16 != nil {
		return utf16, err
	}
	// ASCII reads the same either way, so the choice waits for the first other byte.
	for err == nil && head[0] < utf8.RuneSelf {
		ascii := head
		if end := slices.IndexFunc(head, func(b byte) bool { return b >= utf8.RuneSelf }); end >= 0 {
			ascii = head[:end]
		}
		if err := pass(ascii); err != nil {
			return nil, err
		}
		_, _ = in.Discard(len(ascii))
		head, err = in.Peek(sniffSize)
	}
	if err == nil {
		head = withoutLastRune(head)
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	var chosen encoding.Encoding
	if !utf8.Valid(head) {
		chosen = e.lookUp()
	}
	return chosen, nil
}

// withoutLastRune drops the character of UTF-8 that the end of a full buffer may have cut in two.
func withoutLastRune(head []byte) []byte {
	end := len(head) - 1
	for end > len(head)-utf8.UTFMax && !utf8.RuneStart(head[end]) {
		end--
	}
	return head[:end]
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
