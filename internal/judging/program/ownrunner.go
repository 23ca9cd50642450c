package program

import (
	"context"
	"os"
	"slices"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/judging/sandbox"
	"gavel/internal/judging/testreport"
	"gavel/internal/judging/toolchain"
	"gavel/internal/lang"
)

// A wholeRun is one run of a course's own runner, from which each test takes its result.
type wholeRun struct {
	outcome Outcome
	results []testreport.Result
}

func (b *Builder) runWhole(ctx context.Context, p *Program, run Run) (whole wholeRun, err error) {
	framework := p.Source.Suite.Framework
	stdin, err := NewInput(content.Bytes(nil))
	if err != nil {
		return whole, err
	}
	defer stdin.Close()
	stdout, err := NewOutput()
	if err != nil {
		return whole, err
	}
	defer stdout.Close()
	run.Files, run.Limits.Processes = []*os.File{stdin, stdout.File, nil}, true
	var report []byte
	if framework.Report != "" {
		run.Inspect = func(folder Folder) error {
			report, _ = folder.Read(framework.Report, mostRead) // Without a report, no test has passed.
			return nil
		}
	}
	if whole.outcome, err = b.Run(ctx, p, run); err != nil {
		return whole, err
	}
	printed := stdout.Head(mostRead)
	if framework.Report == "" {
		report = []byte(printed)
	}
	whole.outcome.Stdout = Tail(printed, KeptText)
	if whole.results = testreport.ReadJUnit(report); framework.Format == lang.TAP {
		whole.results = testreport.ReadTAP(report)
	}
	if len(whole.results) == 0 {
		err = toolchain.MissingTool(p.context("", 0), whole.outcome.Stderr)
	}
	return whole, err
}

func (b *Builder) listWholeRun(ctx context.Context, p *Program, run Run, _ string) (Outcome, []record, error) {
	whole, err := b.runWhole(ctx, p, run)
	var records []record
	for _, r := range whole.results {
		kind := Passed
		if r.Status == testreport.Skipped {
			kind = Skipped
		}
		records = append(records, record{kind: string(kind), test: r.Name, text: p.Source.Suite.Folder})
	}
	// A runner fails if any test does, which running each will show.
	if records != nil {
		whole.outcome.ExitCode = 0
	}
	return whole.outcome, records, err
}

// takeFromWholeRun gives a test that was reported its share of the run. Any other gets the way in which the run ended.
func (b *Builder) takeFromWholeRun(ctx context.Context, p *Program, run Run, test Test) (Outcome, []TestReport, error) {
	whole, err := b.wholeRuns.Get(content.Key(p.id, run.Limits), func() (wholeRun, error) {
		run.StopAt = 0
		return b.runWhole(ctx, p, run)
	})
	i := slices.IndexFunc(whole.results, func(r testreport.Result) bool { return r.Name == test.ID })
	if i < 0 {
		return whole.outcome, make([]TestReport, 1), err
	}
	share := min(whole.outcome.CPU, run.Limits.CPU) / time.Duration(len(whole.results)+1)
	outcome := Outcome{Usage: sandbox.Usage{CPU: share, Wall: share, Memory: min(whole.outcome.Memory, run.Limits.Memory)}}
	endings := map[testreport.Status]Ending{
		testreport.Passed: Passed, testreport.Failed: Failed, testreport.Errored: Raised, testreport.Skipped: Skipped,
	}
	return outcome, []TestReport{{Ending: endings[whole.results[i].Status], Text: whole.results[i].Text}}, err
}
