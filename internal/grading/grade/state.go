package grade

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
)

// spareDir has a second copy of each file that the folder cannot do without, as the last grading left it.
// So a file that is missing is told from one that was never written, and can be put back.
const spareDir = "spare"

// readState reads a file that the folder remembers, if it has one.
func (f folder) readState(name string, into any) error {
	if f.state == "" {
		return nil
	}
	return f.readKept(filepath.Join(f.state, name), func(in io.Reader) error { return json.NewDecoder(in).Decode(into) })
}

// readKept reads a file that has a spare. It does nothing if there is neither.
func (f folder) readKept(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		if !exists(f.spareOf(path)) {
			return nil
		}
		return f.damaged(path, "it is missing")
	}
	if err == nil {
		defer file.Close()
		err = read(file)
	}
	if err != nil {
		return f.damaged(path, "cannot read it: "+err.Error())
	}
	return nil
}

func (f folder) spareOf(path string) string {
	return filepath.Join(f.state, spareDir, filepath.Base(path))
}

// startAgain is the way back where nothing can be restored.
const startAgain = "grade into a new --out, with every download"

// damaged is the error for a file of the folder that cannot be used, with the way back.
func (f folder) damaged(path, cause string) error {
	if spare := f.spareOf(path); exists(spare) {
		return fault.In(path).Errorf("%s; restore it with: %s", cause, text.Command("cp", spare, path))
	}
	return fault.In(path).Errorf("%s; restore it from a backup, or %s", cause, startAgain)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// saveState stores each value as JSON under its name. It comes before the reports are swapped in,
// so after a crash the state may be one grading ahead of them.
func (f folder) saveState(files map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := content.JSON(files[name]).Save(filepath.Join(f.state, name)); err != nil {
			return err
		}
	}
	return nil
}

// saveSpares copies results.json, and the files of state that have just been saved.
func (f folder) saveSpares(files map[string]any) error {
	if err := os.MkdirAll(filepath.Join(f.state, spareDir), 0o700); err != nil {
		return err
	}
	paths := []string{filepath.Join(f.out, resultsFile), filepath.Join(f.state, studentsFile)}
	for name := range files {
		paths = append(paths, filepath.Join(f.state, name))
	}
	for _, path := range paths {
		if err := content.File(path).Save(f.spareOf(path)); err != nil {
			return err
		}
	}
	return nil
}
