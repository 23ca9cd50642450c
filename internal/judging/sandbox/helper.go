package sandbox

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// helperName is the argv[0] that makes any binary with this package a helper.
const helperName = "gavel-sandbox"

// The helper's descriptors, in the order of Box.startHelper's ExtraFiles.
const (
	channelFD  = 3
	lifelineFD = 4
)

// init diverts a helper before main runs, so that a program or test that
// imports gavel needs no set-up.
func init() {
	if len(os.Args) == 1 && os.Args[0] == helperName {
		serve()
		os.Exit(0)
	}
}

// A runner starts programs from the helper's main thread.
type runner interface {
	// start runs the command with fds as its first descriptors.
	start(command *Command, fds []int) (process, error)
}

// A process is a started program with all that it starts in turn. Its methods
// other than wait are called from other goroutines.
type process interface {
	// wait returns when nothing of the program is left.
	wait() (Usage, error)
	measure() sample
	read() Reading
	// runnable reports whether any thread is on a CPU, or waits for one or for the disk.
	runnable() bool
	// unlinkedFiles lists the deleted files that the program holds open.
	unlinkedFiles() []unix.Stat_t
	kill()
}

type helper struct {
	runner  runner
	scratch *scratch
	watch   watch
}

func serve() {
	runtime.LockOSThread()
	unix.CloseOnExec(channelFD)
	unix.CloseOnExec(lifelineFD)
	unix.Umask(0o077)
	var h helper
	go func() {
		lifeline := os.NewFile(lifelineFD, "lifeline")
		for run := uint64(0); binary.Read(lifeline, binary.LittleEndian, &run) == nil; {
			h.watch.windDown.Store(run)
		}
		h.watch.abandon()
		os.Exit(0)
	}()
	link := channel{fd: channelFD}
	var config setup
	if _, err := link.receive(&config); err != nil {
		return
	}
	h.scratch = &scratch{path: config.Scratch}
	var answer reply
	var err error
	h.runner, err = confine(config, h.scratch)
	for {
		if err != nil {
			answer.Error = err.Error()
		}
		if link.send(answer) != nil || err != nil {
			return
		}
		var command Command
		fds, receiveErr := link.receive(&command)
		if receiveErr != nil {
			return
		}
		answer.Usage, err = h.run(&command, fds)
	}
}

func (h *helper) run(command *Command, fds []int) (Usage, error) {
	started := func(process) {}
	if command.Metered {
		meter := fds[len(fds)-1]
		fds = fds[:len(fds)-1]
		started = func(p process) { go serveMeter(meter, p) }
	}
	defer func() {
		for _, fd := range fds {
			_ = unix.Close(fd)
		}
	}()
	if err := h.scratch.prepare(command); err != nil {
		return Usage{}, err
	}
	own := fds
	if command.Seeded {
		own = fds[:len(fds)-1]
		if err := unfiltered(func() error { return h.scratch.seed(fds[len(own)]) }); err != nil {
			return Usage{}, fmt.Errorf("writing the starting files: %w", err)
		}
	}
	return h.watch.run(h.runner, command, own, h.scratch, started)
}

// unfiltered runs f on another thread than the main one, which carries the
// programs' seccomp filter.
func unfiltered(f func() error) error {
	done := make(chan error)
	go func() { done <- f() }()
	return <-done
}
