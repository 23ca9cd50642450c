package transfer

import (
	"archive/zip"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gavel/internal/base/content"
)

// IsZipName reports whether a name ends in .zip.
func IsZipName(name string) bool { return strings.EqualFold(filepath.Ext(name), ".zip") }

// CreateZip writes files as the zip file out. Those that executable names may be run.
func CreateZip(out string, files content.Files, executable ...string) error {
	archive := content.Files{filepath.Base(out): zipped(files, executable...)}
	return archive.Create(filepath.Dir(out))
}

func zipped(files content.Files, executable ...string) content.Source {
	return func(w io.Writer) error {
		archive := zip.NewWriter(w)
		// DOMjudge finds a solution of several files by its folder's entry.
		for _, folder := range foldersOf(files) {
			header := &zip.FileHeader{Name: folder + "/"}
			header.SetMode(fs.ModeDir | 0o755)
			if _, err := archive.CreateHeader(header); err != nil {
				return err
			}
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			header := &zip.FileHeader{Name: name, Method: zip.Deflate}
			mode := fs.FileMode(0o644)
			if slices.Contains(executable, name) {
				mode = 0o755
			}
			header.SetMode(mode)
			entry, err := archive.CreateHeader(header)
			if err != nil {
				return err
			}
			if err := files[name](entry); err != nil {
				return err
			}
		}
		return archive.Close()
	}
}

func foldersOf(files content.Files) []string {
	folders := map[string]bool{}
	for name := range files {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}
