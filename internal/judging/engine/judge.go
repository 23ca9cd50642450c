package engine

import (
	"context"
	"errors"
	"iter"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/judging/program"
	"gavel/internal/report/result"
)

// Progress is told each time that some cases have their verdicts. It may be nil.
type Progress func(cases int)

// A Task is a job with all that judging it takes.
type Task struct {
	Job
	// Store holds the test files that the job names.
	Store *content.Store
	// Reuse may allow this task less of the cache than the engine does.
	Reuse Reuse
	// StopAt, if set, is when to start no more cases. One always starts, so that tasks which resume get to the end.
	StopAt time.Time
	// Journal and Progress may be nil.
	Journal  Journal
	Progress Progress
	// Done gets the result, unless the context has ended. Several may be called at once.
	Done func(result.Result)
}

// JudgeEach judges tasks, a few at a time, and asks for each only when there is
// room for it. It fails only if ctx ends: any other failure is a JE in a result.
func (e *Engine) JudgeEach(ctx context.Context, tasks iter.Seq[Task]) error {
	// Two spare tasks keep every CPU busy while a job waits for its last case, or for a build that it shares.
	var judging errgroup.Group
	judging.SetLimit(e.Jobs() + 2)
	for task := range tasks {
		if ctx.Err() != nil {
			break
		}
		judging.Go(func() error {
			r := e.Judge(ctx, task)
			if ctx.Err() == nil {
				task.Done(r)
			}
			return nil
		})
	}
	_ = judging.Wait() // No task fails.
	return ctx.Err()
}

// JudgeAll is JudgeEach for a list of jobs, and returns their results in order.
func (e *Engine) JudgeAll(
	ctx context.Context, store *content.Store, jobs []Job, progress Progress,
) ([]result.Result, error) {
	results := make([]result.Result, len(jobs))
	tasks := func(yield func(Task) bool) {
		for i, job := range jobs {
			done := func(r result.Result) { results[i] = r }
			if !yield(Task{Job: job, Store: store, Progress: progress, Done: done}) {
				return
			}
		}
	}
	err := e.JudgeEach(ctx, tasks)
	return results, err
}

// NewResult is a job's result before anything has run.
func NewResult(job Job) result.Result {
	r := result.Result{
		Problem:    job.Problem,
		Submission: job.Submission,
		MaxScore:   job.Scoring.Max(),
		LeftOut:    job.LeftOut,
		Cases:      make([]result.Case, len(job.Cases)),
	}
	for i, c := range job.Cases {
		r.Cases[i] = result.Case{Name: c.Name, Public: c.Public, Further: c.Further(), Verdict: result.Skipped}
	}
	if l := job.Program.Source.Language; l != nil {
		r.Language = string(l.ID)
		r.Limits = &result.Limits{
			CPU:       result.InMillis(job.Limits.CPU),
			Memory:    result.InKiB(job.Limits.Memory + l.Overhead),
			Overhead:  result.InKiB(l.Overhead),
			Allowance: job.Allowance,
		}
	}
	return r
}

// Judge judges one task, and does not call its Done. If ctx ends, the result means nothing.
func (e *Engine) Judge(ctx context.Context, task Task) result.Result {
	r := e.judge(ctx, task)
	if r.Verdict.Rejects() {
		r.FilesNote = r.FilesNote.And(task.FilesNote)
		r.Message = r.And(r.FilesNote)
	}
	return r
}

func (e *Engine) judge(ctx context.Context, task Task) result.Result {
	r := NewResult(task.Job)
	r.Sandbox = string(e.Level())
	counter := &caseCounter{progress: task.Progress, left: len(task.Cases)}
	defer counter.finish()
	if task.Unusable != nil {
		r.Reject(task.Unusable.Reason, "")
		if task.Unusable.IsUndecided {
			r.Abandon(task.Unusable.Reason)
		}
		return r
	}
	r.Constructs = task.Constructs.Check(task.Program.Source)
	built, err := e.BuildJob(ctx, task.Store, task.Job)
	if rejection, ok := errors.AsType[*program.CompileError](err); ok {
		r.Reject(rejection.Message, rejection.Output)
		r.AddSecretMessage(rejection.WholeOutput)
		return r
	}
	if err != nil {
		abandon(&r, err)
		return r
	}
	r.Toolchain = built.submission.Toolchain.Version
	stored := built.storedResults(task)
	stopped := built.runCases(ctx, r.Cases, stored, counter, task.StopAt)
	if err := built.finish(ctx, &r); err != nil {
		abandon(&r, err)
	} else if stopped {
		r.Suspend(task.Scoring)
	}
	return r
}

// abandon makes a result JE. What follows an error's first line is a tool's own output.
func abandon(r *result.Result, err error) {
	why, detail, _ := strings.Cut(err.Error(), "\n")
	r.Abandon(message.Plain(why))
	if detail != "" {
		r.Detail = &result.Detail{Compiler: detail}
	}
}

// finish gives the result its verdict, from those of its cases. An error makes it JE.
func (b *BuiltJob) finish(ctx context.Context, r *result.Result) error {
	// In an interpreted language, it is a run that finds the function missing.
	if c := r.First(result.Is(result.CompileError)); c != nil {
		r.Reject(c.Message, "")
		*c = skipped(*c)
		return nil
	}
	if rejection := b.submission.Unfinished; rejection != nil {
		if r.LeftOut == 0 && r.Count(result.Verdict.Rejects) == len(r.Cases) {
			r.Reject(rejection.Message, rejection.Output)
			r.AddSecretMessage(rejection.WholeOutput)
			for i, c := range r.Cases {
				r.Cases[i] = skipped(c)
			}
			return nil
		}
		r.FilesNote = message.New("some_tests_do_not_compile")
	}
	err := b.checkRuntimeIfAllCrashed(ctx, r)
	r.Settle(b.job.Scoring)
	if rejection := b.submission.Unfinished; rejection != nil {
		r.AddSecretMessage(rejection.WholeOutput)
	}
	// Stored results keep the factor of their own day, so that a regrade reports the same.
	for _, c := range r.Cases {
		if c.SpeedFactor > r.Limits.SpeedFactor {
			r.Limits.SpeedFactor = c.SpeedFactor
			r.Limits.StatedCPU = result.InMillis(b.statedCPU)
			r.Limits.CPU = result.InMillis(c.SpeedFactor.Widen(b.statedCPU))
		}
	}
	return err
}

// checkRuntimeIfAllCrashed makes the crashes JE if the runtime itself is unable to start.
func (b *BuiltJob) checkRuntimeIfAllCrashed(ctx context.Context, r *result.Result) error {
	ordinary := r.Ordinary()
	crashes := ordinary.Count(crashed)
	ran := len(ordinary.Cases) - ordinary.Count(result.Is(result.Skipped))
	if crashes == 0 || crashes < ran {
		return nil
	}
	err := b.engine.CheckRuntime(ctx, b.job.Program, b.job.Limits)
	if err == nil {
		return nil
	}
	for i := range r.Cases {
		if crashed(r.Cases[i].Verdict) {
			r.Cases[i].Verdict = result.JudgeError
		}
	}
	return err
}
