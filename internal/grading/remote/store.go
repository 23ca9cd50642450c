package remote

import (
	"io"
	"os"
	"path/filepath"

	"gavel/internal/base/content"
	"gavel/internal/base/unit"
	"gavel/internal/grading/classroom"
)

// A Store is the folder for what is fetched from one source.
type Store string

// Path is where a file's copy lies.
func (s Store) Path(key content.Digest) string {
	return filepath.Join(string(s), "files", string(key))
}

// Has reports whether all of some files' copies are there.
func (s Store) Has(files ...classroom.FetchedFile) bool {
	for _, file := range files {
		if _, err := os.Stat(s.Path(file.Copy)); file.Copy != "" && err != nil {
			return false
		}
	}
	return true
}

// Keep downloads a file, unless it has been before. key must change whenever the bytes may have.
func (s Store) Keep(name string, size int64, key content.Digest, download func(io.Writer) error) (classroom.FetchedFile, error) {
	if unit.Bytes(size) > classroom.MostStudentSize {
		return classroom.FetchedFile{Name: name, Trouble: "it is larger than " + classroom.MostStudentSize.String()}, nil
	}
	file := classroom.FetchedFile{Name: name, Copy: key}
	if s.Has(file) {
		return file, nil
	}
	return file, content.Source(download).Save(s.Path(key))
}

// NotAFile stands for work that was typed or linked to, in an attempt's folder.
func NotAFile(attempt string) classroom.FetchedFile {
	return classroom.FetchedFile{Name: attempt + "/text", Trouble: "it was handed in as text or a link, and not as a file"}
}
