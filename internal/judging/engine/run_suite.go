package engine

import (
	"context"
	"errors"
	"strings"

	"gavel/internal/judging/program"
	"gavel/internal/judging/sandbox"
	"gavel/internal/report/result"
)

// runSuite runs the one unit test that a case names. Only the driver's report of a pass makes it AC.
func (b *BuiltJob) runSuite(ctx context.Context, c caseData) (*attempt, error) {
	test, err := testOf(c)
	if err != nil {
		return nil, err
	}
	if outcome, passed := b.passedInBatch[test]; passed {
		return b.newAttempt(outcome), nil
	}
	a, err := b.runTest(ctx, b.submission, test)
	if err != nil || a.Verdict == result.Accepted {
		return a, err
	}
	return a, b.retellInPublic(ctx, a, test)
}

func (b *BuiltJob) runTest(ctx context.Context, p *program.Program, test program.Test) (*attempt, error) {
	outcome, reports, err := b.engine.builder.RunTests(ctx, p, b.newRun(nil), []program.Test{test})
	if err != nil {
		return nil, err
	}
	a := b.newAttempt(outcome)
	b.takeReport(a, reports[0])
	return a, nil
}

// retellInPublic takes what a failed sample shows from a run without the secret files, which a program could read
// and print. The verdict stays. It is for the frameworks whose programs keep each file of tests as a file.
func (b *BuiltJob) retellInPublic(ctx context.Context, a *attempt, test program.Test) error {
	spec := b.job.Program
	whole := spec.Source.Suite
	public := whole.OnlyPublic()
	if whole.Framework.Batches == "" || !public.Has(test.File) || len(public.Files) == len(whole.Files) {
		return nil
	}
	a.Detail = new(result.Detail)
	spec.Source.Suite = public
	// This run has a slot already.
	built, err := b.engine.builder.Build(ctx, spec, nil)
	if _, needsSecrets := errors.AsType[*program.CompileError](err); needsSecrets {
		return nil
	}
	if err != nil {
		return err
	}
	quick := *b
	quick.stopsEarly = true
	again, err := quick.runTest(ctx, built, test)
	if err == nil {
		a.Detail = again.Detail
	}
	return err
}

func testOf(c caseData) (program.Test, error) {
	line, err := c.input.source.ReadAll()
	if err != nil {
		return program.Test{}, err
	}
	return program.ParseTest(string(line))
}

// checkNothing is the checker of a unit test, which has checked itself.
func checkNothing(context.Context, caseData, *attempt) error { return nil }

// takeReport gives a test its verdict. A limit or a crash says more than the driver's report does.
func (b *BuiltJob) takeReport(a *attempt, report program.TestReport) {
	l := b.job.Program.Source.Language
	o := a.outcome
	a.Detail.Test = report.Text
	// Go's testing prints a failure, and exits with 1.
	printedItsFailure := report.Ending == program.Failed && report.Text == "" && o.ExitCode == 1 &&
		o.Breach == sandbox.Within && a.Verdict == result.RuntimeError
	switch {
	case printedItsFailure:
		a.Verdict = result.WrongAnswer
		a.Message = "an assertion failed"
		a.Detail.Test = strings.TrimSuffix(a.Detail.Stdout, "FAIL\n")
		a.Detail.Stdout = ""
	case a.Verdict != result.Accepted, report.Ending == program.Passed:
	case report.Ending == program.Failed:
		a.Verdict = result.WrongAnswer
		a.Message = "an assertion failed"
	case report.Ending == program.Skipped:
		a.Verdict = result.WrongAnswer
		a.Message = "the test was skipped, so it has not passed"
	case report.Ending == program.Raised && l.RanOutOfMemory(report.Text):
		a.Verdict = result.MemoryLimit
		a.Message = l.Name + " ran out of memory"
	case report.Ending == program.Raised:
		a.Verdict = result.RuntimeError
		a.Message = "uncaught exception"
		if named := l.NameError(report.Text); named != "" {
			a.Message = named
		}
		if o.ProcessRefused {
			a.Message += "; starting a process is not allowed"
		}
		a.Message += explainRefusal(o)
	case report.Ending == program.Started:
		a.Verdict = result.RuntimeError
		a.Message = "the program ended before the test did"
	default:
		a.Verdict = result.RuntimeError
		a.Message = "the program ended before the test started"
	}
}

// ListTests lists the tests of the job's suite.
func (b *BuiltJob) ListTests(ctx context.Context) ([]program.Test, error) {
	release, err := b.engine.slots.acquire(ctx, b.memoryNeeded())
	if err != nil {
		return nil, err
	}
	defer release()
	return b.engine.builder.ListTests(ctx, b.submission, b.job.Limits)
}
