// Package gen builds a problem's cases and puts them in the course.
package gen

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"gavel/internal/authoring/casebuild"
	"gavel/internal/base/fault"
	"gavel/internal/base/lock"
	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// Generate makes a problem's inputs and expected outputs. If anything fails, the old files stay.
func Generate(ctx context.Context, e *engine.Engine, p *course.Problem, progress result.Progress) (*result.CheckReport, error) {
	return generate(ctx, e, p, false, progress)
}

// Redraw is Generate that also replaces the inputs which an earlier method drew.
func Redraw(ctx context.Context, e *engine.Engine, p *course.Problem, progress result.Progress) (*result.CheckReport, error) {
	return generate(ctx, e, p, true, progress)
}

func generate(
	ctx context.Context, e *engine.Engine, p *course.Problem, redraw bool, progress result.Progress,
) (*result.CheckReport, error) {
	staging, unlock, err := lockCases(ctx, p)
	if err != nil {
		return nil, err
	}
	defer unlock()
	g, report, err := casebuild.Run(ctx, e, p, staging, redraw, progress)
	if err != nil || report.Failed() {
		return report, err
	}
	return report, fault.Machine(installer{g}.install(ctx, report))
}

// Check is Generate without the writing. It reports each case that Generate would change.
func Check(
	ctx context.Context, e *engine.Engine, p *course.Problem, progress result.Progress,
) (*result.CheckReport, error) {
	_, report, err := casebuild.Check(ctx, e, p, progress)
	return report, err
}

// stagingDir lies in the folder of cases, so that files can be renamed into place. Its dot hides it from gavel.
const stagingDir = ".gavel-staging"

// lockCases keeps other gavels from generating the problem, and makes its staging folder.
func lockCases(ctx context.Context, p *course.Problem) (staging string, unlock func(), err error) {
	if p.Course.Dir == "" {
		return "", nil, errors.New("the bundled course cannot be changed; use gen --check, " +
			"or start your own with gavel init")
	}
	dir := p.Course.Path(p.CaseFolder().Dir())
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", nil, fault.Machine(err)
	}
	held, err := lock.Await(ctx, dir)
	if err != nil {
		return "", nil, cmp.Or(ctx.Err(), fault.Machine(err))
	}
	staging = filepath.Join(dir, stagingDir)
	_ = os.RemoveAll(staging) // Mkdir reports what is left.
	if err := os.Mkdir(staging, 0o700); err != nil {
		return "", nil, errors.Join(fault.Machine(err), held.Close())
	}
	return staging, func() {
		_ = os.RemoveAll(staging) // The next gen removes what is left.
		_ = held.Close()
	}, nil
}
