package valgrind

import (
	"cmp"
	"encoding/xml"
	"path"
	"regexp"
	"strconv"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/report/result"
)

// A Report is what valgrind wrote of one run.
type Report struct {
	// Errors come in the order in which they happened, so leaks are last.
	Errors []Error
	// Unreleased are the blocks and open files that the program still pointed to at its end.
	Unreleased []Error
	// Finished says that valgrind saw the program to its end.
	Finished bool
}

// An Error is one of a report's, in plain words.
type Error struct {
	Kind result.MemoryErrorKind
	Text message.Message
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
		Function string `xml:"fn"`
		Dir      string `xml:"dir"`
		File     string `xml:"file"`
		Line     int    `xml:"line"`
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
		found := Error{Kind: kind, Text: words, Stack: raw.stack()}
		switch {
		case raw.Kind != stillReachable && raw.Kind != possiblyLost:
			read.Errors = append(read.Errors, found)
		case !raw.passesThrough(keptByLibrary):
			read.Unreleased = append(read.Unreleased, found)
		}
	}
	return read
}

const (
	stillReachable = "Leak_StillReachable"
	possiblyLost   = "Leak_PossiblyLost"
)

var (
	// keptByLibrary matches the functions that allocate for the library's own use, which no program can free.
	keptByLibrary = regexp.MustCompile(`^(std::ios_base::sync_with_stdio|_dl_|__cxa_|__tz|strerror)|std::(locale|__numpunct|num_put|num_get|(basic_)?[io]stream)|::imbue|` +
		`^((__)?(set|new)locale|dlopen|get(pw|gr)(nam|uid|gid|ent)(_r)?|_IO_w?file_doallocate|pthread_create)($|@)`)
	opensFile = regexp.MustCompile(`^(__fopen_internal|(_IO_new_)?fd?open(64)?)($|@)`)
)

func (e xmlError) passesThrough(functions *regexp.Regexp) bool {
	for _, stack := range e.Stacks {
		for _, frame := range stack.Frames {
			if functions.MatchString(frame.Function) {
				return true
			}
		}
	}
	return false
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

func (e xmlError) describe() (result.MemoryErrorKind, message.Message) {
	address := cmp.Or(e.AuxWhat...)
	switch e.Kind {
	case "Leak_DefinitelyLost", stillReachable, possiblyLost:
		if e.passesThrough(opensFile) {
			return result.Leak, message.New("never_closed")
		}
		return result.Leak, message.New("never_freed", message.Count(strconv.Itoa(e.LeakedBytes), "byte"))
	case "UninitCondition", "UninitValue":
		return result.Uninitialised, message.New("uses_unset_value")
	case "InvalidRead":
		return describeAccess(message.New("reads"), address)
	case "InvalidWrite":
		return describeAccess(message.New("writes"), address)
	case "InvalidJump":
		return result.BadAccess, message.New("bad_jump")
	case "MismatchedFree":
		return result.MismatchedFree, message.New("mixes_up_free")
	case "InvalidFree":
		if insideFreed.MatchString(address) {
			return result.DoubleFree, message.New("frees_twice")
		}
		return result.BadFree, message.New("frees_bad_address")
	case "SyscallParam":
		if strings.Contains(e.What, "uninitialised") {
			return result.Uninitialised, message.New("passes_unset_value")
		}
		return describeAccess(message.New("has_system_use"), address)
	case "Overlap":
		return result.BadArgument, message.New("copies_overlap")
	default:
		return result.BadArgument, message.New("bad_size_or_alignment")
	}
}

var (
	insideFreed = regexp.MustCompile(`inside a block of size [\d,]+ free'd`)
	besideBlock = regexp.MustCompile(`bytes (after|before) a block of size ([\d,]+) (?:alloc|free)'d`)
	nearNull    = regexp.MustCompile(`^Address 0x[0-9a-fA-F]{1,3} `)
)

func describeAccess(verb message.Message, address string) (result.MemoryErrorKind, message.Message) {
	beside := besideBlock.FindStringSubmatch(address)
	switch {
	case insideFreed.MatchString(address):
		return result.UseAfterFree, message.New("access_freed", verb)
	case beside != nil && beside[1] == "after":
		return result.OutOfBounds, message.New("access_after_block", verb, beside[2])
	case beside != nil:
		return result.OutOfBounds, message.New("access_before_block", verb, beside[2])
	case nearNull.MatchString(address):
		return result.NullPointer, message.New("access_null", verb)
	default:
		return result.BadAccess, message.New("access_foreign", verb)
	}
}
