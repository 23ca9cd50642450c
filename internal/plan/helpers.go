package plan

import (
	"cmp"
	"regexp"
	"slices"

	"gavel/internal/compare"
	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/language"
	"gavel/internal/program"
)

// BuildLimits picks out a course's limits on compilers.
func BuildLimits(l course.Limits) program.BuildLimits {
	return program.BuildLimits{CPU: l.CompileTime, Memory: l.CompileMemory, Written: l.CompileOutput}
}

// Helper reads a program that a manifest names.
func Helper(p *course.Problem, h course.Helper) (engine.Helper, error) {
	source, err := p.LoadHelper(h)
	if err != nil {
		return engine.Helper{}, err
	}
	limits := p.Course.Limits
	return engine.Helper{
		Name:    h.Program,
		Args:    h.Args,
		Program: program.Spec{Source: source, Limits: BuildLimits(limits)},
		Limits: program.Limits{
			CPU:     limits.HelperTime,
			Memory:  limits.HelperMemory,
			Output:  max(limits.TestFile, limits.Output),
			Scratch: limits.Scratch,
			Threads: limits.Threads,
		},
	}, nil
}

func newReferee(p *course.Problem, r *course.Referee) (*engine.Referee, error) {
	if r == nil {
		return nil, nil //nolint:nilnil // Most problems have none.
	}
	helper, err := Helper(p, r.Helper)
	if err != nil {
		return nil, err
	}
	// A referee runs on every case, so one that hangs must be given up sooner than a generator.
	helper.Limits.CPU = min(helper.Limits.CPU, max(helper.Limits.CPU/6, 2*p.TimeLimit))
	return &engine.Referee{
		Helper:     helper,
		Convention: cmp.Or(r.Convention, conventionOf(helper.Program.Source)),
		MaxScore:   r.MaxScore,
		SelfCheck:  r.SelfCheck,
	}, nil
}

var testlibInclude = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<](.*/)?testlib\.h[">]`)

// conventionOf is the convention of a referee whose manifest names none.
func conventionOf(source language.Source) compare.Convention {
	includesTestlib := func(f language.File) bool { return testlibInclude.MatchString(f.Text) }
	if slices.ContainsFunc(source.Files, includesTestlib) {
		return compare.Testlib
	}
	return compare.ICPC
}
