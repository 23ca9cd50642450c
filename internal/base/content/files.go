package content

import (
	"embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"gavel/internal/base/fault"
)

// Files maps relative paths to their content.
type Files map[string]Source

// Create writes new files below dir. It writes none if any of them exists.
func (files Files) Create(dir string) error {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return fault.In(filepath.Join(dir, name)).Errorf("this is in the way, and gavel overwrites nothing; " +
				"move it, or choose another name")
		}
	}
	for i, name := range names {
		if err := files[name].Save(filepath.Join(dir, name)); err != nil {
			for _, made := range names[:i] {
				_ = os.Remove(filepath.Join(dir, made)) // Half a problem would be worse than none.
			}
			return err
		}
	}
	return nil
}

// FromTemplate reads the built-in archive templates/NAME.txtar. replacements are pairs of old and new text.
func FromTemplate(templates embed.FS, name string, replacements ...string) Files {
	data, _ := templates.ReadFile("templates/" + name + ".txtar") // The names are constants.
	files := Files{}
	for _, file := range txtar.Parse([]byte(strings.NewReplacer(replacements...).Replace(string(data)))).Files {
		files[file.Name] = Bytes(file.Data)
	}
	return files
}
