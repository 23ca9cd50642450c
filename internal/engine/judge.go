package engine

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"gavel/internal/content"
	"gavel/internal/program"
	"gavel/internal/result"
)

// Progress is told each time that some cases have their verdicts. It may be nil.
type Progress func(cases int)

// A Task is a job with all that judging it takes.
type Task struct {
	Job
	// Store holds the test files that the job names.
	Store *content.Store
	// Journal and Progress may be nil.
	Journal  Journal
	Progress Progress
	// Done gets the result, unless the context has ended. Several may be called at once.
	Done func(result.Result)
}

// JudgeEach judges tasks, a few at a time, and asks for each only when there is
// room for it. It fails only if ctx ends: any other failure is a JE in a result.
func (e *Engine) JudgeEach(ctx context.Context, tasks iter.Seq[Task]) error {
	// More than can run keep every CPU busy while a job waits for its last case, or for a build that it shares.
	var judging errgroup.Group
	judging.SetLimit(e.Jobs() + 2)
	for task := range tasks {
		if ctx.Err() != nil {
			break
		}
		judging.Go(func() error {
			if r := e.Judge(ctx, task); ctx.Err() == nil {
				task.Done(r)
			}
			return nil
		})
	}
	return cmp.Or(judging.Wait(), ctx.Err())
}

// JudgeAll is JudgeEach for a list of jobs, and returns their results in order.
func (e *Engine) JudgeAll(ctx context.Context, store *content.Store, jobs []Job, progress Progress) ([]result.Result, error) {
	results := make([]result.Result, len(jobs))
	return results, e.JudgeEach(ctx, func(yield func(Task) bool) {
		for i, job := range jobs {
			if !yield(Task{Job: job, Store: store, Progress: progress, Done: func(r result.Result) { results[i] = r }}) {
				return
			}
		}
	})
}

// NewResult is a job's result before anything has run.
func NewResult(job Job) result.Result {
	r := result.Result{
		Problem: job.Problem, Submission: job.Submission,
		MaxScore: job.Scoring.Max(), LeftOut: job.LeftOut, Cases: make([]result.Case, len(job.Cases)),
	}
	for i, c := range job.Cases {
		r.Cases[i] = result.Case{Name: c.Name, Public: c.Public, Verdict: result.Skipped}
	}
	if l := job.Program.Source.Language; l != nil {
		r.Language = string(l.ID)
		r.Limits = &result.Limits{
			CPU: result.InMillis(job.Limits.CPU), Memory: result.InKiB(job.Limits.Memory + l.Overhead),
			Overhead: result.InKiB(l.Overhead), Allowance: job.Allowance,
		}
	}
	return r
}

// Judge judges one task, and does not call its Done. If ctx ends, the result means nothing.
func (e *Engine) Judge(ctx context.Context, task Task) result.Result {
	job, r := task.Job, NewResult(task.Job)
	r.Sandbox = string(e.Level())
	tally := &tally{progress: task.Progress, left: len(job.Cases)}
	defer func() { tally.add(tally.left) }()
	if job.Unusable != "" {
		r.Reject(job.Unusable, "")
		return r
	}
	entrant, err := e.Enter(ctx, task.Store, job)
	if rejection, ok := errors.AsType[*program.CompileError](err); ok {
		r.Reject(rejection.Message, rejection.Output)
		return r
	}
	if err == nil {
		r.Toolchain = entrant.program.Toolchain.Version
		entrant.runCases(ctx, r.Cases, entrant.remember(task.Journal), tally)
		err = entrant.settle(ctx, &r)
	}
	if err != nil {
		message, detail, _ := strings.Cut(err.Error(), "\n")
		if r.Abandon(message); detail != "" {
			r.Detail = &result.Detail{Compiler: detail}
		}
	}
	return r
}

type tally struct {
	sync.Mutex
	progress Progress
	left     int
}

func (t *tally) add(cases int) {
	t.Lock()
	defer t.Unlock()
	if t.left -= cases; t.progress != nil && cases > 0 {
		t.progress(cases)
	}
}

