package cmd

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/explain"
	"gavel/internal/grading/grade"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

type explainFlags struct {
	explain.Options
	language, save, against string
}

// addSearchFlags adds --budget and --seed. what is what one budget is for. A budget of 0 leaves the search to its work.
func addSearchFlags(flags *pflag.FlagSet, into *explain.Options, budget time.Duration, what string) {
	into.Budget = budget
	usual := budget.String()
	if budget == 0 {
		usual = "a set amount of work"
	}
	flags.Func("budget", "search each "+what+" for at most this `TIME` (default: "+usual+")", func(s string) (err error) {
		into.Budget, err = unit.ParseDuration(s)
		return err
	})
	flags.StringVar(&into.Seed, "seed", "1", "any `WORD`; another one tries other inputs")
}

func (a *app) explainCommand() *cobra.Command {
	var f explainFlags
	c := &cobra.Command{
		Use:   "explain PROBLEM SUBMISSION",
		Short: "Show why a submission fails, on the smallest input",
		Long: `explain looks for the smallest valid input on which a submission fails, also if it
passes every case. For a crash it finds the line. For a limit it measures growth.`,
		Example: "  gavel explain 2206 main.cpp\n  gavel explain 2206 main.py --budget 1m --save failing.in",
		Args:    needs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.openCourse(orBundled, asJSON)
			if err == nil && !c.Student {
				err = needs(2, 2)(command, args)
			}
			if err != nil {
				return err
			}
			return a.explain(command.Context(), c, args, f)
		},
	}
	addSearchFlags(c.Flags(), &f.Options, 0, "submission")
	addLanguageFlag(c.Flags(), &f.language)
	c.Flags().StringVar(&f.save, "save", "", "write the input to `FILE`, which must not exist")
	c.Flags().StringVar(&f.against, "against", "", "take the answers from the program in `FILE`, which may be slow but must be right")
	return c
}

func (a *app) explain(ctx context.Context, c *course.Course, args []string, f explainFlags) error {
	if _, err := os.Lstat(f.save); err == nil {
		return fault.In(f.save).Errorf("this is in the way, and gavel overwrites nothing; move it, or choose another name")
	}
	batches, submissions, err := runFlags{Selection: plan.Selection{Skip: result.SkipAfterRejection}, language: f.language}.batches(ctx, c, args)
	if err != nil {
		return err
	}
	b := batches[0]
	if f.against != "" {
		source, err := grade.ReadSubmission(ctx, b.problem, f.against, nil)
		if err != nil {
			return fault.In(f.against).Errorf("%w", err)
		}
		f.Against = &source
	}
	var judged []result.Result
	var found *result.Explanation
	err = withEngine(ctx, a.batchOptions(c, submissions), func(e *engine.Engine) error {
		return withStatus(func(status func(string)) error {
			f.Status = status
			oracle, err := explain.NewOracle(ctx, e, b.problem, b.plan, f.Options)
			if err != nil {
				return err
			}
			status("Judging the cases")
			if judged, err = e.JudgeAll(ctx, b.plan.Store, b.jobs, nil); err == nil {
				found, err = oracle.Explain(ctx, b.jobs[0], judged[0])
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	if a.format == asJSON {
		err = a.print(func(w io.Writer) error { return report.ExplanationJSON(w, c.Name, &judged[0], found) })
	} else {
		err = printReport(func(t *report.Terminal) { t.Explanation(c.Name, b.problem.Title, &judged[0], found) })
	}
	b.warnOfEncodings(judged)
	if found.Found && !judged[0].Verdict.Rejects() {
		warnOfSources(b.jobs[0])
	}
	if f.save != "" && found.Described {
		warn("the input has arguments or files, so --save wrote nothing; it is one of the problem's cases")
	} else if err == nil && f.save != "" && found.Input != "" {
		err = content.Files{filepath.Base(f.save): content.Bytes([]byte(found.Input))}.Create(filepath.Dir(f.save))
	}
	return cmp.Or(err, outcome(false, found.Found || found.Unsteady))
}
