package engine

import (
	"cmp"
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"

	"gavel/internal/language"
	"gavel/internal/program"
	"gavel/internal/result"
	"gavel/internal/sandbox"
	"gavel/internal/unit"
)

// tailSize is how much of the end of standard error a result keeps.
const tailSize = 2 << 10

var signalWords = map[syscall.Signal]string{
	unix.SIGSEGV: "segmentation fault (SIGSEGV): bad index or pointer",
	unix.SIGBUS:  "bus error (SIGBUS): bad memory access",
	unix.SIGFPE:  "division by zero or overflow (SIGFPE)",
	unix.SIGABRT: "aborted (SIGABRT)",
	unix.SIGILL:  "illegal instruction (SIGILL): is a return missing?",
	unix.SIGTRAP: "trap (SIGTRAP): is a return missing?",
	unix.SIGPIPE: "wrote to a closed pipe (SIGPIPE)",
}

// classify gives a run its verdict, which is AC if only its answer remains to be checked.
func classify(o program.Outcome, limits program.Limits, l *language.Language) result.Case {
	memory := limits.Memory + l.Overhead
	c := result.Case{
		Verdict: result.Accepted, CPU: new(result.InMillis(o.CPU)), Wall: new(result.InMillis(o.Wall)), Memory: new(result.InKiB(o.Memory)),
		Detail: &result.Detail{Stderr: program.Tail(o.Stderr, tailSize), Stdout: program.Tail(o.Stdout, tailSize)},
	}
	died := o.Breach == sandbox.Within && !o.Succeeded()
	switch {
	case o.Breach == sandbox.OverMemory:
		c.Verdict, c.Message = result.MemoryLimit, "used more than "+memory.String()
	case o.Breach == sandbox.OverOutput:
		c.Verdict, c.Message = result.OutputLimit, "printed more than "+limits.Output.String()
	case o.Breach == sandbox.OverScratch, o.Signal == unix.SIGXFSZ:
		c.Verdict, c.Message = result.OutputLimit, fmt.Sprintf("wrote too many files, or more than %s of them", limits.Scratch)
	case o.Breach == sandbox.OverTasks:
		c.Verdict, c.Message = result.RuntimeError, fmt.Sprintf("started more than %d threads or processes", limits.Threads)
	case died && o.AllocationRefused:
		c.Verdict, c.Message = result.MemoryLimit, "asked for more memory than the machine has"
	case died && l.RanOutOfMemory(o.Stderr):
		c.Verdict, c.Message = result.MemoryLimit, fmt.Sprintf("%s ran out of memory", l.Name)
	case o.CPU > limits.CPU:
		c.Verdict, c.Message = result.TimeLimit, "used more than "+unit.Seconds(limits.CPU)+" of CPU"
	case o.Breach == sandbox.OverWall:
		c.Verdict, c.Message = result.TimeLimit, "still asleep or blocked after "+unit.Seconds(limits.Wall())
	case died:
		c.Verdict, c.Message = result.RuntimeError, explainCrash(o, l)
	}
	// A run that was stopped may have been far from its end.
	c.NearLimit = o.Breach == sandbox.Within && (o.CPU > limits.CPU*9/10 || o.Memory > memory*19/20 && c.Verdict != result.MemoryLimit && o.CPU <= limits.CPU)
	return c
}

// explainCrash takes its words from tables, never from what the program printed.
func explainCrash(o program.Outcome, l *language.Language) string {
	named := l.NameError(o.Stderr)
	var message string
	switch {
	case o.Signal == unix.SIGABRT && named != "":
		message = named + " (SIGABRT)"
	case o.Signal != 0:
		message = cmp.Or(signalWords[o.Signal], fmt.Sprintf("ended by a signal: %v (%s)", o.Signal, unix.SignalName(o.Signal)))
	default:
		message = cmp.Or(named, fmt.Sprintf("exit status %d", o.ExitCode))
	}
	if o.ProcessRefused {
		message += "; starting a process is not allowed"
	}
	return message
}
