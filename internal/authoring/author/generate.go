package author

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/course/shape"
	"gavel/internal/judging/engine"
	"gavel/internal/report/result"
)

// Progress is told how many more cases there are to do, and how many were just done.
type Progress func(added, done int)

// A generation makes all of one problem's files afresh in a folder of its own,
// and only then compares them with, or puts them in place of, those in the course.
type generation struct {
	*Programs
	staging string
	ledger  ledger
	// cases holds every case that there will be, in order.
	cases []*draft
	// ours maps the files that are still as gen made them to their digests.
	ours map[string]content.Digest
	// theirs holds every other file in the folder of cases, whether or not it is part of one.
	theirs map[string]bool
}

// A draft is one case in the making.
type draft struct {
	// Case holds the paths of the files that a person wrote, if any.
	course.Case
	// test is nil if a person wrote the input.
	test *course.Test
	// hasRecordedFiles says that some of the files that it must leave are still as gen made them.
	hasRecordedFiles bool
	// made holds the files that gen makes.
	made        []*staged
	inputDigest content.Digest
	reached     shape.Reached
	// size is how many values the input holds, by its description.
	size     int64
	findings []result.Finding
}

// Generate makes a problem's inputs and expected outputs. If anything fails, the old files stay.
func Generate(
	ctx context.Context, e *engine.Engine, p *course.Problem, progress Progress,
) (*result.CheckReport, error) {
	staging, unlock, err := lockCases(ctx, p)
	if err != nil {
		return nil, err
	}
	defer unlock()
	g := &generation{Programs: NewPrograms(e, p), staging: staging}
	report, err := g.run(ctx, progress)
	if err != nil || report.Failed() {
		return report, err
	}
	return report, fault.Machine(g.install(ctx, report))
}

// CheckGenerated is Generate without the writing. It reports each case that Generate would change.
func CheckGenerated(
	ctx context.Context, e *engine.Engine, p *course.Problem, progress Progress,
) (*result.CheckReport, error) {
	_, report, err := checkGenerated(ctx, e, p, progress)
	return report, err
}

func checkGenerated(
	ctx context.Context, e *engine.Engine, p *course.Problem, progress Progress,
) (*generation, *result.CheckReport, error) {
	staging, err := e.TempDir()
	if err != nil {
		return nil, nil, err
	}
	defer removeStaging(staging)
	g := &generation{Programs: NewPrograms(e, p), staging: staging}
	report, err := g.run(ctx, progress)
	if err == nil {
		report.Findings = append(report.Findings, g.stale()...)
	}
	// The staging folder goes now. Unless a finding says otherwise, the course has the same files.
	for _, file := range g.made() {
		file.path = ""
	}
	return g, report, err
}

func (g *generation) run(ctx context.Context, progress Progress) (*result.CheckReport, error) {
	if err := g.listSuite(ctx); err != nil {
		return nil, err
	}
	if err := g.survey(); err != nil {
		return nil, err
	}
	progress(len(g.cases), 0)
	// Cases start in order and none is cut short by a later one's failure, so the error is the same with any --jobs.
	failures := make([]error, len(g.cases))
	proofs := g.openProofs(ctx)
	making, failed := errgroup.WithContext(ctx)
	making.SetLimit(g.engine.Jobs())
	var firstFailed atomic.Int64
	firstFailed.Store(int64(len(g.cases)))
	for i := 0; i < len(g.cases) && failed.Err() == nil; i++ {
		// A place comes free when a case fails, so the loop may have waited for just that.
		making.Go(func() error {
			if firstFailed.Load() < int64(i) {
				return nil
			}
			failures[i] = g.makeOrRecall(ctx, g.cases[i], proofs)
			if failures[i] != nil {
				firstFailed.CompareAndSwap(int64(len(g.cases)), int64(i))
			}
			progress(0, 1)
			return failures[i]
		})
	}
	if err := making.Wait(); err != nil || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), cmp.Or(failures...))
	}
	report := &result.CheckReport{Problem: g.problem.ID, Cases: len(g.cases), Findings: []result.Finding{}}
	for _, d := range g.cases {
		g.refuseToOverwrite(d)
		report.Findings = append(report.Findings, d.findings...)
	}
	return report, nil
}

