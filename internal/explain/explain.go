package explain

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"gavel/internal/content"
	"gavel/internal/engine"
	"gavel/internal/fault"
	"gavel/internal/program"
	"gavel/internal/result"
	"gavel/internal/text"
)

// Explain says why a job's submission is wrong, given its result on the stored cases.
func (o *Oracle) Explain(ctx context.Context, job engine.Job, judged result.Result) (*result.Explanation, error) {
	e := &result.Explanation{Found: judged.Verdict.Rejects(), Verdict: judged.Verdict, Judged: judged.Verdict}
	e.Message, e.Tried.Seed = judged.Verdict.Words(), o.Seed
	switch judged.Verdict {
	case result.JudgeError:
		return nil, fault.Machine(errors.New(judged.Message))
	case result.CompileError:
		if e.Message = judged.Message; judged.Detail != nil {
			e.Compiler = judged.Detail.Compiler
		}
		return e, nil
	}
	s, err := o.Suspect(ctx, job, judged)
	if err != nil {
		return nil, err
	}
	var leads []*Probe
	if c := judged.First(result.Is(judged.Verdict)); e.Found && c != nil {
		lead, err := o.stored(c.Name)
		if err != nil {
			return nil, err
		}
		if e.Case = c.Name; lead != nil {
			leads = append(leads, lead)
		}
	}
	var failure *Failure
	if overLimit(judged.Verdict) {
		failure, e.Growth, err = s.examineCost(ctx, judged.Verdict, leads)
	} else {
		failure, err = s.searchFrom(ctx, leads)
	}
	if err == nil && failure != nil {
		err = s.describe(ctx, e, failure)
	}
	e.Tried, e.Unsteady, e.Notes = s.tried, s.unsteady, append(e.Notes, o.Notes()...)
	e.Tried.Seed = o.Seed
	if failure == nil && e.Growth == nil && e.Found && !e.Unsteady {
		e.Notes = append(e.Notes, "The failure on its case could not be shown on a valid input with the reference solver's answer; check the problem with gavel verify.")
	}
	return e, err
}

// searchFrom searches, and falls back on the failing case itself if the budget ended before that was tried.
func (s *Suspect) searchFrom(ctx context.Context, leads []*Probe) (*Failure, error) {
	failure, err := s.Search(ctx, s.oracle.Budget, leads)
	if failure != nil || err != nil || len(leads) == 0 {
		return failure, err
	}
	// Where the case is run and passes, confirm notes that the program is unsteady.
	return s.confirm(ctx, s.known(leads[0]))
}

// known is the failure on a stored case.
func (s *Suspect) known(lead *Probe) *Failure {
	return &Failure{Probe: lead, Trial: engine.Trial{Case: result.Case{Verdict: s.judged}}, secret: lead.secret}
}

// examineCost looks for a small input that takes too much, and measures growth unless it finds one.
func (s *Suspect) examineCost(ctx context.Context, verdict result.Verdict, leads []*Probe) (*Failure, *result.Growth, error) {
	started, budget := time.Now(), s.oracle.Budget
	timed, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	h := &search{Suspect: s, timed: timed, outer: ctx}
	err := h.share(timed, budget/5, func(ctx context.Context) error { return h.sweep(ctx, 1) })
	if err == nil && h.best == nil && len(leads) > 0 && small(leads[0]) {
		err = h.share(timed, budget/5, func(ctx context.Context) error { return h.follow(ctx, leads) })
	}
	// A program that waits for ever is too slow even to try, but its case may be small as it is.
	if err == nil && h.best == nil && len(leads) > 0 && small(leads[0]) && len(s.passes) == 0 {
		if h.best, err = s.confirm(ctx, s.known(leads[0])); h.best != nil {
			h.best.minimal = true
		}
	}
	var growth *result.Growth
	if err == nil && len(leads) > 0 && (h.best == nil || !s.endless(h.best)) {
		// Confirming a suspicion takes a whole time limit, which must not leave nothing to measure with.
		growth, err = s.measure(ctx, max(budget/2, budget-time.Since(started)), verdict, leads[0])
	}
	s.tried.Time = result.InMillis(time.Since(started))
	return h.best, growth, err
}

