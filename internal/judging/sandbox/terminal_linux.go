package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

const (
	// keyEnd hands over what was typed since the last newline. With nothing typed, it is the end of the input.
	keyEnd = 0x04
	// keyLiteral makes the next key an ordinary byte.
	keyLiteral = 0x16
	// longestPiece is how much is typed at once. A terminal drops what a line has beyond 4095 bytes.
	longestPiece = 2000
	// mostEnds is how often a program is given the end of its input. Each time costs the judge more than the
	// program, so one that asks for ever would take many times its limit to use that up.
	mostEnds = 10_000
)

// openTerminal makes a pseudo-terminal. It returns the master, and the slave once for input and once for output,
// so that a program which makes one of them non-blocking leaves the other as it is.
func (b *Box) openTerminal() (ends []*os.File, err error) {
	if b.pool.untraced {
		return nil, errors.New("it takes ptrace to see a program wait for input, and this machine refuses that")
	}
	defer func() {
		if err != nil {
			closeAll(ends)
		}
	}()
	master, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("opening /dev/ptmx: %w; mount devpts on /dev/pts", err)
	}
	ends = append(ends, os.NewFile(uintptr(master), "terminal"))
	if err := unix.IoctlSetPointerInt(master, unix.TIOCSPTLCK, 0); err != nil {
		return ends, err
	}
	for range 2 {
		const flags = unix.O_RDWR | unix.O_NOCTTY | unix.O_CLOEXEC
		slave, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(master), unix.TIOCGPTPEER, flags)
		if errno != 0 {
			return ends, errno
		}
		ends = append(ends, os.NewFile(slave, "terminal"))
	}
	// A box with a user of its own can then open it again as /dev/stdin, and no other box can.
	if user := b.helper.SysProcAttr.Credential; user != nil {
		if err := ends[1].Chown(int(user.Uid), int(user.Gid)); err != nil {
			return ends, err
		}
	}
	return ends, setPlainMode(master)
}

// setPlainMode has a terminal hand over a line at a time, with no echo and no change to any byte either way.
func setPlainMode(fd int) error {
	mode := unix.Termios{
		Cflag: unix.B38400 | unix.CS8 | unix.CREAD,
		Lflag: unix.ICANON | unix.IEXTEN,
	}
	mode.Cc[unix.VEOF] = keyEnd
	mode.Cc[unix.VLNEXT] = keyLiteral
	if err := unix.IoctlSetTermios(fd, unix.TCSETS, &mode); err != nil {
		return err
	}
	return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80})
}

// A terminal is the helper's side of a run's pseudo-terminal. It types the input, and records what is printed.
type terminal struct {
	terminalFiles
	device unix.Stat_t
	// typed counts the bytes of the input so far. isInLine says that they end inside a line.
	typed    int64
	isInLine bool
	// isRaw says that the program has asked for single keys.
	isRaw bool
	waits []Wait
	// ends counts the times that it was given the end of its input.
	ends int

	// stop is an eventfd that ends the recording.
	stop      int
	recording sync.WaitGroup

	mu      sync.Mutex
	buffer  [4096]byte
	printed int64
	err     error
}

func newTerminal(files terminalFiles) (*terminal, error) {
	t := &terminal{terminalFiles: files}
	if err := unix.Fstat(files.slaveIn, &t.device); err != nil {
		return nil, err
	}
	if err := unix.SetNonblock(files.master, true); err != nil {
		return nil, err
	}
	var err error
	if t.stop, err = unix.Eventfd(0, unix.EFD_CLOEXEC); err != nil {
		return nil, err
	}
	t.recording.Go(t.record)
	return t, nil
}

// record empties the terminal as it fills, so that the program can go on printing.
func (t *terminal) record() {
	watched := []unix.PollFd{
		{Fd: int32(t.master), Events: unix.POLLIN},
		{Fd: int32(t.stop), Events: unix.POLLIN},
	}
	for watched[1].Revents == 0 {
		_, _ = unix.Poll(watched, -1) // After a signal it is simply called again.
		if _, err := t.catchUp(); err != nil {
			return
		}
	}
}

