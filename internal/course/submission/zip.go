package submission

import (
	"archive/zip"
	"io"
	"io/fs"

	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/lang"
)

// loadZip reads an archive as a folder, or as the one folder that wraps all of it. Nothing is unpacked to the disk.
func (l Loader) loadZip(fsys fs.FS, name string, size int64) (lang.Source, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return lang.Source{}, err
	}
	defer file.Close()
	stored, canSeek := file.(io.ReaderAt)
	if !canSeek {
		return l.loadFile(fsys, name)
	}
	archive, err := zip.NewReader(stored, size)
	if err != nil {
		return l.loadFile(fsys, name) // That says what the file is.
	}
	entries, err := fs.ReadDir(archive, ".")
	if err != nil {
		return lang.Source{}, err
	}
	entries = pick.Filter(entries, func(entry fs.DirEntry) bool { return !text.IsClutter(entry.Name()) })
	if len(entries) == 1 && entries[0].IsDir() {
		return l.loadFolder(archive, entries[0].Name())
	}
	return l.loadFolder(archive, ".")
}
