// Package lang describes programming languages as data, and arranges a source and its driver for a toolchain.
// What depends on a language's syntax is a Dialect, in a package of its own below this one.
package lang

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/message"
	"gavel/internal/base/text"
	"gavel/internal/base/unit"
)

// ID is a language's key in languages.yaml or gavel.yaml.
type ID string

// Language is one entry of languages.yaml, with a course's changes. It is plain data.
type Language struct {
	ID   ID
	Name string
	// Extensions mark sources, and Includes the files that sources may refer to.
	Extensions, Includes []string
	// Dialect names the built-in rules for arranging sources and writing drivers, if any.
	Dialect DialectName
	// Entry is a regular expression that finds the file where a program starts.
	Entry string
	// Imports is one for the code that names another of the program's files, where that is no usual import.
	Imports string `json:",omitempty"`
	// Files maps the names of files that the commands need in SupportDir to their text.
	Files map[string]string `json:",omitempty"`
	// Tools lists the programs that the commands need. The first one's version is reported.
	Tools []Tool
	// MinVersion applies to the first tool.
	MinVersion MinVersion `json:",omitempty"`
	Standard   string
	Flags      Command
	Compile    []Command
	// Keep names the files and folders of a build that the program needs; by default, all.
	Keep []string
	Run  Command
	Env  map[string]string
	// Overhead is added to the memory limit, for the runtime's own use.
	Overhead unit.Bytes
	// AllowanceOf is the language whose allowance applies when this one has none.
	AllowanceOf ID
	// Processes lets programs start other processes.
	Processes bool
	// OutOfMemory lists what the runtime prints when it dies for lack of memory.
	OutOfMemory []string
	// Crash is a regular expression for the runtime's report of an uncaught error.
	Crash string
	// A program may catch an error and print the same report. These tell one that really ended by it:
	// UncaughtReport, if set, is a stricter expression than Crash, and UncaughtStatus, if not 0, is the exit status.
	UncaughtReport string
	UncaughtStatus int
	// ThreadCrash is one for its report of a thread that died while the program went on.
	ThreadCrash string
	// Errors maps what a crash prints to plain words for it.
	Errors map[string]string
	// Debug says how to find where a program crashed.
	Debug Debug
	// Starter is a program that does nothing, and succeeds.
	Starter string
}

// Debug describes a language's reports of crashes.
type Debug struct {
	// Flags and Env, if set, make a build that reports a crash where the usual one does not.
	Flags Command
	Env   map[string]string
	// Report is a regular expression for the start of that report; by default, Crash.
	Report string
	// Errors are as the language's own, for that build.
	Errors map[string]string
	// Outermost says that a trace starts with the outermost call.
	Outermost bool
}

// Tool says how to find one program of a toolchain.
type Tool struct {
	// Name is the placeholder that stands for the program in commands.
	Name string
	// Find lists the names or paths to look for, best first.
	Find []string
	// Install is the package that holds the program.
	Install string
	// Locate, if set, are the arguments that make the program say where it
	// really lies. Each named group of LocatePattern is a path that it needs.
	Locate        []string
	LocatePattern string
	// Marker is a file that the tool's home folder must hold.
	Marker string
	// Version are the arguments that print the version, unless VersionFile, in the home folder, holds it.
	Version     []string
	VersionFile string
	// Paths are patterns for further folders that the tool needs.
	Paths []string
	// IsScript says that the tool may be one that pip or npm has installed, which needs its interpreter.
	IsScript bool `json:",omitempty"`
	// Needs are the libraries that a problem wants the tool to have.
	Needs []Need `json:",omitempty"`
}

// Set is the languages of a course or problem, in order of preference.
type Set []*Language

// IDs lists the set's ids.
func (s Set) IDs() []ID {
	ids := make([]ID, len(s))
	for i, l := range s {
		ids[i] = l.ID
	}
	return ids
}

// Lookup finds a language by its id, in any letter case.
func (s Set) Lookup(name string) (*Language, error) {
	if l := s.find(name); l != nil {
		return l, nil
	}
	if l := Optional().find(name); l != nil {
		return nil, fmt.Errorf("unknown language %q; %s", name, l.HowToAdd())
	}
	return nil, fmt.Errorf("unknown language %q; %s", name, text.Suggest(ID(name), s.IDs()))
}

func (s Set) find(name string) *Language {
	lower := strings.ToLower(name)
	if i := slices.Index(s.IDs(), ID(lower)); i >= 0 {
		return s[i]
	}
	for _, d := range dialects {
		if i := slices.Index(s.IDs(), d.Describe().Aliases[lower]); i >= 0 {
			return s[i]
		}
	}
	return nil
}

// ForFile finds the first language whose sources are named like name, or nil.
func (s Set) ForFile(name string) *Language {
	for _, l := range s {
		if l.IsSource(name) {
			return l
		}
	}
	return nil
}

// Extension is a file's extension in lower case. Notepad's added .txt is passed over.
func Extension(name string) string {
	return path.Ext(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), ".txt"))
}

// IsSource reports whether a file is named like a source in the language.
func (l *Language) IsSource(name string) bool {
	return slices.Contains(l.Extensions, Extension(name)) || l.Traits().HasNotebooks && IsNotebook(name)
}

// IsInclude reports whether a file is named like a header in the language.
func (l *Language) IsInclude(name string) bool { return slices.Contains(l.Includes, Extension(name)) }

// RanOutOfMemory recognises the runtime's own out-of-memory error in standard error.
func (l *Language) RanOutOfMemory(stderr string) bool {
	return slices.ContainsFunc(l.OutOfMemory, func(sign string) bool { return strings.Contains(stderr, sign) })
}

// Crashed recognises the runtime's report of an uncaught error in standard error.
func (l *Language) Crashed(stderr string) bool {
	return l.Crash != "" && Matches(l.Crash, stderr)
}

// EndedUncaught reports whether an error ended a program, and was not only printed by it.
func (l *Language) EndedUncaught(status int, stderr string) bool {
	pattern := cmp.Or(l.UncaughtReport, l.Crash)
	return pattern != "" && cmp.Or(l.UncaughtStatus, status) == status && regexp.MustCompile(pattern).MatchString(stderr)
}

// NameError puts the last error that stderr shows in plain words. It is zero if there is none.
// The words come from the language's entry, never from the program.
func (l *Language) NameError(stderr string) message.Message { return LastErrorIn(l.Errors, stderr) }

// LastErrorIn gives the words for the sign that comes last in stderr. They may be a code, or a name and a code.
func LastErrorIn(words map[string]string, stderr string) message.Message {
	var best string
	bestEnd := 0
	for sign := range words {
		at := strings.LastIndex(stderr, sign)
		if at < 0 {
			continue
		}
		// Of two signs that end together, the longer says more.
		end := at + len(sign)
		if end > bestEnd || (end == bestEnd && len(sign) > len(best)) {
			best, bestEnd = sign, end
		}
	}
	if name, code, _ := strings.Cut(words[best], ": "); message.New(code).Code != "" {
		return message.New("labelled", message.New(name), message.New(code))
	}
	return message.New(words[best])
}

// DeadThread is stderr from the first report of a thread that died, or "" if there is none.
func (l *Language) DeadThread(stderr string) string {
	if l.ThreadCrash == "" || stderr == "" {
		return ""
	}
	at := regexp.MustCompile(l.ThreadCrash).FindStringIndex(stderr)
	if at == nil {
		return ""
	}
	return stderr[at[0]:]
}

// FirstLine is a text up to its first line end.
func FirstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}
