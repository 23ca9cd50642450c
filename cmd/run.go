package cmd

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"gavel/internal/engine"
	"gavel/internal/fault"
	"gavel/internal/report"
	"gavel/internal/result"
)

func (a *app) runCommand() *cobra.Command {
	var selection engine.Selection
	var languageID string
	c := &cobra.Command{
		Use:   "run PROBLEM SUBMISSION...",
		Short: "Judge files or folders, and print the verdict table",
		Example: `  gavel run 2206 main.cpp
  gavel run 2206 main.py --language pypy --samples
  gavel run 2206 class/*.java --fail-fast --format json`,
		Args: needs(2, -1),
		RunE: func(c *cobra.Command, args []string) error {
			return a.run(c.Context(), args[0], args[1:], languageID, selection)
		},
	}
	flags := c.Flags()
	addLanguageFlag(flags, &languageID)
	flags.StringSliceVar(&selection.Cases, "case", nil, "run only the cases that match `NAME`; * is a wildcard")
	flags.BoolVar(&selection.SamplesOnly, "samples", false, "run only the samples")
	flags.BoolVar(&selection.FailFast, "fail-fast", false, "skip the cases after the first that fails")
	flags.BoolVar(&selection.Strict, "strict-limits", false, "ignore the allowances for slow languages")
	flags.BoolVar(&selection.Transcript, "transcript", false, "show what was said in an interactive problem")
	return c
}

func (a *app) run(ctx context.Context, id string, submissions []string, languageID string, selection engine.Selection) error {
	c, err := a.openCourse(orBundled, asJSON)
	if err != nil {
		return err
	}
	b, err := loadBatch(c, id, submissions, languageID, selection)
	if err != nil {
		return err
	}
	var results []result.Result
	err = withEngine(ctx, a.batchOptions(c, submissions), func(e *engine.Engine) error {
		return withProgress("Judging", func(progress func(added, done int)) (err error) {
			progress(len(b.jobs)*len(b.plan.Cases()), 0)
			results, err = e.JudgeAll(ctx, b.plan.Store, b.jobs, func(done int) { progress(0, done) })
			return err
		})
	})
	if err != nil {
		return err
	}
	if a.format == asJSON {
		err = fault.Machine(report.ResultsJSON(os.Stdout, c.Name, results))
	} else {
		err = printReport(func(t *report.Terminal) {
			t.Results(c.Name, b.problem.Title, results)
			if solver, _ := b.problem.Solver(); solver != nil {
				t.SuggestExplain(a.courseFlags(), results)
			}
		})
	}
	return cmp.Or(err, outcome(
		slices.ContainsFunc(results, func(r result.Result) bool { return r.HasJudgeError() }),
		slices.ContainsFunc(results, func(r result.Result) bool { return r.Verdict.Rejects() }),
	))
}
