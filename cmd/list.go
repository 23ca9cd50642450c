package cmd

import (
	"os"

	"github.com/spf13/cobra"

	"gavel/internal/course/describe"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the course's problems",
		Example: "  gavel list\n  gavel list -C ~/algorithms --format json",
		Args:    needs(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.list() },
	}
}

func (a *app) list() error {
	c, err := a.openCourse(orBundled, asJSON)
	if err != nil {
		return err
	}
	problems, err := c.Problems(nil)
	if err != nil {
		return err
	}
	rows := make([]result.Problem, len(problems))
	for i, p := range problems {
		if rows[i], err = describe.Summary(p); err != nil {
			return err
		}
	}
	if a.format == asJSON {
		return report.ProblemsJSON(os.Stdout, c.Name, rows)
	}
	return printReport(func(t *report.Terminal) { t.Problems(c.Name, rows) })
}