// runCases starts the cases in order. With FailFast, every case after the first
// that fails is SKIP, whether or not it happened to finish.
func (n *Entrant) runCases(ctx context.Context, verdicts []result.Case, memory *memory, tally *tally) {
	var mu sync.Mutex
	var running sync.WaitGroup
	last, cancels := len(verdicts)-1, map[int]context.CancelFunc{}
	stakes, settled, passed := n.job.Scoring.Stakes(), 0, map[int]bool{}
	finish := func(i int, verdict result.Case) {
		mu.Lock()
		defer mu.Unlock()
		delete(cancels, i)
		verdict.Name, verdict.Public = verdicts[i].Name, verdicts[i].Public
		verdicts[i] = verdict
		// Only an earlier case may decide that one is skipped, or the result would depend on timing.
		for ; settled < len(verdicts) && (verdicts[settled].Verdict != result.Skipped || passed[settled]); settled++ {
			if n.job.Thrifty && !stakes.Matters(verdicts[settled]) {
				verdicts[settled] = skipped(verdicts[settled])
			}
			stakes.Record(verdicts[settled])
		}
		if i < last && (n.job.FailFast && verdict.Verdict.Rejects() || verdict.Verdict == result.CompileError) {
			last = i
			for later, cancel := range cancels {
				if later > i {
					cancel()
				}
			}
		}
	}
	for i, c := range n.job.Cases {
		mu.Lock()
		needless := n.job.Thrifty && !stakes.Matters(verdicts[i])
		passed[i] = needless
		lastSoFar := last
		mu.Unlock()
		known, recalled := result.Case{Verdict: result.Skipped}, needless
		if i > lastSoFar {
			break
		}
		if !needless {
			known, recalled = memory.recall(c)
		}
		if recalled {
			finish(i, known)
			tally.add(1)
			continue
		}
		release, err := n.engine.slots.acquire(ctx, n.memory())
		if err != nil {
			break
		}
		mu.Lock()
		if i > last {
			mu.Unlock()
			release()
			break
		}
		caseCtx, cancel := context.WithCancel(ctx)
		cancels[i] = cancel
		mu.Unlock()
		running.Go(func() {
			defer cancel()
			verdict := n.judgeSteadily(caseCtx, c, release)
			memory.record(caseCtx, c, verdict)
			finish(i, verdict)
			tally.add(1)
		})
	}
	running.Wait()
	for i := last + 1; i < len(verdicts); i++ {
		verdicts[i] = skipped(verdicts[i])
	}
}

func skipped(c result.Case) result.Case {
	return result.Case{Name: c.Name, Public: c.Public, Verdict: result.Skipped}
}

// reruns is how often a near miss is run again.
const reruns = 2

// judgeSteadily judges a case in the slot that release gives back. A run a little
// over its time limit is run again alone, and the best run counts.
func (n *Entrant) judgeSteadily(ctx context.Context, c Case, release func()) result.Case {
	best := n.judgeCase(ctx, c)
	release()
	nearMiss := func() bool { return best.Verdict == result.TimeLimit && best.NearLimit && !n.hasty }
	if !nearMiss() {
		return best
	}
	release, err := n.engine.slots.acquireAll(ctx)
	if err != nil {
		return best
	}
	defer release()
	for i := 0; i < reruns && nearMiss(); i++ {
		if again := n.judgeCase(ctx, c); again.CPU != nil && *again.CPU < *best.CPU {
			best = again
			best.NearLimit = true
		}
	}
	return best
}

// settle gives the result its verdict. An error makes it JE.
func (n *Entrant) settle(ctx context.Context, r *result.Result) error {
	if c := r.First(result.Is(result.CompileError)); c != nil {
		r.Reject(c.Message, "")
		*c = skipped(*c)
		return nil
	}
	r.Settle(n.job.Scoring)
	if r.Count(crashed) == 0 || r.Count(crashed)+r.Count(result.Is(result.Skipped)) < len(r.Cases) {
		return nil
	}
	// Nothing ran to its end, so the runtime itself may be unable to start.
	err := n.engine.CheckRuntime(ctx, n.job.Program, n.job.Limits)
	for i := range r.Cases {
		if err != nil && crashed(r.Cases[i].Verdict) {
			r.Cases[i].Verdict = result.JudgeError
		}
	}
	if err != nil {
		r.Settle(n.job.Scoring)
	}
	return err
}
