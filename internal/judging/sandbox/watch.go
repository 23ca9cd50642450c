package sandbox

import (
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

const (
	// tick is how often a run is measured. Its end is seen at once, not at a tick.
	tick = 10 * time.Millisecond
	// longestTick caps what one late tick can charge as sleep.
	longestTick = 3 * tick
	// scratchEvery is how many ticks pass between measurements of the scratch folder.
	scratchEvery = 3
	// restingTicks is how long a program that is to wind down may sleep.
	restingTicks = 10
)

// sample is what a program has used so far.
type sample struct {
	cpu  time.Duration
	peak unit.Bytes
}

// A watch holds the helper's current run to its limits.
//
// Sleep is measured by sampling: a tick counts as sleep if no thread was
// runnable at its end. So waiting for a CPU never counts, whether the cause is
// other programs or a container's quota.
type watch struct {
	mu      sync.Mutex
	timer   *time.Timer
	process process
	command *Command
	fds     []int
	scratch *scratch
	state   watchState
	// runs numbers the current run, and windDown the last one that was told to wind down.
	runs     uint64
	windDown atomic.Uint64
}

type watchState struct {
	started  time.Time
	lastTick time.Time
	ticks    int
	last     sample
	asleep   time.Duration
	// resting counts the ticks in a row that found the program asleep while it is to wind down.
	resting int
	breach  Breach
}

func (w *watch) run(r runner, command *Command, fds []int, s *scratch, onStart func(process)) (Usage, error) {
	w.mu.Lock()
	w.runs++
	started := time.Now()
	p, err := r.start(command, fds)
	if err != nil {
		w.mu.Unlock()
		return Usage{}, err
	}
	onStart(p)
	for _, i := range command.HandedOver {
		_ = unix.Close(fds[i])
		fds[i] = -1 // The number may be used again.
	}
	w.process, w.command, w.fds, w.scratch = p, command, fds, s
	w.state = watchState{started: started, lastTick: started}
	if w.timer == nil {
		w.timer = time.AfterFunc(tick, w.check)
	}
	w.timer.Reset(tick)
	w.mu.Unlock()

	usage, err := p.wait()
	usage.Wall = time.Since(started)

	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	usage.CPU, usage.Memory = max(usage.CPU, w.state.last.cpu), max(usage.Memory, w.state.last.peak)
	if usage.Breach == Within {
		usage.Breach = w.state.breach
	}
	if usage.Breach == Within {
		usage.Breach = w.overuse(sample{usage.CPU, usage.Memory}, true)
	}
	w.process, usage.Asleep = nil, w.state.asleep
	usage.KilledFromOutside = usage.KilledFromOutside && usage.Breach == Within
	if err == nil && usage.Breach == Within && !usage.Succeeded() {
		err = s.checkDisk()
	}
	return usage, err
}

func (w *watch) check() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.process == nil {
		return
	}
	state, limits := &w.state, w.command.Limits
	now, used := time.Now(), w.process.measure()
	elapsed := min(now.Sub(state.lastTick), longestTick)
	if idle := elapsed - (used.cpu - state.last.cpu); idle > tick/4 && !w.process.runnable() && !w.awaitsJudge() {
		state.asleep += min(idle, elapsed)
		state.resting++
	} else {
		state.resting = 0
	}
	if w.windDown.Load() != w.runs {
		state.resting = 0
	}
	state.last = sample{max(used.cpu, state.last.cpu), max(used.peak, state.last.peak)}
	state.lastTick = now
	state.ticks++
	breach := w.overuse(state.last, state.ticks%scratchEvery == 0)
	switch {
	case breach != Within:
	case state.last.cpu+state.asleep > limits.Wall, state.resting >= restingTicks:
		breach = OverWall
	case now.Sub(state.started) > limits.Deadline:
		breach = Starved
	default:
		w.timer.Reset(tick)
		return
	}
	state.breach = breach
	w.process.kill()
}

// overuse names a limit on resources that the run is past.
func (w *watch) overuse(used sample, withScratch bool) Breach {
	limits := w.command.Limits
	if used.peak > limits.Memory {
		return OverMemory
	}
	for _, fd := range w.fds[1:] {
		var stat unix.Stat_t
		if unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFREG && unit.Bytes(stat.Size) > limits.Output {
			return OverOutput
		}
	}
	if withScratch && w.scratch.exceeds(limits.Scratch, w.process) {
		return OverScratch
	}
	if used.cpu > limits.CPU {
		return OverCPU
	}
	return Within
}

// awaitsJudge reports whether the judge has yet to read what the program wrote.
func (w *watch) awaitsJudge() bool {
	if w.command.AtTerminal {
		if files, _ := splitTerminal(w.command, w.fds); isReadable(files.master) {
			return true
		}
	}
	for _, i := range w.command.Drained {
		if Pending(w.fds[i]) > 0 {
			return true
		}
	}
	return false
}

// abandon kills the current run, and lets no other start.
func (w *watch) abandon() {
	w.mu.Lock()
	if w.process != nil {
		w.process.kill()
	}
}

// Pending counts the unread bytes in a pipe.
func Pending(fd int) int {
	n, err := unix.IoctlGetInt(fd, ioctlPending)
	if err != nil {
		return 0
	}
	return int(int32(n))
}
