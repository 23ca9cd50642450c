package lock

import (
	"errors"
	"testing"

	"golang.org/x/sys/unix"
)

func open(t *testing.T, path string) *Folder {
	t.Helper()
	folder, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestALockEndsWhileAChildHasItsDescriptor(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	second := open(t, dir)
	defer func() { _ = second.Close() }()
	if err := first.Take(); err != nil {
		t.Fatal(err)
	}
	// A fork copies a descriptor just as dup does.
	copied, err := unix.Dup(int(first.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(copied)

	if err := second.Take(); !errors.Is(err, ErrHeld) {
		t.Fatalf("taking a held folder gave %v", err)
	}
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	if err := second.Take(); err != nil {
		t.Errorf("taking the folder after its holder closed it gave %v", err)
	}
}
