package cmd

import (
	"io"

	"github.com/spf13/cobra"

	"gavel/internal/course"
	"gavel/internal/judging/speed"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

func (a *app) calibrateCommand() *cobra.Command {
	var dryRun bool
	c := &cobra.Command{
		Use:   "calibrate",
		Short: "Record the speed of the machine that the time limits are set on",
		Long: `calibrate measures this machine, and writes machine_speed in gavel.yaml. On a slower
machine gavel then widens the time limits, so that a program that is accepted here is
accepted there. Run it where you chose the limits, while nothing else runs.`,
		Example: "  gavel calibrate\n  gavel calibrate --dry-run",
		Args:    needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			c, err := a.openCourse(orFail, asJSON)
			if err != nil {
				return err
			}
			calibration, err := calibrate(c, dryRun)
			if err != nil {
				return err
			}
			if a.format == asJSON {
				return a.print(func(w io.Writer) error { return report.CalibrationJSON(w, c.Name, calibration) })
			}
			return printReport(func(t *report.Terminal) { t.Calibration(c.Name, calibration) })
		},
	}
	c.Flags().BoolVar(&dryRun, "dry-run", false, "only compare this machine with the course's")
	return c
}

func calibrate(c *course.Course, dryRun bool) (result.Calibration, error) {
	own := speed.Measure(speed.Thorough)
	calibration := result.Calibration{Speed: own, Stated: c.MachineSpeed, Factor: own.Factor(c.MachineSpeed), Written: !dryRun}
	if dryRun {
		return calibration, nil
	}
	return calibration, c.Set(course.SettingsFile, course.Setting{Path: []string{"machine_speed"}, Value: own.String()})
}
