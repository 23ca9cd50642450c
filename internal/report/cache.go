package report

import (
	"io"

	"gavel/internal/cache"
	"gavel/internal/result"
	"gavel/internal/unit"
)

// CacheJSON writes what the cache holds.
func CacheJSON(w io.Writer, store *cache.Cache) error {
	usage, total := store.Usage()
	return writeJSON(w, struct {
		Schema int           `json:"schema"`
		Dir    string        `json:"dir"`
		Size   unit.Bytes    `json:"bytes"`
		Cap    unit.Bytes    `json:"cap_bytes"`
		Kinds  []cache.Usage `json:"kinds"`
	}{schema, store.Dir(), total, store.Cap(), usage})
}

// Cache prints what the cache holds.
func (t *Terminal) Cache(store *cache.Cache) {
	usage, total := store.Usage()
	var rows [][]cell
	for _, u := range usage {
		rows = append(rows, []cell{{text: string(u.Kind)}, textCell("%d", u.Entries), memoryCell(new(result.InKiB(u.Size)))})
	}
	t.prose(faint, "Cache: %s", store.Dir())
	t.table([]column{{title: "Kind"}, {title: "Entries", number: true}, {title: "Size", number: true}}, rows)
	t.prose(plain, "%s of at most %s", memoryCell(new(result.InKiB(total))).text, store.Cap())
}
