package runner

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/sys/unix"

	"gavel/internal/base/message"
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

// Classify gives a run its verdict, which is AC if only its answer remains to be checked.
func Classify(o program.Outcome, limits program.Limits, l *lang.Language) result.Case {
	verdict, why := verdictOf(o, limits, l)
	return result.Case{
		Verdict:   verdict,
		Message:   why,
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

func verdictOf(o program.Outcome, limits program.Limits, l *lang.Language) (result.Verdict, message.Message) {
	died := o.Breach == sandbox.Within && !o.Succeeded()
	switch {
	// A run goes on this far only to show how slow it is, so nothing that it does then counts.
	case o.CPU > limits.StopAt():
		return result.TimeLimit, message.New("over_cpu", unit.Seconds(limits.CPU))
	case o.Breach == sandbox.OverMemory:
		return result.MemoryLimit, message.New("over_memory", limits.Memory+l.Overhead)
	case o.Breach == sandbox.OverOutput:
		return result.OutputLimit, message.New("over_output", limits.Output)
	case o.Breach == sandbox.OverScratch, o.Signal == unix.SIGXFSZ:
		return result.OutputLimit, message.New("over_scratch", limits.Scratch)
	case o.Breach == sandbox.OverTasks:
		return result.RuntimeError, message.New("over_threads", limits.Threads)
	case o.Breach == sandbox.OverEnds:
		return result.TimeLimit, message.New("read_after_end")
	case died && o.AllocationRefused:
		return result.MemoryLimit, message.New("allocation_refused")
	case died && l.RanOutOfMemory(o.Stderr):
		return result.MemoryLimit, message.New("out_of_memory", l.Name)
	case o.CPU > limits.CPU:
		return result.TimeLimit, message.New("over_cpu", unit.Seconds(limits.CPU))
	case o.Breach == sandbox.OverWall:
		return result.TimeLimit, message.New("over_wall", unit.Seconds(limits.Wall()))
	case died:
		return result.RuntimeError, explainCrash(o, l).And(ExplainRefusals(o))
	default:
		return result.Accepted, message.Message{}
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
func explainCrash(o program.Outcome, l *lang.Language) message.Message {
	named := l.NameError(o.Stderr)
	switch signal := unix.SignalName(o.Signal); o.Signal {
	case 0:
		return cmp.Or(named, message.New("exit_status", o.ExitCode))
	case unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGABRT, unix.SIGILL, unix.SIGTRAP, unix.SIGPIPE:
		if o.Signal == unix.SIGABRT && named.English != "" {
			return message.New("aborted_by", named)
		}
		return message.New(strings.ToLower(signal))
	default:
		return message.New("signal", fmt.Sprintf("%v (%s)", o.Signal, signal))
	}
}

// ExplainRefusals has a clause for a process that the sandbox refused to a run, and one for what else it last refused.
func ExplainRefusals(o program.Outcome) (clauses message.Message) {
	if o.ProcessRefused {
		clauses = message.New("refused_process")
	}
	return clauses.And(lastRefusal(o))
}

func lastRefusal(o program.Outcome) message.Message {
	if o.Refused == "" {
		return message.Message{}
	}
	return message.New("refused_" + string(o.Refused))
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
		a.Message = message.New("labelled", message.New("thread_died"), message.New("out_of_memory", l.Name))
		return
	}
	a.Verdict = result.RuntimeError
	how := cmp.Or(l.NameError(report), message.New("uncaught_error"))
	a.Message = message.New("labelled", message.New("thread_died"), how).And(lastRefusal(a.Outcome))
}

// ExitCode is -1 if the program did not exit by itself.
func ExitCode(o program.Outcome) int {
	if o.Signal != 0 || o.Breach != sandbox.Within {
		return -1
	}
	return o.ExitCode
}
