// Package classroom reads what an LMS gives a teaching assistant: downloads of
// submissions, rosters and gradebooks. What is particular to one LMS is in the file of its name.
package classroom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/content"
	"gavel/internal/base/fault"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
	"gavel/internal/course"
	"gavel/internal/course/submission"
	"gavel/internal/lang"
)

// File is one file of a download. Its JSON is stored in output folders.
type File struct {
	// Path is its name in the download. A student's archive counts as a folder.
	Path string `json:"path"`
	// Data is nil if there are no bytes. Of a file past the limit on sources, it is only the start.
	Data content.Source `json:"-"`
	// Whole names all the bytes of a file whose Data is only its start, or is nil.
	Whole content.Digest `json:"-"`
	// Trouble, if set, says why it cannot be read.
	Trouble string `json:"trouble,omitempty"`
	// Skipped, if set, says why it was not read. It may be a whole folder.
	Skipped string `json:"skipped,omitempty"`
}

// UnpackOptions say how to read a download.
type UnpackOptions struct {
	// Temp is a folder for the files of archives.
	Temp     string
	Limits   course.Limits
	Encoding text.Encoding
	// IsStaffs recognises the staff's own files and gavel's, which may lie in a download's folder.
	IsStaffs func(path string, entry fs.DirEntry) bool
}

// A student's own archive may hold this much, so that one cannot use up the class's limits.
const (
	studentSize    = 256 * unit.MiB
	studentEntries = 20_000
)

// A budget is what an archive may still hold.
type budget struct {
	size    unit.Bytes
	entries int
}

var errOverBudget = errors.New("over its budget")

func (b *budget) spend(size unit.Bytes) error {
	b.entries--
	b.size -= size
	if b.entries < 0 || b.size < 0 {
		return errOverBudget
	}
	return nil
}

// An unpacker copies archives' files to names of its own making, so no entry can reach outside.
type unpacker struct {
	UnpackOptions
	files []File
	// cutCopies has the digest of each entry of which only the start was copied, by the copy's path.
	cutCopies map[string]content.Digest
	// diskErr is the first failure to write to the temporary folder.
	diskErr error
	// nameErr is about a name of the download itself that cannot be read.
	nameErr error
}

// Unpack lists the files of a folder or archive in order, with students' archives opened.
func Unpack(ctx context.Context, source string, options UnpackOptions) ([]File, error) {
	info, err := os.Stat(source)
	if err != nil {
		return nil, fault.In(source).Errorf("there is no such folder or archive; check the path")
	}
	u := &unpacker{UnpackOptions: options, cutCopies: map[string]content.Digest{}}
	limits := options.Limits
	whole := container{depth: 1, left: &budget{size: limits.ArchiveSize, entries: limits.ArchiveEntries}}
	switch {
	case info.IsDir():
		err = u.readFolder(ctx, source, whole)
	case IsArchive(source):
		err = u.readArchive(ctx, source, whole)
	default:
		u.add(ctx, u.cleanName(filepath.Base(source), whole), source, whole)
	}
	if errors.Is(err, errOverBudget) {
		err = fmt.Errorf("it holds more than %s or %d files; "+
			"split it, or raise limits.archive_size or limits.archive_entries in gavel.yaml",
			limits.ArchiveSize, limits.ArchiveEntries)
	}
	if err = cmp.Or(err, u.nameErr); err != nil {
		err = fault.In(source).Errorf("cannot read it whole: %w", err)
	}
	slices.SortStableFunc(u.files, func(a, b File) int { return text.CompareNatural(a.Path, b.Path) })
	isSameSkipped := func(a, b File) bool { return a.Skipped != "" && a.Path == b.Path }
	return slices.CompactFunc(u.files, isSameSkipped), errors.Join(err, u.diskErr, ctx.Err())
}

// UnpackOwn lists the files of one student's folder or archive, within the limits for one student.
func UnpackOwn(ctx context.Context, source string, options UnpackOptions) ([]File, error) {
	u := &unpacker{UnpackOptions: options, cutCopies: map[string]content.Digest{}}
	own := container{depth: 1, left: &budget{size: studentSize, entries: studentEntries}}
	if info, err := os.Stat(source); err == nil && info.IsDir() {
		err = u.readFolder(ctx, source, own)
		return u.files, err
	}
	u.add(ctx, u.cleanName(filepath.Base(source), own), source, own)
	return u.files, errors.Join(u.diskErr, ctx.Err())
}

