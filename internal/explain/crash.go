package explain

import (
	"cmp"
	"context"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/judging/crash"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/program"
	"gavel/internal/lang"
	"gavel/internal/report/result"
)

// reportLines is how much of a crash's report is kept.
const reportLines = 8

// locateCrash finds the line and the cause of a crash, in a build for debugging if the language has one.
func (s *Suspect) locateCrash(ctx context.Context, f *Failure) (*result.Crash, error) {
	source := s.job.Program.Source
	site := crash.Find(source, f.Trial.Stderr)
	if source.Language.ForDebugging() != nil {
		trial, err := s.runSanitized(ctx, f.Probe)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		site = crash.Find(source, crash.FatalReport(source.Language, trial.Stderr))
		if err != nil {
			site.Report = "The sanitizer could not be used here: " + err.Error()
		}
	}
	report := cmp.Or(site.Report, program.Tail(f.Trial.Stderr, 600))
	return &result.Crash{
		File:   site.File,
		Line:   site.Line,
		Code:   text.Clip(site.Code, 200),
		Cause:  message.Cause(cmp.Or(site.Cause, f.Trial.Message)),
		Report: clipReport(report, source.Language.Debug.Outermost),
	}, nil
}

// runSanitized builds the suspect in its language's form for debugging, and runs it on a probe.
func (s *Suspect) runSanitized(ctx context.Context, p *Probe) (engine.Trial, error) {
	s.oracle.Status("Building it with a sanitizer")
	built, err := s.examiner().sanitized(ctx, lang.NoFill, 0)
	if err != nil {
		return engine.Trial{}, err
	}
	return s.run(ctx, built, p)
}

// clipReport keeps the end of a stack trace that is nearest to the crash.
func clipReport(report string, outermostFirst bool) string {
	lines := strings.Split(strings.TrimSpace(report), "\n")
	kept := min(len(lines), reportLines)
	if outermostFirst {
		lines = lines[len(lines)-kept:]
	} else {
		lines = lines[:kept]
	}
	return text.Clip(strings.Join(lines, "\n"), 2000)
}
