package cmd

import (
	"os"

	"github.com/spf13/cobra"

	"gavel/internal/base/unit"
	"gavel/internal/exchange"
	"gavel/internal/judging/engine"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

func (a *app) importCommand() *cobra.Command {
	var options exchange.ImportOptions
	c := &cobra.Command{
		Use:   "import PACKAGE",
		Short: "Add a problem from ICPC, Kattis, Polygon, testcase.ac or VPL, or a folder of tests",
		Long: `import reads a folder or a zip file, and lists all that it could not carry over.
It refuses a package that gavel would have to judge by other rules.`,
		Example: "  gavel import hello.zip\n  gavel import old-tests/ --id week3 --time-limit 1s",
		Args:    needs(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.openCourse(orFail, asJSON)
			if err != nil {
				return err
			}
			engineOptions := a.engineOptions(c)
			engineOptions.Private = append(engineOptions.Private, args[0])
			return withEngine(command.Context(), engineOptions, func(e *engine.Engine) error {
				var summary *result.ExchangeSummary
				err := withProgress("Importing", func(progress func(added, done int)) (err error) {
					summary, err = exchange.Import(command.Context(), e, c, args[0], options, progress)
					return err
				})
				if err != nil {
					return err
				}
				return a.printExchange(c.Name, "Imported", summary)
			})
		},
	}
	c.Flags().StringVar(&options.ID, "id", "", "the problem's id (default: the package's name)")
	c.Flags().StringVar(&options.Variation, "variation", "", "of VPL's cases, take those for the variation `NAME`")
	c.Flags().Func("time-limit", "use `TIME`, whatever the package says", func(s string) (err error) {
		options.TimeLimit, err = unit.ParseDuration(s)
		return err
	})
	c.Flags().Func("memory-limit", "use `SIZE`, whatever the package says", func(s string) (err error) {
		options.MemoryLimit, err = unit.ParseBytes(s)
		return err
	})
	return c
}

func (a *app) printExchange(course, verb string, summaries ...*result.ExchangeSummary) error {
	if a.format == asJSON {
		return report.ExchangeJSON(os.Stdout, course, summaries)
	}
	return printReport(func(t *report.Terminal) { t.Exchanged(course, verb, summaries) })
}
