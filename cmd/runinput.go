package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/explain"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/report"
	"gavel/internal/report/result"
)

// ownInput is what run's --input, --arg and --file name.
type ownInput struct {
	stdin string
	args  []string
	files []string
}

func (o ownInput) isGiven() bool { return o.stdin != "" || o.args != nil || o.files != nil }

// read gives the input as a case's files would.
func (o ownInput) read(p *course.Problem) ([]byte, error) {
	if (o.args != nil || o.files != nil) && !p.Traits.TakesArguments {
		return nil, fmt.Errorf("%s takes no arguments or files; use --input alone", p.Traits.Noun)
	}
	in := casedata.Input{Args: o.args}
	limit := p.Course.Limits.TestFile
	for _, name := range o.files {
		data, err := readOwnFile(name, limit)
		if err != nil {
			return nil, err
		}
		in.Files = append(in.Files, casedata.File{Name: filepath.Base(name), Data: data})
	}
	if o.stdin != "" {
		typed, err := readOwnFile(o.stdin, limit)
		if err != nil {
			return nil, err
		}
		if in.Stdin, err = p.CaseFolder().Tidied(course.StdinPart(content.Bytes(typed))).Data.ReadAll(); err != nil {
			return nil, err
		}
	}
	if _, err := p.Traits.Setup.Deliver(in); err != nil {
		return nil, err
	}
	return in.Source().ReadAll()
}

func readOwnFile(name string, limit unit.Bytes) ([]byte, error) {
	file := os.Stdin
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, fault.In(name).Errorf("cannot read it: %w; check the path", errors.Unwrap(err))
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	switch {
	case err != nil:
		return nil, fault.In(name).Errorf("cannot read it: %w; name a file", errors.Unwrap(err))
	case unit.Bytes(len(data)) > limit:
		return nil, fault.In(name).Errorf("it is larger than %s; shorten it", limit)
	}
	return data, nil
}

func (a *app) checkOwnInputFlags(args []string, f runFlags) error {
	switch {
	case len(args) == 0:
		return errors.New("name the problem that the input is for, like gavel run PROBLEM --input FILE")
	case f.Cases != nil || f.SamplesOnly || a.reports != nil:
		return errors.New("--input runs no cases, so it goes with none of --case, --samples and --report")
	case a.format != asTable && a.format != asJSON:
		return errors.New("--input has no report in that format; use table or json")
	case f.watch && f.own.stdin == "-":
		return errors.New("standard input can be read only once; with --watch, give --input a file")
	}
	return nil
}

// runOwnInput runs each submission on one input that is not a case.
func (a *app) runOwnInput(ctx context.Context, c *course.Course, args []string, f runFlags) error {
	if err := a.checkOwnInputFlags(args, f); err != nil {
		return err
	}
	p, err := c.Problem(args[0])
	if err != nil {
		return err
	}
	submissions := args[1:]
	if len(submissions) == 0 {
		if p.Programs().StudentSolution() == "" {
			return errors.New(lacksSolution(p))
		}
		submissions = []string{c.Show(p.Programs().StudentSolution())}
	}
	b := batch{problem: p}
	if b.plan, err = plan.WithoutCases(p, f.Selection); err != nil {
		return err
	}
	if err := b.load(ctx, submissions, f.language); err != nil {
		return err
	}
	input, err := f.own.read(p)
	if err != nil {
		return err
	}
	runs := make([]result.OwnRun, len(b.jobs))
	var own *explain.OwnInput
	err = withEngine(ctx, a.batchOptions(c, submissions), func(e *engine.Engine) error {
		return withStatus(func(status func(string)) (err error) {
			status("Running")
			own, err = explain.NewOwnInput(ctx, e, p, b.plan, input)
			for i := 0; err == nil && i < len(runs); i++ {
				runs[i], err = own.Run(ctx, b.jobs[i])
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	if a.format == asJSON {
		err = a.print(func(w io.Writer) error { return report.OwnRunsJSON(w, c.Name, p.ID, runs, own.Notes) })
	} else {
		err = printReport(func(t *report.Terminal) { t.OwnRuns(runs, own.Notes) })
	}
	return cmp.Or(err, outcome(
		slices.ContainsFunc(runs, func(r result.OwnRun) bool { return r.Verdict == result.JudgeError }),
		slices.ContainsFunc(runs, func(r result.OwnRun) bool { return r.Verdict != "" && r.Verdict.Rejects() }),
	))
}
