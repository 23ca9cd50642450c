package exchange

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/lock"
	"gavel/internal/course"
	"gavel/internal/report/result"
)

// A problem lies in three of a course's folders. It is first written to a hidden folder in each, with its manifest
// last. Those are then renamed, the one with the manifest last. So no command ever sees a part of a problem.

// stagingPrefix and the id name such a hidden folder.
const stagingPrefix = ".gavel-import-"

var topFolders = []string{course.CasesDir, course.ReferenceDir, course.ProblemsDir}

// A stagedProblem is one that is on its way into the course at dir.
type stagedProblem struct {
	dir string
	id  string
}

func (s stagedProblem) folder(top string) string {
	return filepath.Join(s.dir, top, stagingPrefix+s.id)
}

func (s stagedProblem) isWhole() bool {
	_, err := os.Stat(filepath.Join(s.folder(course.ProblemsDir), course.ManifestFile))
	return err == nil
}

// write takes files by their paths in the course.
func (s stagedProblem) write(ctx context.Context, files content.Files, progress result.Progress) error {
	manifest := path.Join(course.ProblemsDir, s.id, course.ManifestFile)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return name == manifest })
	for _, name := range append(names, manifest) {
		top, inTop, _ := strings.Cut(name, "/")
		staged := filepath.Join(s.folder(top), strings.TrimPrefix(inTop, s.id+"/"))
		if err := errors.Join(ctx.Err(), files[name].Save(staged)); err != nil {
			return err
		}
		progress(0, 1)
	}
	return nil
}

func (s stagedProblem) moveIn() error {
	for _, top := range topFolders {
		if _, err := os.Stat(s.folder(top)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		place := filepath.Join(s.dir, top, s.id)
		_ = os.Remove(place) // It goes only if it is an empty folder, and otherwise the rename fails.
		if err := os.Rename(s.folder(top), place); err != nil {
			return fault.In(place).Errorf("this is in the way of the imported problem; move it, and import again")
		}
	}
	return nil
}

func (s stagedProblem) discard() (err error) {
	for _, top := range slices.Backward(topFolders) {
		err = errors.Join(err, os.RemoveAll(s.folder(top)))
	}
	return err
}

// add puts a problem in the course whole, or not at all.
func (s stagedProblem) add(ctx context.Context, files content.Files, progress result.Progress) error {
	if err := s.write(ctx, files, progress); err != nil {
		return errors.Join(err, s.discard())
	}
	return s.moveIn()
}

// lockForImport waits for any other import into a course. It then finishes or clears what one that was killed has left.
func lockForImport(ctx context.Context, dir string) (*lock.Folder, error) {
	held, err := lock.Await(ctx, dir)
	if err != nil {
		return nil, err
	}
	if err := mendKilledImports(dir); err != nil {
		return nil, errors.Join(err, held.Close())
	}
	return held, nil
}

func mendKilledImports(dir string) error {
	for _, top := range topFolders {
		entries, _ := os.ReadDir(filepath.Join(dir, top))
		for _, entry := range entries {
			id, isStaged := strings.CutPrefix(entry.Name(), stagingPrefix)
			if !isStaged {
				continue
			}
			left := stagedProblem{dir: dir, id: id}
			mend := left.discard
			if left.isWhole() {
				mend = left.moveIn
			}
			if err := mend(); err != nil {
				return err
			}
		}
	}
	return nil
}
