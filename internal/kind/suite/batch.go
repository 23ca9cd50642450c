package suite

import (
	"context"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/pick"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/judging/sandbox"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Python, jest and the JVM take far longer to start than most unit tests take to run. So a suite's tests first run in
// batches, in which the driver keeps them apart. A batch has the limits of a single test, so a test that passes in
// it would pass alone. A failure counts if it is the test's own doing. Any other test then runs alone.

// Batch implements kind.Batcher.
func (Kind) Batch(ctx context.Context, s *runner.Session, inputs []runner.File) map[content.Digest]*runner.Attempt {
	if !s.Spec.Source.MayBatch() {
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
	attempts := runBatches(ctx, s, s.Submission, tests)
	keepSecrets(ctx, s, tests, attempts)
	byInput := map[content.Digest]*runner.Attempt{}
	for test, a := range attempts {
		byInput[digests[test]] = a
	}
	return byInput
}

// keepSecrets is rerunWithoutSecrets for a batch's failures. It drops those for which it has nothing to show.
func keepSecrets(ctx context.Context, s *runner.Session, tests []program.Test, attempts map[program.Test]*runner.Attempt) {
	samples := pick.Filter(tests, func(test program.Test) bool {
		a := attempts[test]
		return a != nil && a.Verdict != result.Accepted && markSecrets(s, a, test)
	})
	var again map[program.Test]*runner.Attempt
	if len(samples) > 1 {
		if built, _ := buildWithoutSecrets(ctx, s); built != nil {
			again = runBatches(ctx, s, built, samples)
		}
	}
	for _, test := range samples {
		if again[test] == nil {
			delete(attempts, test)
		} else {
			attempts[test].Detail = again[test].Detail
		}
	}
}

func runBatches(ctx context.Context, s *runner.Session, p *program.Program, tests []program.Test) map[program.Test]*runner.Attempt {
	attempts := map[program.Test]*runner.Attempt{}
	for len(tests) > 1 {
		tests = runBatch(ctx, s, p, tests, attempts)
	}
	return attempts
}

// runBatch runs tests until one ends the run or the time is up. It returns those that are worth another batch.
func runBatch(
	ctx context.Context, s *runner.Session, p *program.Program, tests []program.Test, into map[program.Test]*runner.Attempt,
) (rest []program.Test) {
	limits := s.Limits
	// A run is stopped somewhat past its limit, and this one must be stopped short of a test's.
	limits.CPU = limits.CPU * 2 / 3
	if s.Spec.Source.Suite.Framework.Batches == lang.ByForks {
		limits.Processes = true
	}
	outcome, reports, err := s.Machine.RunTests(ctx, p, program.Run{Limits: limits}, tests)
	if err != nil || !isWithinOneTestsLimits(s, outcome) {
		return nil
	}
	stdout, stderr := splitPrinted(outcome.Stdout), splitPrinted(outcome.Stderr)
	for i, report := range reports {
		test := tests[i]
		cpu := min(max(report.Time, time.Millisecond), outcome.CPU)
		own := program.Outcome{Usage: sandbox.Usage{CPU: cpu, Wall: cpu, Memory: outcome.Memory}}
		var hasStdout, hasStderr bool
		own.Stdout, hasStdout = stdout[test.ID]
		own.Stderr, hasStderr = stderr[test.ID]
		switch {
		case report.Ending == "":
			rest = append(rest, test)
		case report.Ending == program.Passed, hasStdout && hasStderr && isOwnFailure(s, outcome, report):
			into[test] = attemptOf(s, p, own, report)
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

// isOwnFailure reports a failure that owes nothing to memory, or to a refusal that may have been another test's.
func isOwnFailure(s *runner.Session, batch program.Outcome, report program.TestReport) bool {
	wasRefused := batch.Refused != "" || batch.ProcessRefused || batch.AllocationRefused
	hasFailed := report.Ending == program.Failed || report.Ending == program.Raised
	return hasFailed && !wasRefused && !s.Spec.Source.Language.RanOutOfMemory(report.Text)
}

// splitPrinted gives each test what it would have printed alone. A driver that keeps tests apart for certain prints
// a mark before each file, and before and after each test. So a test is left out unless its driver saw it to its end.
func splitPrinted(printed string) map[string]string {
	const mark = "#gavel# "
	if len(printed) >= program.KeptText {
		return nil // Its start is lost.
	}
	texts := map[string]string{}
	var preamble string
	pieces := strings.Split(printed, mark)
	for i, piece := range pieces {
		heading, text, _ := strings.Cut(piece, "\n")
		test, isTest := strings.CutPrefix(heading, "test ")
		switch {
		case heading == "file":
			preamble = text
		case isTest && i+1 < len(pieces) && strings.HasPrefix(pieces[i+1], "end\n"):
			texts[test] = preamble + text
		}
	}
	return texts
}
