package engine

import (
	"context"
	"errors"
	"io"
	"time"

	"gavel/internal/content"
	"gavel/internal/program"
	"gavel/internal/result"
	"gavel/internal/text"
)

// A Trial is one run on an input that need not be a case.
type Trial struct {
	result.Case
	// Answer is the start of what was printed or returned, and Stderr holds a whole crash report.
	Answer, Stderr string
	// Used is the CPU time, not rounded.
	Used time.Duration
}

// answerSize is how much of an answer a Trial keeps.
const answerSize = 64 << 10

func (t *Trial) see(a *attempt) {
	answer := a.answer().Open()
	defer answer.Close()
	start, _ := io.ReadAll(io.LimitReader(answer, answerSize+1))
	t.Answer, t.Stderr, t.Used = text.Clip(string(start), answerSize), a.outcome.Stderr, a.outcome.CPU
}

// Answer runs the submission on an input, and passes its answer to use. For a
// function that is a line of JSON. If the run fails, its verdict is not AC and use is not called.
func (n *Entrant) Answer(ctx context.Context, input content.Source, use func(content.Source) error) (Trial, error) {
	if function := n.job.Program.Function; function != nil && n.job.Program.Source.Language.NeedsLengths(function) {
		return Trial{}, errors.New("a C function cannot tell the length of the array that it returns; write the reference solver in another language")
	}
	release, err := n.engine.slots.acquire(ctx, n.memory())
	if err != nil {
		return Trial{}, err
	}
	defer release()
	a, err := retry(ctx, func() (*attempt, error) { return n.attempt(ctx, "", input, nil) })
	if err != nil {
		return Trial{}, err
	}
	defer a.output.Close()
	trial := Trial{Case: a.Case, Stderr: a.outcome.Stderr, Used: a.outcome.CPU}
	if a.Verdict != result.Accepted {
		return trial, nil
	}
	return trial, use(a.answer())
}

// Try judges the submission on one case, which need not be among its job's.
func (n *Entrant) Try(ctx context.Context, input, expected content.Source) (trial Trial, err error) {
	// The case gets a store of its own, so that a long search keeps nothing.
	once := *n
	once.store, once.watch = new(content.Store), trial.see
	var c Case
	if c.Input, err = once.store.Add(input); err != nil {
		return trial, err
	}
	if c.Output, err = once.store.Add(expected); err != nil {
		return trial, err
	}
	release, err := n.engine.slots.acquire(ctx, n.memory())
	if err != nil {
		return trial, err
	}
	verdict := once.judgeSteadily(ctx, c, release)
	if trial.Case = verdict; n.interactor != nil && verdict.CPU != nil {
		trial.Used = verdict.CPU.Duration()
		if verdict.Detail != nil {
			trial.Stderr = verdict.Detail.Stderr
		}
	}
	return trial, ctx.Err()
}

// Limits are those of each run.
func (n *Entrant) Limits() program.Limits { return n.job.Limits }

// Within is the same submission with less time, for a search that cannot wait. Its TLE proves nothing.
func (n *Entrant) Within(cpu time.Duration) *Entrant {
	hasty := *n
	hasty.job.Limits.CPU, hasty.hasty = min(cpu, n.job.Limits.CPU), true
	return &hasty
}

func sameData(a, b content.Source) bool {
	first, err := a.Digest()
	second, otherErr := b.Digest()
	return err == nil && otherErr == nil && first == second
}
