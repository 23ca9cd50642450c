package icpc

import (
	"context"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/judging/runner"
	"gavel/internal/report/result"
)

// addInteractions records the solver's dialogue on each sample, which other systems show in the place of its files.
func (x *export) addInteractions(ctx context.Context, cases []course.Case) error {
	p := x.problem
	if p.Traits.Records || !slices.ContainsFunc(cases, func(c course.Case) bool { return c.Public }) {
		return nil
	}
	solver, _ := p.Programs().Solver()
	if solver == nil || p.Traits.Passes > 0 {
		x.Note("the samples have no .interaction files, since gavel records only a solver's dialogue of one pass; " +
			"write them by hand")
		return nil
	}
	judged, err := x.recordSamples(ctx, solver)
	if err != nil {
		return err
	}
	for _, run := range judged.Cases {
		i := slices.IndexFunc(cases, func(c course.Case) bool { return c.Name == run.Name })
		switch {
		case i < 0:
		case run.Verdict != result.Accepted || run.Detail == nil:
			x.Note("%s has no .interaction file, since the solver got %s; see gavel verify", run.Name, judged.Verdict)
		case len(run.Detail.Transcript) >= runner.TranscriptSize:
			x.Note("%s has no .interaction file, since its dialogue is too long to show", run.Name)
		default:
			x.addInteraction(path.Join("data/sample", numbered(i, len(cases), run.Name)), run.Detail.Transcript)
		}
	}
	return nil
}

func (x *export) recordSamples(ctx context.Context, solver *course.Solution) (judged result.Result, err error) {
	source, err := x.problem.Programs().Load(solver.Path)
	if err != nil {
		return judged, err
	}
	samples, err := plan.New(x.problem, plan.Selection{SamplesOnly: true, Transcript: true})
	if err != nil {
		return judged, err
	}
	err = x.options.WithEngine(func(e *engine.Engine) error {
		judged = e.Judge(ctx, engine.Task{Job: samples.Job(solver.Name, source), Store: samples.Store})
		return ctx.Err()
	})
	return judged, err
}

// addInteraction takes a transcript, whose marks are the format's but for the blank after them.
func (x *export) addInteraction(stem, transcript string) {
	var log, read, written []byte
	for line := range strings.Lines(transcript) {
		mark, words, _ := strings.Cut(strings.TrimSuffix(line, "\n")+"\n", " ")
		log = append(log, mark+words...)
		if mark == "<" {
			read = append(read, words...)
		} else {
			written = append(written, words...)
		}
	}
	x.files[stem+".interaction"] = content.Bytes(log)
	if !x.legacy {
		x.files[stem+".in.download"] = content.Bytes(read)
		x.files[stem+".ans.download"] = content.Bytes(written)
	}
}
