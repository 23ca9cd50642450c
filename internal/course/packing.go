package course

import (
	"gavel/internal/base/content"
	"gavel/internal/base/unit"
)

// Test files of GzipFrom or more are stored compressed, with GzipSuffix after their names.
const (
	GzipFrom   = 64 * unit.KiB
	GzipSuffix = ".gz"
)

// IsStoredPacked reports whether a test file is stored compressed.
func IsStoredPacked(role Role, size unit.Bytes) bool {
	return size >= GzipFrom && !role.IsFolder()
}

// AsStored gives the name and the content under which gen would store a part.
func AsStored(name string, part Part) (string, content.Source, error) {
	data, err := part.Data.ReadAll()
	if IsStoredPacked(part.Role, unit.Bytes(len(data))) {
		return name + GzipSuffix, content.Bytes(data).Gzipped(), err
	}
	return name, content.Bytes(data), err
}
