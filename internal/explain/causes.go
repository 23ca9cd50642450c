package explain

import (
	"context"
	"regexp"
	"slices"
	"time"

	"gavel/internal/base/message"
	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/crash"
	"gavel/internal/judging/engine"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// findCauses puts the causes of a failure in an explanation, in place of those of an earlier one.
func (s *Suspect) findCauses(ctx context.Context, e *result.Explanation, f *Failure) error {
	e.Causes = slices.DeleteFunc(e.Causes, func(c result.Cause) bool {
		return c.Case == "" && c.Kind != result.CauseSlowIO && c.Kind != result.CauseSlowLine
	})
	// Each tool would only run into the limit again.
	if overLimit(f.Trial.Verdict) && !isSmall(f.Probe) {
		return nil
	}
	on, err := s.exampleOf(ctx, f.Probe)
	if err != nil {
		return err
	}
	s.oracle.Status("Looking for the cause")
	if cause, found := s.voidMain(f.Trial); found {
		e.AddCauses(cause)
		return nil
	}
	if cause, found := s.slipOfFormat(f.Trial, string(on.expected)); found {
		// The values are right, so whatever else a tool may find is not why it fails here, unless they are right by luck.
		unset := s.unsetCauses(ctx, on, f.Trial)
		if len(unset) == 0 {
			e.AddCauses(cause)
		}
		e.AddCauses(unset...)
		return ctx.Err()
	}
	isCaseWrong := slices.Contains(f.Trial.NearMiss, string(compare.LetterCase)) && !s.printsOwnWords(string(on.expected), f.Trial.Answer)
	if isCaseWrong {
		e.NearMiss = false
	}
	leftover, err := s.leftoverState(ctx, f)
	if err != nil {
		return err
	}
	found := s.faults(ctx, on, f.Trial)
	asides := pick.Filter(found, isAside)
	e.AddCauses(slices.DeleteFunc(found, isAside)...)
	s.simplifyCauses(e, on)
	e.AddCauses(leftover...)
	if len(e.Causes) == 0 {
		e.AddCauses(s.examiner().wrappedAround(ctx, on, f.Trial)...)
	}
	if len(e.Causes) == 0 && e.Endless && e.Verdict == result.TimeLimit {
		e.AddCauses(s.examiner().endlessLines(ctx, on)...)
	}
	e.AddCauses(asides...)
	if !isCaseWrong {
		e.AddCauses(s.slipOnEveryCase()...)
	}
	return ctx.Err()
}

// unsetCauses are those of a run's faults that come of a value which was never set.
func (s *Suspect) unsetCauses(ctx context.Context, on example, failed engine.Trial) []result.Cause {
	if !s.job.Program.Source.Language.HasUndefinedBehaviour() {
		return nil
	}
	return slices.DeleteFunc(s.faults(ctx, on, failed), func(c result.Cause) bool { return c.Kind != result.CauseUninitialised })
}

// findCostCauses says where the time or the stack goes on the case that was over a limit.
func (s *Suspect) findCostCauses(ctx context.Context, e *result.Explanation, failedCase *Probe) error {
	if failedCase == nil || e.Endless || !overLimit(s.judged) {
		return nil
	}
	if a, err := s.oracle.answerTo(ctx, failedCase); a == nil {
		return err
	}
	on, err := s.exampleOf(ctx, failedCase)
	if err != nil {
		return err
	}
	if s.judged == result.TimeLimit {
		s.oracle.Status("Profiling it")
		for _, c := range s.examiner().slowLines(ctx, on, s.TimeLimit()) {
			// The input that is shown may fail for another reason than time.
			c.Aside = !overLimit(e.Verdict)
			e.AddCauses(c)
		}
		return ctx.Err()
	}
	for _, c := range s.faults(ctx, on, trialWith(s.judged)) {
		if c.Kind == result.CauseStackOverflow {
			c.Evidence = "" // The case may be secret.
			e.AddCauses(c)
		}
	}
	return ctx.Err()
}

// faults are what the language's runtime and tools find in a run that failed.
func (s *Suspect) faults(ctx context.Context, on example, failed engine.Trial) []result.Cause {
	x := s.examiner()
	l := x.source().Language
	switch {
	case !failed.Verdict.Rejects():
		return nil
	case l.HasUndefinedBehaviour():
		return x.undefinedBehaviour(ctx, x.filledBuilds(ctx, failed.Verdict), on, failed, s.passedSpecimens())
	case failed.Verdict == result.MemoryLimit:
		return x.stackOverflow(ctx, on)
	case failed.Verdict == result.RuntimeError:
		return causesOf(crash.Findings(x.source(), failed.Stderr), result.CauseCrash)
	case failed.Verdict == result.WrongAnswer && l.CanSanitize():
		built, _ := x.sanitized(ctx, lang.NoFill, 0)
		found := crash.Findings(x.source(), try(ctx, built, on).Stderr)
		return causesOf(x.withoutHarmless(ctx, built, found, s.passedSpecimens()), result.CauseCrash)
	default:
		return nil
	}
}

// stackOverflow finds a run whose stack alone needs more than the limit on memory.
func (x examiner) stackOverflow(ctx context.Context, on example) []result.Cause {
	source, ok := x.source().WithStack(x.job.Limits.Memory)
	if !ok {
		return nil
	}
	// A runtime takes long to unwind a deep stack, however small the input and the problem's limit.
	const leastLimit = 4 * time.Second
	x.job.Limits.CPU = max(x.job.Limits.CPU, leastLimit)
	built, _ := x.build(ctx, source)
	if built == nil {
		return nil
	}
	found := crash.Findings(source, tryWithin(ctx, built, built.Limits().CPU, on).Stderr)
	found = slices.DeleteFunc(found, func(f crash.Finding) bool { return f.Fault != crash.StackOverflow })
	return causesOf(found, result.CauseCrash)
}

// passedSpecimens are a few small cases that the suspect passes.
func (s *Suspect) passedSpecimens() (passed []example) {
	const most = 3
	for _, judged := range s.cases {
		c, found := s.oracle.Plan.Case(judged.Name)
		if !found || judged.Verdict != result.Accepted || len(passed) == most {
			continue
		}
		if on, err := storedExample(s.oracle.Plan.Store, c); err == nil && on.isSmall() {
			passed = append(passed, on)
		}
	}
	return passed
}

var faultKinds = map[crash.Fault]result.CauseKind{
	crash.Overflow:      result.CauseOverflow,
	crash.Unset:         result.CauseUninitialised,
	crash.OutOfBounds:   result.CauseOutOfBounds,
	crash.StackOverflow: result.CauseStackOverflow,
}

// clutter matches what tells a student nothing in a sanitizer's report, or changes from run to run.
var clutter = regexp.MustCompile(`^==\d+==ERROR: |^\S+:\d+:\d+: runtime error: |^.*: Assertion '.*| on (unknown )?address 0x.*`)

// causesOf gives a finding of no known fault the kind other.
func causesOf(findings []crash.Finding, other result.CauseKind) (causes []result.Cause) {
	for _, f := range findings {
		kind, known := faultKinds[f.Fault]
		if !known {
			kind = other
		}
		cause := causeAt(f.Place, kind, f.Words)
		cause.Evidence = text.Valid(text.Clip(clutter.ReplaceAllString(f.Report, ""), shownCode))
		causes = append(causes, cause)
	}
	return causes
}

// voidMain finds a run that only its exit status made fail.
func (s *Suspect) voidMain(failed engine.Trial) (cause result.Cause, found bool) {
	place := crash.VoidMain(s.job.Program.Source)
	exited := failed.Verdict == result.RuntimeError && failed.Message.Has("exit_status")
	return causeAt(place, result.CauseExitStatus, message.New("void_main")), exited && place.File != ""
}

// memoryCauses are the findings of the first memory check that has any.
func memoryCauses(judged result.Result) (causes []result.Cause) {
	for _, c := range judged.Cases {
		if c.Detail == nil || len(c.Detail.MemoryErrors) == 0 {
			continue
		}
		for _, found := range c.Detail.MemoryErrors {
			cause := causeAt(placeOf(found), result.CauseKind(found.Kind), message.Message(found.Text))
			cause.Case = c.Name
			causes = append(causes, cause)
		}
		break
	}
	return causes
}

func placeOf(e result.MemoryError) crash.Place {
	return crash.Place{File: e.File, Line: e.Line, Code: e.Code}
}
