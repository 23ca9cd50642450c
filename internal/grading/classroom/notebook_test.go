package classroom

import (
	"os"
	"path/filepath"
	"testing"

	"gavel/internal/course"
)

func TestANotebookIsKeptPastTheLimitOnSources(t *testing.T) {
	dir := t.TempDir()
	want := map[string]int{"a.ipynb": 100, "a.py": 11}
	for name := range want {
		if err := os.WriteFile(filepath.Join(dir, name), make([]byte, 100), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	limits := course.Limits{SourceSize: 10, ArchiveSize: 1000, ArchiveEntries: 10, ArchiveDepth: 1}
	files, err := Unpack(t.Context(), dir, UnpackOptions{Temp: t.TempDir(), Limits: limits})
	if err != nil || len(files) != len(want) {
		t.Fatal(files, err)
	}
	for _, file := range files {
		if data, _ := file.Data.ReadAll(); len(data) != want[file.Path] {
			t.Errorf("%s has %d bytes", file.Path, len(data))
		}
	}
}
