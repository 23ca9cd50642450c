package lang

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gavel/internal/base/unit"
	"gavel/internal/course/document"
)

//go:embed optional
var optionalFiles embed.FS

// Optional is the set of languages that gavel describes, and that a course has only once gavel.yaml names them.
// Until then their files are not code, and no export installs their toolchains.
var Optional = sync.OnceValue(func() (set Set) {
	entries, _ := optionalFiles.ReadDir("optional") // The files are embedded, so an error is a bug.
	for _, entry := range entries {
		data, _ := optionalFiles.ReadFile("optional/" + entry.Name())
		root, err := document.Parse(entry.Name(), data, unit.MiB)
		if err == nil {
			set, err = set.with(root, nil)
		}
		if err != nil {
			panic(err)
		}
	}
	return set
})

// isWholeEntry reports an entry that has all that a new language needs. It takes nothing from an optional one.
func isWholeEntry(entry document.Node) bool {
	pairs, _ := entry.Pairs() // Reading the entry reports a mistake.
	has := func(key string) bool {
		return slices.ContainsFunc(pairs, func(p document.Pair) bool { return strings.EqualFold(p.Name, key) })
	}
	return has("extensions") && has("run")
}

// HowToAdd tells the staff how a course gets an optional language.
func (l *Language) HowToAdd() string {
	return fmt.Sprintf("to judge %s, add `%s: {}` under languages in gavel.yaml", l.Name, l.ID)
}
