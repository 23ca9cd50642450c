package cache

import (
	"os"
	"sync"
	"testing"

	"gavel/internal/content"
	"gavel/internal/testenv"
)

func TestEntriesAreSharedAndDamageIsNoticed(t *testing.T) {
	dir, key := t.TempDir(), content.Key("key")
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			if _, err := testenv.Must(Open(dir)).Put(Builds, key, "note", map[string]content.Source{"a/b": content.Bytes([]byte("data"))}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	c, note := testenv.Must(Open(dir)), ""
	entry, found := c.Get(Builds, key, &note)
	if !found || note != "note" || string(testenv.Must(os.ReadFile(entry.Path("a/b")))) != "data" {
		t.Fatalf("found %v with note %q", found, note)
	}
	if err := os.Remove(entry.Path("a/b")); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, entry.Path("a"), map[string]string{"b": "dada"})
	if _, found := c.Get(Builds, key, nil); found || len(c.list()) != 0 {
		t.Errorf("a damaged entry was kept: found %v, %v", found, c.list())
	}
}
