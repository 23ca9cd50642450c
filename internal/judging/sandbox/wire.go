package sandbox

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// The judge and a helper take turns on a socket: first a setup, then commands,
// each answered by a reply. A message is its length and its JSON, and may carry
// descriptors.

// setup tells a new helper what to become.
type setup struct {
	Level   Level
	View    []access
	Dir     string
	Scratch string
	// Root is an empty folder on which to build a new file system.
	Root string
	// Untraced runs programs without ptrace, which only None can do without.
	Untraced bool
	// LandlockVersion, if not 0, is the newest version of Landlock to use.
	LandlockVersion int
}

type reply struct {
	Usage Usage
	Error string
}

const (
	maxFiles   = 10
	headerSize = 4
)

// A channel is one end of that socket. Its calls block the calling thread,
// which wakes sooner than a goroutine that the runtime's poller must find.
type channel struct {
	fd  int
	buf []byte
}

func socketPair() (ours int, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return -1, nil, err
	}
	unix.CloseOnExec(pair[0])
	unix.CloseOnExec(pair[1])
	return pair[0], os.NewFile(uintptr(pair[1]), "channel"), nil
}

func (c *channel) send(message any, fds ...int) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	data := append(binary.LittleEndian.AppendUint32(nil, uint32(len(body))), body...)
	for len(data) > 0 {
		var n int
		if len(fds) > 0 {
			n, err = unix.SendmsgN(c.fd, data, unix.UnixRights(fds...), nil, 0)
		} else {
			n, err = unix.Write(c.fd, data)
		}
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil {
			return err
		}
		data, fds = data[n:], nil
	}
	return nil
}

// receive reads one message, and returns the descriptors that came with it.
func (c *channel) receive(message any) (fds []int, err error) {
	if c.buf == nil {
		c.buf = make([]byte, 16<<10)
	}
	control := make([]byte, unix.CmsgSpace(4*maxFiles))
	for have, want := 0, headerSize; have < want; {
		n, controlLen, _, _, err := unix.Recvmsg(c.fd, c.buf[have:], control, 0)
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil:
			return nil, err
		case n == 0:
			return nil, io.EOF
		}
		if controlLen > 0 {
			if fds, err = parseRights(control[:controlLen]); err != nil {
				return nil, err
			}
		}
		if have += n; have >= headerSize {
			want = headerSize + int(binary.LittleEndian.Uint32(c.buf))
			c.buf = append(c.buf, make([]byte, max(0, want-len(c.buf)))...)
		}
	}
	return fds, json.Unmarshal(c.buf[headerSize:][:binary.LittleEndian.Uint32(c.buf)], message)
}

func parseRights(control []byte) ([]int, error) {
	messages, err := unix.ParseSocketControlMessage(control)
	if err != nil || len(messages) != 1 {
		return nil, errors.Join(fmt.Errorf("%d control messages", len(messages)), err)
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	for _, fd := range fds {
		unix.CloseOnExec(fd)
	}
	return fds, err
}
