package sandbox

import (
	"errors"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// A Wait is a moment at which a program at a terminal asked for a new line, and got it or the end of its input.
type Wait struct {
	// Printed and Typed count the bytes each way until then.
	Printed int64
	Typed   int64
	// IsRaw says that the program had asked for single keys. Such a program may echo them itself.
	IsRaw bool `json:",omitempty"`
}

// terminalEnds is how many descriptors of a terminal come with a command, after its own.
const terminalEnds = 3

// terminalFiles are the helper's descriptors for a run at a terminal.
type terminalFiles struct {
	// input holds what is to be typed, and screen gets what is printed.
	input  int
	screen int
	// mostPrinted is the run's limit on output.
	mostPrinted int64

	master   int
	slaveIn  int
	slaveOut int
}

// splitTerminal takes apart the descriptors of a command at a terminal. own are those that the program gets.
func splitTerminal(command *Command, fds []int) (files terminalFiles, own []int) {
	count := len(fds) - terminalEnds
	files = terminalFiles{
		input:       fds[0],
		screen:      fds[1],
		mostPrinted: int64(command.Limits.Output),
		master:      fds[count],
		slaveIn:     fds[count+1],
		slaveOut:    fds[count+2],
	}
	return files, slices.Concat([]int{files.slaveIn, files.slaveOut}, fds[2:count])
}

// isReadable reports whether a read of one end of a terminal would return at once.
// Before it says no, the kernel delivers whatever is still on its way there.
func isReadable(fd int) bool {
	asked := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	for {
		if _, err := unix.Poll(asked, 0); !errors.Is(err, unix.EINTR) {
			return asked[0].Revents&unix.POLLIN != 0
		}
	}
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // Nothing was written through them.
	}
}
