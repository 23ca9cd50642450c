package course

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"gavel/internal/base/fault"
	"gavel/internal/course/document"
)

// A Setting is a value for the key at a path in one of a course's YAML files.
type Setting struct {
	Path  []string
	Value string
}

// Set changes some values in one of the course's files, all or none. The rest of the file stays as it was written.
func (c *Course) Set(name string, settings ...Setting) error {
	if c.Dir == "" {
		return errors.New("the bundled course cannot be changed; start your own with gavel init")
	}
	file := c.Path(name)
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	saved, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, setting := range settings {
		saved, err = document.Set(saved, c.Encoding, setting.Value, setting.Path...)
		if err != nil {
			return fault.In(c.Show(name)).Errorf("%w", err)
		}
	}
	return renameio.WriteFile(file, saved, 0o644, renameio.WithExistingPermissions())
}
