package exchange

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gavel/internal/author"
	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/engine"
	"gavel/internal/fault"
	"gavel/internal/plan"
	"gavel/internal/result"
	"gavel/internal/text"
	"gavel/internal/unit"
)

// ImportOptions override what a package says. Each may be left zero.
type ImportOptions struct {
	ID          string
	TimeLimit   time.Duration
	MemoryLimit unit.Bytes
}

// Summary says what an import or export did.
type Summary struct {
	Problem   string   `json:"problem"`
	Format    string   `json:"format"`
	Cases     int      `json:"cases"`
	Solutions int      `json:"solution_count"`
	Notes     []string `json:"notes"`
}

// Import adds the package at a path, a folder or a zip file, to a course. It writes nothing unless all goes well.
func Import(ctx context.Context, e *engine.Engine, c *course.Course, name string, options ImportOptions) (*Summary, error) {
	full, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	d := &draft{
		course: c, id: cmp.Or(options.ID, strings.TrimSuffix(strings.TrimSuffix(filepath.Base(full), ".zip"), ".kpp")),
		files: author.Files{}, cases: map[string]packagedCase{}, constants: strings.NewReplacer(), notes: notes{},
		manifest: manifest{Expect: map[string]expected{}, Include: map[string]string{}},
	}
	pkg, closer, err := openPackage(name)
	if err != nil {
		return nil, err
	}
	defer closer.Close()
	if err := author.CheckNewID(c, d.id); err != nil {
		return nil, fmt.Errorf("%w with --id", err)
	}
	d.pkg = pkg
	format, err := d.convert()
	if err != nil {
		return nil, fault.In(name).Errorf("%w", err)
	}
	if options.TimeLimit > 0 {
		d.manifest.TimeLimit, d.derive = seconds(options.TimeLimit), nil
	}
	if options.MemoryLimit > 0 {
		d.manifest.MemoryLimit = megabytes(options.MemoryLimit)
	}
	if format == plainFormat {
		d.assumeLimits()
	}
	summary := &Summary{Problem: d.id, Format: format, Cases: len(d.cases)}
	if err := d.install(ctx, e, summary); err != nil {
		return nil, fmt.Errorf("%s was not imported: %w", name, err)
	}
	summary.Notes = d.notes
	return summary, nil
}

// openPackage opens a folder or a zip file so that no link leads out of it.
func openPackage(name string) (fs.FS, io.Closer, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, nil, fault.In(name).Errorf("there is no such folder or zip file; check the path")
	}
	if info.IsDir() {
		root, err := os.OpenRoot(name)
		if err != nil {
			return nil, nil, err
		}
		return root.FS(), root, nil
	}
	archive, err := zip.OpenReader(name)
	if err != nil {
		return nil, nil, fault.In(name).Errorf("this is neither a folder nor a zip file (%w); unpack it, and name the folder", err)
	}
	var size unit.Bytes
	for _, file := range archive.File {
		// Korean Windows writes names in CP949, and some tools use backslashes.
		file.Name = strings.ReplaceAll(string(text.Decode([]byte(file.Name))), `\`, "/")
		size += unit.Bytes(min(file.UncompressedSize64, 1<<40))
	}
	if size > 8*unit.GiB || len(archive.File) > 500_000 {
		return nil, nil, errors.Join(fault.In(name).Errorf("it holds more than 8 GiB or 500,000 files; unpack it, and name the folder"), archive.Close())
	}
	return linkedZip{archive}, archive, nil
}

// linkedZip follows the links inside a zip file, which stores each as a file that holds its target.
type linkedZip struct{ archive fs.FS }

func (z linkedZip) Open(name string) (fs.File, error) {
	for range 16 {
		file, err := z.archive.Open(name)
		if err != nil {
			return nil, err
		}
		if info, err := file.Stat(); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return file, err
		}
		target, err := io.ReadAll(io.LimitReader(file, 4096))
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		name = path.Join(path.Dir(name), string(target))
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
}

func (d *draft) convert() (format string, err error) {
	// A zip file often holds one folder, which holds the package.
	for top := d.list("."); len(top) == 1 && d.isDir(top[0]) && top[0] != "data" && !course.NewCase(top[0]).Public; top = d.list(".") {
		if d.pkg, err = fs.Sub(d.pkg, top[0]); err != nil {
			return "", err
		}
	}
	switch {
	case d.exists(polygonDescriptor):
		format, err = "Polygon", d.readPolygon()
	case d.exists(icpcDescriptor) || d.exists(domjudgeSettings):
		format, err = d.readICPC()
	default:
		format, err = plainFormat, d.readPlain()
	}
	if err == nil && len(d.cases) == 0 {
		err = errors.New("it has no test cases")
	}
	return format, err
}

// install tries the problem in a folder apart, and then copies it into the course.
func (d *draft) install(ctx context.Context, e *engine.Engine, summary *Summary) error {
	dir, err := e.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	trial := *d.course
	trial.FS, trial.Dir = os.DirFS(dir), ""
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
	if summary.Solutions = len(solutions); err == nil && d.derive != nil {
		err = d.deriveTimeLimit(ctx, e, p, plan, solutions)
	}
	if err != nil {
		return err
	}
	for name := range d.files {
		if name != manifestPath {
			d.files[name] = content.File(filepath.Join(dir, name))
		}
	}
	return d.files.Create(d.course.Dir)
}

func (d *draft) deriveTimeLimit(ctx context.Context, e *engine.Engine, p *course.Problem, plan *plan.Plan, solutions []course.Solution) error {
	var slowest time.Duration
	var name string
	measure := func(limit time.Duration, verdicts ...result.Verdict) error {
		var jobs []engine.Job
		for _, s := range solutions {
			if source, err := p.LoadProgram(s.Path); err == nil && slices.Contains(verdicts, s.Verdicts[0]) && len(s.Verdicts) <= 3 {
				job := plan.Job(s.Name, source)
				job.Limits.CPU = limit
				if verdicts[0] == result.Accepted {
					job.Skip = result.SkipAfterRejection
				}
				jobs = append(jobs, job)
			}
		}
		results, err := e.JudgeAll(ctx, plan.Store, jobs, nil)
		for _, r := range results {
			if r.CPU == nil || r.First(result.Is(result.TimeLimit)) != nil || verdicts[0] == result.Accepted && r.Verdict != result.Accepted {
				d.note("%s did not count towards the time limit: %s", r.Submission, r.Message)
			} else if r.CPU.Duration() >= slowest {
				slowest, name = r.CPU.Duration(), r.Submission
			}
		}
		return err
	}
	if err := measure(p.TimeLimit, result.Accepted); err != nil {
		return err
	}
	if name == "" {
		return fmt.Errorf("it gives no time limit, and has no accepted submission that runs here to derive one from; pass --time-limit\n%s", strings.Join(d.notes, "\n"))
	}
	// After an interactor's rejection, a submission may spin for as long as it is let.
	if d.boundByRejected && p.Interactor == nil {
		if err := measure(2*d.derive(slowest), result.WrongAnswer, result.RuntimeError); err != nil {
			return err
		}
	}
	d.manifest.TimeLimit = seconds(d.derive(slowest))
	d.note("the package gives no time limit; by its rules, and %s for %s on this machine, it is %s", unit.Seconds(slowest), name, d.manifest.TimeLimit)
	return nil
}
