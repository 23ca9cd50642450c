package program

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/base/content"
	"gavel/internal/judging/sandbox"
)

// WarmInputSize is the most that the fast path takes on one descriptor in a search. Beyond it, starting is no longer the main cost.
const WarmInputSize = 64 << 10

// A warmRequest is a run that a warm server can make: one whose descriptors are small inputs, outputs and texts.
type warmRequest struct {
	Run
	// key is the same for the runs that one server can make.
	key content.Digest
	// inputs holds the bytes of each descriptor that is read. The others are written.
	inputs map[int][]byte
	// slowdown lengthens the wait for an answer on a busy machine.
	slowdown float64
}

func newWarmRequest(p *Program, run Run, mostInput int64) (request warmRequest, isPlain bool) {
	needsOwnProcess := run.AtTerminal || run.Start != nil || run.Inspect != nil || run.HandedOver != nil || run.WindDown != nil
	if needsOwnProcess || p.Source.Language.WarmServer() == nil {
		return warmRequest{}, false
	}
	request = warmRequest{Run: run, inputs: map[int][]byte{}}
	var read []int
	for fd, file := range run.Files {
		if file == nil || isOutput(file) {
			continue
		}
		info, err := file.Stat()
		if err != nil || !info.Mode().IsRegular() || info.Size() > mostInput {
			return warmRequest{}, false
		}
		data := make([]byte, info.Size())
		if _, err := file.ReadAt(data, 0); err != nil {
			return warmRequest{}, false
		}
		request.inputs[fd] = data
		read = append(read, fd)
	}
	request.key = content.Key(p.id, run.Args, len(run.Files), read, run.Limits.Memory, run.MayReuseFork)
	return request, true
}

// isOutput reports a file that NewOutput has made.
func isOutput(file *os.File) bool {
	flags, err := unix.FcntlInt(file.Fd(), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_APPEND != 0
}

// A warmReply is what came of a request.
type warmReply struct {
	status int
	cpu    time.Duration
	// written holds the bytes of each descriptor that is not read.
	written   map[int][]byte
	collected map[string]string
}

// deliver fills a run's outputs as the program itself would have.
func (r warmReply) deliver(p *Program, run Run) (Outcome, error) {
	var err error
	texts := map[int]string{}
	for fd, written := range r.written {
		if file := run.Files[fd]; file != nil {
			_, writeErr := file.Write(written)
			err = errors.Join(err, writeErr)
		} else {
			texts[fd] = p.unit.Restore(Tail(string(written), KeptText))
		}
	}
	return Outcome{
		Usage:     sandbox.Usage{ExitCode: r.status, CPU: r.cpu},
		Stdout:    texts[1],
		Stderr:    texts[2],
		Collected: r.collected,
		Warm:      true,
	}, err
}
