package casebuild

import (
	"context"
	"errors"
	"io"
	"os"
	"path"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/unit"
	"gavel/internal/course"
)

// A File file is one that gen has made, and not yet put in place.
type File struct {
	// Name is relative to the folder of cases.
	Name string
	// path is "" for a file that is known to be in place already.
	path  string
	Entry LedgerEntry
}

func (s *File) source(w io.Writer) error { return content.File(s.path)(w) }

// stage tidies one of a case's files into the staging folder.
func (b *Build) stage(d *Case, part course.Part, entry LedgerEntry) error {
	file, err := os.CreateTemp(b.staging, "")
	if err != nil {
		return fault.Machine(err)
	}
	s := &File{Name: part.FileName(d.Name), path: file.Name(), Entry: entry}
	tidied := b.Problem.CaseFolder().With(d.Own).Tidied(part).Data
	copied := content.Source(func(hash io.Writer) error { return tidied(io.MultiWriter(file, hash)) })
	s.Entry.SHA256, err = copied.Digest()
	size, _ := file.Seek(0, io.SeekCurrent)
	if course.IsStoredPacked(part.Role, unit.Bytes(size)) {
		s.Name += course.GzipSuffix
	}
	d.Files = append(d.Files, s)
	return fault.Machine(errors.Join(err, file.Close()))
}

// SlotOf says which part of its case a file in the folder of cases is.
func SlotOf(file string) course.Slot {
	_, slot, _ := course.SplitCaseFile(file)
	return slot
}

// Parts gives a case's files: those that a person wrote, and those that gen has made so far.
func (b *Build) Parts(d *Case) []course.Part {
	parts := b.Problem.CaseFolder().Parts(d.Case)
	for _, s := range d.Files {
		data := content.Source(s.source)
		if s.path == "" {
			data = b.Problem.CaseFolder().With(d.Own).Read(path.Join(b.Problem.CaseFolder().Dir(), s.Name))
		}
		parts = append(parts, course.Part{Slot: SlotOf(s.Name), Data: data, Shown: s.Name})
	}
	return parts
}

// Pack writes the staged file as it will be stored, and returns its path.
func (s *File) Pack(ctx context.Context) (string, error) {
	file, err := os.OpenFile(s.path+".packed", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return "", err
	}
	data := stoppable(ctx, s.source)
	if path.Ext(s.Name) == course.GzipSuffix && !SlotOf(s.Name).Role.IsFolder() {
		data = data.Gzipped()
	}
	return file.Name(), errors.Join(data(file), file.Sync(), file.Close())
}
