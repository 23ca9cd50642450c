package engine

import (
	"context"
	"errors"
	"strings"
	"sync"

	"gavel/internal/content"
	"gavel/internal/program"
	"gavel/internal/result"
)

// Progress is told each time that some cases have their verdicts. It may be nil.
type Progress func(cases int)

// JudgeAll judges jobs, a few at a time, and returns their results in order.
// It fails only if ctx ends: any other failure is a JE in a result.
func (e *Engine) JudgeAll(ctx context.Context, store *content.Store, jobs []Job, progress Progress) ([]result.Result, error) {
	results := make([]result.Result, len(jobs))
	// One more than can run keeps every CPU busy while a job waits for its last case.
	room := make(chan struct{}, e.Jobs()+1)
	var judging sync.WaitGroup
	for i := 0; i < len(jobs) && ctx.Err() == nil; i++ {
		room <- struct{}{}
		judging.Go(func() {
			results[i] = e.judge(ctx, store, jobs[i], progress)
			<-room
		})
	}
	judging.Wait()
	return results, ctx.Err()
}

func (e *Engine) judge(ctx context.Context, store *content.Store, job Job, progress Progress) result.Result {
	r := result.Result{
		Problem: job.Problem, Submission: job.Submission, Sandbox: string(e.Level()),
		MaxScore: job.Scoring.Max(), LeftOut: job.LeftOut, Cases: make([]result.Case, len(job.Cases)),
	}
	for i, c := range job.Cases {
		r.Cases[i] = result.Case{Name: c.Name, Public: c.Public, Verdict: result.Skipped}
	}
	tally := &tally{progress: progress, left: len(job.Cases)}
	defer func() { tally.add(tally.left) }()
	if l := job.Program.Source.Language; l != nil {
		r.Language = string(l.ID)
		r.Limits = &result.Limits{
			CPU: result.InMillis(job.Limits.CPU), Memory: result.InKiB(job.Limits.Memory + l.Overhead),
			Overhead: result.InKiB(l.Overhead), Allowance: job.Allowance,
		}
	}
	if job.Unusable != "" {
		r.Reject(job.Unusable, "")
		return r
	}
	entrant, err := e.Enter(ctx, store, job)
	if rejection, ok := errors.AsType[*program.CompileError](err); ok {
		r.Reject(rejection.Message, rejection.Output)
		return r
	}
	if err == nil {
		r.Toolchain = entrant.program.Toolchain.Version
		entrant.runCases(ctx, r.Cases, tally)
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
func (n *Entrant) runCases(ctx context.Context, verdicts []result.Case, tally *tally) {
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
	journal, keyOf := n.engine.journal, n.caseKeys()
	for i, c := range n.job.Cases {
		mu.Lock()
		needless := n.job.Thrifty && !stakes.Matters(verdicts[i])
		passed[i] = needless
		mu.Unlock()
		known, recalled := result.Case{Verdict: result.Skipped}, needless
		if journal != nil && !needless {
			known, recalled = journal.Recall(keyOf(c))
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
			if journal != nil && n.lasts(caseCtx, verdict) {
				journal.Record(keyOf(c), verdict)
			}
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

func crashed(v result.Verdict) bool { return v == result.RuntimeError || v == result.MemoryLimit }

// lasts reports whether a verdict may be kept. A crash may be a broken runtime's, which can be mended.
func (n *Entrant) lasts(ctx context.Context, c result.Case) bool {
	return c.Verdict != result.JudgeError && (!crashed(c.Verdict) || n.engine.CheckRuntime(ctx, n.job.Program, n.job.Limits) == nil) && ctx.Err() == nil
}

// caseKeys returns what names a case's result by all that could change it.
func (n *Entrant) caseKeys() func(Case) content.Digest {
	common := sync.OnceValue(func() content.Digest {
		parts := []any{n.engine.version, n.engine.Level(), n.job.Program, n.job.Limits, n.job.Check}
		for _, built := range []*program.Program{n.program, n.checker, n.interactor} {
			if built != nil {
				parts = append(parts, built.ID())
			}
		}
		return content.Key(parts...)
	})
	return func(c Case) content.Digest { return content.Key(common(), c.Input, c.Output) }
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
