package explain

import (
	"context"
	"errors"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/message"
	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/course/casedata"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

const notShownNote = "The failure on its case could not be shown on a valid input " +
	"with the reference solver's answer; check the problem with gavel verify."

// Explain says why a job's submission is wrong, given its result on the stored cases.
func (o *Oracle) Explain(ctx context.Context, job engine.Job, judged result.Result) (*result.Explanation, error) {
	e, err := o.explainAnswers(ctx, job, judged.Ordinary())
	if err == nil {
		e.AddCauses(memoryCauses(judged)...)
	}
	if err != nil || e.Found || !judged.Verdict.Rejects() {
		return e, err
	}
	failed := judged.First(result.Verdict.Rejects)
	e.Found = true
	e.Verdict = judged.Verdict
	e.Judged = judged.Verdict
	e.Case = failed.Name
	e.Failure = message.Failure(failed.Words())
	e.Notes = append(e.Notes, "No wrong answer was found. It fails a further check, and gavel run shows where.")
	return e, nil
}

// explainAnswers is Explain for a result without its further checks.
func (o *Oracle) explainAnswers(ctx context.Context, job engine.Job, judged result.Result) (*result.Explanation, error) {
	if judged.Verdict == result.JudgeError {
		return nil, fault.Machine(errors.New(judged.Message.English))
	}
	e := &result.Explanation{Found: judged.Verdict.Rejects(), Verdict: judged.Verdict, Judged: judged.Verdict}
	e.Failure = message.Failure(judged.Verdict.Words())
	e.Causes = []result.Cause{}
	e.Tried.Seed = o.Seed
	if judged.Verdict == result.CompileError {
		e.Failure = message.Failure(judged.Message)
		if judged.Detail != nil {
			e.Compiler = judged.Detail.Compiler
		}
		return e, nil
	}
	s, err := o.Suspect(ctx, job, judged)
	if err != nil {
		return nil, err
	}
	// failedCase stays nil if no case failed, or if that case is not valid.
	var failedCase *Probe
	first := judged.First(result.Is(judged.Verdict))
	if e.Found && first != nil {
		e.Case = first.Name
		if failedCase, err = o.stored(first.Name); err != nil {
			return nil, err
		}
	}
	var failure *Failure
	switch {
	case o.practice != nil:
		if failure, err = s.practise(ctx, failedCase); failure != nil {
			s.judged, failedCase = failure.Trial.Verdict, failure.Probe
		}
	case overLimit(judged.Verdict):
		failure, e.Growth, err = s.examineCost(ctx, failedCase)
	default:
		failure, err = s.searchFrom(ctx, failedCase)
	}
	if err == nil && failure != nil {
		err = s.describe(ctx, e, failure)
		o.remember(failure)
	}
	if err == nil && failure != nil {
		// An aside explains nothing, so it must not end the search for a cause.
		asides := pick.Filter(e.Causes, isAside)
		e.Causes = slices.DeleteFunc(e.Causes, isAside)
		err = s.findLogicCauses(ctx, e, failure)
		e.AddCauses(asides...)
	}
	if err == nil {
		err = s.findCostCauses(ctx, e, failedCase)
	}
	e.Tried = s.tried
	e.Tried.Seed = o.Seed
	e.Unsteady = s.unsteady
	e.Notes = o.Notes()
	explained := failure != nil || e.Growth != nil || e.Unsteady
	if e.Found && !explained {
		e.Notes = append(e.Notes, notShownNote)
	}
	return e, err
}

// searchFrom searches, and falls back on the failed case itself if the budget ended before that was tried.
func (s *Suspect) searchFrom(ctx context.Context, failedCase *Probe) (*Failure, error) {
	if failedCase == nil {
		return s.Search(ctx, s.oracle.Budget, nil)
	}
	if err := s.auditFastPath(ctx, failedCase); err != nil {
		return nil, err
	}
	failure, err := s.Search(ctx, s.oracle.Budget, []*Probe{failedCase})
	if failure != nil || err != nil {
		return failure, err
	}
	// Where the case is run and passes, confirm notes that the program is unsteady.
	return s.confirm(ctx, suspectedFailure(failedCase, s.judged))
}

// Example is the failure as reports show it.
func (o *Oracle) Example(ctx context.Context, f *Failure) (result.Example, error) {
	expected, err := o.Expected(ctx, f.Probe)
	example := result.Example{
		Input:    string(f.Input),
		Expected: string(expected),
		Actual:   text.Valid(f.Trial.Answer),
		Failure:  message.Failure(f.Trial.Message),
		NearMiss: f.Trial.NearMiss != nil,
		Size:     f.Size.Count,
		Unit:     f.Size.Unit,
		Secret:   f.isSecret(),
	}
	if d := f.Trial.Detail; d != nil {
		example.Checker = d.Checker
		example.Transcript = d.MarkedTranscript()
		example.Command = d.Command
	}
	if err == nil && isPacked(expected) {
		example.Expected, err = casedata.DescribeOutput(content.Bytes(expected), shownSize)
	}
	if err == nil && isPacked(f.Input) {
		example.Described = true
		example.Input, err = casedata.DescribeInput(content.Bytes(f.Input), shownSize)
	}
	return example, err
}

// shownSize is how much is kept of a text that is only to be shown.
const shownSize = 64 << 10

// describe puts a failure in an explanation, in place of any earlier one.
func (s *Suspect) describe(ctx context.Context, e *result.Explanation, f *Failure) error {
	e.Found = true
	e.Verdict = f.Trial.Verdict
	e.Endless = s.isEndless(f)
	e.Crash = nil
	var err error
	if e.Example, err = s.oracle.Example(ctx, f); err != nil {
		return err
	}
	e.Code, e.Remarks = s.asCode(f, e.Example)
	if e.Verdict == result.RuntimeError {
		if e.Crash, err = s.locateCrash(ctx, f); err != nil {
			return err
		}
	}
	return s.findCauses(ctx, e, f)
}

// Improve puts the smallest of some inputs that a submission fails in its explanation,
// if that is smaller than its own.
func (o *Oracle) Improve(
	ctx context.Context, job engine.Job, judged result.Result, e *result.Explanation, inputs []string,
) error {
	probes := o.smallerThan(e.Example, inputs)
	cannotImprove := e.Judged == result.CompileError || e.Unsteady || e.Endless
	if len(probes) == 0 || cannotImprove {
		return nil
	}
	s, err := o.Suspect(ctx, job, judged.Ordinary())
	if err != nil {
		return err
	}
	confirmed, err := s.firstConfirmed(ctx, probes)
	if confirmed == nil || err != nil {
		return err
	}
	// These rest on many inputs, and not on the one that is shown.
	defer e.AddCauses(pick.Filter(e.Causes, isOfLogic)...)
	return s.describe(ctx, e, confirmed)
}

// smallerThan picks the small, valid inputs that would make a better example, smallest first.
func (o *Oracle) smallerThan(current result.Example, inputs []string) []*Probe {
	var probes []*Probe
	for _, input := range inputs {
		p := o.Read([]byte(input))
		if p == nil || !isSmall(p) {
			continue
		}
		candidate := result.Example{Input: input, Size: p.Size.Count}
		if current.Input == "" || candidate.Compare(current) < 0 {
			probes = append(probes, p)
		}
	}
	return sorted(probes)
}
