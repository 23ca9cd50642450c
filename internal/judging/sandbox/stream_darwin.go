package sandbox

import (
	"errors"
	"os"
)

// NewStream makes a nameless file for a program's input or output. Unlike a
// pipe, it never makes a program wait for the judge.
func NewStream() (*os.File, error) {
	file, err := os.CreateTemp("", "gavel-stream-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

// Seal does nothing on macOS, where programs are trusted.
func Seal(*os.File) error { return nil }

// CanReopen is false, since on macOS a file that is opened through /dev/fd shares its position.
const CanReopen = false

// Reopen fails.
func Reopen(*os.File) (*os.File, error) { return nil, errors.ErrUnsupported }
