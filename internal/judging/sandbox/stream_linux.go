package sandbox

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// NewStream makes a nameless file for a program's input or output. Unlike a
// pipe, it never makes a program wait for the judge.
func NewStream() (*os.File, error) {
	fd, err := unix.MemfdCreate("stream", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, fmt.Errorf("memfd_create: %w", err)
	}
	return os.NewFile(uintptr(fd), "stream"), nil
}

// Seal makes a stream unchangeable, also for a program that opens it again as /dev/stdin.
func Seal(stream *os.File) error {
	_, err := unix.FcntlInt(stream.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_WRITE|unix.F_SEAL_GROW|unix.F_SEAL_SHRINK|unix.F_SEAL_SEAL)
	return err
}

// CanReopen says that Reopen works.
const CanReopen = true

// Reopen opens a sealed stream again, for reading from its start.
func Reopen(stream *os.File) (*os.File, error) {
	return os.Open(fmt.Sprint("/proc/self/fd/", stream.Fd()))
}
