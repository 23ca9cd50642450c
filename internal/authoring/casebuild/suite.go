package casebuild

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"gavel/internal/authoring/reference"
	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/judging/program"
	"gavel/internal/kind"
	"gavel/internal/lang"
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
	var again program.Listing
	var relisting errgroup.Group
	relisting.Go(func() (err error) {
		again, err = solver.ListTests(ctx)
		return err
	})
	listing, err := solver.ListTests(ctx)
	err = cmp.Or(err, relisting.Wait())
	tests := listing.Tests
	if _, isMistake := errors.AsType[*program.ListingError](err); isMistake {
		return at.Errorf("with %s, %w", solver.Name, err)
	}
	if err != nil {
		return fault.Machine(err)
	}
	if err := checkListing(p.Building.Suite, listing, again); err != nil {
		return at.Errorf("%w", err)
	}
	if len(listing.Skipped) > 0 {
		b.warnings = append(b.warnings, result.NewFinding(result.SeverityWarning, result.CheckSolver, at, "",
			"%s", describeSkipped(p.Building.Suite, listing.Skipped)))
	}
	seen := map[string]bool{}
	for _, test := range tests {
		if seen[test.ID] {
			return at.Errorf("two tests are named %q; rename one", test.ID)
		}
		seen[test.ID] = true
	}
	b.passingTests = sync.OnceValue(func() map[content.Digest]bool { return solver.PassingTests(ctx, tests) })
	names := lister.CaseNames(tests)
	b.Problem = p.WithListed(names, tests)
	return p.CheckSamples(names)
}

// checkListing fails if a listing leaves tests out, or is another the next time.
func checkListing(suite *lang.Suite, listing, again program.Listing) error {
	name, found := suite.Framework.Name, slices.Concat(listing.Tests, listing.Skipped)
	if len(listing.Tests) == 0 && len(found) > 0 {
		return errors.New(describeSkipped(suite, found))
	}
	if len(found) == 0 {
		return fmt.Errorf("%s finds no test here; name the files and the tests as it expects them", name)
	}
	for _, file := range suite.Files {
		if !slices.ContainsFunc(found, func(t program.Test) bool { return t.File == file.Name }) && suite.SeemsToHoldTests(file) {
			return fmt.Errorf("%s holds tests, but %s runs none of them; name the file and the tests as it expects them, "+
				"or take the file out", file.Name, name)
		}
	}
	for _, test := range listing.Tests {
		if !slices.Contains(again.Tests, test) {
			return fmt.Errorf("%s finds the test %q in one run, and not in the next; give it a name that does not come from "+
				"chance or the time, as with pytest's ids", name, test.ID)
		}
	}
	return nil
}

func describeSkipped(suite *lang.Suite, skipped []program.Test) string {
	var names []string
	for _, test := range skipped {
		names = append(names, test.ID)
	}
	said := fmt.Sprintf("skipped, and so not graded: %s", text.List(names))
	if !suite.RunsDisabled && suite.Framework.Disables != "" {
		said += "; to switch disabled tests on, add run_disabled: true under suite"
	}
	return text.Count(len(skipped), "test") + " " + said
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
	if digest, err := input.Digest(); err != nil || b.passingTests != nil && b.passingTests()[digest] {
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
