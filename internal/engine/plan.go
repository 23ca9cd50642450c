package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/fault"
	"gavel/internal/language"
	"gavel/internal/program"
	"gavel/internal/text"
	"gavel/internal/value"
)

// Selection says how to judge a problem. The zero Selection judges every case by the manifest.
type Selection struct {
	// Cases holds patterns for the names of the cases to run.
	Cases       []string
	SamplesOnly bool
	FailFast    bool
	Thrifty     bool
	Afresh      bool
	// Void holds patterns for cases that are to count as if they were not there.
	Void []string
	// Strict ignores the problem's allowances.
	Strict     bool
	Transcript bool
}

// A Plan makes the jobs for one problem.
type Plan struct {
	// Store holds the test files that the jobs name.
	Store *content.Store

	problem *course.Problem
	strict  bool
	common  Job
	inputs  program.Memo[string]
}

// NewPlan is a plan with no cases, for running a problem's programs on other inputs.
func NewPlan(p *course.Problem, s Selection) (plan *Plan, err error) {
	check := Check{Rules: p.Compare, Transcript: s.Transcript}
	if check.Checker, err = newReferee(p, p.Checker); err != nil {
		return nil, err
	}
	if check.Interactor, err = newReferee(p, p.Interactor); err != nil {
		return nil, err
	}
	if check.Checker != nil && check.Interactor != nil && check.Interactor.Convention != course.Testlib {
		return nil, p.Checker.Position.Errorf("an ICPC interactor gives the verdict itself; remove checker")
	}
	return &Plan{Store: new(content.Store), problem: p, strict: s.Strict, common: Job{Problem: p.ID, Check: check, FailFast: s.FailFast, Thrifty: s.Thrifty, Afresh: s.Afresh}}, nil
}

// Prepare is a plan with the chosen cases of a problem.
func Prepare(p *course.Problem, s Selection) (*Plan, error) {
	all, err := p.Cases()
	if err != nil {
		return nil, err
	}
	if len(s.Void) > 0 {
		voided, err := Selection{Cases: s.Void}.choose(p, all)
		if all = slices.DeleteFunc(all, func(c course.Case) bool { return slices.Contains(voided, c) }); err != nil {
			return nil, err
		}
	}
	plan, err := NewPlan(p, s)
	if err != nil {
		return nil, err
	}
	job := &plan.common
	if job.Scoring, err = p.Worth(all); err != nil {
		return nil, err
	}
	chosen, err := s.choose(p, all)
	if err != nil {
		return nil, err
	}
	job.Cases, job.LeftOut = make([]Case, len(chosen)), len(all)-len(chosen)
	failures := make([]error, len(chosen))
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range chosen {
		reading.Go(func() error {
			job.Cases[i], failures[i] = addCase(plan.Store, p, c)
			return failures[i]
		})
	}
	if reading.Wait() != nil {
		return nil, cmp.Or(failures...)
	}
	return plan, nil
}

func (s Selection) choose(p *course.Problem, all []course.Case) ([]course.Case, error) {
	var names []string
	for _, c := range all {
		names = append(names, c.Name)
	}
	wanted := map[string]bool{}
	for _, pattern := range s.Cases {
		matching := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !course.Matches(pattern, name) })
		if slices.Contains(names, pattern) {
			matching = []string{pattern}
		}
		if len(matching) == 0 {
			return nil, fmt.Errorf("problem %s has no case %q; %s", p.ID, pattern, text.Suggest(pattern, names))
		}
		for _, name := range matching {
			wanted[name] = true
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(all), func(c course.Case) bool {
		return s.SamplesOnly && !c.Public || len(s.Cases) > 0 && !wanted[c.Name]
	})
	if len(chosen) == 0 {
		return nil, fmt.Errorf("problem %s has no such samples; a sample's name starts with \"sample\"", p.ID)
	}
	return chosen, nil
}

func addCase(store *content.Store, p *course.Problem, c course.Case) (added Case, err error) {
	defer fault.Recover(&err)
	added = Case{Name: c.Name, Public: c.Public}
	if added.Input, err = store.Add(p.Read(c.Input)); err != nil {
		return added, err
	}
	if added.Output, err = store.Add(p.Read(c.Output)); err != nil || p.Function == nil {
		return added, err
	}
	// A mistake in these files must not wait to show until a student's run.
	if _, err := readArguments(p.Function, store.Source(added.Input)); err != nil {
		if mistake, ok := errors.AsType[*value.LineError](err); ok {
			return added, fault.Position{File: p.Course.Show(c.Input), Line: mistake.Line}.Errorf("%w", mistake.Cause)
		}
		return added, err
	}
	if _, err := readResult(p.Function, store.Source(added.Output)); err != nil {
		return added, fault.Position{File: p.Course.Show(c.Output), Line: 1}.Errorf("%w; write the result as JSON", err)
	}
	return added, nil
}

