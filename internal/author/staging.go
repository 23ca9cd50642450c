package author

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/content"
	"gavel/internal/course"
	"gavel/internal/fault"
	"gavel/internal/result"
	"gavel/internal/text"
	"gavel/internal/unit"
)

const (
	// stagingDir lies in the folder of cases, so that files can be renamed into place. Its dot hides it from gavel.
	stagingDir = ".gavel-staging"
	// GzipFrom is the size from which a test file is stored packed.
	GzipFrom   = 64 * unit.KiB
	gzipSuffix = ".gz"
)

// lockCases keeps other gavels from generating the problem, and makes its staging folder.
func lockCases(ctx context.Context, p *course.Problem) (staging string, unlock func(), err error) {
	if p.Course.Dir == "" {
		return "", nil, errors.New("the bundled course cannot be changed; use gen --check, or start your own with gavel init")
	}
	dir := p.Course.Path(p.CasesDir())
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", nil, fault.Machine(err)
	}
	lock, err := os.Open(dir)
	if err != nil {
		return "", nil, fault.Machine(err)
	}
	for errors.Is(unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) && ctx.Err() == nil {
		time.Sleep(50 * time.Millisecond)
	}
	staging = filepath.Join(dir, stagingDir)
	if err = ctx.Err(); err == nil {
		removeStaging(staging)
		err = fault.Machine(os.Mkdir(staging, 0o700))
	}
	if err != nil {
		return "", nil, errors.Join(err, lock.Close())
	}
	return staging, func() {
		removeStaging(staging)
		_ = lock.Close()
	}, nil
}

// removeStaging may fail: the next gen, or the engine's closing, removes what is left.
func removeStaging(dir string) { _ = os.RemoveAll(dir) }

// A staged file is one that gen has made, and not yet put in place.
type staged struct {
	// name is relative to the folder of cases.
	name  string
	path  string
	entry ledgerEntry
}

func (s *staged) source(w io.Writer) error { return content.File(s.path)(w) }

// stage tidies data into the staging folder, as a case's input or output.
func (g *generation) stage(caseName string, isInput bool, data content.Source, entry ledgerEntry) (*staged, error) {
	file, err := os.CreateTemp(g.staging, "")
	if err != nil {
		return nil, fault.Machine(err)
	}
	extension := ".out"
	if isInput {
		extension = ".in"
	}
	s := &staged{name: caseName + extension, path: file.Name(), entry: entry}
	raw := data.Open()
	defer raw.Close()
	s.entry.SHA256, err = content.Source(func(hash io.Writer) error {
		return g.problem.Course.Encoding.Tidy(io.MultiWriter(file, hash), raw, g.problem.Tidiness(isInput))
	}).Digest()
	size, _ := file.Seek(0, io.SeekCurrent)
	if unit.Bytes(size) >= GzipFrom {
		s.name += gzipSuffix
	}
	return s, fault.Machine(errors.Join(err, file.Close()))
}

// pack writes the staged file as it will be stored, and returns its path.
func (s *staged) pack(ctx context.Context) (string, error) {
	file, err := os.OpenFile(s.path+".packed", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return "", err
	}
	data := stoppable(ctx, s.source)
	if path.Ext(s.name) == gzipSuffix {
		data = data.Gzipped()
	}
	return file.Name(), errors.Join(data(file), file.Sync(), file.Close())
}

// install replaces gen's old files by the staged ones. All that can run out of
// space comes first. The order of the rest is such that a crash can leave a case
// without an output, which is an error, but never with another input's output.
func (g *generation) install(ctx context.Context, report *result.CheckReport) error {
	p, made := g.problem, g.made()
	final, interim := ledger{ledgerSchema, map[string]ledgerEntry{}}, ledger{ledgerSchema, map[string]ledgerEntry{}}
	for name, digest := range g.ours {
		entry := g.ledger.Files[name]
		entry.SHA256 = digest
		if interim.Files[name] = entry; made[name] == nil {
			report.Removed = append(report.Removed, name)
		}
	}
	packed := map[string]string{}
	for name, file := range made {
		entry := file.entry
		final.Files[name], entry.Replaces = entry, g.ours[name]
		if interim.Files[name] = entry; entry.Replaces != entry.SHA256 {
			var err error
			if packed[name], err = file.pack(ctx); err != nil {
				return err
			}
		}
	}
	report.Written = slices.SortedFunc(maps.Keys(packed), text.CompareNatural)
	slices.SortFunc(report.Removed, text.CompareNatural)
	if len(packed)+len(report.Removed) > 0 {
		if err := interim.write(p); err != nil {
			return err
		}
		if err := g.swap(report, packed); err != nil {
			return fmt.Errorf("%w; run gavel gen %s again", err, p.ID)
		}
	}
	if maps.Equal(final.Files, g.ledger.Files) && len(packed)+len(report.Removed) == 0 {
		return nil
	}
	return final.write(p)
}

func (g *generation) swap(report *result.CheckReport, packed map[string]string) error {
	place := func(name string) string { return g.problem.Course.Path(path.Join(g.problem.CasesDir(), name)) }
	for _, inputs := range []bool{false, true} {
		for _, name := range slices.Concat(report.Removed, report.Written) {
			if _, isInput, _ := course.SplitCaseFile(name); isInput == inputs && g.ours[name] != "" && (!isInput || packed[name] == "") {
				if err := os.Remove(place(name)); err != nil {
					return err
				}
			}
		}
	}
	for _, inputs := range []bool{true, false} {
		for _, name := range report.Written {
			if _, isInput, _ := course.SplitCaseFile(name); isInput == inputs {
				if err := errors.Join(os.MkdirAll(filepath.Dir(place(name)), 0o755), os.Rename(packed[name], place(name))); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
