package grade

import (
	"maps"
	"path/filepath"
	"slices"

	"gavel/internal/content"
)

// readState reads a file that the folder remembers, if it has one.
func (f folder) readState(name string, into any) error {
	if f.state == "" {
		return nil
	}
	return readJSON(filepath.Join(f.state, name), into)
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