// refuseToOverwrite fails a case that needs the place of a person's file, such as a .yaml file with no arguments.
func (g *generation) refuseToOverwrite(d *draft) {
	p := g.problem
	for _, file := range d.made {
		if g.theirs[file.name] {
			at := fault.In(p.Course.Show(path.Join(p.CasesDir(), file.name)))
			d.fail(result.CheckStale, at,
				"case %s needs a file of this name, and gen did not make this one; rename it, or delete it", d.Name)
		}
	}
}

// survey tells gen's own files from people's, and lists the cases.
func (g *generation) survey() (err error) {
	p := g.problem
	if g.ledger, err = readLedger(p); err != nil {
		return err
	}
	files, err := p.CaseFiles()
	if err != nil {
		return err
	}
	g.ours = map[string]content.Digest{}
	g.theirs = map[string]bool{}
	files = slices.DeleteFunc(files, g.recognise)
	for _, file := range files {
		g.theirs[file] = true
	}
	written, err := p.PairCases(files)
	if err != nil {
		return err
	}
	drafts := map[string]*draft{}
	for _, c := range written {
		drafts[c.Name] = &draft{Case: c}
	}
	for i, test := range p.Tests {
		for _, name := range test.Names {
			drafts[name] = cmp.Or(drafts[name], &draft{Case: p.NewCase(name)})
			drafts[name].test = &p.Tests[i]
		}
	}
	for file := range g.ours {
		if name, slot, _ := course.SplitCaseFile(file); slot.Role == course.AfterFile && drafts[name] != nil {
			drafts[name].hasRecordedFiles = true
		}
	}
	inOrder := func(a, b *draft) int { return course.CompareCases(a.Case, b.Case) }
	g.cases = slices.SortedFunc(maps.Values(drafts), inOrder)
	var all []course.Case
	for _, d := range g.cases {
		if !d.HasInput() && d.test == nil {
			return p.NoInput(d.Case)
		}
		// What an entry has drawn before may be about to change.
		if d.test != nil {
			all = append(all, course.Case{Name: d.Name, Public: d.Public})
		} else {
			all = append(all, d.Case)
		}
	}
	if len(all) == 0 {
		return p.Manifest().Errorf("there is nothing to make cases from; describe the input under input, "+
			"list generators under tests, or put .in files in %s", p.Course.Show(p.CasesDir()))
	}
	_, err = p.Worth(all)
	return err
}

// recognise reports whether a file is as gen made it, and notes it if so.
func (g *generation) recognise(file string) bool {
	entry, listed := g.ledger.Files[file]
	if !listed {
		return false
	}
	name := path.Join(g.problem.CasesDir(), file)
	// The file may have been made before the manifest changed how files are tidied.
	for _, source := range []content.Source{g.problem.Read(name), g.problem.ReadVerbatim(name)} {
		if digest, err := source.Digest(); err == nil && (digest == entry.SHA256 || digest == entry.Replaces) {
			g.ours[file] = digest
			return true
		}
	}
	return false
}

// made lists the staged files by their names in the course.
func (g *generation) made() map[string]*staged {
	files := map[string]*staged{}
	for _, d := range g.cases {
		for _, file := range d.made {
			files[file.name] = file
		}
	}
	return files
}

// stale names each case whose files are not what gen would leave.
func (g *generation) stale() (findings []result.Finding) {
	p := g.problem
	made := g.made()
	named := map[string]bool{}
	for _, d := range g.cases {
		named[d.Name] = len(d.findings) > 0
	}
	report := func(file, how string) {
		name, _, _ := course.SplitCaseFile(file)
		if named[name] {
			return
		}
		named[name] = true
		at := fault.In(p.Course.Show(path.Join(p.CasesDir(), file)))
		findings = append(findings, newFinding(result.SeverityError, result.CheckStale, at, name,
			"case %s is stale: %s; run gavel gen %s", name, how, p.ID))
	}
	for _, file := range slices.SortedFunc(maps.Keys(made), text.CompareNatural) {
		switch have := g.ours[file]; {
		case have == made[file].entry.SHA256:
		case have == "" && g.ours[file+gzipSuffix] == "" && g.ours[strings.TrimSuffix(file, gzipSuffix)] == "":
			report(file, "this file has not been made")
		default:
			report(file, made[file].entry.From+" now gives something else")
		}
	}
	for _, file := range slices.SortedFunc(maps.Keys(g.ours), text.CompareNatural) {
		if made[file] == nil {
			report(file, "nothing makes this file any more")
		}
	}
	return findings
}
