package lang

import (
	"slices"

	"gavel/internal/base/pick"
	"gavel/internal/course/value"
)

// IsTest reports whether file i is a student's test of the program.
func (s Source) IsTest(i int) bool {
	file := s.Files[i]
	if file.Supplied || !s.Language.IsSource(file.Name) || HasSameBase(s.Entry, file.Name) {
		return false
	}
	return IsTest(file, func() []string { return s.stemsUsedBy(file) })
}

// stemsUsedBy lists the stems of the other files that one refers to.
func (s Source) stemsUsedBy(file File) (stems []string) {
	references := s.Language.References(file)
	for _, other := range s.Files {
		if other.Name != file.Name && references[Stem(other.Name)] {
			stems = append(stems, Stem(other.Name))
		}
	}
	return stems
}

// withoutTests leaves out a student's tests, unless the program uses them or has no start without them.
func (s Source) withoutTests(function *value.Signature) Source {
	if len(s.Files) == 1 {
		return s
	}
	var tests, rest []File
	for i, file := range s.Files {
		if s.IsTest(i) {
			tests = append(tests, file)
		} else {
			rest = append(rest, file)
		}
	}
	mayStart := func(f File) bool { return s.Language.MayStart(f, function) }
	isOwn := func(f File) bool { return !f.Supplied }
	if tests == nil || !slices.ContainsFunc(rest, mayStart) || !slices.ContainsFunc(rest, isOwn) {
		return s
	}
	// The list grows on the way, since a file that is kept may use another.
	for i := 0; i < len(rest); i++ {
		references := s.Language.References(rest[i])
		for _, test := range tests {
			if references[ModuleName(test.Name)] && !HasFile(rest, test.Name) {
				rest = append(rest, test)
			}
		}
	}
	s.Files = pick.Filter(s.Files, func(f File) bool { return HasFile(rest, f.Name) })
	return s
}
