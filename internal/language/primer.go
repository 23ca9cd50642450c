package language

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Primer is a file that makes a compiler faster, and changes nothing that it
// makes: a precompiled header, or a JVM's archive of the compiler's own classes.
// It is built once, from a source of gavel's own.
type Primer struct {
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

// Primer is the one that suits a unit, or nil.
func (u *Unit) Primer(l *Language, chain *Toolchain) *Primer {
	own := l.clone()
	source := func(text string) Source { return Source{own, []File{{Name: "primer" + l.Extensions[0], Text: text}}} }
	switch l.Dialect {
	case CPP:
		words := append(slices.Concat(l.Compile...), l.Flags...)
		// Clang uses no header that it was not told to.
		if strings.Contains(chain.Version, "clang") || !u.startsWithAllHeaders() || slices.ContainsFunc(words, changesHeaders.MatchString) {
			return nil
		}
		// GCC need not collect garbage on the way, since it writes only what is live.
		own.Flags, own.Keep = slices.Concat(l.Flags, Command{"--param", "ggc-min-heapsize=786432", "-x", "c++-header"}), []string{"main"}
		return &Primer{
			Source: source("#include <bits/stdc++.h>\n"), Made: "main", After: 1,
			Staged: path.Join(SupportDir, "primed/bits/stdc++.h.gch"),
			// With the header's work gone, page faults are a seventh of what is left.
			Use: []string{"CPLUS_INCLUDE_PATH={lib}/primed", "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216"},
		}
	case Java, Kotlin:
		const archive = "compiler.jsa"
		own.Keep = []string{archive}
		return &Primer{
			Source: source(l.Starter), MakeEnv: []string{"JAVA_TOOL_OPTIONS=-XX:ArchiveClassesAtExit=" + archive}, Made: archive, After: 3,
			Staged: path.Join(SupportDir, archive), Use: []string{"JAVA_TOOL_OPTIONS=-XX:SharedArchiveFile={lib}/" + archive},
		}
	default:
		return nil
	}
}

var (
	// allHeadersFirst matches a file in which only comments come before the header. A backslash could join a line to one.
	allHeadersFirst = regexp.MustCompile(`\A(?:\s|//[^\n\\?]*\n|/\*[^*\\?]*(?:\*+[^*/\\?][^*\\?]*)*\*+/)*#[ \t]*include[ \t]*<bits/stdc\+\+\.h>`)
	changesHeaders  = regexp.MustCompile(`^-(I|include|imacros|isystem|iquote|nostdinc)`)
)

// startsWithAllHeaders reports whether <bits/stdc++.h> is included, and only ever as the first
// thing in a source. A macro or a pragma before it could change what it means.
func (u *Unit) startsWithAllHeaders() (found bool) {
	for name := range u.Names {
		switch text := u.Files[name]; strings.Count(text, "stdc++") {
		case 0:
		case 1:
			if found = true; !slices.Contains(u.Layout.Sources, name) || !allHeadersFirst.MatchString(text) {
				return false
			}
		default:
			return false
		}
	}
	return found
}
