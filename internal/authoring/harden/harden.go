// Package harden measures how strong a problem's cases are. It looks for wrong
// programs that the cases accept, among small changes to the right solutions and
// among any submissions, and for the fewest small cases that stop them.
// For a solution that must be too slow, it climbs towards the input on which that takes longest.
package harden

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"gavel/internal/authoring/casebuild"
	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/course"
	"gavel/internal/explain"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/lang"
	"gavel/internal/lang/mutant"
	"gavel/internal/report/result"
)

// Options steer a run. The budget is for each program that passes every case.
type Options struct {
	explain.Options
	// Mutants is the most changed programs to try.
	Mutants     int
	Submissions []Submission
	Write       bool
}

// A Submission is a student's program, or the reason why its files make none.
type Submission struct {
	Name   string
	Source lang.Source
	Err    error
}

// A candidate is a program, with what it takes to try it.
type candidate struct {
	result.TriedProgram
	job     engine.Job
	suspect *explain.Suspect
	// fails holds the new inputs that it fails.
	fails map[*foundCase]bool
	// judged is its result on the stored cases, if it passes them.
	judged result.Result
	// tooSlow marks a solution that must get TLE.
	tooSlow bool
	// objected says that an accepted solution failed the input that was found against it.
	objected bool
}

func newCandidate(name string, origin result.Origin, job engine.Job) *candidate {
	return &candidate{TriedProgram: result.TriedProgram{Name: name, Origin: origin}, job: job}
}

type hardening struct {
	*result.Hardening
	Options
	engine     *engine.Engine
	oracle     *explain.Oracle
	candidates []*candidate
	// found holds every input that proved some program wrong.
	found []*foundCase
}

// Harden examines one problem.
func Harden(ctx context.Context, e *engine.Engine, p *course.Problem, options Options) (*result.Hardening, error) {
	if options.Write && p.Course.Dir == "" {
		return nil, errors.New("the bundled course cannot be changed; leave out --write")
	}
	plan, err := plan.New(p, plan.Selection{Skip: result.SkipAfterRejection})
	if err != nil {
		return nil, err
	}
	report := &result.Hardening{
		Problem:  p.ID,
		Stored:   len(plan.Cases()),
		Cases:    []*result.NewCase{},
		Disputes: []*result.NewCase{},
	}
	if warning := casebuild.StaleWarning(p, plan.Cases()); warning != "" {
		report.Notes = append(report.Notes, warning)
	}
	h := &hardening{Hardening: report, Options: options, engine: e}
	// The searches' own news would hide how far the whole has come.
	if h.oracle, err = explain.NewOracle(ctx, e, p, plan, explain.Options{Seed: options.Seed}); err != nil {
		return nil, err
	}
	steps := []func(context.Context) error{h.gather, h.judge, h.search, h.crossCheck, h.choose, h.noteShortClimbs}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	for _, c := range h.candidates {
		report.Programs = append(report.Programs, &c.TriedProgram)
	}
	h.Notes = append(h.Notes, h.oracle.Notes()...)
	if options.Write {
		err = h.write(ctx)
	}
	return report, err
}

// gather lists the solutions, the submissions, and a sample of the mutants.
func (h *hardening) gather(context.Context) error {
	p, plan := h.oracle.Problem, h.oracle.Plan
	solutions, err := p.Programs().Solutions()
	if err != nil {
		return err
	}
	var mutants []*candidate
	for _, s := range solutions {
		source, err := p.Programs().Load(s.Path)
		if err != nil {
			return err
		}
		if !slices.Equal(s.Verdicts, []result.Verdict{result.Accepted}) {
			rejected := newCandidate(s.Name, result.OriginRejected, plan.Job(s.Name, source))
			rejected.tooSlow = mustBeTooSlow(s.Verdicts)
			h.candidates = append(h.candidates, rejected)
			continue
		}
		h.candidates = append(h.candidates, newCandidate(s.Name, result.OriginAccepted, plan.Job(s.Name, source)))
		for _, change := range mutant.Changes(source) {
			changed := newCandidate(s.Name, result.OriginMutant, plan.Job(s.Name, change.Apply(source)))
			changed.Change = &change.Mutation
			mutants = append(mutants, changed)
		}
	}
	for _, s := range h.Submissions {
		job, err := plan.Loaded(s.Name, s.Source, s.Err)
		if err != nil {
			return err
		}
		h.candidates = append(h.candidates, newCandidate(s.Name, result.OriginSubmission, job))
	}
	h.Changes = len(mutants)
	h.candidates = append(h.candidates, h.sample(mutants)...)
	return nil
}

