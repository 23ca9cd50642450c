package doctor

import (
	"context"
	"slices"
	"time"

	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/program"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// tryFrameworks looks for each framework. It runs a test only in those that the course uses, since some build slowly.
func tryFrameworks(ctx context.Context, e *engine.Engine, c *course.Course) (trials []result.MachineTrial) {
	problems, _ := c.Problems(nil) // It is verify that reports a manifest's mistakes.
	for _, f := range lang.Frameworks() {
		l := c.Languages[slices.IndexFunc(c.Languages, func(l *lang.Language) bool { return l.ID == lang.ID(f.Dialect) })]
		l = f.Adapt(l)
		uses := func(p *course.Problem) bool { return p.Traits.ListsTests && p.Building.Suite.Framework == f }
		message := f.Name + " is installed"
		_, err := e.Toolchain(ctx, l)
		if err == nil && slices.ContainsFunc(problems, uses) {
			message = f.Name + " passes a test"
			spec := program.Spec{Source: f.TrialSource(l), Limits: plan.BuildLimits(c.Limits)}
			err = e.CheckRuntime(ctx, spec, program.Limits{
				CPU:     10 * time.Second,
				Memory:  256 * unit.MiB,
				Output:  c.Limits.Output,
				Scratch: c.Limits.Scratch,
				Threads: c.Limits.Threads,
			})
		}
		trial := newTrial(f.ID, message, err)
		if err != nil {
			trial.Message = f.Name + ": " + trial.Message
		}
		trials = append(trials, trial)
	}
	return trials
}
