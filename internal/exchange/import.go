package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/judging/engine"
	"gavel/internal/judging/plan"
	"gavel/internal/report/result"
)

// ImportOptions override what a package says. Each may be left zero.
type ImportOptions struct {
	ID          string
	TimeLimit   time.Duration
	MemoryLimit unit.Bytes
	// Variation chooses among the cases of a VPL activity.
	Variation string
}

// Import adds the package at a path, a folder or a zip file, to a course. The course gets all of it, or nothing.
func Import(
	ctx context.Context, e *engine.Engine, c *course.Course, name string, options ImportOptions, progress result.Progress,
) (*result.ExchangeSummary, error) {
	full, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(full), ".zip"), ".kpp")
	if named, isVPL := vplStem(full); isVPL {
		stem = named
	}
	id := cmp.Or(options.ID, stem)
	pkg, closer, err := openPackage(name)
	if err != nil {
		return nil, err
	}
	defer closer.Close()
	// The bundled course has no folder, and is refused next.
	if c.Dir != "" {
		held, err := lockForImport(ctx, c.Dir)
		if err != nil {
			return nil, err
		}
		defer func() { _ = held.Close() }()
	}
	if err := course.CheckNewID(c, id); err != nil {
		return nil, fmt.Errorf("%w with --id", err)
	}
	d := newDraft(c, id, pkg)
	d.origin = full
	d.variation = options.Variation
	format, err := d.convert()
	if err != nil {
		return nil, fault.In(name).Errorf("%w", err)
	}
	if options.TimeLimit > 0 {
		d.manifest.TimeLimit = seconds(options.TimeLimit)
		d.derive = nil
	}
	if options.MemoryLimit > 0 {
		d.manifest.MemoryLimit = unit.Megabytes(options.MemoryLimit)
	}
	if d.derive == nil {
		d.assumeLimits()
	}
	maps.Copy(d.files, d.caseFiles())
	if format != plainFormat {
		d.noteLeftovers()
	}
	summary := &result.ExchangeSummary{Problem: d.id, Format: format}
	if err := d.install(ctx, e, summary, progress); err != nil {
		return nil, fmt.Errorf("%s was not imported: %w", name, err)
	}
	summary.Notes = d.notes
	return summary, nil
}

// unwrap enters a folder that holds the whole package, as a zip file often has.
func (d *draft) unwrap() error {
	for {
		top := d.list(".")
		if len(top) != 1 || !d.isDir(top[0]) {
			return nil
		}
		if top[0] == "data" || course.NewCase(top[0]).Public || course.IsSecretFolder(top[0]) {
			return nil // This folder is a part of the package.
		}
		inner, err := fs.Sub(d.pkg, top[0])
		if err != nil {
			return err
		}
		d.pkg = inner
	}
}

// convert finds the package's format, and reads it into the draft.
func (d *draft) convert() (format string, err error) {
	if err := d.unwrap(); err != nil {
		return "", err
	}
	switch {
	case d.exists(vplFile):
		format = vplFormat
		err = d.readVPL()
	case d.variation != "":
		err = errNoVariations
	case d.exists(polygonDescriptor):
		format = "Polygon"
		err = d.readPolygon()
	case d.exists(icpcDescriptor) || d.exists(domjudgeSettings):
		format, err = d.readICPC()
	case d.isTestcaseAC():
		format = testcaseACFormat
		err = d.readTestcaseAC()
	default:
		format = plainFormat
		err = d.readPlain()
	}
	if err == nil && len(d.cases) == 0 && d.manifest.Tests == nil {
		err = errors.New("it has no test cases")
	}
	return format, err
}

// install tries the problem in a folder apart, and then adds it to the course.
func (d *draft) install(
	ctx context.Context, e *engine.Engine, summary *result.ExchangeSummary, progress result.Progress,
) error {
	dir, err := e.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if d.derive != nil {
		d.manifest.TimeLimit = seconds(d.course.Limits.HelperTime)
	}
	manifestPath := d.place(course.ProblemsDir, course.ManifestFile)
	d.files[manifestPath] = encodeYAML(&d.manifest)
	progress(2*len(d.files), 0)
	if err := (stagedProblem{dir: dir, id: d.id}).add(ctx, d.files, progress); err != nil {
		return err
	}
	trial := *d.course
	trial.FS = os.DirFS(dir)
	trial.Dir = ""
	if err := d.try(ctx, e, &trial, summary, progress); err != nil {
		return err
	}
	for name := range d.files {
		if name != manifestPath {
			d.files[name] = content.File(filepath.Join(dir, name))
		}
	}
	return stagedProblem{dir: d.course.Dir, id: d.id}.add(ctx, d.files, progress)
}

// try reads the problem as any command would, counts what it has, and derives its time limit if need be.
func (d *draft) try(
	ctx context.Context, e *engine.Engine, trial *course.Course, summary *result.ExchangeSummary, progress result.Progress,
) error {
	p, err := trial.Problem(d.id)
	if err != nil {
		return err
	}
	solutions, err := p.Solutions()
	if err != nil {
		return err
	}
	summary.Solutions = len(solutions)
	cases := map[string]bool{}
	needsGen := len(p.Tests) > 0
	for name, c := range d.cases {
		cases[name] = true
		needsGen = needsGen || c.output == "" && !c.isWritten && p.NeedsOutput()
	}
	for _, test := range p.Tests {
		for _, name := range test.Names {
			cases[name] = true
		}
	}
	summary.Cases = len(cases)
	if needsGen {
		d.note("some of its cases are still to be made; run gavel gen %s", d.id)
		_, err := plan.WithoutCases(p, plan.Selection{})
		return err
	}
	planned, err := plan.New(p, plan.Selection{})
	if err != nil || d.derive == nil {
		return err
	}
	t := &timing{judge: e, problem: p, plan: planned, solutions: solutions, notes: &d.notes, progress: progress}
	return d.deriveTimeLimit(ctx, t)
}
