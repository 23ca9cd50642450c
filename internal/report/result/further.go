package result

import (
	"fmt"
	"slices"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
)

// FurtherCheck says what a case looks at beyond a program's answer. It is "" for an ordinary case.
type FurtherCheck string

// The further checks.
const (
	// Memcheck runs an ordinary case again, and looks for leaks and bad accesses.
	Memcheck FurtherCheck = "memcheck"
	// Lint runs a tool on the source.
	Lint FurtherCheck = "lint"
)

// CaseName names the check of an ordinary case or, for Lint, of a group.
func (f FurtherCheck) CaseName(of string) string { return string(f) + ":" + of }

// IsFurther reports a case that is a further check.
func (c Case) IsFurther() bool { return c.Further != "" }

// Words spells the case's verdict out, in the terms of its check.
func (c Case) Words() message.Message {
	switch {
	case c.Further == Lint && c.Verdict == WrongAnswer:
		return message.New("style_error")
	case c.Detail != nil && len(c.Detail.MemoryErrors) > 0:
		return message.New("memory_error")
	default:
		return c.Verdict.Words()
	}
}

// words spells the result's verdict out, and names no case.
func (r *Result) words() message.Message {
	if c := r.First(Is(r.Verdict)); c != nil {
		return c.Words()
	}
	return r.Verdict.Words()
}

// Ordinary is the result as far as its answers go: the cases and the verdict leave the further checks out.
func (r Result) Ordinary() Result {
	deciding := r.First(Is(r.Verdict))
	if !slices.ContainsFunc(r.Cases, Case.IsFurther) {
		return r
	}
	r.Cases = slices.DeleteFunc(slices.Clone(r.Cases), Case.IsFurther)
	// The further checks come last, so one decides only if no other case is rejected.
	if deciding != nil && deciding.IsFurther() && r.Verdict.Rejects() {
		r.Verdict = Accepted
		r.Message = Accepted.Words()
	}
	return r
}

// MemoryErrorKind sorts what a memory check finds.
type MemoryErrorKind string

// The kinds of memory error.
const (
	Leak           MemoryErrorKind = "leak"
	OutOfBounds    MemoryErrorKind = "out-of-bounds"
	UseAfterFree   MemoryErrorKind = "use-after-free"
	NullPointer    MemoryErrorKind = "null-pointer"
	BadAccess      MemoryErrorKind = "bad-access"
	Uninitialised  MemoryErrorKind = "uninitialised"
	DoubleFree     MemoryErrorKind = "double-free"
	BadFree        MemoryErrorKind = "bad-free"
	MismatchedFree MemoryErrorKind = "mismatched-free"
	BadArgument    MemoryErrorKind = "bad-argument"
)

// MemoryError is one thing that a memory check found.
type MemoryError struct {
	Kind MemoryErrorKind `json:"kind"`
	// File is "" and Line is 0 if no line of the source is known. A leak's line is the one that allocated.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	message.Text
	// Code is that line of the source.
	Code string `json:"code,omitempty"`
}

// Summary holds only the kind and the place.
func (e MemoryError) Summary() message.Message {
	kind := message.New(strings.ReplaceAll(string(e.Kind), "-", "_"))
	if e.File == "" {
		return kind
	}
	return message.New("memory_error_at", kind, e.File, e.Line)
}

// String has the place and the text, and under them the line of the source.
func (e MemoryError) String() string {
	if e.File == "" {
		return e.Text.English
	}
	return fmt.Sprintf("%s:%d: %s\n    %s", e.File, e.Line, e.Text.English, e.Code)
}

// Use is one place where a source has a name.
type Use struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// Constructs says where a source breaks the rules on what it must and must not use.
type Constructs struct {
	Forbidden []Use `json:"forbidden,omitempty"`
	// Missing lists the required names that it lacks.
	Missing []string `json:"missing,omitempty"`
}

// ForbiddenList spells the uses of forbidden names.
func (c Constructs) ForbiddenList() string {
	var uses []string
	for _, use := range c.Forbidden {
		uses = append(uses, fmt.Sprintf("%s:%d %s", use.File, use.Line, use.Name))
	}
	return text.List(uses)
}

// Complaints has a clause for each rule that is broken.
func (c Constructs) Complaints() (clauses []message.Message) {
	if len(c.Forbidden) > 0 {
		clauses = append(clauses, message.New("uses_forbidden", c.ForbiddenList()))
	}
	if len(c.Missing) > 0 {
		clauses = append(clauses, message.New("lacks_required", text.List(c.Missing)))
	}
	return clauses
}
