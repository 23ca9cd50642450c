package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"gavel/internal/authoring/verify"
	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

func (a *app) verifyCommand() *cobra.Command {
	var matrix, write bool
	var since string
	c := &cobra.Command{
		Use:   "verify [PROBLEM...]",
		Short: "Prove problems sound",
		Long: `verify checks that the cases are valid and current, that the reference solver
agrees with the samples, and that each solution under reference/ gets the verdict
that its folder names. It measures how strong the cases are, shows where the time
limit lies between the accepted and the too-slow solutions, and proposes one.`,
		Example: "  gavel verify\n  gavel verify 2206 --matrix\n  gavel verify --changed origin/main --report junit=verify.xml",
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.openCourse(orFail, reportFormats...)
			if err != nil {
				return err
			}
			problems, err := someProblems(c, args)
			if err == nil && since != "" {
				problems, err = verify.Changed(command.Context(), c, problems, since)
			}
			if err != nil {
				return err
			}
			if len(problems) == 0 {
				warn("no problem has changed since " + since)
			}
			work := func(ctx context.Context, e *engine.Engine, p *course.Problem, progress result.Progress) (*result.CheckReport, error) {
				r, err := verify.Verify(ctx, e, p, matrix, progress)
				if err == nil && write {
					err = verify.WriteLimits(p, r)
				}
				return r, err
			}
			return a.eachProblem(command.Context(), "verify", c, problems, work, func(t *report.Terminal, r *result.CheckReport) { t.Verified(r, matrix) })
		},
	}
	c.Flags().BoolVar(&matrix, "matrix", false, "run every solution on every case, and print that table")
	c.Flags().BoolVar(&write, "write", false, "store the proposed time limit and allowances in the manifest")
	c.Flags().StringVar(&since, "changed", "", "check only the problems that differ from Git's `REV`")
	a.addReportFlag(c.Flags())
	return c
}
