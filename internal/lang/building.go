package lang

import (
	"path"
	"slices"
	"strings"
)

// Building is what a problem says of how its submissions are built. The zero value leaves all to the language.
type Building struct {
	// Entry names the file where a program starts.
	Entry map[ID]string `json:",omitempty"`
	// Flags are added to the language's own.
	Flags   map[ID]Command `json:",omitempty"`
	Habits  Habits         `json:",omitempty"`
	Project *Project       `json:",omitempty"`
	Suite   *Suite         `json:",omitempty"`
	// Needs are the installed libraries that programs use, and Jars those that lie beside the manifest.
	Needs []Need `json:",omitempty"`
	Jars  []File `json:",omitempty"`
}

// IsPlain reports whether the problem says nothing.
func (b Building) IsPlain() bool {
	hasLibraries := b.Needs != nil || b.Jars != nil
	return !hasLibraries && b.Suite == nil && len(b.Entry) == 0 && len(b.Flags) == 0 && b.Habits == "" && b.Project == nil
}

// Adapt is a language with the problem's flags, and with the tools that its build needs.
func (b Building) Adapt(l *Language) *Language {
	l = l.WithNeeds(b.Needs)
	if b.Suite != nil {
		l = b.Suite.Framework.Adapt(l)
	}
	if len(b.Flags[l.ID]) == 0 && b.Project == nil {
		return l
	}
	adapted := l.Clone()
	adapted.Flags = slices.Concat(l.Flags, b.Flags[l.ID])
	if b.Project != nil {
		adapted.Tools = append(adapted.Tools, b.Project.Tools()...)
	}
	return adapted
}

// HasSameBase reports whether two paths end in the same name, in any letter case.
func HasSameBase(a, b string) bool { return strings.EqualFold(path.Base(a), path.Base(b)) }
