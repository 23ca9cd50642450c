package cmd

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gavel/internal/authoring/workflow"
	"gavel/internal/course"
	"gavel/internal/exchange/gradescope"
	"gavel/internal/exchange/icpc"
	"gavel/internal/exchange/student"
	"gavel/internal/explain"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

type exportFlags struct {
	kind, out  string
	student    student.Options
	gradescope gradescope.Options
	icpc       icpc.Options
}

func addSourceFlag(flags *pflag.FlagSet, into *string) {
	flags.StringVar(into, "gavel-source", "", "the `URL` from which the workflow gets gavel: a Git repository with #TAG, or a release's .tar.gz")
}

func (a *app) exportCommand() *cobra.Command {
	var f exportFlags
	c := &cobra.Command{
		Use:   "export PROBLEM... --to KIND --out PATH",
		Short: "Write problems for DOMjudge or Kattis, for students, or for Gradescope",
		Long: `--to icpc writes one problem as the folder or .zip file PATH, and several as a
folder each inside it. --to student writes or updates a starter repository, with
nothing secret in it. --to gradescope writes an autograder's .zip file.
export overwrites nothing that a person wrote.`,
		Example: `  gavel export 2206 --to icpc --out 2206.zip
  gavel export 2206 60063 --to student --out ../starter --language cpp
  gavel export 2206 --to gradescope --out autograder.zip`,
		Args: needs(1, -1),
		RunE: func(command *cobra.Command, args []string) error {
			if f.kind == "" || f.out == "" {
				return errors.New("say what to write and where, like --to icpc --out problem.zip")
			}
			err := cmp.Or(
				checkChoice("to", f.kind, "icpc", "student", "gradescope"),
				checkChoice("ci", cmp.Or(f.student.Service, workflow.GitHub), workflow.GitHub, workflow.GitLab),
				checkChoice("reveal", cmp.Or(f.gradescope.Reveal, result.RevealNone), result.Reveals()...),
			)
			if err != nil {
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
			summaries, err := a.export(command.Context(), problems, f)
			if err != nil {
				return err
			}
			for _, p := range problems {
				warnIfStale(p, nil)
			}
			return a.printExchange(c.Name, "Exported", summaries...)
		},
	}
	flags := c.Flags()
	flags.StringVar(&f.kind, "to", "", "the `KIND` of package: icpc, student or gradescope")
	flags.StringVar(&f.out, "out", "", "the folder or .zip file `PATH` to write")
	flags.StringVarP(&f.student.Language, "language", "l", "",
		"student: the starter code's language (default: python); gradescope: the only ones to allow, like c,python")
	flags.StringVar((*string)(&f.student.Service), "ci", "", "student: the workflow's `SERVICE`, github (the default) or gitlab")
	addSourceFlag(flags, &f.student.Source)
	flags.StringVar(&f.gradescope.Binary, "binary", "", "gradescope: the `PATH` of a gavel for Linux on amd64 (default: this one)")
	flags.StringVar((*string)(&f.gradescope.Reveal), "reveal", "", "gradescope: as for grade (default: as each manifest says)")
	flags.DurationVar(&f.gradescope.Timeout, "timeout", gradescope.DefaultTimeout, "gradescope: the autograder's time-out in its settings")
	flags.BoolVar(&f.icpc.PassFail, "pass-fail", false, "icpc: leave out partial points, as DOMjudge needs")
	return c
}

func (a *app) export(ctx context.Context, problems []*course.Problem, f exportFlags) (summaries []*result.ExchangeSummary, err error) {
	openEngine := func(use func(*engine.Engine) error) error {
		return withEngine(ctx, a.engineOptions(problems[0].Course), use)
	}
	if f.kind == "student" {
		f.student.ChoosePractice = func(p *course.Problem) (practice explain.Practice, err error) {
			err = openEngine(func(e *engine.Engine) error {
				return withStatus(func(status func(string)) (err error) {
					practice, err = explain.ChoosePractice(ctx, e, p, false, func(news string) { status(p.ID + ": " + news) })
					return err
				})
			})
			return practice, err
		}
		return student.Export(problems, f.out, f.student)
	}
	if f.kind == "icpc" {
		f.icpc.WithEngine = openEngine
		return icpc.Export(ctx, problems, f.out, f.icpc)
	}
	if f.student.Language != "" {
		f.gradescope.Languages = strings.Split(f.student.Language, ",")
	}
	err = openEngine(func(e *engine.Engine) (err error) {
		summaries, err = gradescope.Export(ctx, e, problems, f.out, f.gradescope)
		return err
	})
	return summaries, err
}
