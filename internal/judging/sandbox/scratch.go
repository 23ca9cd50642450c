package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"gavel/internal/base/unit"
)

const (
	// maxScratchFiles bounds the files and folders that a run may make.
	maxScratchFiles = 10_000
	// lowDisk is the free space below which a failed run is blamed on the disk.
	lowDisk = 4 * unit.MiB
)

// pristine is an untouched scratch folder's time. Programs cannot set times,
// so one stat tells whether the folder needs emptying.
var pristine = time.Unix(1_000_000_000, 0)

// scratch is the helper's hold on the folder that programs write to.
type scratch struct {
	path string
	// resize, if set, makes the folder's file system hold this much and no more.
	resize func(unit.Bytes) error
	size   unit.Bytes
}

// prepare makes the folder as new for the command.
func (s *scratch) prepare(command *Command) error {
	if !command.KeepScratch && s.touched() {
		if err := unfiltered(s.empty); err != nil {
			return fmt.Errorf("emptying the scratch folder: %w", err)
		}
	}
	if s.resize == nil || s.size == command.Limits.Scratch {
		return nil
	}
	s.size = command.Limits.Scratch
	// With a little to spare, going past the limit can be seen and named.
	return unfiltered(func() error { return s.resize(s.size + unit.MiB) })
}

func (s *scratch) touched() bool {
	var stat unix.Stat_t
	return unix.Stat(s.path, &stat) != nil || stat.Mtim.Sec != pristine.Unix() || stat.Atim.Sec != pristine.Unix()
}

func (s *scratch) empty() error {
	entries, err := os.ReadDir(s.path)
	for _, entry := range entries {
		err = errors.Join(err, removeTree(filepath.Join(s.path, entry.Name())))
	}
	return errors.Join(err, os.Chtimes(s.path, pristine, pristine))
}

// exceeds reports whether the folder, and the program's deleted files, hold
// more than limit. A folder that cannot be measured does.
func (s *scratch) exceeds(limit unit.Bytes, p process) bool {
	if s.resize != nil {
		var stat unix.Statfs_t
		return unix.Statfs(s.path, &stat) != nil || stat.Files-stat.Ffree > maxScratchFiles ||
			unit.Bytes(stat.Blocks-stat.Bfree)*unit.Bytes(stat.Bsize) > limit
	}
	const block = 512
	var used unit.Bytes
	for _, stat := range p.unlinkedFiles() {
		used += unit.Bytes(stat.Blocks) * block
	}
	if !s.touched() {
		return used > limit
	}
	files := 0
	err := filepath.WalkDir(s.path, func(path string, entry fs.DirEntry, err error) error {
		var stat unix.Stat_t
		if err == nil {
			err = unix.Lstat(path, &stat)
		}
		if err == nil && entry.IsDir() {
			// A folder that cannot be listed could hide any amount.
			if stat.Blocks = 0; stat.Mode&0o500 != 0o500 {
				err = unfiltered(func() error { return os.Chmod(path, 0o700) })
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		used += unit.Bytes(stat.Blocks) * block
		if files++; files > maxScratchFiles {
			return fs.SkipAll
		}
		return nil
	})
	return err != nil || files > maxScratchFiles || used > limit
}

// checkDisk fails if the folder lies on a disk that is full.
func (s *scratch) checkDisk() error {
	var stat unix.Statfs_t
	if s.resize != nil || unix.Statfs(s.path, &stat) != nil || stat.Blocks == 0 {
		return nil
	}
	if unit.Bytes(stat.Bavail)*unit.Bytes(stat.Bsize) < lowDisk {
		return fmt.Errorf("the disk that holds %s is full; free some space or set TMPDIR", s.path)
	}
	return nil
}
