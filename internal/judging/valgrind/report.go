package valgrind

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"path"
	"regexp"
	"strings"

	"gavel/internal/base/text"
	"gavel/internal/report/result"
)

// A Report is what valgrind wrote of one run.
type Report struct {
	// Errors come in the order in which they happened, so leaks are last.
	Errors []Error
	// Finished says that valgrind saw the program to its end.
	Finished bool
}

// An Error is one of a report's, in plain words.
type Error struct {
	Kind result.MemoryErrorKind
	Text string
	// Stack lists the calls that have a line, innermost first.
	Stack []Frame
}

// A Frame is a line of a source, by the path that its compiler saw.
type Frame struct {
	Path string
	Line int
}

// xmlError follows docs/internals/xml-output-protocol4.txt in valgrind's source.
type xmlError struct {
	Kind        string     `xml:"kind"`
	What        string     `xml:"what"`
	LeakedBytes int        `xml:"xwhat>leakedbytes"`
	AuxWhat     []string   `xml:"auxwhat"`
	Stacks      []xmlStack `xml:"stack"`
}

type xmlStack struct {
	Frames []struct {
		Dir  string `xml:"dir"`
		File string `xml:"file"`
		Line int    `xml:"line"`
	} `xml:"frame"`
}

var errorElement = regexp.MustCompile(`(?s)<error>.*?</error>`)

// Read reads each error by itself, so that neither a report which is cut short nor text between errors hides one.
func Read(report string) Report {
	read := Report{Finished: strings.Contains(report, "<state>FINISHED</state>")}
	for _, element := range errorElement.FindAllString(report, -1) {
		var raw xmlError
		if xml.Unmarshal([]byte(element), &raw) != nil {
			read.Finished = false
			continue
		}
		kind, words := raw.describe()
		read.Errors = append(read.Errors, Error{Kind: kind, Text: words, Stack: raw.stack()})
	}
	return read
}

// stack is where the error happened. The later stacks say where its block was freed or allocated.
func (e xmlError) stack() (frames []Frame) {
	if len(e.Stacks) == 0 {
		return nil
	}
	for _, frame := range e.Stacks[0].Frames {
		if frame.File != "" {
			frames = append(frames, Frame{Path: path.Join(frame.Dir, frame.File), Line: frame.Line})
		}
	}
	return frames
}

func (e xmlError) describe() (result.MemoryErrorKind, string) {
	address := cmp.Or(e.AuxWhat...)
	switch e.Kind {
	case "Leak_DefinitelyLost":
		return result.Leak, fmt.Sprintf("memory from here is never freed (%s)", text.Count(e.LeakedBytes, "byte"))
	case "UninitCondition", "UninitValue":
		return result.Uninitialised, "uses a value that was never set"
	case "InvalidRead":
		return describeAccess("reads", address)
	case "InvalidWrite":
		return describeAccess("writes", address)
	case "InvalidJump":
		return result.BadAccess, "calls or returns to an address that holds no code"
	case "MismatchedFree":
		return result.MismatchedFree, "mixes up free, delete and delete[]"
	case "InvalidFree":
		if insideFreed.MatchString(address) {
			return result.DoubleFree, "frees memory that was freed before"
		}
		return result.BadFree, "frees an address that is not the start of an allocated block"
	case "SyscallParam":
		if strings.Contains(e.What, "uninitialised") {
			return result.Uninitialised, "passes the system a value that was never set"
		}
		return describeAccess("has the system use", address)
	case "Overlap":
		return result.BadArgument, "copies between areas that overlap; use memmove"
	default:
		return result.BadArgument, "calls a memory function with a bad size or alignment"
	}
}

var (
	insideFreed = regexp.MustCompile(`inside a block of size [\d,]+ free'd`)
	besideBlock = regexp.MustCompile(`bytes (after|before) a block of size ([\d,]+) (?:alloc|free)'d`)
	nearNull    = regexp.MustCompile(`^Address 0x[0-9a-fA-F]{1,3} `)
)

func describeAccess(verb, address string) (result.MemoryErrorKind, string) {
	beside := besideBlock.FindStringSubmatch(address)
	switch {
	case insideFreed.MatchString(address):
		return result.UseAfterFree, verb + " memory that was freed"
	case beside != nil && beside[1] == "after":
		return result.OutOfBounds, fmt.Sprintf("%s past the end of a block of %s bytes", verb, beside[2])
	case beside != nil:
		return result.OutOfBounds, fmt.Sprintf("%s before the start of a block of %s bytes", verb, beside[2])
	case nearNull.MatchString(address):
		return result.NullPointer, verb + " through a null pointer"
	default:
		return result.BadAccess, verb + " memory that is not the program's to use"
	}
}
