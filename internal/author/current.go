package author

import (
	"context"
	"slices"

	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/result"
)

// RequireCurrent fails if any of a problem's cases is stale. It runs nothing if
// all that the cases were made from is as the ledger says.
func RequireCurrent(ctx context.Context, e *engine.Engine, p *course.Problem) error {
	g := &generation{Programs: NewPrograms(e, p)}
	if err := g.survey(); err != nil {
		return err
	}
	if g.unchanged() {
		return nil
	}
	report, err := CheckGenerated(ctx, e, p, func(int, int) {})
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(report.Findings, func(f result.Finding) bool { return f.Severity == result.SeverityError }); i >= 0 {
		return report.Findings[i].Position().Errorf("%s", report.Findings[i].Message)
	}
	return nil
}

func (g *generation) unchanged() bool {
	p, accounted := g.problem, 0
	made := func(name string, key content.Digest) content.Digest {
		for _, file := range []string{name, name + gzipSuffix} {
			if g.ours[file] != "" && g.ledger.Files[file].Key == key && g.ledger.Files[file].Replaces == "" {
				accounted++
				return g.ours[file]
			}
		}
		return ""
	}
	var solverKey content.Digest
	if solver, _ := p.Solver(); solver != nil {
		source, _ := p.LoadProgram(solver.Path)
		solverKey = content.Key(source.Files)
	}
	for _, d := range g.cases {
		input, _ := p.Read(d.Input).Digest()
		if d.test != nil {
			input = made(d.Name+".in", g.inputKey(d))
		}
		if input == "" || g.outputWasEdited(d) || d.Output == "" && p.Interactor == nil && made(d.Name+".out", outputKey(solverKey, input)) == "" {
			return false
		}
	}
	return accounted == len(g.ours)
}
