package result

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"gavel/internal/base/text"
)

// Workers counts the results that each other machine gave.
func (c *Class) Workers() (counts []string) {
	judged := map[string]int{}
	for _, r := range c.Results {
		if r.Worker != "" {
			judged[r.Worker]++
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(judged), text.CompareNatural) {
		counts = append(counts, fmt.Sprintf("%s: %d", name, judged[name]))
	}
	return counts
}

// Differences says where the workers' toolchains or sandboxes were not the same.
func (c *Class) Differences() (warnings []string) {
	type use struct{ what, kind string }
	users, kinds := map[use]map[string]bool{}, map[string][]string{}
	for _, r := range c.Results {
		if r.Worker == "" || r.Toolchain == "" {
			continue
		}
		for _, u := range []use{{r.Language + " toolchains", r.Toolchain}, {"sandboxes", r.Sandbox}} {
			if users[u] == nil {
				users[u] = map[string]bool{}
				kinds[u.what] = append(kinds[u.what], u.kind)
			}
			users[u][cmp.Or(r.SettledOn, r.Worker)] = true
		}
	}
	for _, what := range slices.Sorted(maps.Keys(kinds)) {
		if len(kinds[what]) == 1 {
			continue
		}
		warning := "The machines' " + what + " differ"
		for _, kind := range slices.Sorted(slices.Values(kinds[what])) {
			warning += fmt.Sprintf("; %s on %s", kind, text.List(slices.SortedFunc(maps.Keys(users[use{what, kind}]), text.CompareNatural)))
		}
		warnings = append(warnings, warning)
	}
	return warnings
}
