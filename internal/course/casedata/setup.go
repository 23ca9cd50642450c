package casedata

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"gavel/internal/base/unit"
	"gavel/internal/course/document"
)

// An Aspect is one thing that a run can be held to.
type Aspect string

// The aspects, as a manifest's check names them.
const (
	Stdout Aspect = "stdout"
	Stderr Aspect = "stderr"
	Exit   Aspect = "exit"
	Files  Aspect = "files"
)

// Aspects lists them all.
func Aspects() []Aspect { return []Aspect{Stdout, Stderr, Exit, Files} }

// MaxArgs bounds a run's arguments together. Linux takes no longer single one.
const MaxArgs = 128 * unit.KiB

// Setup is how a problem's programs get their input and give their answers.
// The zero Setup is standard input and standard output. Ledgers hold digests of its JSON, so a zero field is left out.
type Setup struct {
	// Check is nil for standard output alone.
	Check []Aspect `json:",omitempty"`
	// InputFile, if not "", holds the input in place of standard input. With InputAsArgs, its tokens are the arguments.
	InputFile   string `json:",omitempty"`
	InputAsArgs bool   `json:",omitempty"`
	// OutputFile, if not "", holds the answer in place of standard output.
	OutputFile string `json:",omitempty"`
	// Prompts runs the program at a terminal, and leaves out of its answer what it prints to ask for input.
	Prompts bool `json:",omitempty"`
	// IgnoresExit lets a run end with any exit status.
	IgnoresExit bool `json:",omitempty"`
}

// IsPlain reports the zero Setup.
func (s Setup) IsPlain() bool {
	return s.Check == nil && s.InputFile == "" && !s.InputAsArgs && s.OutputFile == "" && !s.Prompts && !s.IgnoresExit
}

// MayFail reports whether a right program may end with a status other than 0.
func (s Setup) MayFail() bool { return s.IgnoresExit || s.Checks(Exit) }

// HasTurns reports whether the answer is taken from a dialogue.
func (s Setup) HasTurns() bool { return s.Prompts && s.Checks(Stdout) && s.OutputFile == "" }

// Checks reports whether a run is held to an aspect.
func (s Setup) Checks(a Aspect) bool {
	if s.Check == nil {
		return a == Stdout
	}
	return slices.Contains(s.Check, a)
}

// Deliver moves a case's input to where the program looks for it.
func (s Setup) Deliver(in Input) (Input, error) {
	switch {
	case s.InputAsArgs:
		in.Args = slices.Concat(in.Args, strings.Fields(string(in.Stdin)))
		in.Stdin = nil
	case s.InputFile != "" && Find(in.Files, s.InputFile) == nil:
		in.Files = append(slices.Clip(in.Files), File{Name: s.InputFile, Data: in.Stdin})
		in.Stdin = nil
	}
	all := strings.Join(in.Args, " ")
	if unit.Bytes(len(all)) >= MaxArgs {
		return in, fmt.Errorf("the arguments take more than %s; "+
			"give so large an input in a file, or on standard input", MaxArgs)
	}
	if strings.ContainsRune(all, 0) {
		return in, fmt.Errorf("an argument holds a zero byte, which no program can be given; put it in a file")
	}
	return in, nil
}

// IsText reports data that can be shown, and compared as text.
func IsText(data []byte) bool { return bytes.IndexByte(data, 0) < 0 && utf8.Valid(data) }

// ReadFileName reads the name of a file in a working folder.
func ReadFileName(into *string) document.Reader {
	return func(n document.Node) error {
		if err := document.Text(into)(n); err != nil {
			return err
		}
		*into = strings.TrimPrefix(*into, "./")
		if !fs.ValidPath(*into) || *into == "." || strings.ContainsAny(*into, "\\\x00") {
			return n.Errorf("%q is not a file in the working folder; write it like notes.txt or data/notes.txt", *into)
		}
		return nil
	}
}
