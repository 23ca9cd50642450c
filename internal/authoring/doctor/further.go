package doctor

import (
	"context"
	"path"
	"slices"
	"strings"

	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/program"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// tryValgrind finds valgrind, and runs an empty program under it if a compiler is there.
func tryValgrind(ctx context.Context, e *engine.Engine, c *course.Course) result.MachineTrial {
	chain, err := e.Toolchain(ctx, lang.Valgrind())
	if err != nil {
		return newTrial(lang.ValgrindTool, "", err)
	}
	for _, l := range c.Languages {
		if _, missing := e.Toolchain(ctx, l); missing != nil || !l.CanMemcheck() {
			continue
		}
		starter := lang.File{Name: "starter" + l.Extensions[0], Text: l.Starter}
		_, err = e.BuildForMemcheck(ctx, program.Spec{
			Source: lang.Source{Language: l, Files: []lang.File{starter}},
			Limits: plan.BuildLimits(c.Limits),
		})
		break
	}
	return newTrial(lang.ValgrindTool, strings.TrimPrefix(chain.Version, lang.ValgrindTool+" "), err)
}

// tryLinters looks for the tool of each lint group in the course.
func tryLinters(ctx context.Context, e *engine.Engine, c *course.Course) (trials []result.MachineTrial) {
	problems, _ := c.Problems(nil) // verify reports a manifest that cannot be read.
	for _, p := range problems {
		for _, g := range p.Groups {
			for _, l := range p.Languages {
				if g.Lint == nil || g.Lint.Commands[l.ID] == nil {
					continue
				}
				command := g.Lint.Commands[l.ID]
				name := path.Base(command[0])
				if slices.ContainsFunc(trials, func(t result.MachineTrial) bool { return t.Name == name }) {
					continue
				}
				chain, err := e.Toolchain(ctx, l.ForLint(command))
				var place string
				if err == nil {
					place = lang.LintArgs(command, chain, nil)[0]
				}
				trials = append(trials, newTrial(name, place, err))
			}
		}
	}
	return trials
}
