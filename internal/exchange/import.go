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

	"gavel/internal/author"
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/fault"
	"gavel/internal/plan"
	"gavel/internal/result"
	"gavel/internal/unit"
)

// ImportOptions override what a package says. Each may be left zero.
type ImportOptions struct {
	ID          string
	TimeLimit   time.Duration
	MemoryLimit unit.Bytes
}

// Import adds the package at a path, a folder or a zip file, to a course. It writes nothing unless all goes well.
func Import(
	ctx context.Context, e *engine.Engine, c *course.Course, name string, options ImportOptions,
) (*result.ExchangeSummary, error) {
	full, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(full), ".zip"), ".kpp")
	id := cmp.Or(options.ID, stem)
	pkg, closer, err := openPackage(name)
	if err != nil {
		return nil, err
	}
	defer closer.Close()
	if err := author.CheckNewID(c, id); err != nil {
		return nil, fmt.Errorf("%w with --id", err)
	}
	d := newDraft(c, id, pkg)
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
	if format == plainFormat {
		d.assumeLimits()
	}
	summary := &result.ExchangeSummary{Problem: d.id, Format: format, Cases: len(d.cases)}
	if err := d.install(ctx, e, summary); err != nil {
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
	case d.exists(polygonDescriptor):
		format = "Polygon"
		err = d.readPolygon()
	case d.exists(icpcDescriptor) || d.exists(domjudgeSettings):
		format, err = d.readICPC()
	default:
		format = plainFormat
		err = d.readPlain()
	}
	if err == nil && len(d.cases) == 0 {
		err = errors.New("it has no test cases")
	}
	return format, err
}

// install tries the problem in a folder apart, and then copies it into the course.
func (d *draft) install(ctx context.Context, e *engine.Engine, summary *result.ExchangeSummary) error {
	dir, err := e.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	trial := *d.course
	trial.FS = os.DirFS(dir)
	trial.Dir = ""
	manifestPath := d.place(course.ProblemsDir, course.ManifestFile)
	if d.derive != nil {
		d.manifest.TimeLimit = seconds(d.course.Limits.HelperTime)
	}
	maps.Copy(d.files, d.caseFiles())
	d.files[manifestPath] = encodeYAML(&d.manifest)
	if err := d.files.Create(dir); err != nil {
		return err
	}
	p, err := trial.Problem(d.id)
	if err != nil {
		return err
	}
	plan, err := plan.New(p, plan.Selection{})
	if err != nil {
		return err
	}
	solutions, err := p.Solutions()
	if err != nil {
		return err
	}
	summary.Solutions = len(solutions)
	if d.derive != nil {
		t := &timing{judge: e, problem: p, plan: plan, solutions: solutions, notes: &d.notes}
		if err := d.deriveTimeLimit(ctx, t); err != nil {
			return err
		}
	}
	for name := range d.files {
		if name != manifestPath {
			d.files[name] = content.File(filepath.Join(dir, name))
		}
	}
	return d.files.Create(d.course.Dir)
}
