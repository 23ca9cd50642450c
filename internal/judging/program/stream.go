package program

import (
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"gavel/internal/base/content"
	"gavel/internal/base/text"
	"gavel/internal/judging/sandbox"
)

// NewInput copies data into a file that a program can read and never change.
func NewInput(data content.Source) (*os.File, error) {
	file, err := sandbox.NewStream()
	if err != nil {
		return nil, err
	}
	if err := fillAndSeal(file, data); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func fillAndSeal(file *os.File, data content.Source) error {
	if err := data(file); err != nil {
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return sandbox.Seal(file)
}

// Output is a file that a program writes to. The caller closes it.
type Output struct{ *os.File }

// NewOutput makes an empty Output.
func NewOutput() (Output, error) {
	file, err := sandbox.NewStream()
	if err != nil {
		return Output{}, err
	}
	// Appending keeps the order of a program that also writes through /dev/stdout.
	if _, err := unix.FcntlInt(file.Fd(), unix.F_SETFL, unix.O_APPEND); err != nil {
		return Output{}, errors.Join(err, file.Close())
	}
	return Output{File: file}, nil
}

// Reader reads what was written, from the start.
func (o Output) Reader() io.Reader { return io.NewSectionReader(o.File, 0, 1<<62) }

// Source is what was written. It works until the Output is closed.
func (o Output) Source() content.Source { return content.Section(o.File, 1<<62) }

// Head is the start of what was written.
func (o Output) Head(limit int) string {
	data, _ := io.ReadAll(io.LimitReader(o.Reader(), int64(limit)+4))
	return text.Clip(string(data), limit)
}

// A drain is a pipe for text that must have no effect on a verdict, however
// much of it there is. Only its end is kept.
type drain struct {
	writer *os.File
	done   chan string
}

// KeptText is how much of the end of such text is kept.
// It holds a whole JVM stack trace, whose first line names the error.
const KeptText = 128 << 10

func newDrain() (*drain, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	d := &drain{writer: writer, done: make(chan string, 1)}
	go func() {
		defer reader.Close()
		d.done <- readEnd(reader)
	}()
	return d, nil
}

// readEnd reads all that there is, and keeps at least the last KeptText bytes.
func readEnd(reader io.Reader) string {
	kept := make([]byte, 0, 512)
	for {
		if len(kept) == cap(kept) {
			end := kept[max(0, len(kept)-KeptText):]
			capacity := min(4*len(kept), 2*KeptText)
			kept = append(make([]byte, 0, capacity), end...)
		}
		n, err := reader.Read(kept[len(kept):cap(kept)])
		kept = kept[:len(kept)+n]
		if err != nil {
			return string(kept)
		}
	}
}

// finish returns the text, once the program has ended.
func (d *drain) finish() string {
	_ = d.writer.Close()
	return <-d.done
}

// drains are one run's drains, by descriptor.
type drains map[int]*drain

// finish returns each descriptor's text, once the program has ended.
func (all drains) finish() map[int]string {
	texts := map[int]string{}
	for fd, d := range all {
		texts[fd] = d.finish()
	}
	return texts
}

// Tail shortens a long message to about its last limit bytes, in whole lines where it can.
func Tail(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	s = s[len(s)-limit:]
	if _, rest, found := strings.Cut(s, "\n"); found && rest != "" {
		return "…\n" + rest
	}
	return "…" + strings.ToValidUTF8(s, "")
}