// sample picks as many mutants as may be tried, by the seed, and keeps them in their order.
func (h *hardening) sample(mutants []*candidate) []*candidate {
	ranks := map[*candidate]content.Digest{}
	for _, m := range mutants {
		ranks[m] = content.Key(h.Seed, m.job.Program.Source.Files)
	}
	byRank := func(a, b *candidate) int { return cmp.Compare(ranks[a], ranks[b]) }
	ranked := slices.SortedFunc(slices.Values(mutants), byRank)
	picked := ranked[:min(len(ranked), h.Mutants)]
	return slices.DeleteFunc(mutants, func(m *candidate) bool { return !slices.Contains(picked, m) })
}

// judge runs every program on the stored cases, the smallest first, until one stops it.
func (h *hardening) judge(ctx context.Context) error {
	cases := h.casesByLength()
	jobs := make([]engine.Job, len(h.candidates))
	for i, p := range h.candidates {
		jobs[i] = p.job
		jobs[i].Cases = cases
	}
	results, err := h.engine.JudgeAll(ctx, h.oracle.Plan.Store, jobs, h.counter(len(jobs), len(cases)))
	if err != nil {
		return err
	}
	for i, r := range results {
		if err := h.settle(ctx, h.candidates[i], r); err != nil {
			return err
		}
	}
	return nil
}

func (h *hardening) casesByLength() []engine.Case {
	plan := h.oracle.Plan
	lengths := map[string]int64{}
	for _, c := range plan.Cases() {
		input := plan.Store.Open(c.Input)
		lengths[c.Name], _ = io.Copy(io.Discard, input)
		_ = input.Close()
	}
	byLength := func(a, b engine.Case) int { return cmp.Compare(lengths[a.Name], lengths[b.Name]) }
	return slices.SortedStableFunc(slices.Values(plan.Cases()), byLength)
}

// settle gives a program the fate that its result on the stored cases calls for.
func (h *hardening) settle(ctx context.Context, p *candidate, r result.Result) error {
	failed := r.First(result.Verdict.Rejects)
	switch {
	case r.Verdict == result.JudgeError:
		return fault.Machine(fmt.Errorf("%s could not be judged: %s", p.Name, r.Message))
	case p.Origin == result.OriginAccepted && r.Verdict != result.Accepted:
		problem := h.oracle.Problem
		folder := fault.In(problem.Course.Show(problem.Programs().ReferenceDir()))
		return folder.Errorf("%s must pass every case, but: %s; see gavel verify %s", p.Name, r.Message, h.Problem)
	case r.Verdict == result.CompileError:
		p.Fate = result.FateUnbuilt
		return nil
	case failed != nil:
		p.Fate = result.FateCaught
		p.Case = failed.Name
		return nil
	}
	suspect, err := h.oracle.Suspect(ctx, p.job, r)
	if err != nil {
		return err
	}
	suspect.Slow = p.Origin == result.OriginRejected
	p.Fate = result.FateAlike
	p.fails = map[*foundCase]bool{}
	p.suspect = suspect
	p.judged = r
	return nil
}

func (h *hardening) counter(programs, cases int) engine.Progress {
	var done atomic.Int64
	return func(more int) {
		h.Status(fmt.Sprintf("Judging: %d of %d programs", done.Add(int64(more))/int64(cases), programs))
	}
}

func (h *hardening) survivors() []*candidate {
	return slices.DeleteFunc(slices.Clone(h.candidates), func(p *candidate) bool { return p.suspect == nil })
}
