package report

import (
	"io"

	"gavel/internal/report/result"
)

// CacheJSON writes what the cache holds.
func CacheJSON(w io.Writer, usage result.CacheUsage) error {
	return writeJSON(w, struct {
		Schema int `json:"schema"`
		result.CacheUsage
	}{Schema: schema, CacheUsage: usage})
}

// Cache prints what the cache holds.
func (t *Terminal) Cache(usage result.CacheUsage) {
	columns := []column{
		{title: "Kind"},
		{title: "Entries", number: true},
		{title: "Size", number: true},
	}
	var rows [][]cell
	for _, kind := range usage.Kinds {
		size := result.InKiB(kind.Size)
		rows = append(rows, []cell{{text: kind.Kind}, textCell("%d", kind.Entries), memoryCell(&size)})
	}
	total := result.InKiB(usage.Size)
	t.prose(faint, "Cache: %s", usage.Dir)
	t.table(columns, rows)
	t.prose(plain, "%s of at most %s", memoryCell(&total).text, usage.Cap)
}
