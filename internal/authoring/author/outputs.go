package author

import (
	"bytes"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/course/value"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// makeOutput makes what a case expects, and holds the solver to any of that which a person wrote.
func (g *generation) makeOutput(ctx context.Context, d *draft, input content.Source) error {
	p := g.problem
	if p.IsRefereed() {
		return nil
	}
	if p.Suite != nil {
		return g.passTest(ctx, d, input)
	}
	solver, err := g.Solver(ctx)
	if err != nil {
		return err
	}
	if err := g.checkCanRecord(d, solver); err != nil {
		return err
	}
	if solver != nil && len(g.unwritten(d)) > 0 {
		if err := g.record(ctx, d, input, solver); err != nil || len(d.findings) > 0 {
			return err
		}
	}
	if g.firstWrittenOutput(d) == "" {
		return nil
	}
	return g.checkOutput(ctx, d, input, solver)
}

// unwritten lists the roles that the problem checks, and of which no person has written a file for the case.
// To edit or add a file among those that gen has recorded does not take the rest from gen.
func (g *generation) unwritten(d *draft) []course.Role {
	return slices.DeleteFunc(course.RecordedRoles(), func(role course.Role) bool {
		isShared := role == course.AfterFile && d.hasRecordedFiles
		return !g.problem.Uses(role) || (d.Has(role) && !isShared)
	})
}

// firstWrittenOutput is the path of an expected file that a person wrote, or "".
func (g *generation) firstWrittenOutput(d *draft) string {
	for _, file := range d.Paths() {
		if !course.SlotOf(file).Role.IsInput() {
			return file
		}
	}
	return ""
}

// inCases is a path in the course, from the folder of cases.
func (g *generation) inCases(file string) string {
	return strings.TrimPrefix(file, g.problem.CasesDir()+"/")
}

func (g *generation) checkCanRecord(d *draft, solver *Solver) error {
	p := g.problem
	switch {
	case d.Output != "" || !p.NeedsOutput():
		return nil
	case p.Compare.Mode.IsPattern() && p.Checker == nil:
		return p.Manifest().Errorf("case %s has no expected output, and with compare: %s that is a pattern, "+
			"which no solver can make; write %s",
			d.Name, p.Compare.Mode, p.Course.Show(path.Join(p.CasesDir(), d.Name+".out")))
	case solver == nil:
		return fault.In(p.Course.Show(p.ReferenceDir())).Errorf(
			"case %s has no expected output, and there is no reference solver to make it; "+
				"add one here, such as solution.py, or write %s.out",
			d.Name, path.Base(d.Name))
	}
	return nil
}

// record stages what the solver does, in each role that no person has written.
func (g *generation) record(ctx context.Context, d *draft, input content.Source, solver *Solver) error {
	p := g.problem
	entry := ledgerEntry{From: solver.name, Key: solver.key.Output(d.inputDigest)}
	isCommand := !p.Setup.IsPlain() || casedata.IsPacked(input)
	roles := g.unwritten(d)
	written := p.Parts(d.Case)
	run, err := solver.Answer(ctx, input, func(answer content.Source) error {
		parts, err := p.SplitAnswer(answer)
		for i := 0; err == nil && i < len(parts); i++ {
			if !slices.Contains(roles, parts[i].Role) || findPart(written, parts[i].Slot) != nil {
				continue
			}
			if isCommand && p.Tidiness(parts[i].Role) != text.Verbatim && holdsZeroByte(parts[i].Data) {
				d.fail(result.CheckSolver, p.Manifest(),
					"on case %s the reference solver prints data that is not text; "+
						"set verbatim: true and compare: exact", d.Name)
			}
			err = g.stage(d, parts[i], entry)
		}
		return err
	})
	if err == nil && run.Verdict != result.Accepted {
		d.fail(result.CheckSolver, fault.In(p.Course.Show(solver.path)),
			"the reference solver fails on case %s: %s%s", d.Name, describe(run.Case), exitHint(run.Case, isCommand))
	}
	return err
}

func holdsZeroByte(source content.Source) bool {
	data, _ := source.ReadAll() // Staging it reports the error.
	return bytes.IndexByte(data, 0) >= 0
}

func exitHint(c result.Case, isCommand bool) string {
	if isCommand && c.Verdict == result.RuntimeError && strings.HasPrefix(c.Message, "exit status") {
		return "\nIf that status is the right one, add exit to check in the manifest."
	}
	return ""
}

// outputWasEdited reports an output that gen once made, and that a person has changed since.
func (g *generation) outputWasEdited(d *draft) bool {
	return slices.ContainsFunc(d.Paths(), func(file string) bool {
		_, listed := g.ledger.Files[g.inCases(file)]
		return listed && !course.SlotOf(file).Role.IsInput()
	})
}

func (g *generation) checkOutput(ctx context.Context, d *draft, input content.Source, solver *Solver) error {
	p := g.problem
	at := fault.In(p.Course.Show(g.firstWrittenOutput(d)))
	written := course.JoinExpected(g.parts(d))
	if p.Function != nil {
		data, err := written.ReadAll()
		if err != nil {
			return err
		}
		calls, err := engine.ReadCalls(p.Function, input)
		if err != nil {
			return err
		}
		if err := p.Function.CheckOutput(calls, data); err != nil {
			return value.Place(err, at.File)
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
