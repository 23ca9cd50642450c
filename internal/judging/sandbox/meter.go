package sandbox

import (
	"os"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

// A Meter reads what a program has used while it still runs, for one that answers many requests.
// It serves one Command. The caller closes it.
type Meter struct {
	link   channel
	theirs *os.File
}

// A Reading is the sandbox's own account of a program, which the program cannot forge.
type Reading struct {
	// CPU is the time since it started. The other fields are about the time since the last reading.
	CPU time.Duration
	// Memory is the largest peak of any one process, and Tasks the most threads and processes at once.
	Memory unit.Bytes
	Tasks  int
	// OnlyComputed says that it changed no file, sent no signal, was refused nothing,
	// and started no process but for Limits.Forks. It is false where the level cannot tell.
	OnlyComputed bool
}

// NewMeter makes a meter.
func NewMeter() (*Meter, error) {
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	return &Meter{link: channel{fd: ours}, theirs: theirs}, nil
}

// Read fails once the helper has ended.
func (m *Meter) Read() (reading Reading, err error) {
	if err = m.link.send(true); err == nil {
		_, err = m.link.receive(&reading)
	}
	return reading, err
}

// Close frees the meter.
func (m *Meter) Close() {
	_ = unix.Close(m.link.fd)
	_ = m.theirs.Close() // Run has closed it, if there was one.
}

// serveMeter is the helper's end of a meter.
func serveMeter(fd int, p process) {
	defer unix.Close(fd)
	link := channel{fd: fd}
	for {
		if _, err := link.receive(new(bool)); err != nil || link.send(p.read()) != nil {
			return
		}
	}
}
