package suite

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gavel/internal/base/text"
	"gavel/internal/course/stored"
	"gavel/internal/judging/program"
	"gavel/internal/lang"
)

// mostParts bounds how deep a test's case lies.
const mostParts = 6

var (
	// betweenParts matches what frameworks put between a file, a class, a test and its parameters.
	betweenParts = regexp.MustCompile(`\.py(::|$)|::|[.#$/\[]`)
	notInName    = regexp.MustCompile(`[^\pL\pN_+*?-]+`)
)

// spellAsCase turns a framework's name for a test, or a pattern for some, into a path that any system can store.
func (k Kind) spellAsCase(id string) string {
	parts := []string{id}
	switch f := k.listing.Tests.Framework; {
	case f.Separator != "":
		parts = strings.SplitN(strings.ReplaceAll(id, "/", f.Separator), f.Separator, mostParts)
	case f.ID != "catch2" && f.Format != lang.TAP:
		parts = betweenParts.Split(strings.TrimPrefix(id, "r#"), mostParts)
	}
	for i, part := range parts {
		const longest = 60
		letters := []rune(notInName.ReplaceAllString(strings.TrimRight(norm.NFC.String(part), "])"), "_"))
		parts[i] = string(letters[:min(len(letters), longest)])
	}
	return path.Join(parts...)
}

// Patterns implements kind.Lister. They match from any part of a name on, so test_push chooses test_stack/test_push.
func (k Kind) Patterns(pattern string) (all []string) {
	spelt := k.spellAsCase(strings.TrimPrefix(pattern, k.listing.Tests.Folder+"/"))
	for depth := range mostParts {
		all = append(all, strings.Repeat("*/", depth)+spelt)
	}
	return all
}

// CaseNames implements kind.Lister.
func (k Kind) CaseNames(tests []program.Test) []string {
	names := make([]string, len(tests))
	// Some file systems do not tell letter cases apart.
	uses := map[string]int{}
	for i, test := range tests {
		names[i] = strings.NewReplacer("*", "_", "?", "_").Replace(k.spellAsCase(test.ID))
		uses[strings.ToLower(names[i])]++
	}
	for i, name := range names {
		if uses[strings.ToLower(name)] > 1 || name == "" || slices.ContainsFunc(strings.Split(name, "/"), text.IsClutter) {
			names[i] = withoutClutter(name) + "-" + string(stored.TestKey(tests[i].ID, tests[i].File)[:6])
		}
	}
	return names
}

// withoutClutter changes the parts of a name that a listing of the cases would pass over.
func withoutClutter(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if part == "" || text.IsClutter(part) {
			parts[i] = "test_" + part
		}
	}
	return path.Join(parts...)
}
