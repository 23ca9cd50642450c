// Package casebuild builds a problem's cases in a scratch folder, and says whether the stored ones are stale.
// It never changes a course.
package casebuild

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"gavel/internal/authoring/reference"
	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/shape"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// A Build makes all of one problem's files afresh in a folder of its own,
// so that they can be compared with the course's, or put in their place.
type Build struct {
	*reference.Programs
	staging string
	keep    keeping
	Ledger  Ledger
	// Cases holds every case that there will be, in order.
	Cases []*Case
	// Generated maps the files that are still as gen made them to their digests.
	Generated map[string]content.Digest
	// handWritten holds every other file in the folder of cases, whether or not it is part of one.
	handWritten map[string]bool
	// passingTests runs a suite's tests together, once, and has the inputs of those that the solver passes so.
	passingTests func() map[content.Digest]bool
	// warnings are about no one case.
	warnings []result.Finding
}

// A Case is one case that is being built.
type Case struct {
	// Case holds the paths of the files that a person wrote, if any.
	course.Case
	source
	// round counts how often the input was drawn again, since another case had it.
	round int
	// isDropped says that it is one of the default set, and cannot be drawn.
	isDropped bool
	// hasRecordedFiles says that some of the files that it must leave are still as gen made them.
	hasRecordedFiles bool
	// Files holds the files that gen makes.
	Files       []*File
	InputDigest content.Digest
	Reached     shape.Reached
	// Size is how many values the input holds, by its description.
	Size int64
	// findings are the case's errors.
	findings, warnings []result.Finding
}

// Run makes all of a problem's cases in the folder staging. The report has a finding for each faulty case.
// With redraw, no stored input is kept.
func Run(
	ctx context.Context, e *engine.Engine, p *course.Problem, staging string, redraw bool, progress result.Progress,
) (*Build, *result.CheckReport, error) {
	b := &Build{Programs: reference.NewPrograms(e, p), staging: staging, keep: keepUnrepeatable}
	if redraw {
		b.keep = keepNone
	}
	report, err := b.makeAll(ctx, progress)
	if err != nil || report.Failed() || !b.isNew() {
		return b, report, err
	}
	err = b.addMissingAnswers(ctx)
	report.Cases = len(b.Cases)
	return b, report, err
}

// isNew reports whether the course lacks any of the files, or has one that was made from something else.
func (b *Build) isNew() bool {
	return !maps.EqualFunc(b.Files(), b.Ledger.Files, func(f *File, stored LedgerEntry) bool { return f.Entry == stored })
}

// Check is Run in a temporary folder, with no search for further cases. It also reports each case that gen would change.
func Check(
	ctx context.Context, e *engine.Engine, p *course.Problem, progress result.Progress,
) (*Build, *result.CheckReport, error) {
	staging, err := e.TempDir()
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(staging) // If this fails, closing the engine removes the rest.
	b := &Build{Programs: reference.NewPrograms(e, p), staging: staging, keep: keepUnrepeatable}
	report, err := b.makeAll(ctx, progress)
	if err == nil {
		report.Findings = append(report.Findings, b.stale()...)
	}
	// The staging folder goes now. Unless a finding says otherwise, the course has the same files.
	for _, file := range b.Files() {
		file.path = ""
	}
	return b, report, err
}

func (b *Build) makeAll(ctx context.Context, progress result.Progress) (*result.CheckReport, error) {
	if err := b.listSuite(ctx); err != nil {
		return nil, err
	}
	if err := b.listCases(); err != nil {
		return nil, err
	}
	progress(len(b.Cases), 0)
	// Cases start in order and none is cut short by a later one's failure, so the error is the same with any --jobs.
	failures := make([]error, len(b.Cases))
	proofs := b.openCache(ctx)
	making, failed := errgroup.WithContext(ctx)
	making.SetLimit(b.Engine.Jobs())
	var firstFailed atomic.Int64
	firstFailed.Store(int64(len(b.Cases)))
	for i := 0; i < len(b.Cases) && failed.Err() == nil; i++ {
		// A place comes free when a case fails, so the loop may have waited for just that.
		making.Go(func() error {
			if firstFailed.Load() < int64(i) {
				return nil
			}
			failures[i] = b.makeUnlessCached(ctx, b.Cases[i], proofs)
			if failures[i] != nil {
				firstFailed.CompareAndSwap(int64(len(b.Cases)), int64(i))
			}
			progress(0, 1)
			return failures[i]
		})
	}
	if err := making.Wait(); err != nil || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), cmp.Or(failures...))
	}
	report := &result.CheckReport{Problem: b.Problem.ID, Findings: append([]result.Finding{}, b.warnings...)}
	b.Cases = slices.DeleteFunc(b.Cases, func(d *Case) bool {
		if d.isDropped {
			report.Findings = append(report.Findings, d.warnings...)
		}
		return d.isDropped
	})
	if err := b.withoutDuplicates(ctx); err != nil {
		return nil, err
	}
	report.Cases = len(b.Cases)
	for _, d := range b.Cases {
		b.refuseToOverwrite(d)
		if first, second := b.Problem.CaseFolder().SharedFiles(d.Case); first != "" {
			d.warn(result.CheckInput, b.Problem.Manifest(), "case %s has one file under two names, and a run gets two files; "+
				"remove %s, and write links: {%[2]s: %s} in %[1]s.yaml", d.Name, second, first)
		}
		report.Findings = append(append(report.Findings, d.findings...), d.warnings...)
	}
	return report, nil
}

