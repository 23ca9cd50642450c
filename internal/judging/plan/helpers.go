package plan

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"gavel/internal/course"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/program"
	"gavel/internal/judging/runner"
	"gavel/internal/kind"
	"gavel/internal/lang"
)

// BuildLimits picks out a course's limits on compilers.
func BuildLimits(l course.Limits) program.BuildLimits {
	return program.BuildLimits{CPU: l.CompileTime, Memory: l.CompileMemory, Written: l.CompileOutput}
}

// Helper reads a program that a manifest names.
func Helper(p *course.Problem, h kind.Helper) (runner.Helper, error) {
	source, err := p.Programs().LoadHelper(h)
	if err != nil {
		return runner.Helper{}, err
	}
	limits := p.Course.Limits
	return runner.Helper{
		Name:    h.Program,
		Args:    h.Args,
		Program: program.Spec{Source: source, Limits: BuildLimits(limits)},
		Limits: program.Limits{
			CPU:     limits.HelperTime,
			Memory:  limits.HelperMemory,
			Output:  max(limits.TestFile, limits.Output),
			Scratch: limits.Scratch,
			Threads: limits.Threads,
			// Its script starts the program itself.
			Processes: source.Project != nil,
		},
	}, nil
}

func loadReferees(p *course.Problem) (map[runner.Role]*runner.Referee, error) {
	referees := map[runner.Role]*runner.Referee{}
	conventions := map[runner.Role]compare.Convention{}
	for _, role := range slices.Sorted(maps.Keys(p.Traits.Referees)) {
		referee, err := newReferee(p, p.Traits.Referees[role])
		if err != nil {
			return nil, err
		}
		referees[role], conventions[role] = referee, referee.Convention
	}
	if checker, checks := p.Kind.(kind.RefereeChecker); checks {
		return referees, checker.CheckReferees(conventions)
	}
	return referees, nil
}

func newReferee(p *course.Problem, r *kind.Referee) (*runner.Referee, error) {
	helper, err := Helper(p, r.Helper)
	if err != nil {
		return nil, err
	}
	// A referee runs on every case, so one that hangs must be given up sooner than a generator.
	helper.Limits.CPU = min(helper.Limits.CPU, max(helper.Limits.CPU/6, 2*p.TimeLimit))
	return &runner.Referee{
		Helper:      helper,
		Convention:  cmp.Or(r.Convention, ConventionOf(helper.Program.Source)),
		MaxScore:    r.MaxScore,
		GivesPoints: r.GivesPoints,
		SelfCheck:   r.SelfCheck,
	}, nil
}

var testlibInclude = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<](.*/)?testlib\.h[">]`)

// ConventionOf is the convention of a program whose manifest names none.
func ConventionOf(source lang.Source) compare.Convention {
	includesTestlib := func(f lang.File) bool { return testlibInclude.MatchString(f.Text) }
	if slices.ContainsFunc(source.Files, includesTestlib) {
		return compare.Testlib
	}
	return compare.ICPC
}

// addWorth tells each case its points, for a referee that scores in those.
// The referee knows nothing of void cases, so those do not add to the worth of the others.
func addWorth(p *course.Problem, job *engine.Job) error {
	givesPoints := func(r *runner.Referee) bool { return r.GivesPoints }
	if !slices.ContainsFunc(slices.Collect(maps.Values(job.Check.Referees)), givesPoints) {
		return nil
	}
	// A student's repository lacks the groups, so there an accepted answer is enough.
	if p.Course.Student {
		return nil
	}
	all, err := casesThatCount(p, nil)
	if err != nil {
		return err
	}
	scoring, err := p.Worth(all)
	if err != nil {
		return err
	}
	worth := map[string]float64{}
	for _, g := range scoring.Groups {
		each := float64(g.Points)
		if g.Each {
			each /= float64(len(g.Cases))
		}
		for _, name := range g.Cases {
			worth[name] = max(worth[name], each)
		}
	}
	for i, c := range job.Cases {
		job.Cases[i].Worth = worth[c.Name]
	}
	return nil
}
