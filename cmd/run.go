package cmd

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/explain"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

type runFlags struct {
	plan.Selection
	language string
	watch    bool
	own      ownInput
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	c := &cobra.Command{
		Use:   "run PROBLEM SUBMISSION...",
		Short: "Judge files or folders, and print the verdict table",
		Long: `run judges each submission on the problem's cases. In a student's repository it
needs no arguments: it judges the solution to each problem, or to the one named.`,
		Example: `  gavel run 2206 main.cpp
  gavel run 2206 main.py --language pypy --samples --watch
  gavel run 2206 main.py --input my-test.txt
  gavel run 2206 class/*.java --fail-fast --report junit=report.xml`,
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.openCourse(orBundled, reportFormats...)
			if err == nil && !c.Student {
				err = needs(2, -1)(command, args)
			}
			if err != nil {
				return err
			}
			if !f.watch {
				return a.run(command.Context(), c, args, f)
			}
			watched := []string{c.Path(course.SolutionsDir)}
			if len(args) > 1 {
				watched = args[1:]
			}
			return watch(command.Context(), watched, func() error { return a.run(command.Context(), c, args, f) })
		},
	}
	flags := c.Flags()
	addLanguageFlag(flags, &f.language)
	a.addReportFlag(flags)
	flags.StringSliceVar(&f.Cases, "case", nil, "run only the cases that match `NAME`; * is a wildcard")
	flags.BoolVar(&f.SamplesOnly, "samples", false, "run only the samples")
	addSwitch(flags, "fail-fast", &f.Skip, result.SkipAfterRejection, "skip the cases after the first that fails")
	flags.BoolVar(&f.Strict, "strict-limits", false, "take the manifest's limits as they stand, in any language and on any machine")
	flags.BoolVar(&f.Transcript, "transcript", false, "show what was said in an interactive problem or a dialogue")
	flags.StringVar(&f.own.stdin, "input", "", "run on the input in `FILE` instead of the cases; - is standard input")
	flags.StringArrayVar(&f.own.args, "arg", nil, "run with the argument `TEXT` instead of the cases; repeatable")
	flags.StringArrayVar(&f.own.files, "file", nil,
		"run with a copy of `FILE` in the working folder instead of the cases; repeatable")
	flags.BoolVar(&f.watch, "watch", false, "judge again on every save, until Ctrl-C")
	return c
}

// batches loads what run's arguments name, or else a student's solutions.
func (f runFlags) batches(ctx context.Context, c *course.Course, args []string) (batches []batch, submissions []string, err error) {
	if len(args) > 1 {
		b, err := loadBatch(ctx, c, args[0], args[1:], f.language, f.Selection)
		return []batch{b}, args[1:], err
	}
	problems, err := c.Problems(args)
	for _, p := range problems {
		solution := p.Programs().StudentSolution()
		if solution == "" {
			warn(lacksSolution(p))
			continue
		}
		b, err := loadBatch(ctx, c, p.ID, []string{c.Show(solution)}, f.language, f.Selection)
		if err != nil {
			return nil, nil, err
		}
		batches, submissions = append(batches, b), append(submissions, c.Show(solution))
	}
	if err == nil && batches == nil {
		err = fmt.Errorf("there is nothing to judge in %s", c.Show(course.SolutionsDir))
	}
	return batches, submissions, err
}

func (a *app) run(ctx context.Context, c *course.Course, args []string, f runFlags) error {
	if f.own.isGiven() {
		return a.runOwnInput(ctx, c, args, f)
	}
	batches, submissions, err := f.batches(ctx, c, args)
	if err != nil {
		return err
	}
	options := a.batchOptions(c, submissions)
	var notStarted []string
	batches = slices.DeleteFunc(batches, func(b batch) bool {
		programs := b.problem.Programs()
		isUntouched := len(args) < 2 && programs.IsNotStarted(programs.StudentSolution())
		if isUntouched {
			notStarted = append(notStarted, b.problem.ID)
		}
		return isUntouched
	})
	judged := make([][]result.Result, len(batches))
	err = withEngine(ctx, options, func(e *engine.Engine) error {
		err := withProgress("Judging", func(progress func(added, done int)) (err error) {
			for i := 0; err == nil && i < len(batches); i++ {
				b := batches[i]
				for _, job := range b.jobs {
					progress(len(job.Cases), 0)
				}
				judged[i], err = e.JudgeAll(ctx, b.plan.Store, b.jobs, func(done int) { progress(0, done) })
			}
			return err
		})
		for i := 0; err == nil && i < len(batches); i++ {
			if batches[i].problem.HasPracticeFile() && !f.SamplesOnly && f.Cases == nil {
				err = batches[i].practise(ctx, e, judged[i])
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, results := range judged {
		for i := 0; c.Student && i < len(results); i++ {
			results[i].Score = nil
			results[i].Groups = nil
		}
	}
	results := append([]result.Result{}, slices.Concat(judged...)...)
	err = a.emit(output{
		table: func(t *report.Terminal) {
			t.NotStarted(notStarted)
			a.printRun(t, c, batches, judged)
		},
		others: map[format]content.Source{asJSON: func(w io.Writer) error { return report.ResultsJSON(w, c.Name, results, notStarted) }},
		digest: report.DigestResults(c.Name, results, c.Student).WithNotStarted(notStarted),
	})
	for i, b := range batches {
		b.warnOfEncodings(judged[i])
	}
	return cmp.Or(err, outcome(
		slices.ContainsFunc(results, func(r result.Result) bool { return r.HasJudgeError() }),
		slices.ContainsFunc(results, func(r result.Result) bool { return r.Verdict.Rejects() }),
	))
}

// practise adds the practice cases to the results on the samples.
func (b batch) practise(ctx context.Context, e *engine.Engine, results []result.Result) error {
	return withStatus(func(status func(string)) error {
		status("Judging the practice cases")
		oracle, err := explain.NewOracle(ctx, e, b.problem, b.plan, explain.Options{Status: status})
		for i := 0; err == nil && i < len(results); i++ {
			err = oracle.Practise(ctx, b.jobs[i], &results[i])
		}
		return err
	})
}

func (a *app) printRun(t *report.Terminal, c *course.Course, batches []batch, judged [][]result.Result) {
	for i, b := range batches {
		t.Results(c.Name, b.problem.Title, judged[i])
		if solver, _ := b.problem.Programs().Solver(); solver != nil && !c.Student && b.problem.Traits.Searchable {
			t.SuggestExplain(a.courseFlags(), judged[i])
		}
		if c.Student {
			t.Notes("", nil)
		}
	}
	if c.Student && len(batches) > 0 {
		t.Samples(slices.Concat(judged...))
	}
}
