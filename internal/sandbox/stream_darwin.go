package sandbox

import "os"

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
