// Package harden measures how strong a problem's cases are. It looks for wrong
// programs that the cases accept, among small changes to the right solutions and
// among any submissions, and for the fewest small cases that stop them.
package harden

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/explain"
	"gavel/internal/fault"
	"gavel/internal/plan"
	"gavel/internal/result"
)

// Options steer a run. The budget is for each program that passes every case.
type Options struct {
	explain.Options
	// Mutants is the most changed programs to try.
	Mutants     int
	Submissions []string
	Write       bool
}

// Origin is where a program comes from.
type Origin string

// The origins.
const (
	Mutant Origin = "mutant"
	// Accepted and Rejected programs lie under reference/.
	Accepted   Origin = "accepted"
	Rejected   Origin = "rejected"
	Submission Origin = "submission"
)

// Fate is what became of a program.
type Fate string

// The fates.
const (
	Unbuilt Fate = "does_not_compile"
	// Caught is by the stored cases.
	Caught Fate = "caught"
	// Proved is wrong on a new input.
	Proved Fate = "proved_wrong"
	// Disputed differs from the reference solver only where that may be the wrong one.
	Disputed Fate = "disputed"
	// Alike could not be told from the reference solver.
	Alike Fate = "not_told_apart"
)

// Program is one program that was tried.
type Program struct {
	Name   string  `json:"name"`
	Origin Origin  `json:"origin"`
	Change *Change `json:"change,omitempty"`
	Fate   Fate    `json:"fate"`
	// Case names the stored or new case that stops it.
	Case string `json:"case,omitempty"`

	job     engine.Job
	suspect *explain.Suspect
	// fails holds the new inputs that it fails.
	fails map[*Case]bool
}

// Report is what harden found for one problem.
type Report struct {
	Problem string `json:"problem"`
	// Stored counts the cases that there were.
	Stored int `json:"stored_cases"`
	// Changes counts the possible mutants, of which Programs may hold a sample.
	Changes  int        `json:"changes"`
	Programs []*Program `json:"programs"`
	// Cases are the fewest that close the gap, and Disputes the inputs on which the reference solver may be wrong.
	Cases    []*Case  `json:"new_cases"`
	Disputes []*Case  `json:"disputes"`
	Written  []string `json:"written,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// Count counts the programs of some fate, among the mutants or among the others.
func (r *Report) Count(mutants bool, fate Fate) (n int) {
	for _, p := range r.Programs {
		if p.Fate == fate && (p.Origin == Mutant) == mutants {
			n++
		}
	}
	return n
}

type hardening struct {
	*Report
	Options
	engine *engine.Engine
	oracle *explain.Oracle
	// found holds every input that proved some program wrong.
	found []*Case
}

// Harden examines one problem.
func Harden(ctx context.Context, e *engine.Engine, p *course.Problem, options Options) (*Report, error) {
	if options.Write && p.Course.Dir == "" {
		return nil, errors.New("the bundled course cannot be changed; leave out --write")
	}
	plan, err := plan.New(p, plan.Selection{Skip: result.SkipAfterRejection})
	if err != nil {
		return nil, err
	}
	h := &hardening{Report: &Report{Problem: p.ID, Stored: len(plan.Cases()), Cases: []*Case{}, Disputes: []*Case{}}, Options: options, engine: e}
	// The searches' own news would hide how far the whole has come.
	if h.oracle, err = explain.NewOracle(ctx, e, p, plan, explain.Options{Seed: options.Seed}); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{h.gather, h.judge, h.search, h.crossCheck, h.choose} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	if h.Notes = append(h.Notes, h.oracle.Notes()...); options.Write {
		err = h.write()
	}
	return h.Report, err
}

// gather lists the solutions, the submissions, and a sample of the mutants.
func (h *hardening) gather(context.Context) error {
	p, plan := h.oracle.Problem, h.oracle.Plan
	solutions, err := p.Solutions()
	if err != nil {
		return err
	}
	var mutants []*Program
	for _, s := range solutions {
		source, err := p.LoadProgram(s.Path)
		if err != nil {
			return err
		}
		if !slices.Equal(s.Verdicts, []result.Verdict{result.Accepted}) {
			h.Programs = append(h.Programs, &Program{Name: s.Name, Origin: Rejected, job: plan.Job(s.Name, source)})
			continue
		}
		h.Programs = append(h.Programs, &Program{Name: s.Name, Origin: Accepted, job: plan.Job(s.Name, source)})
		for _, change := range changes(source) {
			mutants = append(mutants, &Program{Name: s.Name, Origin: Mutant, Change: &change, job: plan.Job(s.Name, change.apply(source))})
		}
	}
	for _, name := range h.Submissions {
		job, err := plan.Load(name, nil)
		if err != nil {
			return err
		}
		h.Programs = append(h.Programs, &Program{Name: name, Origin: Submission, job: job})
	}
	h.Changes = len(mutants)
	ranks := map[*Program]content.Digest{}
	for _, m := range mutants {
		ranks[m] = content.Key(h.Seed, m.job.Program.Source.Files)
	}
	sample := slices.SortedFunc(slices.Values(mutants), func(a, b *Program) int { return cmp.Compare(ranks[a], ranks[b]) })[:min(len(mutants), h.Mutants)]
	h.Programs = append(h.Programs, slices.DeleteFunc(mutants, func(m *Program) bool { return !slices.Contains(sample, m) })...)
	return nil
}

// judge runs every program on the stored cases, the smallest first, until one stops it.
func (h *hardening) judge(ctx context.Context) error {
	plan, lengths := h.oracle.Plan, map[string]int64{}
	for _, c := range plan.Cases() {
		input := plan.Store.Open(c.Input)
		lengths[c.Name], _ = io.Copy(io.Discard, input)
		_ = input.Close()
	}
	cases := slices.SortedStableFunc(slices.Values(plan.Cases()), func(a, b engine.Case) int { return cmp.Compare(lengths[a.Name], lengths[b.Name]) })
	jobs := make([]engine.Job, len(h.Programs))
	for i, p := range h.Programs {
		jobs[i] = p.job
		jobs[i].Cases = cases
	}
	results, err := h.engine.JudgeAll(ctx, plan.Store, jobs, h.counter(len(jobs), len(cases)))
	for i := 0; err == nil && i < len(results); i++ {
		p, r := h.Programs[i], results[i]
		switch failed := r.First(result.Verdict.Rejects); {
		case r.Verdict == result.JudgeError:
			err = fault.Machine(fmt.Errorf("%s could not be judged: %s", p.Name, r.Message))
		case p.Origin == Accepted && r.Verdict != result.Accepted:
			err = fault.In(h.oracle.Problem.Course.Show(h.oracle.Problem.ReferenceDir())).Errorf("%s must pass every case, but: %s; see gavel verify %s", p.Name, r.Message, h.Problem)
		case r.Verdict == result.CompileError:
			p.Fate = Unbuilt
		case failed != nil:
			p.Fate, p.Case = Caught, failed.Name
		default:
			p.Fate, p.fails = Alike, map[*Case]bool{}
			if p.suspect, err = h.oracle.Suspect(ctx, p.job, r); err == nil {
				p.suspect.Slow = p.Origin == Rejected
			}
		}
	}
	return err
}

func (h *hardening) counter(programs, cases int) engine.Progress {
	var done atomic.Int64
	return func(more int) {
		h.Status(fmt.Sprintf("Judging: %d of %d programs", done.Add(int64(more))/int64(cases), programs))
	}
}

func (h *hardening) survivors() []*Program {
	return slices.DeleteFunc(slices.Clone(h.Programs), func(p *Program) bool { return p.suspect == nil })
}