// catchUp records all that has been printed, and returns its length.
// Before a read says that nothing is left, the kernel delivers whatever is still on its way.
func (t *terminal) catchUp() (int64, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.err == nil {
		n, err := unix.Read(t.master, t.buffer[:])
		if errors.Is(err, unix.EAGAIN) || n == 0 {
			break
		}
		if err == nil {
			err = writeAll(t.screen, t.buffer[:n])
			t.printed += int64(n)
		}
		if !errors.Is(err, unix.EINTR) {
			t.err = err
		}
		// A flood must not hold the tracer here, since the watch needs it to stop the run.
		if t.printed > t.mostPrinted {
			break
		}
	}
	return t.printed, t.err
}

// close returns the waits, once the program has ended.
func (t *terminal) close() ([]Wait, error) {
	err := writeAll(t.stop, []byte{1, 0, 0, 0, 0, 0, 0, 0})
	t.recording.Wait()
	_, recordErr := t.catchUp()
	return t.waits, errors.Join(err, recordErr, unix.Close(t.stop))
}

// isOpenAs reports whether a thread's descriptor is this terminal.
func (t *terminal) isOpenAs(tid int, fd int32) bool {
	var file unix.Stat_t
	err := unix.Stat(procPath(tid, fmt.Sprint("fd/", fd)), &file)
	return err == nil && file.Dev == t.device.Dev && file.Ino == t.device.Ino
}

// serve types more for a program that is stopped as it asks for input, unless some is still unread.
func (t *terminal) serve() error {
	if isReadable(t.slaveIn) {
		return nil
	}
	piece, err := t.nextPiece()
	if err != nil {
		return err
	}
	if !t.isInLine || len(piece) == 0 {
		if err := t.noteWait(); err != nil {
			return err
		}
	}
	if len(piece) == 0 {
		t.ends++
	}
	t.typed += int64(len(piece))
	t.isInLine = len(piece) > 0 && piece[len(piece)-1] != '\n'
	if err := writeAll(t.master, keysFor(piece)); err != nil {
		return fmt.Errorf("typing at the terminal: %w", err)
	}
	// Asking delivers the keys, so that the program does not sleep until the kernel gets round to it.
	isReadable(t.slaveIn)
	return nil
}

// nextPiece is the rest of the input's current line, or as much of it as is typed at once.
func (t *terminal) nextPiece() ([]byte, error) {
	piece := make([]byte, longestPiece)
	n, err := unix.Pread(t.input, piece, t.typed)
	if err != nil {
		return nil, fmt.Errorf("reading the input: %w", err)
	}
	if end := bytes.IndexByte(piece[:n], '\n'); end >= 0 {
		n = end + 1
	}
	return piece[:n], nil
}

func (t *terminal) noteWait() error {
	printed, err := t.catchUp()
	wait := Wait{Printed: printed, Typed: t.typed, IsRaw: t.isRaw}
	// A program may ask many times at the end of its input.
	if len(t.waits) == 0 || t.waits[len(t.waits)-1] != wait {
		t.waits = append(t.waits, wait)
	}
	return err
}

// keysFor spells a piece of input so that a read gives just those bytes. No bytes are the end of the input.
func keysFor(piece []byte) []byte {
	var keys []byte
	for _, b := range piece {
		if b == keyEnd || b == keyLiteral {
			keys = append(keys, keyLiteral)
		}
		keys = append(keys, b)
	}
	if !bytes.HasSuffix(piece, []byte("\n")) {
		keys = append(keys, keyEnd)
	}
	return keys
}

func writeAll(fd int, data []byte) error {
	for len(data) > 0 {
		n, err := unix.Write(fd, data)
		if err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
		data = data[max(n, 0):]
	}
	return nil
}
