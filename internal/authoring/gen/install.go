package gen

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"gavel/internal/authoring/casebuild"
	"gavel/internal/base/text"
	"gavel/internal/course"
	"gavel/internal/report/result"
)

// An installer moves the files of a build into the course.
type installer struct{ *casebuild.Build }

// install replaces gen's old files by the staged ones. All that can run out of
// space comes first. The order of the rest is such that a crash can leave a case
// without an output, which is an error, but never with another input's output.
func (in installer) install(ctx context.Context, report *result.CheckReport) error {
	p, made := in.Problem, in.Files()
	final, interim := casebuild.NewLedger(), casebuild.NewLedger()
	for name, digest := range in.Generated {
		entry := in.Ledger.Files[name]
		entry.SHA256 = digest
		if interim.Files[name] = entry; made[name] == nil {
			report.Removed = append(report.Removed, name)
		}
	}
	packed := map[string]string{}
	for name, file := range made {
		entry := file.Entry
		final.Files[name], entry.Replaces = entry, in.Generated[name]
		if interim.Files[name] = entry; entry.Replaces != entry.SHA256 {
			var err error
			if packed[name], err = file.Pack(ctx); err != nil {
				return err
			}
		}
	}
	report.Written = slices.SortedFunc(maps.Keys(packed), text.CompareNatural)
	slices.SortFunc(report.Removed, text.CompareNatural)
	if len(packed)+len(report.Removed) > 0 {
		if err := interim.Write(p); err != nil {
			return err
		}
		if err := in.swap(report, packed); err != nil {
			return fmt.Errorf("%w; run gavel gen %s again", err, p.ID)
		}
	}
	if maps.Equal(final.Files, in.Ledger.Files) && len(packed)+len(report.Removed) == 0 {
		return nil
	}
	return final.Write(p)
}

func (in installer) swap(report *result.CheckReport, packed map[string]string) error {
	dir := in.Problem.Course.Path(in.Problem.CaseFolder().Dir())
	isInput := func(name string) bool { return casebuild.SlotOf(name).Role.IsInput() }
	// An old input that has a successor is replaced in one step.
	goesFirst := func(name string) bool { return in.Generated[name] != "" && (!isInput(name) || packed[name] == "") }
	for _, name := range outputsFirst(slices.Concat(report.Removed, report.Written)) {
		if !goesFirst(name) {
			continue
		}
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
		// An empty folder would be in the way of a file of its name. One that holds anything stays.
		inFolder := casebuild.SlotOf(name).Role.IsFolder()
		for parent := path.Dir(name); inFolder && parent != "."; parent = path.Dir(parent) {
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
		switch role := casebuild.SlotOf(name).Role; {
		case role == course.Stdout:
			return 0
		case role.IsInput():
			return 2
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return rank(a) - rank(b) })
}
