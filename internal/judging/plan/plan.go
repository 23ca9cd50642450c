// Package plan turns a course's problem into the engine's jobs.
package plan

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/course/submission"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/kind"
	"gavel/internal/kind/kinds"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// Selection says how to judge a problem. The zero Selection judges every case by the manifest.
type Selection struct {
	// Cases holds patterns for the names of the cases to run.
	Cases       []string
	SamplesOnly bool
	// Void holds patterns for cases that are to count as if they were not there.
	Void []string
	Skip result.Skip
	// Strict takes the manifest's limits as they stand, with no allowance and on any machine.
	Strict     bool
	Transcript bool
}

// A Plan makes the jobs for one problem.
type Plan struct {
	// Store holds the test files that the jobs name.
	Store *content.Store

	problem *course.Problem
	strict  bool
	// chosen holds the files of the cases that the jobs run.
	chosen []course.Case
	// common is what all of the plan's jobs share.
	common engine.Job
	// caseFiles names the files that any case supplies or expects. A submission's own are left over from its trials.
	caseFiles []string
	// mayFail holds the rules of a case whose program may rightly fail, since that changes how it is built.
	mayFail casedata.Own
	// further holds the further checks, which follow the common cases.
	further []engine.Case
	// suite is the problem's, with the names of its public files.
	suite       *lang.Suite
	inputStarts program.Memo[string]
}

// New is a plan with the chosen cases of a problem.
func New(p *course.Problem, s Selection) (*Plan, error) {
	counted, err := casesThatCount(p, s.Void)
	if err != nil {
		return nil, err
	}
	plan, err := WithoutCases(p, s)
	if err != nil {
		return nil, err
	}
	plan.common.Scoring, err = p.Worth(counted)
	if err != nil {
		return nil, err
	}
	chosen, err := s.choose(p, counted)
	if err != nil {
		return nil, err
	}
	if plan.suite, err = suiteOf(p); err != nil {
		return nil, err
	}
	// Only these can have files, or a dialogue.
	if p.Traits.TakesArguments {
		if err := plan.learnFromCases(); err != nil {
			return nil, err
		}
	}
	plan.chosen = chosen
	plan.common.LeftOut = len(counted) - len(chosen)
	plan.common.Cases, err = addCases(plan.Store, p, chosen)
	if err != nil {
		return nil, err
	}
	if err := addWorth(p, &plan.common); err != nil {
		return nil, err
	}
	plan.further = s.furtherChecks(p, plan.common.Cases)
	return plan, nil
}

// learnFromCases takes what judging one case needs to know of all. Void ones count, or to void one would change others.
func (p *Plan) learnFromCases() error {
	folder := p.problem.CaseFolder()
	all, err := folder.SoFar()
	if err != nil {
		return err
	}
	p.caseFiles = filesOfCases(all)
	for _, c := range all {
		if slices.Contains(c.Own.Check, casedata.Exit) {
			p.mayFail = c.Own
		}
		if reader, reads := p.common.Kind.Kind.(kind.CaseReader); reads {
			if p.common.Kind.Kind, err = reader.WithCase(folder.InputOf(c), folder.ExpectedOf(c)); err != nil {
				return err
			}
		}
	}
	return nil
}

// WithoutCases is a plan for running a problem's programs on other inputs.
func WithoutCases(p *course.Problem, s Selection) (*Plan, error) {
	referees, err := loadReferees(p)
	if err != nil {
		return nil, err
	}
	check := runner.Check{Rules: p.Compare, NearMissCredit: p.NearMissCredit, Referees: referees, Transcript: s.Transcript}
	return &Plan{
		Store:   new(content.Store),
		problem: p,
		strict:  s.Strict,
		common:  engine.Job{Problem: p.ID, Kind: kinds.Any{Kind: p.Kind}, Check: check, Skip: s.Skip},
	}, nil
}

// Job is the job of judging a source, which reports call name.
func (p *Plan) Job(name string, source lang.Source) engine.Job {
	problem := p.problem
	limits := problem.Course.Limits
	job := p.common
	job.Submission = name
	if p.further != nil {
		job.Cases = slices.Concat(job.Cases, p.further)
	}
	job.Program = program.Spec{Source: source, Function: problem.Traits.Signature, Limits: BuildLimits(limits)}
	if source.Language == nil {
		return job
	}
	job.Program.Source = problem.With(p.mayFail).Complete(source.WithoutData(p.caseFiles...))
	job.FilesNote = job.Program.Source.LeftOut
	job.Constructs = problem.Constructs(source.Language)
	job.Program.Source.Suite = cmp.Or(p.suite, job.Program.Source.Suite)
	cpu, memory := problem.LimitsFor(source.Language, p.strict)
	job.Limits = program.Limits{
		CPU:       cpu,
		Memory:    memory,
		Output:    limits.Output,
		Scratch:   limits.Scratch,
		Threads:   limits.Threads,
		Processes: problem.Processes,
	}
	if !p.strict {
		job.MachineSpeed = problem.Course.MachineSpeed
	}
	job.Allowance = cpu != problem.TimeLimit || memory != problem.MemoryLimit
	return job
}

// Loaded is the job of judging what came of reading the submission at a path.
func (p *Plan) Loaded(name string, source lang.Source, err error) (engine.Job, error) {
	job := p.Job(name, source)
	if unusable, ok := errors.AsType[*lang.Unusable](err); ok {
		job.Unusable = unusable
		return job, nil
	}
	at := fault.In(name)
	switch {
	case errors.Is(err, submission.ErrUnknownLanguage):
		if l := lang.Optional().ForFile(name); l != nil {
			return job, at.Errorf("%w; %s", err, l.HowToAdd())
		}
		return job, at.Errorf("%w; name one with --language: %s", err, text.List(p.problem.Languages.IDs()))
	case errors.Is(err, fs.ErrNotExist):
		return job, at.Errorf("there is no such file or folder; check the path")
	case err != nil:
		return job, at.Errorf("cannot read it: %w", err)
	}
	return job, nil
}

// Cases lists the cases that the plan's jobs run, without the further checks.
func (p *Plan) Cases() []engine.Case { return p.common.Cases }

// Case finds one of those cases.
func (p *Plan) Case(name string) (c engine.Case, found bool) {
	i := slices.IndexFunc(p.common.Cases, func(c engine.Case) bool { return c.Name == name })
	if i < 0 {
		return engine.Case{}, false
	}
	return p.common.Cases[i], true
}

// Input is the start of a case's input, for a report.
func (p *Plan) Input(name string) string {
	if !p.problem.Traits.ShowsInput {
		return ""
	}
	const most = 600
	start, _ := p.inputStarts.Get(content.Digest(name), func() (string, error) {
		c, found := p.Case(name)
		if !found {
			c, found = p.Case(strings.TrimPrefix(name, result.Memcheck.CaseName("")))
		}
		if !found {
			return "", nil
		}
		return casedata.DescribeInput(p.Store.Source(c.Input), most)
	})
	return start
}
