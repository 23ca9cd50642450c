package cmd

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"gavel/internal/authoring/gen"
	"gavel/internal/authoring/scaffold"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/lang"
	"gavel/internal/report"
)

func (a *app) newCommand() *cobra.Command {
	var solver lang.ID
	kind := scaffold.Stdio
	c := &cobra.Command{
		Use:   "new ID",
		Short: "Start a problem that passes verify as it stands",
		Example: "  gavel new two-sum\n  gavel new two-sum --kind function --language cpp\n" +
			"  gavel new line-count --kind tool",
		Args: needs(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.openCourse(orFail)
			if err != nil {
				return err
			}
			if err := scaffold.New(c, args[0], scaffold.Kind(strings.ToLower(string(kind))), solver); err != nil {
				return err
			}
			return a.finishProblem(command.Context(), c, args[0])
		},
	}
	c.Flags().StringVar((*string)(&kind), "kind", string(kind), "the `KIND` of problem: "+text.List(scaffold.Kinds()))
	addSwitch(c.Flags(), "function", &kind, scaffold.Function, "the same as --kind function")
	c.MarkFlagsMutuallyExclusive("kind", "function")
	addSolverFlag(c, &solver)
	return c
}

func addSolverFlag(c *cobra.Command, into *lang.ID) {
	c.Flags().StringVarP((*string)(into), "language", "l", "", "the reference solver's language: python, cpp or go")
}

// finishProblem generates a new problem's cases, and says what to edit.
func (a *app) finishProblem(ctx context.Context, c *course.Course, id string) error {
	problems, err := c.Problems([]string{id})
	if err != nil {
		return err
	}
	if err := a.eachProblem(ctx, "gen", c, problems, gen.Generate, (*report.Terminal).Generated); err != nil {
		return fmt.Errorf("problem %s was started, but has no cases yet; mend this, and run gavel gen %s: %w", id, id, err)
	}
	return printReport(func(t *report.Terminal) {
		t.Notes(fmt.Sprintf("Edit these, then run gavel gen %s and gavel verify %s in the course:", id, id), []string{
			c.Show(path.Join(course.ProblemsDir, id)) + ": the manifest and the statement",
			c.Show(path.Join(course.ReferenceDir, id)) + ": the reference solver",
			c.Show(path.Join(course.CasesDir, id)) + ": any cases that you write yourself",
		})
	})
}
