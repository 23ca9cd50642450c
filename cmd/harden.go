package cmd

import (
	"cmp"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"gavel/internal/authoring/harden"
	"gavel/internal/grading/grade"
	"gavel/internal/judging/engine"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

func (a *app) hardenCommand() *cobra.Command {
	var options harden.Options
	c := &cobra.Command{
		Use:   "harden PROBLEM [SUBMISSION...]",
		Short: "Find wrong programs that the cases accept, and the cases that stop them",
		Long: `harden judges small changes to the accepted solutions, the other solutions under
reference/, and any submissions. For each that passes every case it searches for
an input that shows it wrong. It exits with 1 if it finds one.`,
		Example: "  gavel harden 2206\n  gavel harden 2206 week3/sources/*/2206 --write",
		Args:    needs(1, -1),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.openCourse(orFail, asJSON)
			if err != nil {
				return err
			}
			if options.Mutants < 0 {
				return errors.New("--mutants must be 0 or more")
			}
			p, err := c.Problem(args[0])
			if err != nil {
				return err
			}
			var r *result.Hardening
			err = withEngine(command.Context(), a.engineOptions(c, args[1:]...), func(e *engine.Engine) error {
				return withStatus(func(status func(string)) (err error) {
					options.Status = status
					for _, name := range args[1:] {
						source, err := grade.ReadSubmission(command.Context(), p, name, nil)
						options.Submissions = append(options.Submissions, harden.Submission{Name: name, Source: source, Err: err})
					}
					r, err = harden.Harden(command.Context(), e, p, options)
					return err
				})
			})
			switch {
			case err != nil:
				return err
			case a.format == asJSON:
				err = a.print(func(w io.Writer) error { return report.HardeningJSON(w, c.Name, r) })
			default:
				err = printReport(func(t *report.Terminal) { t.Hardening(c.Name, r) })
			}
			return cmp.Or(err, outcome(false, len(r.Cases)+len(r.Disputes) > 0))
		},
	}
	addSearchFlags(c.Flags(), &options.Options, 5*time.Second, "program that passes every case")
	c.Flags().IntVar(&options.Mutants, "mutants", 100, "try at most `N` changed programs")
	c.Flags().BoolVar(&options.Write, "write", false, "add the new cases to the problem")
	return c
}
