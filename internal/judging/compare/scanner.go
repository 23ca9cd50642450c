package compare

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

const (
	bufferSize = 128 << 10
	// pieceSize is the most of one token that is compared at a time.
	pieceSize = bufferSize / 4
)

var isSpace = [256]bool{' ': true, '\t': true, '\n': true, '\v': true, '\f': true, '\r': true}

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// A scanner reads a stream through a fixed window, and counts its lines.
type scanner struct {
	source io.Reader
	buffer *[bufferSize]byte
	window []byte
	line   int
	ended  bool
	err    error
}

func newScanner(source io.Reader) *scanner {
	buffer, _ := buffers.Get().(*[bufferSize]byte)
	return &scanner{source: source, buffer: buffer, line: 1}
}

func (s *scanner) release() { buffers.Put(s.buffer) }

// fill makes the window longer than a piece, unless the stream ends first.
func (s *scanner) fill() {
	if len(s.window) <= pieceSize && !s.ended {
		s.refill()
	}
}

func (s *scanner) refill() {
	kept := copy(s.buffer[:], s.window)
	n, err := io.ReadFull(s.source, s.buffer[kept:])
	s.window, s.ended = s.buffer[:kept+n], err != nil
	// A source's own unexpected end, such as a cut gzip file, arrives wrapped.
	if errors.Unwrap(err) != nil || !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		s.err = err
	}
}

func (s *scanner) skip(n int) {
	s.line += bytes.Count(s.window[:n], []byte{'\n'})
	s.window = s.window[n:]
}

func (s *scanner) skipSpace() {
	for s.fill(); len(s.window) > 0 && isSpace[s.window[0]]; s.fill() {
		if s.window[0] == '\n' {
			s.line++
		}
		s.window = s.window[1:]
	}
}

// piece takes the rest of the current token, or pieceSize bytes of it. The
// result is valid until the next call.
func (s *scanner) piece() []byte {
	s.fill()
	n, most := 0, min(len(s.window), pieceSize)
	for n < most && !isSpace[s.window[n]] {
		n++
	}
	piece := s.window[:n]
	s.window = s.window[n:]
	return piece
}

// nextLine appends a line to into, without the blanks at its end.
func (s *scanner) nextLine(into []byte) (line []byte, ok bool) {
	for s.fill(); len(s.window) > 0; s.fill() {
		part, rest, found := bytes.Cut(s.window, []byte{'\n'})
		into, s.window, ok = append(into, part...), rest, true
		if found {
			s.line++
			break
		}
	}
	return bytes.TrimRight(into, " \t\r"), ok
}
