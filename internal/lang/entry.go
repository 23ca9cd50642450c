package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/base/pick"
	"gavel/internal/base/text"
	"gavel/internal/course/value"
)

// filesMatching lists the source files whose code matches pattern.
func (s Source) filesMatching(pattern string) []int {
	if pattern == "" {
		return nil
	}
	var found []int
	for i, file := range s.Files {
		if s.Language.IsSource(file.Name) && s.Language.codeMatches(pattern, file) {
			found = append(found, i)
		}
	}
	return found
}

// Stem is a file's name without its folder and its extension.
func Stem(name string) string {
	base := path.Base(name)
	if strings.EqualFold(path.Ext(base), ".txt") {
		base = base[:len(base)-len(".txt")]
	}
	return strings.TrimSuffix(base, path.Ext(base))
}

// findEntry picks the file where the program starts or that defines the
// function. Rivals are the other files that could have been it.
func (s Source) findEntry(function *value.Signature) (entry int, rivals []int, err error) {
	if len(s.Files) == 1 {
		return 0, nil, nil
	}
	pattern := s.Language.Entry
	usualNames := []string{"main", "__main__", "index"}
	if function != nil {
		pattern = s.Language.Definition(function)
		usualNames = []string{"solution"}
	}
	matching := s.filesMatching(pattern)
	candidates := matching
	isScript := s.Language.Traits().IsScript
	if len(matching) == 0 || (function == nil && isScript) {
		// Any script can be run, and a module may have a guard for its own tests.
		candidates = s.filesMatching("^")
	}
	chosen, err := s.chosenStarts(function)
	if err != nil {
		return 0, nil, err
	}
	if chosen != nil {
		candidates = chosen
	}
	if len(candidates) == 0 {
		return 0, nil, NewUnusable("only_headers")
	}
	candidates = pick.Prefer(candidates, func(i int) bool {
		return slices.Contains(usualNames, strings.ToLower(Stem(s.Files[i].Name)))
	})
	candidates = pick.Prefer(candidates, func(i int) bool { return !s.imported(i) && s.Files[i].HasText() })
	candidates = pick.Prefer(candidates, func(i int) bool { return slices.Contains(matching, i) })
	candidates = pick.Prefer(candidates, func(i int) bool { return !s.Files[i].Supplied })
	candidates = pick.Prefer(candidates, func(i int) bool { return s.Language.MayStart(s.Files[i], function) })
	if len(candidates) > 1 {
		var names []string
		for _, i := range candidates {
			names = append(names, s.Files[i].Name)
		}
		return 0, nil, NewUnusable("entry_unclear",
			text.List(names), usualNames[0]+s.Language.Extensions[0])
	}
	entry = candidates[0]
	rivals = pick.Filter(matching, func(i int) bool { return i != entry })
	return entry, rivals, nil
}

// chosenStarts lists the files that the problem has the program start in, by its entry or by the staff's files.
func (s Source) chosenStarts(function *value.Signature) ([]int, error) {
	sources := s.filesMatching("^")
	isSupplied := func(i int) bool { return s.Files[i].Supplied }
	if s.Entry == "" {
		starts := pick.Filter(sources, func(i int) bool { return isSupplied(i) && s.Language.MayStart(s.Files[i], nil) })
		if function != nil || len(starts) == 0 {
			return nil, nil
		}
		return starts, nil
	}
	named := pick.Filter(sources, func(i int) bool { return HasSameBase(s.Files[i].Name, s.Entry) })
	if len(named) > 0 {
		named = pick.Prefer(named, isSupplied)
		return pick.Prefer(named, func(i int) bool { return s.Files[i].Name == s.Entry }), nil
	}
	// A lone file is the program under any name.
	if own := pick.Filter(sources, func(i int) bool { return !isSupplied(i) }); len(own) == 1 {
		return own, nil
	}
	return nil, NewUnusable("entry_missing", s.Entry)
}

// imported reports whether another file seems to import or include file i.
func (s Source) imported(i int) bool {
	module := Stem(s.Files[i].Name)
	mention := regexp.MustCompile(`(?m)\b(import|from|require\w*|mod|use|include)\b.*[^\pL\pN_]` +
		regexp.QuoteMeta(module) + `([^\pL\pN_]|$)`)
	for j, file := range s.Files {
		// A student's file has no say in which of the staff's is the start.
		isHeard := file.Supplied || !s.Files[i].Supplied
		switch {
		case j == i || !isHeard:
		case s.Language.Imports != "":
			if s.Language.References(file)[module] {
				return true
			}
		case strings.Contains(file.Text, module) && mention.MatchString(file.Text):
			return true
		}
	}
	return false
}

// IsMoreThanTests reports whether any source file is not a student's test.
func (s Source) IsMoreThanTests() bool {
	for i, file := range s.Files {
		if s.Language.IsSource(file.Name) && !s.IsTest(i) {
			return true
		}
	}
	return false
}

// HasEntryPoint reports whether any file has a main function, or what the language has in its place.
func (s Source) HasEntryPoint() bool { return len(s.filesMatching(s.Language.Entry)) > 0 }

// codeMatches keeps a script's strings for the language's entry pattern, which may look for "__main__".
func (l *Language) codeMatches(pattern string, file File) bool {
	if pattern == l.Entry && l.Traits().IsScript {
		return Matches(pattern, l.Read(file.Text).Uncommented)
	}
	return Matches(pattern, l.Bare(file.Text))
}
