package casebuild

import (
	"context"
	"errors"
	"strings"

	"gavel/internal/authoring/reference"
	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/course"
	"gavel/internal/judging/program"
	"gavel/internal/kind"
	"gavel/internal/report/result"
)

// listSuite gives the problem an entry of Tests for each test that its suite has with the solver.
func (b *Build) listSuite(ctx context.Context) error {
	p := b.Problem
	lister, lists := p.Kind.(kind.Lister)
	if !lists {
		return nil
	}
	solver, err := b.Solver(ctx)
	if err != nil {
		return err
	}
	if solver == nil {
		return fault.In(p.Course.Show(p.Programs().ReferenceDir())).Errorf(
			"the tests are listed by running them on the reference solver, and there is none; add one here, "+
				"such as solution%s",
			p.Languages[0].Extensions[0])
	}
	at := fault.In(p.Course.Show(p.Listing().Dir))
	tests, err := solver.ListTests(ctx)
	if _, isMistake := errors.AsType[*program.ListingError](err); isMistake {
		return at.Errorf("with %s, %w", solver.Name, err)
	}
	if err != nil {
		return fault.Machine(err)
	}
	if len(tests) == 0 {
		return at.Errorf("%s finds no test here; name the files and the tests as it expects them",
			p.Building.Suite.Framework.Name)
	}
	seen := map[string]bool{}
	for _, test := range tests {
		if seen[test.ID] {
			return at.Errorf("two tests are named %q; rename one", test.ID)
		}
		seen[test.ID] = true
	}
	names := lister.CaseNames(tests)
	b.Problem = p.WithListed(names, tests)
	return p.CheckSamples(names)
}

// withListedTests gives a problem with a suite the entries that gen last made cases for. It runs nothing.
func withListedTests(p *course.Problem) (*course.Problem, error) {
	if !p.Traits.ListsTests {
		return p, nil
	}
	made, err := readLedger(p)
	if err != nil {
		return nil, err
	}
	cases, err := p.CaseFolder().All()
	if err != nil {
		return nil, err
	}
	files := made.byCase()
	var names []string
	var tests []program.Test
	for _, c := range cases {
		test, err := p.CaseFolder().TestOf(c)
		if err != nil {
			return nil, err
		}
		if files[c.Name] != nil {
			names, tests = append(names, c.Name), append(tests, test)
		}
	}
	return p.WithListed(names, tests), nil
}

// passTest holds the solver to one of the suite's tests.
func (b *Build) passTest(ctx context.Context, d *Case, input content.Source) error {
	solver, err := b.Solver(ctx)
	if err != nil {
		return err
	}
	run, err := solver.Show(ctx, input)
	if err == nil && run.Verdict != result.Accepted {
		d.fail(result.CheckSolver, fault.In(b.Problem.Course.Show(solver.Path)),
			"the reference solver fails the test %s: %s", d.Name,
			strings.TrimSpace(reference.DescribeFailure(run.Case)))
	}
	return err
}