// endless reports a failure for time or memory that comes out of nowhere. A
// costly algorithm would show in the small inputs that it only just passes.
func (s *Suspect) endless(f *Failure) bool {
	if !overLimit(f.Trial.Verdict) || !f.minimal || !small(f.Probe) {
		return false
	}
	resource, slack := result.Time, float64(basePatience/4/time.Millisecond)
	if f.Trial.Verdict == result.MemoryLimit {
		resource, slack = result.Memory, float64(result.InKiB(s.job.Limits.Memory/16))
	}
	var amounts []float64
	for _, pass := range s.passes {
		amounts = append(amounts, amountOf(pass, resource))
	}
	return len(amounts) == 0 || slices.Max(amounts) < 2*median(amounts)+slack
}

// Example is the failure as reports show it.
func (o *Oracle) Example(ctx context.Context, f *Failure) (result.Example, error) {
	expected, err := o.Expected(ctx, f.Probe)
	example := result.Example{
		Input: string(f.Input), Expected: string(expected), Actual: text.Valid(f.Trial.Answer), Message: f.Trial.Message,
		// A tenth of a case, with its values simplified, gives no more away than a drawn input.
		Size: f.Size.Count, Unit: f.Size.Unit, Secret: f.secret > 0 && 10*len(f.Input) > f.secret,
	}
	if d := f.Trial.Detail; d != nil {
		example.Checker, example.Transcript = d.Checker, d.Transcript
	}
	return example, err
}

func (s *Suspect) describe(ctx context.Context, e *result.Explanation, f *Failure) (err error) {
	e.Found, e.Verdict, e.Endless, e.Crash = true, f.Trial.Verdict, s.endless(f), nil
	if e.Example, err = s.oracle.Example(ctx, f); err == nil && e.Verdict == result.RuntimeError {
		e.Crash, err = s.locate(ctx, f)
	}
	return err
}

// Improve puts the smallest of some inputs that a submission fails in its explanation, if that is smaller than its own.
func (o *Oracle) Improve(ctx context.Context, job engine.Job, judged result.Result, e *result.Explanation, inputs []string) error {
	var probes []*Probe
	for _, input := range inputs {
		if p := o.Read([]byte(input)); p != nil && small(p) && (e.Input == "" || (result.Example{Input: input, Size: p.Size.Count}).Compare(e.Example) < 0) {
			probes = append(probes, p)
		}
	}
	if len(probes) == 0 || e.Judged == result.CompileError || e.Unsteady || e.Endless {
		return nil
	}
	s, err := o.Suspect(ctx, job, judged)
	if err != nil {
		return err
	}
	found, err := s.firstFailure(ctx, sorted(probes))
	if found != nil {
		found, err = s.confirm(ctx, found)
	}
	if found == nil || err != nil {
		return err
	}
	return s.describe(ctx, e, found)
}

// reportLines is how much of a crash's report is kept.
const reportLines = 8

// locate finds the line and the cause of a crash, in a build for debugging if the language has one.
func (s *Suspect) locate(ctx context.Context, f *Failure) (*result.Crash, error) {
	source := s.job.Program.Source
	site := source.FindCrash(f.Trial.Stderr)
	if debug := source.Language.ForDebugging(); debug != nil {
		s.oracle.Status("Building it with a sanitizer")
		job := s.job
		// A sanitizer needs several times the time and the memory.
		job.Program.Source.Language, job.Limits.CPU, job.Limits.Memory = debug, 3*job.Limits.CPU, 4*job.Limits.Memory
		built, err := s.oracle.engine.BuildJob(ctx, new(content.Store), job)
		var trial engine.Trial
		if err == nil {
			trial, err = s.run(ctx, built, f.Probe)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if site = source.FindCrash(trial.Stderr); err != nil {
			site.Report = "The sanitizer could not be used here: " + err.Error()
		}
	}
	crash := &result.Crash{File: site.File, Line: site.Line, Code: text.Clip(site.Code, 200), Cause: site.Cause}
	if crash.Cause == "" {
		crash.Cause = f.Trial.Message
	}
	if site.Report == "" {
		site.Report = program.Tail(f.Trial.Stderr, 600)
	}
	lines := strings.Split(strings.TrimSpace(site.Report), "\n")
	if source.Language.Debug.Outermost {
		lines = lines[max(0, len(lines)-reportLines):]
	}
	crash.Report = text.Clip(strings.Join(lines[:min(len(lines), reportLines)], "\n"), 2000)
	return crash, nil
}
