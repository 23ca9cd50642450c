package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A CompilerCache is a file that makes a compiler faster, and changes nothing that it
// makes: a precompiled header, or a JVM's archive of the compiler's own classes.
// It is built once, from a source of gavel's own.
type CompilerCache struct {
	Source Source
	// MakeEnv is added to the environment of that build, which leaves the file Made.
	MakeEnv []string
	Made    string
	// Staged is the file's path in a program's folder.
	Staged string
	// Use holds variables for the compiler, with {lib} for the folder of support files.
	Use []string
	// After is how many builds go without it, so that a single one does not pay for it.
	After int
}

// CompilerCache is the one that suits a unit, or nil.
func (u *Unit) CompilerCache(l *Language, chain *Toolchain) *CompilerCache {
	if u.Layout.Project != nil || u.Layout.WindowsHeaders || u.Layout.HeaderDirs != nil {
		return nil
	}
	switch l.Dialect {
	case CPP:
		if !u.canPrecompileHeader(l, chain) {
			return nil
		}
		return precompiledHeader(l)
	case Java, Kotlin:
		return classArchive(l)
	default:
		return nil
	}
}

func (u *Unit) canPrecompileHeader(l *Language, chain *Toolchain) bool {
	if chain.compiler() == "clang" {
		return false // Clang uses no header that it was not told to.
	}
	words := append(slices.Concat(l.Compile...), l.Flags...)
	return u.startsWithAllHeaders() && !slices.ContainsFunc(words, changesHeaders.MatchString)
}

// precompiledHeader precompiles <bits/stdc++.h>.
func precompiledHeader(l *Language) *CompilerCache {
	own := l.clone()
	// GCC need not collect garbage on the way, since it writes only what is live.
	own.Flags = slices.Concat(l.Flags, Command{"--param", "ggc-min-heapsize=786432", "-x", "c++-header"})
	own.Keep = []string{"main"}
	return &CompilerCache{
		Source: oneFileSource(own, "#include <bits/stdc++.h>\n"),
		Made:   "main",
		Staged: path.Join(SupportDir, "primed/bits/stdc++.h.gch"),
		Use: []string{
			"CPLUS_INCLUDE_PATH={lib}/primed",
			// With the header's work gone, page faults are a seventh of what is left.
			"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216",
		},
		After: 1,
	}
}

// classArchive archives the classes that a compiler on the JVM loads.
func classArchive(l *Language) *CompilerCache {
	const archive = "compiler.jsa"
	own := l.clone()
	own.Keep = []string{archive}
	return &CompilerCache{
		Source:  oneFileSource(own, l.Starter),
		MakeEnv: []string{"JAVA_TOOL_OPTIONS=-XX:ArchiveClassesAtExit=" + archive},
		Made:    archive,
		Staged:  path.Join(SupportDir, archive),
		Use:     []string{"JAVA_TOOL_OPTIONS=-XX:SharedArchiveFile={lib}/" + archive},
		After:   3,
	}
}

func oneFileSource(l *Language, text string) Source {
	file := File{Name: "primer" + l.Extensions[0], Text: text}
	return Source{Language: l, Files: []File{file}}
}

var (
	// allHeadersFirst matches a file in which only comments come before the header.
	// A backslash could join a line to one.
	allHeadersFirst = regexp.MustCompile(`\A(?:\s|//[^\n\\?]*\n|/\*[^*\\?]*(?:\*+[^*/\\?][^*\\?]*)*\*+/)*` +
		`#[ \t]*include[ \t]*<bits/stdc\+\+\.h>`)
	changesHeaders = regexp.MustCompile(`^-(I|include|imacros|isystem|iquote|nostdinc)`)
)

// startsWithAllHeaders reports whether <bits/stdc++.h> is included, and only ever as the first
// thing in a source. A macro or a pragma before it could change what it means.
func (u *Unit) startsWithAllHeaders() bool {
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
