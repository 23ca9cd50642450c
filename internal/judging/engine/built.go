package engine

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/base/unit"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/judging/speed"
	"gavel/internal/report/result"
)

// A BuiltJob is a job whose programs are built. It is ready to run on any input, stored or not.
type BuiltJob struct {
	engine *Engine
	store  *content.Store
	job    Job

	submission  *program.Program
	referees    map[runner.Role]*program.Program
	forMemcheck *memcheckBuild

	// judgedInBatch holds the cases that need no run of their own, by their inputs.
	judgedInBatch map[content.Digest]*runner.Attempt

	// job has the time limit that holds here, which is statedCPU times factor. factor is 0 if the job states no speed.
	statedCPU time.Duration
	factor    speed.Factor
	// stopsEarly says that a run need not go on far past its limit.
	stopsEarly bool
	mode       runner.Mode
}

// BuildJob builds a job's programs. The error is a *program.CompileError only if the submission is to blame.
func (e *Engine) BuildJob(ctx context.Context, store *content.Store, job Job) (*BuiltJob, error) {
	submission, err := e.Build(ctx, job.Program)
	if err != nil {
		return nil, err
	}
	built := &BuiltJob{
		engine:      e,
		store:       store,
		job:         job,
		submission:  submission,
		referees:    map[runner.Role]*program.Program{},
		forMemcheck: new(memcheckBuild),
		statedCPU:   job.Limits.CPU,
	}
	for role, referee := range job.Check.AllReferees() {
		if built.referees[role], err = e.buildReferee(ctx, referee); err != nil {
			return nil, err
		}
	}
	if job.MachineSpeed == 0 {
		return built, nil
	}
	return built.widened(e.Speed().Factor(job.MachineSpeed)), nil
}

func (e *Engine) buildReferee(ctx context.Context, r *runner.Referee) (*program.Program, error) {
	built, err := e.Build(ctx, r.Program)
	if rejection, ok := errors.AsType[*program.CompileError](err); ok {
		// It must not pass for the student's compile error.
		return nil, fmt.Errorf("the problem's %s: %s", r.Name, rejection.Error())
	}
	return built, err
}

// memoryNeeded is the most that one run may take of the machine's memory.
func (b *BuiltJob) memoryNeeded() unit.Bytes {
	return b.job.Limits.Memory + b.job.Program.Source.Language.Overhead
}

// judgeCase runs and checks one case. A failure of the judge's own is a JE.
// observe, if not nil, sees the attempt before its output is thrown away.
func (b *BuiltJob) judgeCase(ctx context.Context, c Case, observe func(*runner.Attempt)) result.Case {
	verdict, err := runner.Retry(ctx, func() (result.Case, error) {
		return b.runAndCheck(ctx, c, observe)
	})
	if err != nil {
		verdict = judgeError(err)
	}
	return b.finishCase(verdict)
}

// finishCase makes a verdict fit to be stored.
func (b *BuiltJob) finishCase(verdict result.Case) result.Case {
	verdict.SpeedFactor = b.factor
	if !b.isWorthShowing(verdict) {
		verdict.Detail = nil
	}
	verdict.Detail.MakeValid()
	return verdict
}

func (b *BuiltJob) runAndCheck(ctx context.Context, c Case, observe func(*runner.Attempt)) (result.Case, error) {
	s := b.session()
	var err error
	a := b.judgedInBatch[c.Input]
	if a == nil {
		if a, err = b.job.Kind.Run(ctx, s, b.runnerCase(c)); err != nil {
			return result.Case{}, err
		}
	}
	defer a.Close()
	if observe != nil {
		observe(a)
	}
	if a.Verdict == result.Accepted && a.Check != nil {
		err = a.Check(ctx)
	}
	if !a.KeepsVerdict && runner.EarnsNothing(a.Case) {
		s.BlameDeadThread(a)
	}
	if a.Verdict == result.WrongAnswer && !s.Searching && !s.Quick {
		a.AnswerHash = a.HashAnswer()
	}
	return a.Case, err
}

func (b *BuiltJob) runnerCase(c Case) runner.Case {
	return runner.Case{
		Input:    runner.Stored(b.store, c.Input),
		Expected: runner.Stored(b.store, c.Output),
		IsPacked: c.Packed,
		Worth:    c.Worth,
	}
}

// session is what the job's kind makes its runs with.
func (b *BuiltJob) session() *runner.Session {
	s := &runner.Session{
		Machine:    b.engine.machine,
		Spec:       b.job.Program,
		Submission: b.submission,
		Limits:     b.job.Limits,
		Check:      b.job.Check,
		Referees:   b.referees,
		Mode:       b.mode,
	}
	if !b.stopsEarly && !s.Searching && !b.job.TimingOnly {
		s.StopAt = closeCall * s.Limits.CPU
	}
	return s
}

func judgeError(err error) result.Case {
	verdict := result.Case{Verdict: result.JudgeError, Message: message.Plain(err.Error())}
	if failure, ok := errors.AsType[runner.RefereeError](err); ok {
		verdict.Detail = &result.Detail{Checker: failure.Detail}
	}
	return verdict
}

// isWorthShowing reports whether a case's detail tells anything. Of an accepted case, only a transcript does,
// if one was asked for.
func (b *BuiltJob) isWorthShowing(c result.Case) bool {
	if c.Detail == nil || reflect.ValueOf(*c.Detail).IsZero() {
		return false
	}
	return c.Verdict != result.Accepted || (b.job.Check.Transcript && c.Detail.Transcript != "")
}
