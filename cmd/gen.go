package cmd

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"gavel/internal/author"
	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/report"
)

func (a *app) genCommand() *cobra.Command {
	var check bool
	c := &cobra.Command{
		Use:   "gen [PROBLEM...]",
		Short: "Make inputs, and expected outputs from the reference solver",
		Long: `gen makes each problem's test cases, and validates them. It replaces or removes
only files that it made, and changes nothing if any case fails.`,
		Example: "  gavel gen 2206\n  gavel gen --check",
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.openCourse(orFail, asJSON)
			if err != nil {
				return err
			}
			work := author.Generate
			if check {
				work = author.CheckGenerated
			}
			return a.eachProblem(command.Context(), c, args, work, (*report.Terminal).Generated)
		},
	}
	c.Flags().BoolVar(&check, "check", false, "write nothing, and exit with 1 if any case is stale")
	return c
}

type problemWork func(context.Context, *engine.Engine, *course.Problem, author.Progress) (*author.Report, error)

// eachProblem does gen's or verify's work on the problems named, or on all, and reports on each as it ends.
func (a *app) eachProblem(ctx context.Context, c *course.Course, ids []string, work problemWork, show func(*report.Terminal, *author.Report)) error {
	problems, err := c.Problems(ids)
	if err != nil {
		return err
	}
	if len(problems) == 0 {
		return fmt.Errorf("the course %s has no problems; start one with gavel new", c.Name)
	}
	return withEngine(ctx, a.engineOptions(c), func(e *engine.Engine) error {
		t, reports := newTerminal(), make([]*author.Report, len(problems))
		if a.format == asTable {
			t.Heading(c.Name, e.Level())
		}
		for i, p := range problems {
			err := withProgress(p.ID, func(progress func(added, done int)) (err error) {
				reports[i], err = work(ctx, e, p, progress)
				return err
			})
			if err != nil {
				return err
			}
			if a.format == asTable {
				show(t, reports[i])
			}
		}
		if a.format == asJSON {
			err = report.ChecksJSON(os.Stdout, c.Name, e.Level(), reports)
		}
		return cmp.Or(err, t.Err(), outcome(slices.ContainsFunc(reports, (*author.Report).HasJudgeError), slices.ContainsFunc(reports, (*author.Report).Failed)))
	})
}
