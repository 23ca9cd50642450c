// Package sandbox runs one program under limits. It knows nothing of problems.
//
// A Pool hands out Boxes. A Box is a folder and a long-lived helper process,
// which is this same binary started again. The helper confines itself once.
// For each Command it then starts the program, watches it, and reports its
// Usage, so a run costs little more than starting the program does.
//
//	box, err := pool.Acquire(toolchainPaths, programID)
//	defer box.Release()
//	err = box.Stage(programID, files)
//	usage, err := box.Run(ctx, sandbox.Command{Args: []string{box.Dir() + "/main"}, …})
//
// docs/sandbox.md says what each Level stops.
package sandbox

import (
	"os"
	"syscall"
	"time"

	"gavel/internal/base/unit"
)

// Level is a way to contain a program.
type Level string

// The levels. Auto stands for the strongest one that works, and is never None.
const (
	Auto      Level = "auto"
	Namespace Level = "namespace"
	Landlock  Level = "landlock"
	UID       Level = "uid"
	None      Level = "none"
)

// Confining lists the levels that contain a program, strongest first.
func Confining() []Level { return []Level{Namespace, Landlock, UID} }

// Limits bound one run. Every field must be set.
type Limits struct {
	// CPU is the CPU time, over all threads and processes, at which the run is stopped.
	CPU time.Duration
	// Wall bounds CPU time plus time asleep. Waiting for a CPU does not count.
	Wall time.Duration
	// Deadline bounds the real time, whatever it was spent on.
	Deadline time.Duration
	// Memory bounds the resident set.
	Memory unit.Bytes
	// Output bounds each regular file that the program is given to write to.
	Output unit.Bytes
	// Scratch bounds the files that the program makes, together.
	Scratch unit.Bytes
	// Tasks bounds the threads and processes alive at once.
	Tasks int
	// Processes allows the program to start others.
	Processes bool
	// Forks allows its first process to start another, one at a time, which may start none.
	Forks bool `json:",omitempty"`
}

// Command is one program to run. It starts in the box's scratch folder.
type Command struct {
	// WatchesOpen asks for Usage.LeftOpen.
	WatchesOpen bool `json:",omitempty"`
	// Args holds the program's absolute path, then its arguments.
	Args []string
	// Env is the whole environment.
	Env    []string
	Limits Limits
	// KeepScratch leaves the previous run's files in place, for a build of several steps.
	KeepScratch bool
	// Drained lists the descriptors that are pipes which the caller empties. A
	// program that waits for the caller to do so is not asleep.
	Drained []int
	// HandedOver lists the descriptors that the program alone is to hold, so that a pipe ends
	// when the program closes it. Run closes those files.
	HandedOver []int
	// AtTerminal gives the program a pseudo-terminal as descriptors 0 and 1. The first of Files, a regular file,
	// is typed there, a line each time that the program waits. The second gets what the program prints.
	AtTerminal bool `json:",omitempty"`
	// Seed holds the files that the scratch folder starts with. They count towards its limit.
	Seed []File `json:"-"`
	// Seeded says that their archive comes with the command, after its descriptors. Run sets it.
	Seeded bool `json:",omitempty"`
	// Meter, if not nil, can be read during the run. Metered says that its socket comes last. Run sets that.
	Meter   *Meter `json:"-"`
	Metered bool   `json:",omitempty"`
	// Files become descriptors 0, 1, 2 and so on.
	Files []*os.File `json:"-"`
	// WindDown, once closed, ends the run as OverWall as soon as the program is asleep.
	WindDown <-chan struct{} `json:"-"`
}

// Breach names the limit that a run went past.
type Breach string

// The breaches. Starved is the machine's doing; the others are the program's.
const (
	Within      Breach = ""
	OverCPU     Breach = "cpu"
	OverWall    Breach = "wall"
	OverMemory  Breach = "memory"
	OverOutput  Breach = "output"
	OverScratch Breach = "scratch"
	OverTasks   Breach = "tasks"
	// OverEnds is for a program at a terminal that asks for input again and again after its end.
	OverEnds Breach = "ends"
	Starved  Breach = "starved"
)

// A Refusal names something that the sandbox does not allow.
type Refusal string

// The refusals that an ordinary program may meet.
const (
	RefusedWrite      Refusal = "write"
	RefusedAttributes Refusal = "attributes"
	RefusedOwner      Refusal = "owner"
	RefusedLock       Refusal = "lock"
	RefusedLink       Refusal = "link"
	RefusedTruncate   Refusal = "truncate"
	RefusedSocket     Refusal = "socket"
	RefusedSession    Refusal = "session"
)

// Usage is how a run ended and what it used.
type Usage struct {
	ExitCode int
	// Signal is the signal that ended the program, or 0.
	Signal syscall.Signal
	Breach Breach
	CPU    time.Duration
	Wall   time.Duration
	// Asleep estimates the time in which no thread wanted a CPU.
	Asleep time.Duration
	// Memory is the program's own peak resident set.
	Memory unit.Bytes
	// AllocationRefused says that the kernel turned down a request for memory.
	AllocationRefused bool
	// ProcessRefused says that the program tried to start a process, and may not.
	ProcessRefused bool
	// Refused is the last thing of another kind that the program tried, and may not do.
	Refused Refusal
	// KilledFromOutside says that neither the program nor a limit ended it, but
	// something else on the machine, such as the kernel when memory ran out.
	KilledFromOutside bool
	// Execs counts the times that the program's first process replaced itself with another program.
	Execs int `json:",omitempty"`
	// LeftOpen says that the first process ended with a file of its folder open. It is set only if the command asks.
	LeftOpen bool `json:",omitempty"`
	// Waits are those of a program at a terminal.
	Waits []Wait `json:",omitempty"`
}

// Succeeded reports a clean exit within every limit.
func (u Usage) Succeeded() bool { return u.Breach == Within && u.ExitCode == 0 && u.Signal == 0 }
