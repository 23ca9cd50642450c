package reference

import (
	"context"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/judging/compare"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
)

// With this flag, a testlib validator says of each number that it reads by name whether it met its bounds.
var overviewArgs = []string{"--testOverviewLogFileName", "/dev/fd/1"}

// BoundsLog joins what the problem's testlib validators log about an input.
func (r *Programs) BoundsLog(ctx context.Context, input content.Source) (overview string, err error) {
	for _, named := range r.Problem.Validators {
		validator, err := r.helper(ctx, named)
		if err != nil {
			return "", err
		}
		if plan.ConventionOf(validator.Program.Source) != compare.Testlib {
			continue
		}
		validator.Args = slices.Concat(validator.Args, overviewArgs)
		keep := func(_ engine.HelperRun, output content.Source) error {
			logged, err := output.ReadAll()
			overview += string(logged)
			return err
		}
		if err := r.Engine.RunHelper(ctx, validator.Helper, validator.built, input, keep); err != nil {
			return "", err
		}
	}
	return overview, nil
}
