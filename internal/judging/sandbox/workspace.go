package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"gavel/internal/base/lock"

	"golang.org/x/sys/unix"
)

const workspacePrefix = "gavel-run-"

// A workspace is a pool's temporary folder. It is locked for as long as its
// gavel lives, so that a later gavel can tell which ones a crash left behind.
type workspace struct {
	path string
	lock *lock.Folder
}

func newWorkspace() (*workspace, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err == nil {
		temp, err = filepath.EvalSymlinks(temp)
	}
	if err == nil {
		sweepWorkspaces(temp)
	}
	for err == nil {
		var path string
		if path, err = os.MkdirTemp(temp, workspacePrefix); err != nil {
			break
		}
		w, lockErr := lockWorkspace(path)
		if lockErr == nil {
			// A box's own user must be able to pass through.
			return w, w.lock.Chmod(0o711)
		}
		// Another gavel's sweep may take a folder before its maker has locked it.
		if !errors.Is(lockErr, lock.ErrHeld) && !errors.Is(lockErr, fs.ErrNotExist) {
			err = lockErr
		}
	}
	return nil, fmt.Errorf("cannot make a temporary folder: %w; set TMPDIR to a writable one", err)
}

func lockWorkspace(path string) (*workspace, error) {
	dir, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	held := &lock.Folder{File: dir}
	if err = held.Take(); err == nil {
		_, err = os.Lstat(path)
	}
	if err != nil {
		return nil, errors.Join(err, held.Close())
	}
	return &workspace{path: path, lock: held}, nil
}

// sweepWorkspaces removes this user's workspaces whose gavel is gone.
func sweepWorkspaces(temp string) {
	paths, _ := filepath.Glob(filepath.Join(temp, workspacePrefix+"[0-9]*"))
	for _, path := range paths {
		if info, err := os.Lstat(path); err != nil || owner(info) != os.Geteuid() {
			continue
		}
		if w, err := lockWorkspace(path); err == nil {
			_ = w.remove() // The next gavel tries again.
		}
	}
}

func (w *workspace) remove() error { return errors.Join(removeTree(w.path), w.lock.Close()) }

func owner(info fs.FileInfo) int {
	stat, _ := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid)
}

// removeTree is os.RemoveAll for a tree in which a program may have made
// folders that nobody can enter.
func removeTree(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	if parent, err := os.OpenRoot(filepath.Dir(path)); err == nil {
		unlockTree(parent, filepath.Base(path))
		_ = parent.Close()
	}
	return os.RemoveAll(path)
}

func unlockTree(parent *os.Root, name string) {
	_ = parent.Chmod(name, 0o700)
	dir, err := parent.OpenRoot(name)
	if err != nil {
		return
	}
	defer dir.Close()
	entries, _ := fs.ReadDir(dir.FS(), ".")
	for _, entry := range entries {
		if entry.IsDir() {
			unlockTree(dir, entry.Name())
		}
	}
}
