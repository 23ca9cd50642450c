package result

import (
	"gavel/internal/base/unit"
)

// CacheUsage is what the cache holds.
type CacheUsage struct {
	Dir   string           `json:"dir"`
	Size  unit.Bytes       `json:"bytes"`
	Cap   unit.Bytes       `json:"cap_bytes"`
	Kinds []CacheKindUsage `json:"kinds"`
}

// CacheKindUsage is how much the cache holds of one kind.
type CacheKindUsage struct {
	Kind    string     `json:"kind"`
	Entries int        `json:"entries"`
	Size    unit.Bytes `json:"bytes"`
}
