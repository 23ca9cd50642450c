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

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/lock"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/report/result"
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
	held, err := lock.Open(dir)
	if err != nil {
		return "", nil, fault.Machine(err)
	}
	for errors.Is(held.Take(), lock.ErrHeld) && ctx.Err() == nil {
		time.Sleep(50 * time.Millisecond)
	}
	staging = filepath.Join(dir, stagingDir)
	if err = ctx.Err(); err == nil {
		removeStaging(staging)
		err = fault.Machine(os.Mkdir(staging, 0o700))
	}
	if err != nil {
		return "", nil, errors.Join(err, held.Close())
	}
	return staging, func() {
		removeStaging(staging)
		_ = held.Close()
	}, nil
}

// removeStaging may fail: the next gen, or the engine's closing, removes what is left.
func removeStaging(dir string) { _ = os.RemoveAll(dir) }

// A staged file is one that gen has made, and not yet put in place.
type staged struct {
	// name is relative to the folder of cases.
	name string
	// path is "" for a file that is known to be in place already.
	path  string
	entry ledgerEntry
}

func (s *staged) source(w io.Writer) error { return content.File(s.path)(w) }

// stage tidies one of a case's files into the staging folder.
func (g *generation) stage(d *draft, part course.Part, entry ledgerEntry) error {
	file, err := os.CreateTemp(g.staging, "")
	if err != nil {
		return fault.Machine(err)
	}
	s := &staged{name: part.FileName(d.Name), path: file.Name(), entry: entry}
	tidied := g.problem.Tidied(part).Data
	copied := content.Source(func(hash io.Writer) error { return tidied(io.MultiWriter(file, hash)) })
	s.entry.SHA256, err = copied.Digest()
	size, _ := file.Seek(0, io.SeekCurrent)
	if isStoredPacked(part.Role, unit.Bytes(size)) {
		s.name += gzipSuffix
	}
	d.made = append(d.made, s)
	return fault.Machine(errors.Join(err, file.Close()))
}

func isStoredPacked(role course.Role, size unit.Bytes) bool {
	return size >= GzipFrom && !role.IsFolder()
}

// AsStored gives the name and the content under which gen would store a part.
func AsStored(name string, part course.Part) (string, content.Source, error) {
	data, err := part.Data.ReadAll()
	if isStoredPacked(part.Role, unit.Bytes(len(data))) {
		return name + gzipSuffix, content.Bytes(data).Gzipped(), err
	}
	return name, content.Bytes(data), err
}

func slotOf(file string) course.Slot {
	_, slot, _ := course.SplitCaseFile(file)
	return slot
}

// parts gives a case's files: those that a person wrote, and those that gen has made so far.
func (g *generation) parts(d *draft) []course.Part {
	parts := g.problem.Parts(d.Case)
	for _, s := range d.made {
		data := content.Source(s.source)
		if s.path == "" {
			data = g.problem.Read(path.Join(g.problem.CasesDir(), s.name))
		}
		parts = append(parts, course.Part{Slot: slotOf(s.name), Data: data, Shown: s.name})
	}
	return parts
}

// pack writes the staged file as it will be stored, and returns its path.
func (s *staged) pack(ctx context.Context) (string, error) {
	file, err := os.OpenFile(s.path+".packed", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return "", err
	}
	data := stoppable(ctx, s.source)
	if path.Ext(s.name) == gzipSuffix && !slotOf(s.name).Role.IsFolder() {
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
	dir := g.problem.Course.Path(g.problem.CasesDir())
	isInput := func(name string) bool { return slotOf(name).Role.IsInput() }
	// An old input that has a successor is replaced in one step.
	goesFirst := func(name string) bool { return g.ours[name] != "" && (!isInput(name) || packed[name] == "") }
	for _, name := range outputsFirst(slices.Concat(report.Removed, report.Written)) {
		if !goesFirst(name) {
			continue
		}
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
		// An empty folder would be in the way of a file of its name. One that holds anything stays.
		for parent := path.Dir(name); slotOf(name).Role.IsFolder() && parent != "."; parent = path.Dir(parent) {
			_ = unix.Rmdir(filepath.Join(dir, parent))
		}
	}
	for _, name := range slices.Backward(outputsFirst(report.Written)) {
		place := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(place), 0o755), os.Rename(packed[name], place)); err != nil {
			return err
		}
	}
	return nil
}

// outputsFirst orders files so that .out files, without which no case is judged, come first, and inputs last.
func outputsFirst(names []string) []string {
	rank := func(name string) int {
		switch role := slotOf(name).Role; {
		case role == course.Stdout:
			return 0
		case role.IsInput():
			return 2
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return rank(a) - rank(b) })
}
