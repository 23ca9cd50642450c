package sandbox

import (
	"os"
	"regexp"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A program at a terminal gets a second filter, which stops it at each call that could wait for input.
// The tracer types the next line while the program stands there. So a wait is seen, and never inferred from time.

// terminalRules make up that filter.
func terminalRules() []rule {
	rules := []rule{
		{calls: "read readv preadv2 splice sendfile", action: ask(askInput)},
		{calls: "poll ppoll select pselect6 epoll_wait epoll_pwait epoll_pwait2", action: ask(askInput)},
		{calls: "ioctl", tests: []test{equals(1, unix.TCGETS)}, action: ask(askIsTerminal)},
		{calls: "ioctl", tests: []test{equals(1, unix.TCGETS2)}, action: ask(askIsTerminal)},
		{calls: "write", tests: []test{equals(0, uint32(unix.Stderr))}, action: ask(askStderr)},
	}
	return append(rules, terminalModeRules()...)
}

// terminalModeRules ask about each way to set a terminal's mode.
func terminalModeRules() []rule {
	requests := []uint32{unix.TCSETS, unix.TCSETSW, unix.TCSETSF, unix.TCSETS2, unix.TCSETSW2, unix.TCSETSF2}
	var rules []rule
	for _, request := range requests {
		rules = append(rules, rule{calls: "ioctl", tests: []test{equals(1, request)}, action: ask(askTerminalMode)})
	}
	return rules
}

// addTerminalFilter adds the step that installs the filter in the child.
func (s *script) addTerminalFilter() error {
	program, err := terminalFilter()
	if err != nil {
		return err
	}
	s.add("installing the terminal's seccomp filter", unix.SYS_SECCOMP,
		unix.SECCOMP_SET_MODE_FILTER, filterFlags, pin(s, program))
	return nil
}

// answerInput lets a call go on that reads or waits, and types first if it is for the terminal.
func (p *tracee) answerInput(tid int, r *registers) error {
	delete(p.prompting, tid)
	if p.asksForInput(tid, r) {
		if err := p.terminal.serve(); err != nil {
			return err
		}
	}
	if p.terminal.ends > mostEnds && !p.killed {
		p.usage.Breach = OverEnds
		p.killAll()
	}
	return p.ptrace(unix.PTRACE_CONT, tid, 0)
}

func (p *tracee) asksForInput(tid int, r *registers) bool {
	first := *r.arg(0)
	second := *r.arg(1)
	switch callName(r) {
	case "poll", "ppoll":
		return p.pollsTerminal(tid, uintptr(first), int(min(second, maxOpenFiles)))
	case "select", "pselect6":
		return p.selectsTerminal(tid, uintptr(second), min(int32(first), maxOpenFiles))
	case "epoll_wait", "epoll_pwait":
		// An event loop that gives no time to wait has more to do first, and that may be to print a prompt.
		timeout := int32(*r.arg(3))
		return timeout != 0 && p.epollHoldsTerminal(tid, int32(first))
	case "epoll_pwait2":
		return p.epollHoldsTerminal(tid, int32(first))
	case "sendfile":
		return p.terminal.isOpenAs(tid, int32(second))
	default:
		return p.terminal.isOpenAs(tid, int32(first))
	}
}

// pollsTerminal looks through an array of struct pollfd, each of which is one word.
func (p *tracee) pollsTerminal(tid int, array uintptr, count int) bool {
	for i := range uintptr(count) {
		entry, err := p.peek(unix.PTRACE_PEEKDATA, tid, array+8*i)
		if err != nil {
			return false
		}
		events := uint16(entry >> 32)
		if events&(unix.POLLIN|unix.EPOLLRDNORM) != 0 && p.terminal.isOpenAs(tid, int32(entry)) {
			return true
		}
	}
	return false
}

// selectsTerminal looks through an fd_set, which has a bit for each descriptor.
func (p *tracee) selectsTerminal(tid int, set uintptr, count int32) bool {
	for fd := range count {
		word, err := p.peek(unix.PTRACE_PEEKDATA, tid, set+8*uintptr(fd/64))
		if err != nil {
			return false
		}
		if word&(1<<(fd%64)) != 0 && p.terminal.isOpenAs(tid, fd) {
			return true
		}
	}
	return false
}

var epollEntry = regexp.MustCompile(`(?m)^tfd: *(\d+) +events: *([0-9a-f]+)`)

func (p *tracee) epollHoldsTerminal(tid int, epoll int32) bool {
	listing, _ := os.ReadFile(procPath(tid, "fdinfo/"+strconv.Itoa(int(epoll)))) // Then the call fails too.
	for _, entry := range epollEntry.FindAllStringSubmatch(string(listing), -1) {
		fd, _ := strconv.ParseInt(entry[1], 10, 32)
		events, _ := strconv.ParseUint(entry[2], 16, 32)
		// Go lists every open file as edge-triggered, wanted or not, and tries a read when it does want one.
		isWanted := events&unix.EPOLLIN != 0 && events&unix.EPOLLET == 0
		if isWanted && p.terminal.isOpenAs(tid, int32(fd)) {
			return true
		}
	}
	return false
}

// setTerminalMode notes the mode that a program asks for. The call succeeds and changes nothing,
// since only the terminal's own mode hands over whole lines and the end of the input.
func (p *tracee) setTerminalMode(tid int, r *registers) syscall.Errno {
	if p.terminal == nil || !p.terminal.isOpenAs(tid, int32(*r.arg(0))) {
		return unix.ENOTTY
	}
	localFlags, err := p.peek(unix.PTRACE_PEEKDATA, tid, uintptr(*r.arg(2))+unsafe.Offsetof(unix.Termios{}.Lflag))
	if err != nil {
		return unix.EFAULT
	}
	p.terminal.isRaw = localFlags&unix.ICANON == 0
	return 0
}

// A promptStep is how far a thread has come in what Python's input does: it asks whether standard input is a
// terminal, asks the same of standard output, writes its prompt to standard error, and reads.
// That prompt is moved to standard output, where Python puts it when there is no terminal.
type promptStep int

const (
	askedAboutStdin promptStep = iota + 1
	askedAboutBoth
)

func (p *tracee) noteTerminalQuestion(tid int, r *registers) {
	fd := int(int32(*r.arg(0)))
	switch {
	case fd == unix.Stdin:
		p.prompting[tid] = askedAboutStdin
	case fd == unix.Stdout && p.prompting[tid] == askedAboutStdin:
		p.prompting[tid] = askedAboutBoth
	default:
		delete(p.prompting, tid)
	}
}

func (p *tracee) movePrompt(tid int, r *registers) syscall.Errno {
	if p.prompting[tid] == askedAboutBoth {
		*r.arg(0) = uint64(unix.Stdout)
	}
	return 0
}
