package cmd

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"gavel/internal/engine"
	"gavel/internal/fault"
	"gavel/internal/language"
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
	flags.StringVarP(&languageID, "language", "l", "", "the language's `ID` (default: by the file's name)")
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
	p, err := c.Problem(id)
	if err != nil {
		return err
	}
	var chosen *language.Language
	if languageID != "" {
		if chosen, err = c.Languages.Lookup(languageID); err != nil {
			return err
		}
	}
	plan, err := engine.Prepare(p, selection)
	if err != nil {
		return err
	}
	jobs, cases := make([]engine.Job, len(submissions)), 0
	for i, submission := range submissions {
		if jobs[i], err = plan.Load(submission, chosen); err != nil {
			return err
		}
		cases += len(jobs[i].Cases)
	}
	// A lone submission has only itself to read.
	var others []string
	if len(submissions) > 1 {
		others = submissions
	}
	options := a.engineOptions(c, others...)
	options.Private = append(options.Private, submissions[0], filepath.Dir(submissions[0]))
	var results []result.Result
	err = withEngine(ctx, options, func(e *engine.Engine) error {
		return withProgress("Judging", func(progress func(added, done int)) (err error) {
			progress(cases, 0)
			results, err = e.JudgeAll(ctx, plan.Store, jobs, func(done int) { progress(0, done) })
			return err
		})
	})
	if err != nil {
		return err
	}
	if a.format == asJSON {
		err = fault.Machine(report.ResultsJSON(os.Stdout, c.Name, results))
	} else {
		err = printReport(func(t *report.Terminal) { t.Results(c.Name, p.Title, results) })
	}
	return cmp.Or(err, outcome(
		slices.ContainsFunc(results, func(r result.Result) bool { return r.HasJudgeError() }),
		slices.ContainsFunc(results, func(r result.Result) bool { return r.Verdict.Rejects() }),
	))
}
