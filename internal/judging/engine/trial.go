package engine

import (
	"context"
	"errors"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/message"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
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
	// Refusals says what the sandbox did not allow.
	Refusals message.Message
	// MemoryErrors are what valgrind found, if the run was under it.
	MemoryErrors []result.MemoryError
}

func (t *Trial) observe(a *runner.Attempt) {
	t.Answer, _ = casedata.DescribeOutput(a.WholeAnswer(), runner.ShownSize) // It is only shown.
	t.measure(a)
}

func (t *Trial) measure(a *runner.Attempt) {
	t.Stderr = a.Outcome.Stderr
	t.Used = a.Outcome.CPU
	t.Asleep = a.Outcome.Asleep
	t.Warm = a.Outcome.Warm
	t.Refusals = runner.ExplainRefusals(a.Outcome)
	if report := a.Outcome.Valgrind; report != nil {
		t.MemoryErrors = report.Errors
	}
}

var errNeedsLengths = errors.New(
	"a C function cannot tell the length of the array that it returns; write the reference solver in another language")

// Answer runs the submission on an input, and passes its answer to use. For a function that is a line
// of JSON. If the run fails, its verdict is not AC and use is not called. The job's kind must be one that records.
func (b *BuiltJob) Answer(ctx context.Context, input content.Source, use func(content.Source) error) (Trial, error) {
	return b.runUnchecked(ctx, input, func(_ *Trial, a *runner.Attempt) error {
		if a.Verdict != result.Accepted {
			return nil
		}
		return use(a.WholeAnswer())
	})
}

// Show is Answer for a person: the trial holds the start of the answer, even if the run fails.
func (b *BuiltJob) Show(ctx context.Context, input content.Source) (Trial, error) {
	return b.runUnchecked(ctx, input, func(trial *Trial, a *runner.Attempt) error {
		trial.observe(a)
		return nil
	})
}

// runUnchecked lets finish see the attempt before its output is thrown away.
func (b *BuiltJob) runUnchecked(
	ctx context.Context, input content.Source, finish func(*Trial, *runner.Attempt) error,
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
	s := b.session()
	c := runner.Case{Input: runner.File{Source: input}, IsPacked: casedata.IsPacked(input)}
	a, err := runner.Retry(ctx, func() (*runner.Attempt, error) {
		return b.job.Kind.Run(ctx, s, c)
	})
	if err != nil {
		return Trial{}, err
	}
	defer a.Close()
	s.BlameDeadThread(a)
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
	verdict := once.judgeFairly(ctx, c, caseOptions{release: release, observe: trial.observe})
	trial.Case = verdict
	return trial, ctx.Err()
}

// Limits are those of each run.
func (b *BuiltJob) Limits() program.Limits { return b.job.Limits }

// Within is the same job with less time, for a search that cannot wait. Its TLE proves nothing.
func (b *BuiltJob) Within(cpu time.Duration) *BuiltJob {
	shorter := *b
	shorter.job.Limits.CPU = min(cpu, b.job.Limits.CPU)
	shorter.mode.Searching = true
	return &shorter
}

// Quickly is the same job on the fast path, where a runtime that has started already runs the program again and again.
// Its verdicts only tell a search where to look.
func (b *BuiltJob) Quickly() *BuiltJob {
	quick := *b
	quick.mode.Quick = true
	return &quick
}

// QuicklyAsSolver is Quickly for the reference solver, which is trusted to leave its runtime as it found it.
func (b *BuiltJob) QuicklyAsSolver() *BuiltJob {
	quick := b.Quickly()
	quick.mode.ReusesForks = true
	return quick
}

// ListTests lists the tests of the job's suite.
func (b *BuiltJob) ListTests(ctx context.Context) (program.Listing, error) {
	release, err := b.engine.slots.acquire(ctx, b.memoryNeeded())
	if err != nil {
		return program.Listing{}, err
	}
	defer release()
	return b.engine.machine.ListTests(ctx, b.submission, b.job.Limits)
}

// PassingTests runs tests of the job's suite together, and has those that pass so, by their cases' inputs.
func (b *BuiltJob) PassingTests(ctx context.Context, tests []program.Test) map[content.Digest]bool {
	var inputs []runner.File
	for _, test := range tests {
		inputs = append(inputs, runner.Held([]byte(test.Line())))
	}
	passing := map[content.Digest]bool{}
	for input, a := range b.runBatch(ctx, inputs) {
		passing[input] = a.Verdict == result.Accepted
	}
	return passing
}
