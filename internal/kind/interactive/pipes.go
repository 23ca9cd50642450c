package interactive

import (
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"gavel/internal/judging/runner"
	"gavel/internal/judging/sandbox"
)

// pipes join a submission to an interactor.
type pipes struct {
	toInteractor pipe
	toSubmission pipe
	copying      sync.WaitGroup
	transcript   transcript
}

// A pipe is one direction of an interaction. If that is recorded, it is really two, with the judge between them.
type pipe struct {
	reader *os.File
	writer *os.File
	// fd is the reader's descriptor, which stays open until the pipes close.
	fd      int
	copying *sync.WaitGroup
}

// newPipes makes the pipes. A listener, if not nil, gets all that the submission writes.
func newPipes(recorded bool, listener io.Writer) (*pipes, error) {
	p := &pipes{}
	err := errors.Join(p.toInteractor.open(&p.copying), p.toSubmission.open(&p.copying))
	if err == nil && recorded {
		err = errors.Join(
			p.toInteractor.tap(speaker{transcript: &p.transcript, mark: "> "}),
			p.toSubmission.tap(speaker{transcript: &p.transcript, mark: "< "}),
		)
	}
	if err == nil && listener != nil {
		err = p.toInteractor.tap(listener)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// close returns the transcript. Both programs must have ended.
func (p *pipes) close() string {
	p.toInteractor.end()
	p.toSubmission.end()
	p.copying.Wait()
	_ = p.toInteractor.reader.Close()
	_ = p.toSubmission.reader.Close()
	return p.transcript.text.String()
}

func (p *pipe) open(copying *sync.WaitGroup) (err error) {
	p.reader, p.writer, err = os.Pipe()
	if err != nil {
		return err
	}
	p.fd = int(p.reader.Fd())
	p.copying = copying
	return nil
}

// tap has all that is written to the pipe pass through a recorder.
func (p *pipe) tap(recorder io.Writer) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	onward := p.writer
	p.writer = writer
	p.copying.Go(func() {
		defer reader.Close()
		defer onward.Close()
		_, _ = io.Copy(io.MultiWriter(recorder, onward), reader) // It fails only when the pipes close.
	})
	return nil
}

// end lets the reading side see the end of its input.
func (p *pipe) end() { _ = p.writer.Close() }

// discard reads on for a side that has ended, so that the other never blocks.
func (p *pipe) discard() {
	p.copying.Go(func() { _, _ = io.Copy(io.Discard, p.reader) })
}

// pending counts the bytes that were written and not yet read.
func (p *pipe) pending() int { return sandbox.Pending(p.fd) }

// A transcript is the start of an interaction, with a mark before each line for who wrote it.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
	// unfinished is the mark of the last line, if that has not ended.
	unfinished string
}

// A speaker writes one side's words into a transcript.
type speaker struct {
	transcript *transcript
	mark       string
}

func (s speaker) Write(data []byte) (int, error) {
	t := s.transcript
	t.mu.Lock()
	defer t.mu.Unlock()
	room := max(0, runner.TranscriptSize-t.text.Len())
	for part := range strings.Lines(string(data[:min(len(data), room)])) {
		if t.unfinished != s.mark {
			if t.unfinished != "" {
				t.text.WriteByte('\n')
			}
			t.text.WriteString(s.mark)
		}
		t.text.WriteString(part)
		t.unfinished = s.mark
		if strings.HasSuffix(part, "\n") {
			t.unfinished = ""
		}
	}
	return len(data), nil
}
