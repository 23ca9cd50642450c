package engine

import (
	"context"
	"errors"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/program"
	"gavel/internal/report/result"
)

// A Trial is one run on an input that need not be a case.
type Trial struct {
	result.Case
	// Answer is the start of what was printed or returned.
	Answer string
	// Stderr holds a whole crash report.
	Stderr string
	// Used is the CPU time, not rounded.
	Used time.Duration
	// Asleep is the time in which the program wanted no CPU.
	Asleep time.Duration
	// Warm says that the fast path made the run, so that its memory is not known, and its time has no start in it.
	Warm bool
	// MemoryErrors are what valgrind found, if the run was under it.
	MemoryErrors []result.MemoryError
}

// answerSize is how much of an answer a Trial keeps.
const answerSize = 64 << 10

func (t *Trial) observe(a *attempt) {
	t.Answer, _ = casedata.DescribeOutput(a.wholeAnswer(), answerSize) // It is only shown.
	t.measure(a)
}

func (t *Trial) measure(a *attempt) {
	t.Stderr = a.outcome.Stderr
	t.Used = a.outcome.CPU
	t.Asleep = a.outcome.Asleep
	t.Warm = a.outcome.Warm
	if report := a.outcome.Valgrind; report != nil {
		t.MemoryErrors = report.Errors
	}
}

var errNeedsLengths = errors.New(
	"a C function cannot tell the length of the array that it returns; write the reference solver in another language")

// Answer runs the submission on an input, and passes its answer to use. For a function that is a line
// of JSON. If the run fails, its verdict is not AC and use is not called. The job must have no interactor.
func (b *BuiltJob) Answer(ctx context.Context, input content.Source, use func(content.Source) error) (Trial, error) {
	return b.runUnchecked(ctx, input, func(_ *Trial, a *attempt) error {
		if a.Verdict != result.Accepted {
			return nil
		}
		return use(a.wholeAnswer())
	})
}

// Show is Answer for a person: the trial holds the start of the answer, even if the run fails.
func (b *BuiltJob) Show(ctx context.Context, input content.Source) (Trial, error) {
	return b.runUnchecked(ctx, input, func(trial *Trial, a *attempt) error {
		trial.observe(a)
		return nil
	})
}

// runUnchecked lets finish see the attempt before its output is thrown away.
func (b *BuiltJob) runUnchecked(
	ctx context.Context, input content.Source, finish func(*Trial, *attempt) error,
) (Trial, error) {
	spec := b.job.Program
	if spec.Function != nil && spec.Source.Language.NeedsLengths(spec.Function) {
		return Trial{}, errNeedsLengths
	}
	release, err := b.engine.slots.acquire(ctx, b.memoryNeeded())
	if err != nil {
		return Trial{}, err
	}
	defer release()
	data, err := b.unpack(caseData{input: testFile{source: input}}, casedata.IsPacked(input))
	if err != nil {
		return Trial{}, err
	}
	run := b.runner(data)
	a, err := retry(ctx, func() (*attempt, error) {
		return run(ctx, data)
	})
	if err != nil {
		return Trial{}, err
	}
	defer a.close()
	b.blameDeadThread(a)
	trial := Trial{Case: a.Case}
	trial.measure(a)
	err = finish(&trial, a)
	return trial, err
}

// Try judges the submission on one case, which need not be among its job's.
func (b *BuiltJob) Try(ctx context.Context, input, expected content.Source) (Trial, error) {
	// The case gets a store of its own, so that a long search keeps nothing.
	once := *b
	once.store = new(content.Store)
	once.stopsEarly = true
	inputDigest, err := once.store.Add(input)
	if err != nil {
		return Trial{}, err
	}
	expectedDigest, err := once.store.Add(expected)
	if err != nil {
		return Trial{}, err
	}
	release, err := b.engine.slots.acquire(ctx, b.memoryNeeded())
	if err != nil {
		return Trial{}, err
	}
	var trial Trial
	c := Case{Input: inputDigest, Output: expectedDigest, Packed: casedata.IsPacked(input) || casedata.IsPacked(expected)}
	verdict := once.judgeFairly(ctx, c, hearing{release: release, observe: trial.observe})
	trial.Case = verdict
	return trial, ctx.Err()
}

// Limits are those of each run.
func (b *BuiltJob) Limits() program.Limits { return b.job.Limits }

// Within is the same job with less time, for a search that cannot wait. Its TLE proves nothing.
func (b *BuiltJob) Within(cpu time.Duration) *BuiltJob {
	shorter := *b
	shorter.job.Limits.CPU = min(cpu, b.job.Limits.CPU)
	shorter.shortened = true
	return &shorter
}

// Quickly is the same job on the fast path, where a runtime that has started already runs the program again and again.
// Its verdicts only tell a search where to look.
func (b *BuiltJob) Quickly() *BuiltJob {
	quick := *b
	quick.quick = true
	return &quick
}

// QuicklyAsSolver is Quickly for the reference solver, which is trusted to leave its runtime as it found it.
func (b *BuiltJob) QuicklyAsSolver() *BuiltJob {
	quick := b.Quickly()
	quick.reusesForks = true
	return quick
}
