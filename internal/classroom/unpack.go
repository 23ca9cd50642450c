// Package classroom reads what an LMS gives a teaching assistant: downloads of
// submissions, rosters and gradebooks.
package classroom

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mholt/archives"
	"golang.org/x/text/unicode/norm"

	"gavel/internal/course"
	"gavel/internal/fault"
	"gavel/internal/text"
	"gavel/internal/unit"
)

// File is one file of a download.
type File struct {
	// Path is its name in the download. A student's archive counts as a folder.
	Path string
	// Disk is where its bytes lie. Of a file past the limit on sources, only the start is kept.
	Disk string
	// Trouble, if set, says why there are no bytes.
	Trouble string
}

// A student's own archive may hold this much, so that one cannot use up the class's limits.
const (
	studentSize    = 256 * unit.MiB
	studentEntries = 20_000
)

// An unpacker copies archives' files to names of its own making, so no entry can reach outside.
type unpacker struct {
	temp    string
	limits  course.Limits
	files   []File
	clutter int
	// student is what is left to the student's archive in hand, and to those inside it.
	student *budget
	diskErr error
}

type budget struct {
	size    unit.Bytes
	entries int
}

var errOverBudget = errors.New("over its budget")

// Unpack lists the files of a folder or archive, with students' archives opened, and counts the clutter.
func Unpack(ctx context.Context, source, temp string, limits course.Limits) (files []File, clutter int, err error) {
	u := &unpacker{temp: temp, limits: limits}
	left := &budget{limits.ArchiveSize, limits.ArchiveEntries}
	info, err := os.Stat(source)
	switch {
	case err != nil:
		return nil, 0, fault.In(source).Errorf("there is no such folder or archive; check the path")
	case info.IsDir():
		err = u.folder(ctx, source, left)
	case IsArchive(source):
		err = u.archive(ctx, source, "", 1, left)
	default:
		u.add(ctx, File{Path: cleanName(filepath.Base(source)), Disk: source}, 1)
	}
	if errors.Is(err, errOverBudget) {
		err = fmt.Errorf("it holds more than %s or %d files; split it, or raise limits.archive_size or limits.archive_entries in gavel.yaml", limits.ArchiveSize, limits.ArchiveEntries)
	}
	if err != nil && !fault.IsMachine(err) {
		err = fault.In(source).Errorf("cannot read it whole: %w", err)
	}
	slices.SortStableFunc(u.files, func(a, b File) int { return text.CompareNatural(a.Path, b.Path) })
	return u.files, u.clutter, errors.Join(err, u.diskErr, ctx.Err())
}

// IsArchive goes by a file's name.
func IsArchive(name string) bool {
	return slices.Contains([]string{".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".7z", ".rar"}, strings.ToLower(path.Ext(name)))
}

// cleanName undoes CP949, decomposed Hangul and backslashes, and drops any way upwards.
func cleanName(name string) string {
	name = strings.ReplaceAll(norm.NFC.String(string(text.Decode([]byte(name)))), `\`, "/")
	return strings.TrimPrefix(path.Clean("/"+strings.ReplaceAll(name, "\x00", "")), "/")
}

func isClutter(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), text.IsClutter)
}

const notRegular = "it is a link or a special file, which gavel does not follow"

func (u *unpacker) folder(ctx context.Context, root string, left *budget) error {
	return filepath.WalkDir(root+string(filepath.Separator), func(disk string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(root, disk)
		if left.entries--; left.entries < 0 {
			return errOverBudget
		}
		switch file := (File{Path: cleanName(name), Disk: disk}); {
		case name == ".":
			return err
		case err != nil:
			u.files = append(u.files, File{Path: file.Path, Trouble: "it cannot be read: " + err.Error()})
		case isClutter(file.Path):
			if u.clutter++; entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type().IsRegular():
			u.add(ctx, file, 1)
		case !entry.IsDir():
			u.files = append(u.files, File{Path: file.Path, Trouble: notRegular})
		}
		return ctx.Err()
	})
}

// add lists a file that lies inside depth archives, or what it holds if it is a student's archive.
func (u *unpacker) add(ctx context.Context, file File, depth int) {
	if !IsArchive(file.Path) {
		u.files = append(u.files, file)
		return
	}
	before, left := len(u.files), &budget{studentSize, studentEntries}
	if depth > 1 {
		left = u.student
	}
	u.student = left
	err := fmt.Errorf("archives lie more than %d deep", u.limits.ArchiveDepth)
	if depth < u.limits.ArchiveDepth {
		err = u.archive(ctx, file.Disk, file.Path+"/", depth+1, left)
	}
	if errors.Is(err, errOverBudget) {
		err = fmt.Errorf("it holds more than %s or %d files", studentSize, studentEntries)
	}
	if err == nil && len(u.files) == before {
		err = errors.New("it is empty")
	}
	if err != nil {
		u.files = append(u.files[:before], File{Path: file.Path, Trouble: "this archive cannot be used: " + text.Clip(err.Error(), 200)})
	}
}

func (u *unpacker) archive(ctx context.Context, disk, prefix string, depth int, left *budget) (err error) {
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
		return errors.New("it is not a zip, tar, 7z or RAR archive")
	}
	return extractor.Extract(ctx, stream, func(ctx context.Context, entry archives.FileInfo) error {
		name := cleanName(entry.NameInArchive)
		// What is skipped is charged too, since a tar file must be read through.
		// One student's huge file costs the class no more than a student may have.
		left.size -= unit.Bytes(min(max(entry.Size(), 0), int64(studentSize)+1))
		if left.entries--; left.entries < 0 || left.size < 0 {
			return errOverBudget
		}
		switch {
		case entry.IsDir() || name == "":
		case isClutter(name):
			u.clutter++
		case !entry.Mode().IsRegular() || entry.LinkTarget != "":
			u.files = append(u.files, File{Path: prefix + name, Trouble: notRegular})
		default:
			copied, err := u.copy(entry, name)
			if err != nil && depth > 1 {
				return err
			} else if err != nil {
				u.files = append(u.files, File{Path: prefix + name, Trouble: "it cannot be unpacked: " + err.Error()})
			} else {
				u.add(ctx, File{Path: prefix + name, Disk: copied}, depth)
			}
		}
		return nil
	})
}

func (u *unpacker) copy(entry archives.FileInfo, name string) (string, error) {
	most := u.limits.SourceSize
	if IsArchive(name) {
		most = studentSize
	}
	in, err := entry.Open()
	if err != nil {
		return "", err
	}
	defer in.Close()
	out, err := os.CreateTemp(u.temp, "")
	if err == nil {
		_, err = io.Copy(out, io.LimitReader(in, int64(most)+1))
		err = errors.Join(err, out.Close())
	}
	// A full disk must not pass for a student's broken upload.
	if failure, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(failure.Path, u.temp) && failure.Op != "read" {
		u.diskErr = fault.Machine(err)
	}
	if err != nil {
		return "", err
	}
	return out.Name(), nil
}
