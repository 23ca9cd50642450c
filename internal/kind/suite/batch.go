package suite

import (
	"context"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
)

// Python and the JVM take far longer to start than most unit tests take to run. So a suite's tests first run in
// batches, in which the driver keeps them apart. A batch can only save a run: it has the limits of a single test, so
// a test that passes in it would pass alone, and any other test then runs alone, as if there had been no batch.

// Batch implements kind.Batcher.
func (Kind) Batch(ctx context.Context, s *runner.Session, inputs []runner.File) map[content.Digest]program.Outcome {
	if s.Spec.Source.Suite.Framework.Batches == "" || s.Spec.Source.Tampering() != "" {
		return nil
	}
	var tests []program.Test
	digests := map[program.Test]content.Digest{}
	for _, input := range inputs {
		// A case that cannot be read fails in its own run.
		if test, err := testOf(input); err == nil {
			tests = append(tests, test)
			digests[test] = input.Digest
		}
	}
	passed := map[content.Digest]program.Outcome{}
	for len(tests) > 1 {
		tests = runBatch(ctx, s, tests, func(test program.Test, o program.Outcome) { passed[digests[test]] = o })
	}
	return passed
}

// runBatch runs tests until one ends the run or the time is up. It returns those that are worth another batch.
func runBatch(
	ctx context.Context, s *runner.Session, tests []program.Test, pass func(program.Test, program.Outcome),
) (rest []program.Test) {
	limits := s.Limits
	// A run is stopped somewhat past its limit, and this one must be stopped short of a test's.
	limits.CPU = limits.CPU * 2 / 3
	if s.Spec.Source.Suite.Framework.Batches == lang.ByForks {
		limits.Processes = true
	}
	outcome, reports, err := s.Machine.RunTests(ctx, s.Submission, program.Run{Limits: limits}, tests)
	if err != nil || !isWithinOneTestsLimits(s, outcome) {
		return nil
	}
	for i, report := range reports {
		switch report.Ending {
		case "":
			rest = append(rest, tests[i])
		case program.Passed:
			cpu := min(max(report.Time, time.Millisecond), outcome.CPU)
			pass(tests[i], program.Outcome{Usage: sandbox.Usage{CPU: cpu, Wall: cpu, Memory: outcome.Memory}})
		default:
		}
	}
	if len(rest) == len(tests) {
		return nil
	}
	return rest
}

// isWithinOneTestsLimits reports whether nothing that a batch did would have failed a single test.
func isWithinOneTestsLimits(s *runner.Session, o program.Outcome) bool {
	wasOnlyStopped := o.Breach == sandbox.Within || o.Breach == sandbox.OverCPU || o.Breach == sandbox.OverWall
	return wasOnlyStopped && o.CPU <= s.Limits.CPU
}
