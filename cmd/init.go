package cmd

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"gavel/internal/authoring/scaffold"
	"gavel/internal/authoring/workflow"
	"gavel/internal/course"
	"gavel/internal/lang"
	"gavel/internal/report"
)

type initFlags struct {
	solver  lang.ID
	service workflow.Service
	source  string
}

func (a *app) initCommand() *cobra.Command {
	var f initFlags
	c := &cobra.Command{
		Use:     "init [DIR]",
		Short:   "Start a course, with an example problem",
		Long:    "init starts a course. With --ci it also writes the staff's workflow, or adds\nonly that to a course that exists.",
		Example: "  gavel init algorithms\n  gavel init --language cpp\n  gavel init --ci github --gavel-source URL",
		Args:    needs(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.init(command.Context(), cmp.Or(append(args, a.dir, ".")...), f)
		},
	}
	addSolverFlag(c, &f.solver)
	c.Flags().StringVar((*string)(&f.service), "ci", "", "write a workflow for `SERVICE`: github or gitlab")
	addSourceFlag(c.Flags(), &f.source)
	return c
}

func (a *app) init(ctx context.Context, dir string, f initFlags) error {
	if err := cmp.Or(a.checkFlags(), checkChoice("ci", cmp.Or(f.service, workflow.GitHub), workflow.GitHub, workflow.GitLab)); err != nil {
		return err
	}
	starts := f.service == "" || !course.IsRoot(dir)
	if starts {
		if err := scaffold.Init(ctx, dir, f.solver, a.options.Sandbox); err != nil {
			return err
		}
	}
	c, err := course.OpenDir(dir)
	if err == nil && f.service != "" {
		err = addWorkflow(c, f)
	}
	if err != nil || !starts {
		return err
	}
	return a.finishProblem(ctx, c, scaffold.ExampleID)
}

func addWorkflow(c *course.Course, f initFlags) error {
	problems, err := c.Problems(nil)
	if err != nil {
		return err
	}
	files, err := workflow.Files(workflow.Staff, f.service, f.source, workflow.LanguagesUsed(problems))
	if err == nil {
		err = files.Create(c.Dir)
	}
	if err != nil {
		return err
	}
	if f.source == "" {
		warn("the workflow needs gavel's address: set the CI variable GAVEL_SOURCE, or edit .ci/install-gavel.sh")
	}
	return printReport(func(t *report.Terminal) { t.Notes("Wrote the workflow:", slices.Sorted(maps.Keys(files))) })
}