// A container is the folder or archive being read.
type container struct {
	// prefix is its own path in the download, with a slash.
	prefix string
	// depth is 1 for the download itself.
	depth int
	left  *budget
}

var archiveExtensions = []string{".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".7z", ".rar"}

// IsArchive goes by a file's name.
func IsArchive(name string) bool {
	return slices.Contains(archiveExtensions, strings.ToLower(path.Ext(name)))
}

// cleanName undoes an old encoding, decomposed Hangul and backslashes, and drops any way upwards.
// The start of a name in the download itself may say whose a file is, so it must be readable. Elsewhere, escapes will do.
func (u *unpacker) cleanName(name string, in container) string {
	decoded, err := u.Encoding.Decode([]byte(name))
	if err != nil {
		if start, _, _ := strings.Cut(name, "/"); in.depth == 1 && !utf8.ValidString(start) {
			u.nameErr = text.NameNotUnicode(start)
		}
		decoded = []byte(strings.ReplaceAll(text.Valid(name), `\x`, "%"))
	}
	name = norm.NFC.String(string(decoded))
	name = strings.NewReplacer(`\`, "/", "\x00", "").Replace(name)
	return strings.TrimPrefix(path.Clean("/"+name), "/")
}

// HiddenPart is a name up to its first part that editors and systems leave behind, if it has one.
func HiddenPart(name string) (start string, found bool) {
	parts := strings.Split(name, "/")
	i := slices.IndexFunc(parts, text.IsClutter)
	return strings.Join(parts[:i+1], "/"), i >= 0
}

const (
	isHidden   = "it is hidden, or a system or an editor made it"
	isStaffs   = "it is the staff's own, or gavel's output"
	notRegular = "it is a link or a special file, which gavel does not follow"
)

func (u *unpacker) readFolder(ctx context.Context, root string, in container) error {
	return filepath.WalkDir(root+string(filepath.Separator), func(disk string, entry fs.DirEntry, err error) error {
		relative, _ := filepath.Rel(root, disk)
		if relative == "." {
			return err
		}
		if err := in.left.spend(0); err != nil {
			return err
		}
		name := u.cleanName(relative, in)
		_, hidden := HiddenPart(name)
		switch {
		case err != nil:
			u.files = append(u.files, File{Path: name, Trouble: "it cannot be read: " + err.Error()})
		case hidden:
			return u.skip(name, entry, isHidden)
		case u.IsStaffs != nil && u.IsStaffs(disk, entry):
			return u.skip(name, entry, isStaffs)
		case entry.Type().IsRegular():
			u.add(ctx, name, disk, in)
		case !entry.IsDir():
			u.files = append(u.files, File{Path: name, Trouble: notRegular})
		}
		return ctx.Err()
	})
}

func (u *unpacker) skip(name string, entry fs.DirEntry, why string) error {
	u.files = append(u.files, File{Path: name, Skipped: why})
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// add lists a file, or what it holds if it is a student's archive.
func (u *unpacker) add(ctx context.Context, name, disk string, in container) {
	if !IsArchive(name) {
		file := File{Path: name, Data: fileStart(disk, u.keptSize(name)+1)}
		file.Trouble = pastedCode(file)
		if info, err := os.Lstat(disk); err == nil && unit.Bytes(info.Size()) > u.keptSize(name) {
			file.Whole = u.wholeDigest(disk)
		}
		u.files = append(u.files, file)
		return
	}
	before := len(u.files)
	err := u.readStudentArchive(ctx, name, disk, in)
	if err == nil && len(u.files) == before {
		err = errors.New("it is empty")
	}
	if err != nil {
		trouble := "this archive cannot be used: " + text.Clip(err.Error(), 200)
		u.files = append(u.files[:before], File{Path: name, Trouble: trouble, Whole: u.wholeDigest(disk)})
	}
}

// keptSize is how much of a file is kept. Only a notebook's code counts toward the limit on sources.
func (u *unpacker) keptSize(name string) unit.Bytes {
	if lang.IsNotebook(name) {
		return max(u.Limits.SourceSize, submission.LargestNotebook)
	}
	return u.Limits.SourceSize
}

// wholeDigest is "" for a file that cannot be read, which reading its Data will report.
func (u *unpacker) wholeDigest(disk string) content.Digest {
	if digest, wasCut := u.cutCopies[disk]; wasCut {
		return digest
	}
	digest, _ := fileStart(disk, studentSize).Digest()
	return digest
}
