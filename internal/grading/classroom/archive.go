package classroom

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/mholt/archives"
	"golang.org/x/sys/unix"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/unit"
)

func (u *unpacker) readStudentArchive(ctx context.Context, name, disk string, outer container) error {
	if outer.depth >= u.Limits.ArchiveDepth {
		return fmt.Errorf("archives lie more than %d deep", u.Limits.ArchiveDepth)
	}
	// The archives inside a student's own share its budget.
	inner := container{prefix: name + "/", depth: outer.depth + 1, left: outer.left}
	if outer.depth == 1 {
		inner.left = &budget{size: studentSize, entries: studentEntries}
	}
	err := u.readArchive(ctx, disk, inner)
	if errors.Is(err, errOverBudget) {
		return fmt.Errorf("it holds more than %s or %d files", studentSize, studentEntries)
	}
	return err
}

func (u *unpacker) readArchive(ctx context.Context, disk string, in container) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is damaged (%v)", cause)
		}
	}()
	file, err := os.Open(disk)
	if err != nil {
		return err
	}
	defer file.Close()
	format, stream, err := archives.Identify(ctx, "", file)
	extractor, ok := format.(archives.Extractor)
	if err != nil || !ok {
		return errors.New("it is empty, or not a zip, tar, 7z or RAR archive")
	}
	return extractor.Extract(ctx, stream, func(ctx context.Context, entry archives.FileInfo) error {
		return u.readEntry(ctx, entry, in)
	})
}

func (u *unpacker) readEntry(ctx context.Context, entry archives.FileInfo, in container) error {
	// What is skipped is charged too, since a tar file must be read through.
	// One student's huge file costs the class no more than a student may have.
	size := min(unit.Bytes(max(entry.Size(), 0)), studentSize+1)
	if err := in.left.spend(size); err != nil {
		return err
	}
	name := u.cleanName(entry.NameInArchive, in)
	if entry.IsDir() || name == "" {
		return nil
	}
	if hidden, found := HiddenPart(name); found {
		u.files = append(u.files, File{Path: in.prefix + hidden, Skipped: isHidden})
		return nil
	}
	if !entry.Mode().IsRegular() || entry.LinkTarget != "" {
		u.files = append(u.files, File{Path: in.prefix + name, Trouble: notRegular})
		return nil
	}
	copied, err := u.copy(entry, name)
	switch {
	case err == nil:
		u.add(ctx, in.prefix+name, copied, in)
	case in.depth > 1:
		return err // The student's whole archive is in doubt.
	default:
		u.files = append(u.files, File{Path: name, Trouble: "it cannot be unpacked: " + err.Error()})
	}
	return nil
}

func (u *unpacker) copy(entry archives.FileInfo, name string) (disk string, err error) {
	most := u.keptSize(name)
	if IsArchive(name) {
		most = studentSize
	}
	in, err := entry.Open()
	if err != nil {
		return "", err
	}
	defer in.Close()
	out, err := os.CreateTemp(u.Temp, "")
	var copied int64
	if err == nil {
		copied, err = io.Copy(out, io.LimitReader(in, int64(most)+1))
		err = errors.Join(err, out.Close())
	}
	if err == nil && copied > int64(most) && !IsArchive(name) {
		// A report may be replaced by one with the same start.
		whole := func(w io.Writer) error {
			startErr := content.File(out.Name())(w)
			_, restErr := io.Copy(w, io.LimitReader(in, int64(studentSize)-copied))
			return errors.Join(startErr, restErr)
		}
		u.cutCopies[out.Name()], err = content.Source(whole).Digest()
	}
	if err == nil {
		return out.Name(), nil
	}
	// A full disk must not pass for a student's broken upload.
	failure, isFiles := errors.AsType[*fs.PathError](err)
	if isFiles && strings.HasPrefix(failure.Path, u.Temp) && failure.Op != "read" {
		u.diskErr = fault.Machine(err)
	}
	return "", err
}

// fileStart is the source of a file's first bytes. It follows no link.
func fileStart(disk string, most unit.Bytes) content.Source {
	return func(w io.Writer) error {
		in, err := os.OpenFile(disk, os.O_RDONLY|unix.O_NOFOLLOW, 0)
		if err != nil {
			return err
		}
		defer in.Close()
		_, err = io.Copy(w, io.LimitReader(in, int64(most)))
		return err
	}
}