// refuseToOverwrite fails a case that needs the place of a person's file, such as a .yaml file with no arguments.
func (b *Build) refuseToOverwrite(d *Case) {
	p := b.Problem
	for _, file := range d.Files {
		if b.handWritten[file.Name] {
			at := fault.In(p.Course.Show(path.Join(p.CaseFolder().Dir(), file.Name)))
			d.fail(result.CheckStale, at,
				"case %s needs a file of this name, and gen did not make this one; rename it, or delete it", d.Name)
		}
	}
}

// listCases tells gen's own files from people's, and lists the cases.
func (b *Build) listCases() (err error) {
	p := b.Problem
	if b.Ledger, err = readLedger(p); err != nil {
		return err
	}
	files, err := p.CaseFolder().Files()
	if err != nil {
		return err
	}
	b.Generated = map[string]content.Digest{}
	b.handWritten = map[string]bool{}
	files = slices.DeleteFunc(files, b.recognise)
	for _, file := range files {
		b.handWritten[file] = true
	}
	written, err := p.CaseFolder().Pair(files)
	if err != nil {
		return err
	}
	drafts := map[string]*Case{}
	for _, c := range written {
		drafts[c.Name] = &Case{Case: c}
	}
	// A course may have its ledger in version control, and not its cases.
	if len(b.Generated) == 0 {
		b.keep = keepNone
	}
	for name, from := range b.sources(b.keep) {
		drafts[name] = cmp.Or(drafts[name], &Case{Case: p.CaseFolder().New(name)})
		drafts[name].source = from
		if given := from.Test.Given; given != nil && !given.Own.IsZero() {
			drafts[name].Own = given.Own
		}
	}
	for file := range b.Generated {
		if name, slot, _ := course.SplitCaseFile(file); slot.Role == course.AfterFile && drafts[name] != nil {
			drafts[name].hasRecordedFiles = true
		}
	}
	inOrder := func(a, b *Case) int { return course.CompareCases(a.Case, b.Case) }
	b.Cases = slices.SortedFunc(maps.Values(drafts), inOrder)
	var all []course.Case
	for _, d := range b.Cases {
		if !d.HasInput() && d.Test == nil {
			return p.CaseFolder().NoInput(d.Case)
		}
		// What an entry has drawn before may be about to change.
		if d.Test != nil {
			all = append(all, course.Case{Name: d.Name, Public: d.Public})
		} else {
			all = append(all, d.Case)
		}
	}
	if len(all) == 0 {
		return p.Manifest().Errorf("there is nothing to make cases from; describe the input under input, "+
			"list generators under tests, or put .in files in %s", p.Course.Show(p.CaseFolder().Dir()))
	}
	_, err = p.Worth(all)
	return err
}

// recognise reports whether a file is as gen made it, and notes it if so.
func (b *Build) recognise(file string) bool {
	entry, listed := b.Ledger.Files[file]
	if !listed {
		return false
	}
	name := path.Join(b.Problem.CaseFolder().Dir(), file)
	// The file may have been made before the manifest changed how files are tidied.
	for _, source := range []content.Source{b.Problem.CaseFolder().Read(name), b.Problem.CaseFolder().ReadVerbatim(name)} {
		if digest, err := source.Digest(); err == nil && (digest == entry.SHA256 || digest == entry.Replaces) {
			b.Generated[file] = digest
			return true
		}
	}
	return false
}

// Files lists the staged files by their names in the course.
func (b *Build) Files() map[string]*File {
	files := map[string]*File{}
	for _, d := range b.Cases {
		for _, file := range d.Files {
			files[file.Name] = file
		}
	}
	return files
}

// stale names each case whose files are not what gen would leave.
func (b *Build) stale() (findings []result.Finding) {
	p := b.Problem
	made := b.Files()
	named := map[string]bool{}
	for _, d := range b.Cases {
		named[d.Name] = len(d.findings) > 0
	}
	report := func(file, how string) {
		name, _, _ := course.SplitCaseFile(file)
		if named[name] {
			return
		}
		named[name] = true
		at := fault.In(p.Course.Show(path.Join(p.CaseFolder().Dir(), file)))
		findings = append(findings, result.NewFinding(result.SeverityError, result.CheckStale, at, name,
			"case %s is stale: %s; run gavel gen %s", name, how, p.ID))
	}
	for _, file := range slices.SortedFunc(maps.Keys(made), text.CompareNatural) {
		switch plain := strings.TrimSuffix(file, course.GzipSuffix); {
		case b.Generated[file] == made[file].Entry.SHA256:
		case b.Generated[plain] == "" && b.Generated[plain+course.GzipSuffix] == "":
			report(file, "this file has not been made")
		default:
			report(file, made[file].Entry.From+" now gives something else")
		}
	}
	for _, file := range slices.SortedFunc(maps.Keys(b.Generated), text.CompareNatural) {
		if made[file] == nil {
			report(file, "nothing makes this file any more")
		}
	}
	// Only the ledger knows of the cases that a search has found.
	listed := b.sources(keepAll)
	for _, file := range slices.SortedFunc(maps.Keys(b.Ledger.Files), text.CompareNatural) {
		name, _, _ := course.SplitCaseFile(file)
		if listed[name].IsKept && made[file] == nil && b.Generated[file] == "" && !b.handWritten[file] {
			report(file, "this file is missing")
		}
	}
	return findings
}
