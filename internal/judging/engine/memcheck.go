package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"gavel/internal/base/message"
	"gavel/internal/base/unit"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/judging/sandbox"
	"gavel/internal/report/result"
)

// Memcheck holds the limits of a run under valgrind. One that is 0 follows from the job's.
type Memcheck struct {
	CPU    time.Duration
	Memory unit.Bytes
	// WantsAllReleased also fails a program that ends with memory or files that it still points to.
	WantsAllReleased bool `json:",omitempty"`
}

// By default the limits leave room for valgrind's start, and for what it adds to each step and each block.
const (
	valgrindSlowdown = 30
	valgrindStart    = 10 * time.Second
	valgrindGrowth   = 3
	valgrindMemory   = 256 * unit.MiB
)

// memcheckBuild is the submission for valgrind. It is built when a case first needs it.
type memcheckBuild struct {
	mu      sync.Mutex
	program *program.Program
	err     error
}

// BuildForMemcheck builds a program whose every run is under valgrind.
func (e *Engine) BuildForMemcheck(ctx context.Context, spec program.Spec) (*program.Program, error) {
	// Other jobs may share the build, so a case that comes to be skipped must not stop it.
	return e.buildInSlot(ctx, spec, func(ctx context.Context, spec program.Spec) (*program.Program, error) {
		return e.machine.BuildForMemcheck(context.WithoutCancel(ctx), spec)
	})
}

// UnderValgrind is the same job with the same runner, of which every run is checked. Its language must allow that.
func (b *BuiltJob) UnderValgrind(ctx context.Context, limits Memcheck) (*BuiltJob, error) {
	build := b.forMemcheck
	build.mu.Lock()
	defer build.mu.Unlock()
	if build.program == nil && build.err == nil {
		build.program, build.err = b.engine.BuildForMemcheck(ctx, b.job.Program)
	}
	if build.err != nil {
		return nil, build.err
	}
	checked := *b
	checked.submission = build.program
	if limits.WantsAllReleased {
		checked.submission = build.program.WantingAllReleased()
	}
	checked.judgedInBatch = nil // No batch ran under valgrind.
	checked.stopsEarly = true
	checked.statedCPU = cmp.Or(limits.CPU, valgrindSlowdown*b.statedCPU+valgrindStart)
	checked.job.Limits.CPU = checked.statedCPU
	checked.job.Limits.Memory = cmp.Or(limits.Memory, valgrindGrowth*b.job.Limits.Memory+valgrindMemory)
	if b.factor > 0 {
		return checked.widened(b.factor), nil
	}
	return &checked, nil
}

// judgeMemory judges a case as usual, and then again under valgrind.
func (b *BuiltJob) judgeMemory(ctx context.Context, c Case, options caseOptions) result.Case {
	usual := b.judgeFairly(ctx, c, options)
	// A program that is over a limit would only take far longer to go over the wider one.
	ranToItsEnd := usual.Verdict == result.Accepted || usual.Verdict == result.WrongAnswer ||
		usual.Verdict == result.RuntimeError
	if !ranToItsEnd || !b.job.Program.Source.Language.CanMemcheck() {
		return usual
	}
	checked, outcome, err := b.runUnderValgrind(ctx, c)
	if errors.Is(err, program.ErrTampers) {
		return result.Case{Verdict: result.RuntimeError, Message: message.New("could_hide_errors")}
	}
	if err != nil {
		checked = judgeError(err)
	}
	verdict := memoryVerdict(usual, checked, outcome)
	if verdict.Verdict == result.Accepted && outcome.Valgrind.Unreleased != nil {
		return withMemoryErrors(checked, outcome.Valgrind.Unreleased)
	}
	return verdict
}

func (b *BuiltJob) runUnderValgrind(ctx context.Context, c Case) (result.Case, program.Outcome, error) {
	checked, err := b.UnderValgrind(ctx, *c.Memcheck)
	if err != nil {
		return result.Case{}, program.Outcome{}, err
	}
	release, err := b.engine.slots.acquire(ctx, checked.memoryNeeded())
	if err != nil {
		return result.Case{}, program.Outcome{}, err
	}
	defer release()
	var outcome program.Outcome
	verdict := checked.judgeCase(ctx, c, func(a *runner.Attempt) { outcome = a.Outcome })
	return verdict, outcome, nil
}

// memoryVerdict weighs a case's usual run, and its run under valgrind with that run's outcome.
func memoryVerdict(usual, checked result.Case, outcome program.Outcome) result.Case {
	report := cmp.Or(outcome.Valgrind, new(program.MemoryReport))
	switch {
	case len(report.Errors) > 0:
		return withMemoryErrors(checked, report.Errors)
	case runner.EarnsNothing(usual) || usual.Verdict == result.RuntimeError:
		return usual
	case checked.Verdict == result.JudgeError:
		return checked
	case outcome.Breach != sandbox.Within || checked.Verdict == result.TimeLimit:
		checked.Message = message.New("under_valgrind", checked.Message)
		checked.NearLimit = false
		return checked
	case !report.Clean:
		return judgeError(errors.New("valgrind did not see the program to its end, or its report was changed"))
	case checked.Verdict != usual.Verdict:
		// valgrind rounds long double otherwise, and lacks some instructions. But the program may also have noticed it.
		return judgeError(fmt.Errorf("it gets %s under valgrind alone, which finds no memory error", checked.Verdict))
	default:
		checked.NearLimit = usual.NearLimit
		return checked
	}
}

func withMemoryErrors(run result.Case, found []result.MemoryError) result.Case {
	summary := found[0].Summary()
	if len(found) > 1 {
		summary = message.New("and_more", summary, len(found)-1)
	}
	return result.Case{
		Verdict:     result.RuntimeError,
		Message:     summary,
		CPU:         run.CPU,
		Wall:        run.Wall,
		Memory:      run.Memory,
		SpeedFactor: run.SpeedFactor,
		Detail:      &result.Detail{MemoryErrors: found},
	}
}
