package cmd

import (
	"cmp"

	"github.com/spf13/cobra"

	"gavel/internal/author"
	"gavel/internal/course"
	"gavel/internal/language"
)

func (a *app) initCommand() *cobra.Command {
	var solver language.ID
	c := &cobra.Command{
		Use:     "init [DIR]",
		Short:   "Start a course, with an example problem",
		Example: "  gavel init algorithms\n  gavel init --language cpp",
		Args:    needs(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			dir := cmp.Or(append(args, a.dir, ".")...)
			if err := a.checkFlags(); err != nil {
				return err
			}
			if err := author.Init(dir, solver); err != nil {
				return err
			}
			c, err := course.OpenDir(dir)
			if err != nil {
				return err
			}
			return a.finishProblem(command.Context(), c, author.ExampleID)
		},
	}
	addSolverFlag(c, &solver)
	return c
}
