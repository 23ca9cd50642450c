package language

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
		l = l.WithNeeds(b.Suite.Framework.Needs)
	}
	if len(b.Flags[l.ID]) == 0 && b.Project == nil {
		return l
	}
	adapted := l.clone()
	adapted.Flags = slices.Concat(l.Flags, b.Flags[l.ID])
	if b.Project != nil {
		adapted.Tools = append(adapted.Tools, b.Project.Tools()...)
	}
	return adapted
}

// Complete adds to a source all that the problem says of building it: the staff's files, and the settings.
func (l Loader) Complete(source Source) Source {
	building := l.Building
	if source.SkipsProject {
		building.Project = nil
	}
	id := source.Language.ID
	source = source.With(l.Supplied[id])
	source.Language = building.Adapt(source.Language)
	source.Entry = building.Entry[id]
	source.Habits = building.Habits
	source.Project = building.Project
	source.Suite = building.Suite
	source.Jars = filter(building.Jars, func(jar File) bool { return Need{Name: jar.Name}.IsFor(source.Language) })
	return source
}

// HasOwnStart reports whether the problem decides where a program in a language starts, whatever a student hands in.
func (l Loader) HasOwnStart(language *Language) bool {
	return l.Building.Project != nil || l.Building.Suite != nil || l.StaffStart(language) != ""
}

// StaffStart names the staff's file in which a program in a language starts, or is "" if a student's has the start.
func (l Loader) StaffStart(language *Language) string {
	entry := l.Building.Entry[language.ID]
	for _, file := range l.Supplied[language.ID] {
		if hasSameBase(entry, file.Name) || entry == "" && language.MayStart(file, nil) {
			return file.Name
		}
	}
	return ""
}

// IsEntry reports whether a file has the name that the problem gives to the start, in any folder.
func (l Loader) IsEntry(language *Language, name string) bool {
	return hasSameBase(l.Building.Entry[language.ID], name)
}

func hasSameBase(a, b string) bool { return strings.EqualFold(path.Base(a), path.Base(b)) }
