package cmd

import (
	"errors"

	"github.com/spf13/cobra"

	"gavel/internal/grading/grade"
	"gavel/internal/report"
)

func (a *app) mergeCommand() *cobra.Command {
	var out string
	c := &cobra.Command{
		Use:   "merge DIR... --out DIR",
		Short: "Join the shards of a grading into one gradebook",
		Long: `merge takes the --out folder of every grade --shard, and writes the gradebook and
the reports that one run would have. It needs neither the course nor a toolchain.`,
		Example: "  gavel merge shards/* --out week3",
		Args:    needs(1, -1),
		RunE: func(_ *cobra.Command, dirs []string) error {
			if err := a.checkFlags(reportFormats...); err != nil {
				return err
			}
			if out == "" {
				return errors.New("say where the reports go, like --out week3")
			}
			g, err := grade.Merge(dirs, out)
			if err != nil {
				return err
			}
			return a.emitGrading(g, (*report.Terminal).Grading)
		},
	}
	c.Flags().StringVar(&out, "out", "", "the folder `DIR` for the reports")
	a.addReportFlag(c.Flags())
	return c
}
