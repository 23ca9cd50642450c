package suite

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/judging/sandbox"
	"gavel/internal/report/result"
)

// Run implements kind.Kind. It runs the one unit test that a case names. Only a report of a pass makes it AC.
func (Kind) Run(ctx context.Context, s *runner.Session, c runner.Case) (*runner.Attempt, error) {
	test, err := testOf(c.Input)
	if err != nil {
		return nil, err
	}
	a, err := runTest(ctx, s, s.Submission, test)
	if err != nil {
		return nil, err
	}
	if a.Verdict == result.Accepted {
		if found := s.Spec.Source.Tampering(); found != "" {
			doubt(a, found)
		}
		return a, nil
	}
	return a, rerunWithoutSecrets(ctx, s, a, test)
}

func runTest(ctx context.Context, s *runner.Session, p *program.Program, test program.Test) (*runner.Attempt, error) {
	outcome, reports, err := s.Machine.RunTests(ctx, p, s.NewRun(nil), []program.Test{test})
	if err != nil {
		return nil, err
	}
	return attemptOf(s, p, outcome, reports[0]), nil
}

func attemptOf(s *runner.Session, p *program.Program, outcome program.Outcome, report program.TestReport) *runner.Attempt {
	a := s.NewAttempt(outcome)
	takeReport(s, a, report)
	if p.Unfinished != nil && a.Verdict == result.RuntimeError {
		a.Detail.Test = strings.TrimSpace(a.Detail.Test + "\n" + text.Clip(p.Unfinished.Output, runner.TranscriptSize))
	}
	return a
}

// doubt takes the verdict from a test that may have passed only because no assertion can fail. A person must look.
func doubt(a *runner.Attempt, found string) {
	a.Verdict, a.Message = result.JudgeError, message.New("tests_switched_off", found)
}

// rerunWithoutSecrets takes what a failed sample shows from a run without the secret files, which a program could read
// and print. The verdict stays. Where there can be no such run, only the staff see more than the verdict.
func rerunWithoutSecrets(ctx context.Context, s *runner.Session, a *runner.Attempt, test program.Test) error {
	if !markSecrets(s, a, test) {
		return nil
	}
	built, err := buildWithoutSecrets(ctx, s)
	if built == nil {
		return err
	}
	quick := *s
	quick.StopAt = 0
	again, err := runTest(ctx, &quick, built, test)
	if err == nil {
		a.Detail = again.Detail
	}
	return err
}

// markSecrets notes that a failed test had secret files in reach, if it had. It reports whether it can run without them.
func markSecrets(s *runner.Session, a *runner.Attempt, test program.Test) (canRerun bool) {
	whole := s.Spec.Source.Suite
	public := whole.OnlyPublic()
	a.Detail.SawSecrets = len(public.Files) < len(whole.Files)
	return a.Detail.SawSecrets && !whole.RunsWhole() && public.Has(test.File)
}

// buildWithoutSecrets returns nil if the public files do not compile alone.
func buildWithoutSecrets(ctx context.Context, s *runner.Session) (*program.Program, error) {
	spec := s.Spec
	spec.Source.Suite = spec.Source.Suite.OnlyPublic()
	built, err := s.Machine.Build(ctx, spec)
	if _, needsSecrets := errors.AsType[*program.CompileError](err); needsSecrets {
		err = nil
	}
	return built, err
}

func testOf(input runner.File) (program.Test, error) {
	line, err := input.Source.ReadAll()
	if err != nil {
		return program.Test{}, err
	}
	return program.ParseTest(string(line))
}

// takeReport gives a test its verdict. A limit or a crash says more than the driver's report does.
func takeReport(s *runner.Session, a *runner.Attempt, report program.TestReport) {
	l := s.Spec.Source.Language
	o := a.Outcome
	a.Detail.Test = report.Text
	// Go's testing prints a failure, and exits with 1.
	printedItsFailure := report.Ending == program.Failed && report.Text == "" && o.ExitCode == 1 &&
		o.Breach == sandbox.Within && a.Verdict == result.RuntimeError
	switch {
	case report.Ending == program.Uncompiled:
		a.Verdict, a.Message, a.Detail = result.RuntimeError, message.New("test_does_not_compile"), new(result.Detail)
	case report.Ending == program.Tampered:
		doubt(a, report.Text)
	case s.Spec.Source.Suite.RunsWhole() && report.Ending == "" && o.Breach == sandbox.Within:
		a.Verdict, a.Message = result.RuntimeError, message.New("test_not_reported")
	case printedItsFailure:
		a.Verdict = result.WrongAnswer
		a.Message = message.New("assertion_failed")
		a.Detail.Test = strings.TrimSuffix(a.Detail.Stdout, "FAIL\n")
		a.Detail.Stdout = ""
	case a.Verdict != result.Accepted, report.Ending == program.Passed:
	case report.Ending == program.Failed:
		a.Verdict = result.WrongAnswer
		a.Message = message.New("assertion_failed")
	case report.Ending == program.Skipped:
		a.Verdict = result.WrongAnswer
		a.Message = message.New("test_skipped")
	case report.Ending == program.Raised && l.RanOutOfMemory(report.Text):
		a.Verdict = result.MemoryLimit
		a.Message = message.New("out_of_memory", l.Name)
	case report.Ending == program.Raised:
		a.Verdict = result.RuntimeError
		a.Message = cmp.Or(l.NameError(report.Text), message.New("uncaught_exception")).And(runner.ExplainRefusals(o))
	case report.Ending == program.Started:
		a.Verdict = result.RuntimeError
		a.Message = message.New("ended_during_test")
	default:
		a.Verdict = result.RuntimeError
		a.Message = message.New("ended_before_test")
	}
}
