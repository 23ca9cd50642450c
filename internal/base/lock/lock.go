// Package lock keeps gavels that run at once out of each other's folders.
package lock

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// ErrHeld says that another gavel holds the folder.
var ErrHeld = unix.EWOULDBLOCK

// A Folder is an open folder that can be locked.
type Folder struct {
	*os.File
}

// Open opens a folder, and does not lock it yet.
func Open(path string) (*Folder, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &Folder{File: dir}, nil
}

// Await opens a folder, and takes it as soon as no other gavel holds it.
func Await(ctx context.Context, path string) (*Folder, error) {
	held, err := Open(path)
	if err != nil {
		return nil, err
	}
	for errors.Is(held.Take(), ErrHeld) && ctx.Err() == nil {
		time.Sleep(50 * time.Millisecond)
	}
	if err := ctx.Err(); err != nil {
		return nil, errors.Join(err, held.Close())
	}
	return held, nil
}

// Take locks the folder against all others, without waiting.
func (f *Folder) Take() error { return unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB) }

// Share locks the folder against those who would take it, and waits for one who has.
func (f *Folder) Share() error { return unix.Flock(int(f.Fd()), unix.LOCK_SH) }

// Close lets go of the lock at once. Closing the descriptor alone would not: a child
// that another goroutine is just starting has a copy of it until its exec, and the lock lasts as long as any copy.
func (f *Folder) Close() error {
	err := unix.Flock(int(f.Fd()), unix.LOCK_UN)
	if errors.Is(err, unix.ENOLCK) || errors.Is(err, errors.ErrUnsupported) {
		err = nil // The file system has no locks, so none was held.
	}
	return errors.Join(err, f.File.Close())
}
