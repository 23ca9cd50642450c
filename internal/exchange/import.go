// Package exchange imports problems from other systems. Each format has a package below this one,
// which also holds its export.
//
// Whatever cannot be carried over is a note for the user. Where that would make
// gavel judge by other rules than the package's, it is an error.
package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/exchange/icpc"
	"gavel/internal/exchange/plain"
	"gavel/internal/exchange/polygon"
	"gavel/internal/exchange/testcaseac"
	"gavel/internal/exchange/transfer"
	"gavel/internal/exchange/vpl"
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

// An importer takes a draft from its package into the course.
type importer struct{ *transfer.Draft }

// Import adds the package at a path, a folder or a zip file, to a course. The course gets all of it, or nothing.
func Import(
	ctx context.Context, e *engine.Engine, c *course.Course, name string, options ImportOptions,
	progress result.Progress,
) (*result.ExchangeSummary, error) {
	full, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(full), ".zip"), ".kpp")
	if named, isVPL := vpl.Stem(full); isVPL {
		stem = named
	}
	id := cmp.Or(options.ID, stem)
	pkg, closer, err := openPackage(name, c.Encoding)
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
	d := importer{transfer.NewDraft(c, id, pkg)}
	d.Origin = full
	d.Variation = options.Variation
	format, err := d.convert()
	if err != nil {
		return nil, fault.In(name).Errorf("%w", err)
	}
	if options.TimeLimit > 0 {
		d.Manifest.TimeLimit = transfer.Seconds(options.TimeLimit)
		d.DeriveLimit = nil
	}
	if options.MemoryLimit > 0 {
		d.Manifest.MemoryLimit = unit.Megabytes(options.MemoryLimit)
	}
	if d.DeriveLimit == nil {
		d.assumeLimits()
	}
	d.AddCaseFiles()
	if format != plain.Format {
		d.NoteLeftovers()
	}
	summary := &result.ExchangeSummary{Problem: d.ID, Format: format}
	if err := d.install(ctx, e, summary, progress); err != nil {
		return nil, fmt.Errorf("%s was not imported: %w", name, err)
	}
	summary.Notes = d.Notes
	return summary, nil
}

// unwrap enters a folder that holds the whole package, as a zip file often has.
func (d importer) unwrap() error {
	for {
		top := d.List(".")
		if len(top) != 1 || !d.IsDir(top[0]) {
			return nil
		}
		if top[0] == "data" || course.NewCase(top[0]).Public || course.IsSecretFolder(top[0]) {
			return nil // This folder is a part of the package.
		}
		inner, err := fs.Sub(d.Package, top[0])
		if err != nil {
			return err
		}
		d.Package = inner
	}
}

// convert finds the package's format, and reads it into the draft.
func (d importer) convert() (format string, err error) {
	if err := d.unwrap(); err != nil {
		return "", err
	}
	switch {
	case vpl.Matches(d.Draft):
		format, err = vpl.Format, vpl.Read(d.Draft)
	case d.Variation != "":
		err = vpl.ErrNoVariations
	case polygon.Matches(d.Draft):
		format, err = "Polygon", polygon.Read(d.Draft)
	case icpc.Matches(d.Draft):
		format, err = icpc.Read(d.Draft)
	case testcaseac.Matches(d.Draft):
		format, err = testcaseac.Format, testcaseac.Read(d.Draft)
	default:
		format, err = plain.Format, plain.Read(d.Draft)
	}
	if err == nil && len(d.Cases) == 0 && d.Manifest.Tests == nil {
		err = errors.New("it has no test cases")
	}
	return format, err
}

// install tries the problem in a folder apart, and then adds it to the course.
func (d importer) install(
	ctx context.Context, e *engine.Engine, summary *result.ExchangeSummary, progress result.Progress,
) error {
	dir, err := e.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if d.DeriveLimit != nil {
		d.Manifest.TimeLimit = transfer.Seconds(d.Course.Limits.HelperTime)
	}
	manifestPath := d.CoursePath(course.ProblemsDir, course.ManifestFile)
	d.Files[manifestPath] = transfer.EncodeYAML(&d.Manifest)
	progress(2*len(d.Files), 0)
	if err := (stagedProblem{dir: dir, id: d.ID}).add(ctx, d.Files, progress); err != nil {
		return err
	}
	trial := *d.Course
	trial.FS = os.DirFS(dir)
	trial.Dir = ""
	if err := d.try(ctx, e, &trial, summary, progress); err != nil {
		return err
	}
	for name := range d.Files {
		if name != manifestPath {
			d.Files[name] = content.File(filepath.Join(dir, name))
		}
	}
	return stagedProblem{dir: d.Course.Dir, id: d.ID}.add(ctx, d.Files, progress)
}

// try reads the problem as any command would, counts what it has, and derives its time limit if need be.
func (d importer) try(
	ctx context.Context, e *engine.Engine, trial *course.Course, summary *result.ExchangeSummary,
	progress result.Progress,
) error {
	p, err := trial.Problem(d.ID)
	if err != nil {
		return err
	}
	solutions, err := p.Programs().Solutions()
	if err != nil {
		return err
	}
	summary.Solutions = len(solutions)
	cases := map[string]bool{}
	needsGen := len(p.Tests) > 0
	for name, c := range d.Cases {
		cases[name] = true
		needsGen = needsGen || c.Output == "" && !c.IsWritten && p.CaseFolder().NeedsOutput()
	}
	for _, test := range p.Tests {
		for _, name := range test.Names {
			cases[name] = true
		}
	}
	summary.Cases = len(cases)
	if needsGen {
		d.Note("some of its cases are still to be made; run gavel gen %s", d.ID)
		_, err := plan.WithoutCases(p, plan.Selection{})
		return err
	}
	planned, err := plan.New(p, plan.Selection{})
	if err != nil || d.DeriveLimit == nil {
		return err
	}
	t := &timer{importer: d, judge: e, problem: p, plan: planned, solutions: solutions, progress: progress}
	return t.deriveTimeLimit(ctx)
}

func (d importer) assumeLimits() {
	defaults := d.Course.Defaults()
	if d.Manifest.TimeLimit == "" && defaults.TimeLimit == 0 {
		d.Manifest.TimeLimit = "2s"
		d.Note("there is no time limit among the files; it is 2s until you change the manifest")
	}
	if d.Manifest.MemoryLimit == "" && defaults.MemoryLimit == 0 {
		d.Manifest.MemoryLimit = "256MB"
		d.Note("there is no memory limit among the files; it is 256MB until you change the manifest")
	}
}
