// Package casedata is a case that is more than standard input and output: one with arguments and starting files,
// or one that is held to its standard error, its exit status or the files that it leaves.
//
// The rest of gavel knows a case as two pieces of data, its input and its expected output, which it stores, hashes
// and sends. So each side of such a case is packed into one piece. A side that is only a stream is that stream.
package casedata

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"gavel/internal/base/content"
)

// File is one file of a working folder.
type File struct {
	// Name is a path below that folder, with slashes.
	Name string `json:"name"`
	Data []byte `json:"data"`
	// Tidied, for an expected file that an editor may have saved in its own way, is a second right content.
	Tidied []byte `json:"tidied,omitempty"`
}

// Input is what a run is given.
type Input struct {
	Args  []string `json:"args,omitempty"`
	Stdin []byte   `json:"stdin,omitempty"`
	Files []File   `json:"files,omitempty"`
	// Links gives files further names: it maps each of those to the file's own.
	Links map[string]string `json:"links,omitempty"`
	Own   Own               `json:"own,omitzero"`
}

// Output is what a run gave, or should give.
type Output struct {
	Stdout []byte `json:"stdout,omitempty"`
	// Alternatives are further right texts for Stdout.
	Alternatives [][]byte `json:"alternatives,omitempty"`
	Stderr       []byte   `json:"stderr,omitempty"`
	Exit         int      `json:"exit,omitempty"`
	Files        []File   `json:"files,omitempty"`
	// Turns numbers, in order, the lines of input before which a solver at a terminal printed a finished line.
	// It is nil if that is not known, and empty if there are none.
	Turns []int `json:"turns,omitzero"`
	// AlternativeExit, if not nil, is an exit status that makes any standard output right.
	AlternativeExit *int `json:"alternative_exit,omitempty"`
}

// PassesBy reports whether an exit status stands in for the right output. out may be nil.
func (out *Output) PassesBy(status int) bool {
	return out != nil && out.AlternativeExit != nil && *out.AlternativeExit == status
}

// mark starts a packed side. No text that a person or a solver writes does.
const mark = "\x1bgavel packed case\n"

// Source is the input as one piece.
func (in Input) Source() content.Source {
	if len(in.Args) == 0 && len(in.Files) == 0 && in.Own.IsZero() {
		return content.Bytes(in.Stdin)
	}
	return pack(in)
}

// Size counts the bytes of the arguments, the files and standard input.
func (in Input) Size() int64 {
	size := len(strings.Join(in.Args, " ")) + len(in.Stdin)
	for _, f := range in.Files {
		size += len(f.Data)
	}
	return int64(size)
}

// Source is the output as one piece.
func (out Output) Source() content.Source {
	stream := out.Stdout
	out.Stdout = nil
	if rest, _ := json.Marshal(out); string(rest) == "{}" {
		return content.Bytes(stream)
	}
	out.Stdout = stream
	return pack(out)
}

// pack uses JSON, which spells the same value in the same way every time. Ledgers hold its digests.
func pack(side any) content.Source {
	return func(w io.Writer) error {
		if _, err := io.WriteString(w, mark); err != nil {
			return err
		}
		return content.JSON(side)(w)
	}
}

// IsPacked reports whether a piece holds more than a stream. It reads only the start.
func IsPacked(piece content.Source) bool {
	start := &startWriter{}
	_ = piece(start) // Whoever reads the piece meets any true error.
	return string(start.data) == mark
}

type startWriter struct{ data []byte }

func (w *startWriter) Write(p []byte) (int, error) {
	w.data = append(w.data, p[:min(len(p), len(mark)-len(w.data))]...)
	if len(w.data) == len(mark) {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

// ReadInput undoes Input.Source.
func ReadInput(piece content.Source) (in Input, err error) {
	err = unpack(piece, &in, &in.Stdin)
	return in, err
}

// ReadOutput undoes Output.Source.
func ReadOutput(piece content.Source) (out Output, err error) {
	err = unpack(piece, &out, &out.Stdout)
	return out, err
}

func unpack(piece content.Source, side any, stream *[]byte) error {
	data, err := piece.ReadAll()
	if packed, isPacked := bytes.CutPrefix(data, []byte(mark)); isPacked && err == nil {
		return json.Unmarshal(packed, side)
	}
	*stream = data
	return err
}

// Find gives the file of a name, or nil.
func Find(files []File, name string) *File {
	if i := slices.IndexFunc(files, func(f File) bool { return f.Name == name }); i >= 0 {
		return &files[i]
	}
	return nil
}
