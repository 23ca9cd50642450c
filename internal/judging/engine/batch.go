package engine

import (
	"context"
	"time"

	"gavel/internal/judging/program"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// Python and the JVM take far longer to start than most unit tests take to run. So a suite's tests first run in
// batches, in which the driver keeps them apart. A batch can only save a run: it has the limits of a single test, so
// a test that passes in it would pass alone, and any other test then runs alone, as if there had been no batch.

// runBatches notes which of the job's tests pass in a batch. It leaves out further checks, and stored results.
func (b *BuiltJob) runBatches(ctx context.Context, stored *storedResults) {
	suite := b.job.Program.Source.Suite
	if suite == nil || suite.Framework.Batches == "" || b.job.TimingOnly {
		return
	}
	var tests []program.Test
	for _, c := range b.job.Cases {
		if c.Further() != "" {
			continue
		}
		if _, found := stored.recall(ctx, c); found {
			continue
		}
		// A case that cannot be read fails in its own run.
		if test, err := testOf(caseData{input: testFile{source: b.store.Source(c.Input)}}); err == nil {
			tests = append(tests, test)
		}
	}
	b.passedInBatch = map[program.Test]program.Outcome{}
	for len(tests) > 1 {
		tests = b.runBatch(ctx, tests)
	}
}

// runBatch runs tests until one ends the run or the time is up. It returns those that are worth another batch.
func (b *BuiltJob) runBatch(ctx context.Context, tests []program.Test) (rest []program.Test) {
	release, err := b.engine.slots.acquire(ctx, b.memoryNeeded())
	if err != nil {
		return nil
	}
	defer release()
	limits := b.job.Limits
	// A run is stopped somewhat past its limit, and this one must be stopped short of a test's.
	limits.CPU = limits.CPU * 2 / 3
	if b.job.Program.Source.Suite.Framework.Batches == lang.ByForks {
		limits.Processes = true
	}
	outcome, reports, err := b.engine.builder.RunTests(ctx, b.submission, program.Run{Limits: limits}, tests)
	if err != nil || !b.isWithinOneTestsLimits(outcome) {
		return nil
	}
	for i, report := range reports {
		switch report.Ending {
		case "":
			rest = append(rest, tests[i])
		case program.Passed:
			cpu := min(max(report.Time, time.Millisecond), outcome.CPU)
			b.passedInBatch[tests[i]] = program.Outcome{Usage: sandbox.Usage{CPU: cpu, Wall: cpu, Memory: outcome.Memory}}
		default:
		}
	}
	if len(rest) == len(tests) {
		return nil
	}
	return rest
}

// isWithinOneTestsLimits reports whether nothing that a batch did would have failed a single test.
func (b *BuiltJob) isWithinOneTestsLimits(o program.Outcome) bool {
	wasOnlyStopped := o.Breach == sandbox.Within || o.Breach == sandbox.OverCPU || o.Breach == sandbox.OverWall
	return wasOnlyStopped && o.CPU <= b.job.Limits.CPU
}
