package cmd

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/pflag"

	"gavel/internal/authoring/casebuild"
	"gavel/internal/course"
	"gavel/internal/grading/grade"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// A batch is some submissions to one problem, ready to judge.
type batch struct {
	problem *course.Problem
	plan    *plan.Plan
	jobs    []engine.Job
}

func addLanguageFlag(flags *pflag.FlagSet, into *string) {
	flags.StringVarP(into, "language", "l", "", "the language's `ID` (default: by the file's name)")
}

func loadBatch(
	ctx context.Context, c *course.Course, id string, submissions []string, languageID string, selection plan.Selection,
) (b batch, err error) {
	if b.problem, err = c.Problem(id); err != nil {
		return b, err
	}
	if b.plan, err = plan.New(b.problem, selection); err != nil {
		return b, err
	}
	if err := b.load(ctx, submissions, languageID); err != nil {
		return b, err
	}
	warnIfStale(b.problem, b.plan.Cases())
	return b, nil
}

// load makes a job of each submission.
func (b *batch) load(ctx context.Context, submissions []string, languageID string) (err error) {
	var chosen *lang.Language
	if languageID != "" {
		chosen, err = b.problem.Course.Languages.Lookup(languageID)
	}
	b.jobs = make([]engine.Job, len(submissions))
	for i := 0; err == nil && i < len(submissions); i++ {
		source, readErr := grade.ReadSubmission(ctx, b.problem, submissions[i], chosen)
		b.jobs[i], err = b.plan.Loaded(submissions[i], source, readErr)
	}
	return err
}

func lacksSolution(p *course.Problem) string {
	return fmt.Sprintf("problem %s has no solution; write one in %s", p.ID, p.Course.Show(course.SolutionsDir+"/"+p.ID))
}

func warnIfStale(p *course.Problem, read []engine.Case) {
	if warning := casebuild.StaleWarning(p, read); warning != "" {
		warn(warning)
	}
}

// batchOptions keep submissions from each other.
func (a *app) batchOptions(c *course.Course, submissions []string) engine.Options {
	// A lone submission has only itself to read.
	var others []string
	if len(submissions) > 1 {
		others = submissions
	}
	options := a.engineOptions(c, others...)
	options.Private = append(options.Private, submissions[0], filepath.Dir(submissions[0]))
	return options
}

// warnOfEncodings names the files that are not Unicode where a wrong encoding may be behind a rejection.
func (b batch) warnOfEncodings(results []result.Result) {
	for i, r := range results {
		if r.Verdict.Rejects() {
			warnOfSources(b.jobs[i])
		}
	}
	for _, note := range b.plan.CaseNotes(results) {
		warn(note)
	}
}

func warnOfSources(job engine.Job) {
	for _, file := range job.Program.Source.Files {
		if file.Note == "" {
			continue
		}
		name := job.Submission
		if filepath.Base(name) != file.Name {
			name += ": " + file.Name
		}
		warn(name + ": " + file.Note)
	}
}
