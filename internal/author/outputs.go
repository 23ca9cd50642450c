package author

import (
	"context"
	"errors"
	"path"
	"strings"

	"gavel/internal/content"
	"gavel/internal/fault"
	"gavel/internal/result"
	"gavel/internal/value"
)

// makeOutput makes a case's expected output, or holds the solver to one that a person wrote.
func (g *generation) makeOutput(ctx context.Context, d *draft, input content.Source) error {
	p := g.problem
	if p.Interactor != nil {
		return nil
	}
	solver, err := g.Solver(ctx)
	switch {
	case err != nil:
		return err
	case d.Output != "":
		return g.checkOutput(ctx, d, input, solver)
	case solver == nil:
		return fault.In(p.Course.Show(p.ReferenceDir())).Errorf(
			"case %s has no expected output, and there is no reference solver to make it; "+
				"add one here, such as solution.py, or write %s.out",
			d.Name, path.Base(d.Name))
	}
	entry := ledgerEntry{From: solver.name, Key: outputKey(solver.key, d.inputDigest)}
	run, err := solver.Answer(ctx, input, func(answer content.Source) (err error) {
		d.output, err = g.stage(d.Name, false, answer, entry)
		return err
	})
	if err == nil && run.Verdict != result.Accepted {
		d.fail(result.CheckSolver, fault.In(p.Course.Show(solver.path)),
			"the reference solver fails on case %s: %s", d.Name, describe(run.Case))
	}
	return err
}

// outputKey names all that a generated output is made from.
func outputKey(solver, input content.Digest) content.Digest { return content.Key(solver, input) }

// outputWasEdited reports an output that gen once made, and that a person has changed since.
func (g *generation) outputWasEdited(d *draft) bool {
	_, listed := g.ledger.Files[strings.TrimPrefix(d.Output, g.problem.CasesDir()+"/")]
	return listed
}

func (g *generation) checkOutput(ctx context.Context, d *draft, input content.Source, solver *Solver) error {
	p := g.problem
	at := fault.In(p.Course.Show(d.Output))
	written := p.Read(d.Output)
	if p.Function != nil {
		data, err := written.ReadAll()
		if err != nil {
			return err
		}
		if err := value.Check(p.Function.Result, data); err != nil {
			return at.Errorf("%w; write the result as JSON", err)
		}
	}
	if solver == nil {
		return nil
	}
	run, err := solver.Try(ctx, input, written)
	switch {
	case err != nil || run.Verdict == result.Accepted:
	case run.Verdict == result.JudgeError:
		return fault.Machine(errors.New("case " + d.Name + ": " + describe(run.Case)))
	case g.outputWasEdited(d):
		d.fail(result.CheckStale, at, "case %s is stale: this file was changed by hand, "+
			"and the reference solver disagrees with it; delete it to have it made again: %s",
			d.Name, describe(run.Case))
	default:
		d.fail(result.CheckSolver, at, "the reference solver disagrees with case %s; correct %s or this file: %s",
			d.Name, solver.name, describe(run.Case))
	}
	return err
}
