package cache

import (
	"os"
	"sync"
	"testing"

	"gavel/internal/base/content"
	"gavel/internal/base/testenv"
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

func TestALogIsSharedAndPassesOverDamage(t *testing.T) {
	dir, key := t.TempDir(), content.Key("log")
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			log := testenv.Must(Open(dir)).Log(Results, key)
			for j := range 50 {
				log.Put(content.Key(i, j), j)
			}
		})
	}
	writers.Wait()
	c := testenv.Must(Open(dir))
	testenv.Must(appendTo(c.path(Results, key), []byte(`{"key":"torn","sum":"00000000","value":1}`)))
	c.Log(Results, key).Put("after", 7)
	var got int
	if log := c.Log(Results, key); log.Len() != 401 || log.Get("torn", &got) || !log.Get("after", &got) || got != 7 {
		t.Errorf("%d values; the last is %d", log.Len(), got)
	}
}

func TestALogSurvivesALineTornWhileItIsOpen(t *testing.T) {
	c, key := testenv.Must(Open(t.TempDir())), content.Key("log")
	log := c.Log(Results, key)
	testenv.Must(appendTo(c.path(Results, key), []byte(`{"key":"to`)))
	log.Put("after", 7)
	if !c.Log(Results, key).Get("after", new(int)) {
		t.Error("the value after the torn line was lost")
	}
}

func TestWhatARunningGavelNeedsIsNotRemoved(t *testing.T) {
	t.Setenv("GAVEL_CACHE_SIZE", "1KB")
	dir := t.TempDir()
	running, ending := testenv.Must(Open(dir)), testenv.Must(Open(dir))
	large := map[string]content.Source{"a": content.Bytes(make([]byte, 4096))}
	testenv.Must(running.Put(Builds, "used", nil, large))
	testenv.Must(ending.Put(Libraries, "other", nil, large))
	if ending.Clear() == nil || ending.Close() != nil || len(running.list()) != 2 {
		t.Fatalf("left: %v", running.list())
	}
	if running.Close() != nil || len(running.list()) != 0 {
		t.Errorf("the last gavel left: %v", running.list())
	}
}

func TestALogAdoptsAnother(t *testing.T) {
	dir := t.TempDir()
	ours, theirs := OpenLog(dir+"/ours"), OpenLog(dir+"/theirs")
	ours.Put("kept", 1)
	ours.Put("shared", 2)
	theirs.Put("shared", 3)
	theirs.Put("new", 4)
	if err := ours.Adopt(dir + "/theirs"); err != nil {
		t.Fatal(err)
	}
	reopened := OpenLog(dir + "/ours")
	for key, want := range map[content.Digest]int{"kept": 1, "shared": 3, "new": 4} {
		var got int
		if !reopened.Get(key, &got) || got != want {
			t.Errorf("%s is %d, want %d", key, got, want)
		}
	}
	if NewLog(dir+"/ours").Get("kept", new(int)) {
		t.Error("a new log knows an earlier value")
	}
}

func TestALogSaysThatItCouldNotWrite(t *testing.T) {
	log := NewLog(t.TempDir())
	log.Put("key", 1)
	if log.Err() == nil || log.Get("key", new(int)) {
		t.Errorf("a write to a folder gave %v", log.Err())
	}
}
