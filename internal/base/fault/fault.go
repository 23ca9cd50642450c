// Package fault says whose fault an error is, which decides gavel's exit status.
package fault

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// Position is a place in a file that a person wrote. Line is 0 for the whole file.
type Position struct {
	File string
	Line int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Errorf reports a mistake at p. The message gives the cause, then the remedy.
func (p Position) Errorf(format string, args ...any) error {
	return &Mistake{Position: p, Cause: fmt.Errorf(format, args...)}
}

// In is the position of a whole file.
func In(file string) Position { return Position{File: file} }

// Mistake is something wrong in a user's file.
type Mistake struct {
	Position
	Cause error
}

func (m *Mistake) Error() string { return fmt.Sprintf("%s: %v", m.Position, m.Cause) }

func (m *Mistake) Unwrap() error { return m.Cause }

type machineError struct{ error }

func (e machineError) Unwrap() error { return e.error }

// Machine marks err as a failure on the judge's side, such as a full disk.
// Neither the call, the course nor a student is to blame for it.
func Machine(err error) error {
	if err == nil {
		return nil
	}
	return machineError{err}
}

// Recover is deferred to turn a panic into the machine's error. Left alone, a
// panic in any goroutine would end gavel with the status of a wrong call.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = Machine(fmt.Errorf("this is a bug in gavel, and no verdict: %v\n%s", cause, debug.Stack()))
	}
}

// IsMachine reports whether err was marked by Machine.
func IsMachine(err error) bool {
	_, ok := errors.AsType[machineError](err)
	return ok
}
