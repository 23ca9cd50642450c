package runner

import (
	"cmp"
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
	"gavel/internal/judging/program"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

const (
	// TailSize is how much of the end of standard error a result keeps.
	TailSize = 2 << 10
	// TranscriptSize is how much of an interaction is recorded.
	TranscriptSize = 16 << 10
	// ShownSize is how much of an answer is kept for a person to read.
	ShownSize = 64 << 10
)

var signalWords = map[syscall.Signal]string{
	unix.SIGSEGV: "segmentation fault (SIGSEGV): bad index or pointer",
	unix.SIGBUS:  "bus error (SIGBUS): bad memory access",
	unix.SIGFPE:  "division by zero or overflow (SIGFPE)",
	unix.SIGABRT: "aborted (SIGABRT)",
	unix.SIGILL:  "illegal instruction (SIGILL): is a return missing?",
	unix.SIGTRAP: "trap (SIGTRAP): is a return missing?",
	unix.SIGPIPE: "wrote to a closed pipe (SIGPIPE)",
}

// Classify gives a run its verdict, which is AC if only its answer remains to be checked.
func Classify(o program.Outcome, limits program.Limits, l *lang.Language) result.Case {
	verdict, message := verdictOf(o, limits, l)
	return result.Case{
		Verdict:   verdict,
		Message:   message,
		CPU:       new(result.InMillis(o.CPU)),
		Wall:      new(result.InMillis(o.Wall)),
		Memory:    new(result.InKiB(o.Memory)),
		NearLimit: isNearLimit(o, limits, l, verdict),
		Detail: &result.Detail{
			Stderr: program.Tail(o.Stderr, TailSize),
			Stdout: program.Tail(o.Stdout, TailSize),
		},
	}
}

func verdictOf(o program.Outcome, limits program.Limits, l *lang.Language) (v result.Verdict, message string) {
	died := o.Breach == sandbox.Within && !o.Succeeded()
	overTime := "used more than " + unit.Seconds(limits.CPU) + " of CPU"
	switch {
	// A run goes on this far only to show how slow it is, so nothing that it does then counts.
	case o.CPU > limits.StopAt():
		return result.TimeLimit, overTime
	case o.Breach == sandbox.OverMemory:
		return result.MemoryLimit, "used more than " + (limits.Memory + l.Overhead).String()
	case o.Breach == sandbox.OverOutput:
		return result.OutputLimit, "printed more than " + limits.Output.String()
	case o.Breach == sandbox.OverScratch, o.Signal == unix.SIGXFSZ:
		return result.OutputLimit, fmt.Sprintf("wrote too many files, or more than %s of them", limits.Scratch)
	case o.Breach == sandbox.OverTasks:
		return result.RuntimeError, fmt.Sprintf("started more than %d threads or processes", limits.Threads)
	case o.Breach == sandbox.OverEnds:
		return result.TimeLimit, "went on asking for input after its end"
	case died && o.AllocationRefused:
		return result.MemoryLimit, "asked for more memory than the machine has"
	case died && l.RanOutOfMemory(o.Stderr):
		return result.MemoryLimit, l.Name + " ran out of memory"
	case o.CPU > limits.CPU:
		return result.TimeLimit, overTime
	case o.Breach == sandbox.OverWall:
		return result.TimeLimit, "still asleep or blocked after " + unit.Seconds(limits.Wall())
	case died:
		return result.RuntimeError, explainCrash(o, l)
	default:
		return result.Accepted, ""
	}
}

// isNearLimit reports whether another run might get another verdict.
func isNearLimit(o program.Outcome, limits program.Limits, l *lang.Language, verdict result.Verdict) bool {
	// A run that was stopped may have been far from its end.
	if o.Breach != sandbox.Within {
		return false
	}
	nearTime := o.CPU > limits.CPU*9/10
	nearMemory := o.Memory > (limits.Memory+l.Overhead)*19/20 && verdict != result.MemoryLimit
	return nearTime || nearMemory
}

// explainCrash takes its words from tables, never from what the program printed.
func explainCrash(o program.Outcome, l *lang.Language) string {
	named := l.NameError(o.Stderr)
	var message string
	switch {
	case o.Signal == unix.SIGABRT && named != "":
		message = named + " (SIGABRT)"
	case o.Signal != 0:
		unusual := fmt.Sprintf("ended by a signal: %v (%s)", o.Signal, unix.SignalName(o.Signal))
		message = cmp.Or(signalWords[o.Signal], unusual)
	default:
		message = cmp.Or(named, fmt.Sprintf("exit status %d", o.ExitCode))
	}
	if o.ProcessRefused {
		message += "; starting a process is not allowed"
	}
	return message + ExplainRefusal(o)
}

var refusalWords = map[sandbox.Refusal]string{
	sandbox.RefusedWrite:      "writing outside the working folder is not allowed",
	sandbox.RefusedAttributes: "changing the mode or times of a file that it did not make is not allowed",
	sandbox.RefusedOwner:      "changing a file's owner is not allowed",
	sandbox.RefusedLock:       "locking a file that it did not make is not allowed",
	sandbox.RefusedLink:       "making links, named pipes or devices is not allowed",
	sandbox.RefusedTruncate:   "truncating a file by its name is not allowed, so open it first",
	sandbox.RefusedSocket:     "sockets and the network are not allowed",
	sandbox.RefusedSession:    "starting a session or process group is not allowed",
}

// ExplainRefusal is a clause on what the sandbox last refused to a run, or "".
func ExplainRefusal(o program.Outcome) string {
	if o.Refused == "" {
		return ""
	}
	return "; " + refusalWords[o.Refused]
}

// EarnsNothing reports an answer that was rejected outright.
func EarnsNothing(c result.Case) bool { return c.Verdict == result.WrongAnswer && c.Credit == 0 }

// HasDeadThread reports a run that ended cleanly, but for a thread that the runtime says has died.
func (s *Session) HasDeadThread(o program.Outcome) bool {
	return o.Succeeded() && s.Spec.Source.Language.DeadThread(o.Stderr) != ""
}

// BlameDeadThread gives a run with such a thread the verdict that the same death of its main thread would get.
// A program can print such a report itself, so this must never take the place of a verdict that earns anything.
func (s *Session) BlameDeadThread(a *Attempt) {
	if !s.HasDeadThread(a.Outcome) || a.Verdict == result.TimeLimit {
		return
	}
	l := s.Spec.Source.Language
	report := l.DeadThread(a.Outcome.Stderr)
	a.Detail.Expected = ""
	a.Detail.Actual = ""
	a.Detail.Checker = ""
	a.Detail.Differences = nil
	a.Detail.Context = nil
	a.NearMiss = nil
	if l.RanOutOfMemory(report) {
		a.Verdict = result.MemoryLimit
		a.Message = "a thread died: " + l.Name + " ran out of memory"
		return
	}
	a.Verdict = result.RuntimeError
	a.Message = "a thread died: " + cmp.Or(l.NameError(report), "uncaught error") + ExplainRefusal(a.Outcome)
}

// ExitCode is -1 if the program did not exit by itself.
func ExitCode(o program.Outcome) int {
	if o.Signal != 0 || o.Breach != sandbox.Within {
		return -1
	}
	return o.ExitCode
}
