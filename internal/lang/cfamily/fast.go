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
	hasOtherHeaders := u.Layout.WindowsHeaders || u.Layout.HeaderDirs != nil ||
		slices.ContainsFunc(words, changesHeaders.MatchString)
	// Clang uses no header that it was not told to.
	if hasOtherHeaders || chain.Compiler() == "clang" || !startsWithAllHeaders(u) {
		return nil
	}
	return precompiledHeader(l)
}

// precompiledHeader precompiles <bits/stdc++.h>.
func precompiledHeader(l *lang.Language) *lang.CompilerCache {
	own := l.Clone()
	// GCC need not collect garbage on the way, since it writes only what is live.
	own.Flags = slices.Concat(l.Flags, lang.Command{"--param", "ggc-min-heapsize=786432", "-x", "c++-header"})
	own.Keep = []string{"main"}
	return &lang.CompilerCache{
		Source: lang.OneFileSource(own, "#include <bits/stdc++.h>\n"),
		Made:   "main",
		Staged: path.Join(lang.SupportDir, "primed/bits/stdc++.h.gch"),
		Use: []string{
			"CPLUS_INCLUDE_PATH={lib}/primed",
			// With the header's work gone, page faults are a seventh of what is left.
			"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216",
		},
		After: 1,
	}
}

// allHeadersFirst matches a file in which only comments come before the header.
// A backslash could join a line to one.
var allHeadersFirst = regexp.MustCompile(`\A(?:\s|//[^\n\\?]*\n|/\*[^*\\?]*(?:\*+[^*/\\?][^*\\?]*)*\*+/)*` +
	`#[ \t]*include[ \t]*<bits/stdc\+\+\.h>`)

var changesHeaders = regexp.MustCompile(`^-(I|include|imacros|isystem|iquote|nostdinc)`)

// startsWithAllHeaders reports whether <bits/stdc++.h> is included, and only ever as the first
// thing in a source. A macro or a pragma before it could change what it means.
func startsWithAllHeaders(u *lang.Unit) bool {
	found := false
	for name := range u.Names {
		text := u.Files[name]
		mentions := strings.Count(text, "stdc++")
		if mentions == 0 {
			continue
		}
		if mentions > 1 || !slices.Contains(u.Layout.Sources, name) || !allHeadersFirst.MatchString(text) {
			return false
		}
		found = true
	}
	return found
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
	return &lang.WarmServer{Source: l.SupportSource("gavel-warm.cpp", library), Forks: true}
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
