package sandbox

import (
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

// A Meter reads what a program has used while it still runs, for one that answers many requests.
// It serves one Command. The caller releases it.
type Meter struct {
	mu     sync.Mutex
	link   channel
	theirs *os.File
}

// A Reading is the sandbox's own account of a program, which the program cannot forge.
type Reading struct {
	// CPU is the time since it started. The other fields are about the time since the last reading.
	CPU time.Duration
	// Memory is the peak of the first process or, with Limits.Forks, of the forks that have ended.
	// Tasks is the most threads and processes at once.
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
	m.mu.Lock()
	defer m.mu.Unlock()
	if err = m.link.send(true); err == nil {
		_, err = m.link.receive(&reading)
	}
	return reading, err
}

// Close kills the program and, unlike the end of its context, leaves the box fit for use. It may be called at any time.
func (m *Meter) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	_ = unix.Close(m.link.fd)
	m.link.fd = -1
}

// Release frees a meter whose command has ended, or will never run.
func (m *Meter) Release() {
	m.Close()
	_ = m.theirs.Close() // Run has closed it, if it got so far.
}

// serveMeter is the helper's end of a meter.
func serveMeter(fd int, p process) {
	defer unix.Close(fd)
	defer p.kill()
	link := channel{fd: fd}
	for {
		if _, err := link.receive(new(bool)); err != nil || link.send(p.read()) != nil {
			return
		}
	}
}
