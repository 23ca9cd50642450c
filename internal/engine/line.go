package engine

import (
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"gavel/internal/sandbox"
)

// transcriptSize is how much of an interaction is recorded.
const transcriptSize = 16 << 10

// A line joins a submission to an interactor: up from the one, and down to it.
type line struct {
	up, down wire
	copying  sync.WaitGroup

	mu         sync.Mutex
	transcript strings.Builder
	// speaker is the mark of whoever has an unfinished line in the transcript.
	speaker string
}

// A wire is one direction of a line: a pipe, or two with a recorder between them.
type wire struct {
	reader, writer *os.File
	// fd is the reader's descriptor, which stays open until the line closes.
	fd      int
	copying *sync.WaitGroup
}

func newLine(recorded bool) (*line, error) {
	l := &line{}
	err := errors.Join(l.connect(&l.up, recorded, "> "), l.connect(&l.down, recorded, "< "))
	if err != nil {
		l.close()
	}
	return l, err
}

func (l *line) connect(w *wire, recorded bool, mark string) (err error) {
	if w.reader, w.writer, err = os.Pipe(); err != nil {
		return err
	}
	w.fd, w.copying = int(w.reader.Fd()), &l.copying
	if !recorded {
		return nil
	}
	tap, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	onward := w.writer
	w.writer = writer
	l.copying.Go(func() {
		defer tap.Close()
		defer onward.Close()
		_, _ = io.Copy(io.MultiWriter(recorder{l, mark}, onward), tap) // It fails only when the line closes.
	})
	return nil
}

// end lets the reading side see the end of its input.
func (w *wire) end() { _ = w.writer.Close() }

// discard reads on for a side that has ended, so that the other never blocks.
func (w *wire) discard() { w.copying.Go(func() { _, _ = io.Copy(io.Discard, w.reader) }) }

func (w *wire) pending() int { return sandbox.Pending(w.fd) }

// close returns the transcript. Both programs must have ended.
func (l *line) close() string {
	l.up.end()
	l.down.end()
	l.copying.Wait()
	_, _ = l.up.reader.Close(), l.down.reader.Close()
	return l.transcript.String()
}

type recorder struct {
	*line
	mark string
}

func (r recorder) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	room := max(0, transcriptSize-r.transcript.Len())
	for part := range strings.Lines(string(data[:min(len(data), room)])) {
		if r.speaker != r.mark {
			if r.speaker != "" {
				r.transcript.WriteByte('\n')
			}
			r.transcript.WriteString(r.mark)
		}
		r.transcript.WriteString(part)
		if r.speaker = r.mark; strings.HasSuffix(part, "\n") {
			r.speaker = ""
		}
	}
	return len(data), nil
}
