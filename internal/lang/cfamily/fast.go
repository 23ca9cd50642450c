package cfamily

import (
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"gavel/internal/lang"
)

// builtProgram is the file that the compiler is told to write.
const builtProgram = "main"

func (cpp) CompilerCache(u *lang.Unit, l *lang.Language, chain *lang.Toolchain) *lang.CompilerCache {
	words := append(slices.Concat(l.Compile...), l.Flags...)
	hasOtherHeaders := u.Layout.WindowsHeaders || u.Layout.HeaderDirs != nil || u.Layout.Libraries != nil ||
		slices.ContainsFunc(words, changesHeaders.MatchString)
	// Clang uses no header that it was not told to.
	if hasOtherHeaders || chain.Compiler() == "clang" {
		return nil
	}
	header := headerToPrecompile(u)
	if header == "" {
		return nil
	}
	return precompiledHeader(l, header)
}

// precompiledHeader precompiles a standard header, and has the compiler read it before the source.
func precompiledHeader(l *lang.Language, header string) *lang.CompilerCache {
	own := l.Clone()
	// GCC need not collect garbage on the way, since it writes only what is live.
	own.Flags = slices.Concat(l.Flags, lang.Command{"--param", "ggc-min-heapsize=786432", "-x", "c++-header"})
	own.Keep = []string{"main"}
	return &lang.CompilerCache{
		Source: lang.OneFileSource(own, "#include <"+header+">\n"),
		Made:   "main",
		Staged: path.Join(lang.SupportDir, "gavel-primed.h.gch"),
		Flags:  []string{"-include", "{lib}/gavel-primed.h"},
		// With the header's work gone, page faults are a seventh of what is left.
		Use: []string{"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216"},
	}
}

// leadingHeader matches a header with only comments before it. A backslash could join a line to one.
// It takes the C++ library's own headers, which have no extension, and C's.
var leadingHeader = regexp.MustCompile(`\A(?:\s|//[^\n\\?]*\n|/\*[^*\\?]*(?:\*+[^*/\\?][^*\\?]*)*\*+/)*` +
	`#[ \t]*include[ \t]*<(bits/stdc\+\+\.h|[a-z_]+|(?:stdio|stdlib|string|math|limits|ctype|assert|stdint)\.h)>` +
	`[ \t]*(?://[^\n\\?]*)?\r?(?:\n|\z)`)

var changesHeaders = regexp.MustCompile(`^-(I|include|imacros|isystem|iquote|nostdinc)`)

// headerToPrecompile picks a costly one of the standard headers that every source starts with, or is "".
// Their order means nothing, but a macro or a pragma before one could change it.
func headerToPrecompile(u *lang.Unit) string {
	for _, header := range []string{"bits/stdc++.h", "iostream"} {
		lacksIt := func(name string) bool { return !slices.Contains(leadingHeaders(u.Files[name]), header) }
		if len(u.Layout.Sources) > 0 && !slices.ContainsFunc(u.Layout.Sources, lacksIt) {
			return header
		}
	}
	return ""
}

func leadingHeaders(text string) (headers []string) {
	for {
		found := leadingHeader.FindStringSubmatch(text)
		if found == nil {
			return headers
		}
		headers, text = append(headers, found[1]), text[len(found[0]):]
	}
}

func hindersPreloading(flag string) bool {
	name := strings.TrimLeft(flag, "-")
	return strings.HasPrefix(name, "fsanitize") || strings.HasPrefix(name, "static")
}

// WarmServer is a library that is preloaded, since most of a short run goes to loading the standard one.
func (cpp) WarmServer(l *lang.Language) *lang.WarmServer {
	if runtime.GOOS != "linux" || slices.ContainsFunc(append(slices.Concat(l.Compile...), l.Flags...), hindersPreloading) {
		return nil
	}
	library := l.Clone()
	library.Flags = []string{"-O2", "-shared", "-fPIC"}
	return &lang.WarmServer{Source: l.SupportSource("gavel-warm.cpp", library), Forks: true, OnlySearches: true}
}

func (cpp) WarmCommand(c lang.Context, _ lang.Source, pipe string) (command, env []string) {
	command = c.RunCommand()
	library := path.Join(c.Dir, lang.WarmDir, builtProgram)
	// The loader splits LD_PRELOAD at these characters.
	if command[0] != path.Join(c.Dir, lang.BuiltDir, builtProgram) || strings.ContainsAny(library, " :") {
		return nil, nil
	}
	return command, []string{"LD_PRELOAD=" + library, "GAVEL_WARM=" + pipe}
}
