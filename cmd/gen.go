package cmd

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"gavel/internal/authoring/gen"
	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

func (a *app) genCommand() *cobra.Command {
	var check, redraw bool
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
			problems, err := someProblems(c, args)
			if err != nil {
				return err
			}
			work := gen.Generate
			if check {
				work = gen.Check
			} else if redraw {
				work = gen.Redraw
			}
			return a.eachProblem(command.Context(), "gen", c, problems, work, (*report.Terminal).Generated)
		},
	}
	c.Flags().BoolVar(&check, "check", false, "write nothing, and exit with 1 if any case is stale")
	c.Flags().BoolVar(&redraw, "redraw", false, "also draw anew the cases that an earlier gavel drew")
	c.MarkFlagsMutuallyExclusive("check", "redraw")
	return c
}

type problemWork func(context.Context, *engine.Engine, *course.Problem, result.Progress) (*result.CheckReport, error)

// eachProblem does gen's or verify's work on each problem, and reports on each as it ends.
func (a *app) eachProblem(
	ctx context.Context, command string, c *course.Course, problems []*course.Problem,
	work problemWork, show func(*report.Terminal, *result.CheckReport),
) error {
	return withEngine(ctx, a.engineOptions(c), func(e *engine.Engine) error {
		t := newTerminal()
		reports := make([]*result.CheckReport, len(problems))
		if a.format == asTable {
			t.Heading(c.Name, string(e.Level()))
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
		writeJSON := func(w io.Writer) error { return report.ChecksJSON(w, c.Name, string(e.Level()), reports) }
		err := a.emit(output{
			shown: true,
			table: func(t *report.Terminal) {
				t.Heading(c.Name, string(e.Level()))
				for _, r := range reports {
					show(t, r)
				}
			},
			others: map[format]content.Source{asJSON: writeJSON},
			digest: report.DigestChecks(command, c.Name, reports),
		})
		hasJudgeError := slices.ContainsFunc(reports, (*result.CheckReport).HasJudgeError)
		hasFailed := slices.ContainsFunc(reports, (*result.CheckReport).Failed)
		return cmp.Or(err, t.Err(), outcome(hasJudgeError, hasFailed))
	})
}

// someProblems reads the problems named, or all, of which there must be one.
func someProblems(c *course.Course, ids []string) ([]*course.Problem, error) {
	problems, err := c.Problems(ids)
	if err == nil && len(problems) == 0 {
		err = fmt.Errorf("the course %s has no problems; start one with gavel new", c.Name)
	}
	return problems, err
}
