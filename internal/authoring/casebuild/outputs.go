package casebuild

import (
	"bytes"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"gavel/internal/authoring/reference"
	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/casedata"
	"gavel/internal/course/value"
	"gavel/internal/kind"
	"gavel/internal/report/result"
)

// makeOutput makes what a case expects, and holds the solver to any of that which a person wrote.
func (b *Build) makeOutput(ctx context.Context, d *Case, input content.Source) error {
	p := b.Problem
	if p.Traits.ListsTests {
		return b.passTest(ctx, d, input)
	}
	if !p.Traits.Records {
		return nil
	}
	solver, err := b.Solver(ctx)
	if err != nil {
		return err
	}
	if err := b.checkCanRecord(d, solver); err != nil {
		return err
	}
	if solver != nil && len(b.unwritten(d)) > 0 {
		if err := b.record(ctx, d, input, solver); err != nil || len(d.findings) > 0 {
			return err
		}
	}
	if b.firstWrittenOutput(d) == "" {
		return nil
	}
	return b.checkOutput(ctx, d, input, solver)
}

// unwritten lists the roles that the problem checks, and of which no person has written a file for the case.
// To edit or add a file among those that gen has recorded does not take the rest from gen.
func (b *Build) unwritten(d *Case) []course.Role {
	return slices.DeleteFunc(course.RecordedRoles(), func(role course.Role) bool {
		isShared := role == course.AfterFile && d.hasRecordedFiles
		return !b.Problem.CaseFolder().With(d.Own).Uses(role) || (d.Has(role) && !isShared)
	})
}

// firstWrittenOutput is the path of an expected file that a person wrote, or "".
func (b *Build) firstWrittenOutput(d *Case) string {
	for _, file := range d.Paths() {
		if !course.SlotOf(file).Role.IsInput() {
			return file
		}
	}
	return ""
}

// inCases is a path in the course, from the folder of cases.
func (b *Build) inCases(file string) string {
	return strings.TrimPrefix(file, b.Problem.CaseFolder().Dir()+"/")
}

func (b *Build) checkCanRecord(d *Case, solver *reference.Solver) error {
	p := b.Problem.With(d.Own)
	switch {
	case d.Output != "" || !p.CaseFolder().NeedsOutput():
		return nil
	case p.Compare.Mode.IsPattern() && !p.HasReferee():
		return p.Manifest().Errorf("case %s has no expected output, and with compare: %s that is a pattern, "+
			"which no solver can make; write %s",
			d.Name, p.Compare.Mode, p.Course.Show(path.Join(p.CaseFolder().Dir(), d.Name+".out")))
	case solver == nil:
		return fault.In(p.Course.Show(p.Programs().ReferenceDir())).Errorf(
			"case %s has no expected output, and there is no reference solver to make it; "+
				"add one here, such as solution.py, or write %s.out",
			d.Name, path.Base(d.Name))
	}
	return nil
}

// record stages what the solver does, in each role that no person has written.
func (b *Build) record(ctx context.Context, d *Case, input content.Source, solver *reference.Solver) error {
	p := b.Problem.With(d.Own)
	entry := LedgerEntry{From: solver.Name, Key: solver.Key.Output(d.InputDigest)}
	isCommand := !p.Traits.Setup.IsPlain() || casedata.IsPacked(input)
	roles := b.unwritten(d)
	written := p.CaseFolder().Parts(d.Case)
	run, err := solver.Answer(ctx, input, func(answer content.Source) error {
		parts, err := p.CaseFolder().SplitAnswer(answer)
		for i := 0; err == nil && i < len(parts); i++ {
			if !slices.Contains(roles, parts[i].Role) || findPart(written, parts[i].Slot) != nil {
				continue
			}
			if isCommand && p.CaseFolder().Tidiness(parts[i].Role) != text.Verbatim && holdsZeroByte(parts[i].Data) {
				d.fail(result.CheckSolver, p.Manifest(),
					"on case %s the reference solver prints data that is not text; "+
						"set verbatim: true and compare: exact", d.Name)
			}
			err = b.stage(d, parts[i], entry)
		}
		return err
	})
	if err == nil && run.Verdict != result.Accepted {
		d.fail(result.CheckSolver, fault.In(p.Course.Show(solver.Path)),
			"the reference solver fails on case %s: %s%s", d.Name, reference.DescribeFailure(run.Case),
			exitHint(run.Case, isCommand))
	} else if run.Refusals.English != "" {
		d.warn(result.CheckSolver, fault.In(p.Course.Show(solver.Path)),
			"on case %s, the solver tried what the sandbox refuses (%s); check that the case expects what you mean", d.Name, run.Refusals)
	}
	return err
}

func holdsZeroByte(source content.Source) bool {
	data, _ := source.ReadAll() // Staging it reports the error.
	return bytes.IndexByte(data, 0) >= 0
}

func exitHint(c result.Case, isCommand bool) string {
	if isCommand && c.Verdict == result.RuntimeError && c.Message.Has("exit_status") {
		return "\nIf that status is the right one, add exit to check in the manifest."
	}
	return ""
}

// outputWasEdited reports an output that gen once made, and that a person has changed since.
func (b *Build) outputWasEdited(d *Case) bool {
	return slices.ContainsFunc(d.Paths(), func(file string) bool {
		_, listed := b.Ledger.Files[b.inCases(file)]
		return listed && !course.SlotOf(file).Role.IsInput()
	})
}

func (b *Build) checkOutput(ctx context.Context, d *Case, input content.Source, solver *reference.Solver) error {
	p := b.Problem
	at := fault.In(p.Course.Show(b.firstWrittenOutput(d)))
	written := course.JoinExpected(b.Parts(d))
	if checker, checks := p.Kind.(kind.CaseChecker); checks {
		if err := checker.CheckOutput(input, written); err != nil {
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
		return fault.Machine(errors.New("case " + d.Name + ": " + reference.DescribeFailure(run.Case)))
	case b.outputWasEdited(d):
		d.fail(result.CheckStale, at, "case %s is stale: this file was changed by hand, "+
			"and the reference solver disagrees with it; delete it to have it made again: %s",
			d.Name, reference.DescribeFailure(run.Case))
	default:
		d.fail(result.CheckSolver, at, "the reference solver disagrees with case %s; correct %s or this file: %s",
			d.Name, solver.Name, reference.DescribeFailure(run.Case))
	}
	return err
}