// Job is the job of judging a source, which reports call name.
func (p *Plan) Job(name string, source language.Source) Job {
	job, c := p.common, p.problem.Course
	job.Submission = name
	job.Program = program.Spec{Source: source, Function: p.problem.Function, Limits: BuildLimits(c.Limits)}
	if source.Language != nil {
		job.Program.Source = source.With(p.problem.Supplied[source.Language.ID])
		job.Limits = program.Limits{Output: c.Limits.Output, Scratch: c.Limits.Scratch, Threads: c.Limits.Threads, Processes: p.problem.Processes}
		job.Limits.CPU, job.Limits.Memory = p.problem.LimitsFor(source.Language, p.strict)
		job.Allowance = job.Limits.CPU != p.problem.TimeLimit || job.Limits.Memory != p.problem.MemoryLimit
	}
	return job
}

// Cases lists the cases that the plan's jobs run.
func (p *Plan) Cases() []Case { return p.common.Cases }

// Input is the start of a case's input, for a report.
func (p *Plan) Input(name string) string {
	const most = 600
	start, _ := p.inputs.Get(content.Digest(name), func() (string, error) {
		input := p.Store.Open(p.common.Cases[slices.IndexFunc(p.common.Cases, func(c Case) bool { return c.Name == name })].Input)
		defer input.Close()
		data, _ := io.ReadAll(io.LimitReader(input, most+1))
		return text.Clip(string(data), most), nil
	})
	if p.problem.Interactor != nil {
		return "" // It is the interactor's secret, even in a sample.
	}
	return start
}

// Load is the job of judging the file or folder at a path. chosen, if not nil, is its language.
func (p *Plan) Load(name string, chosen *language.Language) (Job, error) {
	full, err := filepath.Abs(name)
	if err != nil {
		return Job{}, err
	}
	source, err := p.problem.Loader(chosen).Load(os.DirFS(filepath.Dir(full)), filepath.Base(full))
	job := p.Job(name, source)
	if unusable, ok := errors.AsType[*language.Unusable](err); ok {
		job.Unusable = unusable.Reason
		return job, nil
	}
	switch {
	case errors.Is(err, language.ErrUnknownLanguage):
		err = fault.In(name).Errorf("%w; name one with --language: %s", err, text.List(p.problem.Languages.IDs()))
	case errors.Is(err, fs.ErrNotExist):
		err = fault.In(name).Errorf("there is no such file or folder; check the path")
	case err != nil:
		err = fault.In(name).Errorf("cannot read it: %w", err)
	}
	return job, err
}

// BuildLimits picks out a course's limits on compilers.
func BuildLimits(l course.Limits) program.BuildLimits {
	return program.BuildLimits{CPU: l.CompileTime, Memory: l.CompileMemory, Written: l.CompileOutput}
}

// NewHelper reads a program that a manifest names.
func NewHelper(p *course.Problem, h course.Helper) (Helper, error) {
	source, err := p.LoadHelper(h)
	l := p.Course.Limits
	return Helper{
		Name: h.Program, Args: h.Args, Program: program.Spec{Source: source, Limits: BuildLimits(l)},
		Limits: program.Limits{CPU: l.HelperTime, Memory: l.HelperMemory, Output: max(l.TestFile, l.Output), Scratch: l.Scratch, Threads: l.Threads},
	}, err
}

var includesTestlib = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<](.*/)?testlib\.h[">]`)

func newReferee(p *course.Problem, r *course.Referee) (*Referee, error) {
	if r == nil {
		return nil, nil //nolint:nilnil // Most problems have none.
	}
	helper, err := NewHelper(p, r.Helper)
	usual := course.ICPC
	if slices.ContainsFunc(helper.Program.Source.Files, func(f language.File) bool { return includesTestlib.MatchString(f.Text) }) {
		usual = course.Testlib
	}
	// A referee runs on every case, so one that hangs must be given up sooner than a generator.
	helper.Limits.CPU = min(helper.Limits.CPU, max(helper.Limits.CPU/6, 2*p.TimeLimit))
	return &Referee{helper, cmp.Or(r.Convention, usual), r.MaxScore, r.SelfCheck}, err
}
