package cmd

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"gavel/internal/authoring/doctor"
	"gavel/internal/report"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say what this machine can judge and contain, and how to get the rest",
		Long: `doctor tries each sandbox level, and builds and runs a small program in each
language. It exits with 3 if no sandbox works.`,
		Example: "  gavel doctor\n  gavel doctor --sandbox uid --format json",
		Args:    needs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := a.openCourse(orBundled, asJSON)
			if err != nil {
				return err
			}
			r, err := doctor.Examine(command.Context(), c, a.engineOptions(c))
			if err != nil {
				return err
			}
			if a.format == asJSON {
				err = report.DoctorJSON(os.Stdout, c.Name, r)
			} else {
				err = printReport(func(t *report.Terminal) { t.Doctor(c.Name, r) })
			}
			return cmp.Or(err, outcome(r.Sandbox == "", false))
		},
	}
}
