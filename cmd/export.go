package cmd

import (
	"errors"

	"github.com/spf13/cobra"

	"gavel/internal/exchange"
)

func (a *app) exportCommand() *cobra.Command {
	var kind, out string
	c := &cobra.Command{
		Use:   "export PROBLEM... --to KIND --out PATH",
		Short: "Write problems as packages for DOMjudge or Kattis",
		Long: `export writes one problem as the folder or .zip file PATH, and several as a folder
each inside it. It overwrites nothing.`,
		Example: "  gavel export 2206 --to icpc --out 2206.zip",
		Args:    needs(1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			if kind == "" || out == "" {
				return errors.New("say what to write and where, like --to icpc --out problem.zip")
			}
			if err := checkChoice("to", kind, "icpc"); err != nil {
				return err
			}
			c, err := a.openCourse(orFail, asJSON)
			if err != nil {
				return err
			}
			problems, err := c.Problems(args)
			if err != nil {
				return err
			}
			summaries, err := exchange.ExportICPC(problems, out)
			if err != nil {
				return err
			}
			return a.printExchange(c.Name, "Exported", summaries...)
		},
	}
	c.Flags().StringVar(&kind, "to", "", "the `KIND` of package: icpc")
	c.Flags().StringVar(&out, "out", "", "the folder or .zip file `PATH` to write")
	return c
}
