package language

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"gavel/internal/text"
	"gavel/internal/value"
)

// filesMatching lists the source files whose code matches pattern.
func (s Source) filesMatching(pattern string) []int {
	if pattern == "" {
		return nil
	}
	sign := regexp.MustCompile(pattern)
	var found []int
	for i, file := range s.Files {
		if s.Language.isSource(file.Name) && sign.MatchString(s.Language.code(file.Text)) {
			found = append(found, i)
		}
	}
	return found
}

func stem(name string) string {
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
		pattern = strings.ReplaceAll(dialects[s.Language.Dialect].defines, "NAME", function.Name)
		usualNames = []string{"solution"}
	}
	matching := s.filesMatching(pattern)
	candidates := matching
	isScript := s.Language.Dialect == Python || s.Language.Dialect == JavaScript
	if len(matching) == 0 || (function == nil && isScript) {
		// Any script can be run, and a module may have a guard for its own tests.
		candidates = s.filesMatching("^")
	}
	candidates = prefer(candidates, func(i int) bool {
		return slices.Contains(usualNames, strings.ToLower(stem(s.Files[i].Name)))
	})
	candidates = prefer(candidates, func(i int) bool { return !s.imported(i) && s.Files[i].hasText() })
	candidates = prefer(candidates, func(i int) bool { return slices.Contains(matching, i) })
	candidates = prefer(candidates, func(i int) bool { return !s.Files[i].Supplied })
	candidates = prefer(candidates, func(i int) bool { return s.Language.MayStart(s.Files[i], function) })
	if len(candidates) > 1 {
		var names []string
		for _, i := range candidates {
			names = append(names, s.Files[i].Name)
		}
		return 0, nil, unusable("it is not clear which file is the program: %s; keep one, or name it %s%s",
			text.List(names), usualNames[0], s.Language.Extensions[0])
	}
	entry = candidates[0]
	rivals = filter(matching, func(i int) bool { return i != entry })
	return entry, rivals, nil
}

// prefer keeps the candidates that are preferred, or all of them if none is.
func prefer(candidates []int, preferred func(int) bool) []int {
	if kept := filter(candidates, preferred); len(kept) > 0 {
		return kept
	}
	return candidates
}

// filter is a copy of items with only those to keep.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// imported reports whether another file seems to import or include file i.
func (s Source) imported(i int) bool {
	module := stem(s.Files[i].Name)
	mention := regexp.MustCompile(`(?m)\b(import|from|require\w*|mod|use|include)\b.*[^\pL\pN_]` +
		regexp.QuoteMeta(module) + `([^\pL\pN_]|$)`)
	for j, file := range s.Files {
		if j != i && strings.Contains(file.Text, module) && mention.MatchString(file.Text) {
			return true
		}
	}
	return false
}
