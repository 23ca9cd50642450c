// Package cache keeps folders of files under keys made from their content.
//
// An entry appears by one rename and never changes, so several gavels can share
// a cache without waiting. Each entry lists its files' checksums, and one that
// does not match them is thrown away and made again.
package cache

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"gavel/internal/base/content"
	"gavel/internal/base/lock"
	"gavel/internal/base/unit"
)

// Kind is a family of entries, and the name of their folder.
type Kind string

// The kinds of entry.
const (
	Builds Kind = "builds"
	// Libraries are precompiled headers, the JVM's archives and Go's standard packages.
	Libraries Kind = "libraries"
	// The next three are logs. Facts are such things as a toolchain's version.
	Results Kind = "results"
	Cases   Kind = "cases"
	Facts   Kind = "facts"
	// goBuilds is the go command's own cache, for a user who has none.
	goBuilds Kind = "go-build"
)

var kinds = []Kind{Builds, Libraries, Results, Cases, Facts, goBuilds}

// GoBuildDir is a folder for the go command's cache.
func (c *Cache) GoBuildDir() string { return filepath.Join(c.dir, string(goBuilds)) }

const (
	indexName   = "index.json"
	filesFolder = "files"
	draftFolder = "drafts"
	// draftAge is when an unfinished entry is taken for the remains of a crash.
	draftAge = time.Hour
)

// Cache is a folder of entries.
type Cache struct {
	dir string
	cap unit.Bytes
	// lock is shared by all who have the cache open, so that none loses what it is using.
	lock *lock.Folder
	// added counts the bytes that this gavel has stored.
	added atomic.Int64
}

// DefaultDir is $GAVEL_CACHE, or else gavel's folder in the user's cache folder.
func DefaultDir() (string, error) {
	if dir := os.Getenv("GAVEL_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "gavel"), err
}

// Within is the folder below dir that holds a cache's files. It is private, whatever the mode of dir itself.
func Within(dir string) string { return filepath.Join(dir, "v1") }

// OpenDefault opens the cache in DefaultDir.
func OpenDefault() (*Cache, error) {
	dir, err := DefaultDir()
	if err != nil {
		return nil, err
	}
	return Open(dir)
}

// Open makes the cache if need be, and checks that it can be written to. The caller closes it.
func Open(dir string) (c *Cache, err error) {
	c = &Cache{dir: Within(dir)}
	if c.cap, err = readCap(); err != nil {
		return nil, err
	}
	drafts := filepath.Join(c.dir, draftFolder)
	if err := os.MkdirAll(drafts, 0o700); err != nil {
		return nil, err
	}
	trial, err := os.MkdirTemp(drafts, "")
	if err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(drafts)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > draftAge {
			_ = os.RemoveAll(filepath.Join(drafts, entry.Name())) // The next gavel tries again.
		}
	}
	if err := os.Remove(trial); err != nil {
		return nil, err
	}
	if c.lock, err = lock.Open(c.dir); err == nil {
		_ = c.lock.Share() // A file system without locks gets no protection.
	}
	return c, err
}

// Dir holds all of the cache's files.
func (c *Cache) Dir() string { return c.dir }

// An Entry is a set of read-only files.
type Entry struct {
	dir  string
	sums map[string]uint32
}

// Names lists the entry's files, in order.
func (e Entry) Names() []string { return slices.Sorted(maps.Keys(e.sums)) }

// Path is where one of the files lies.
func (e Entry) Path(name string) string { return filepath.Join(e.dir, filesFolder, name) }

func (c *Cache) path(kind Kind, key content.Digest) string {
	return filepath.Join(c.dir, string(kind), string(key))
}

// Get finds an entry that is whole, and reads the note that was stored with it.
func (c *Cache) Get(kind Kind, key content.Digest, note any) (Entry, bool) {
	entry := Entry{dir: c.path(kind, key)}
	if _, err := os.Lstat(entry.dir); err != nil {
		return Entry{}, false
	}
	if entry.load(note) != nil {
		c.discard(entry.dir)
		return Entry{}, false
	}
	touch(entry.dir)
	return entry, true
}

type index struct {
	Sums    map[string]uint32
	Note    json.RawMessage
	NoteSum uint32
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

var errDamaged = errors.New("damaged cache entry")

func (e *Entry) load(note any) error {
	data, err := os.ReadFile(filepath.Join(e.dir, indexName))
	if err != nil {
		return err
	}
	var stored index
	if json.Unmarshal(data, &stored) != nil || stored.Sums == nil || crc32.Checksum(stored.Note, castagnoli) != stored.NoteSum {
		return errDamaged
	}
	e.sums = stored.Sums
	for name, want := range e.sums {
		file, err := os.Open(e.Path(name))
		if err != nil {
			return err
		}
		sum := crc32.New(castagnoli)
		_, err = io.Copy(sum, file)
		if errors.Join(err, file.Close()) != nil || sum.Sum32() != want {
			return errDamaged
		}
	}
	if note == nil {
		return nil
	}
	return json.Unmarshal(stored.Note, note)
}

// discard removes an entry in one step, so that nobody sees half of it.
func (c *Cache) discard(dir string) {
	if trash, err := os.MkdirTemp(filepath.Join(c.dir, draftFolder), ""); err == nil {
		_ = os.Rename(dir, filepath.Join(trash, "entry")) // Another gavel may have been first.
		_ = os.RemoveAll(trash)
	}
}

// Put stores files, by their relative paths, with a note of plain data. If
// another gavel stored the key first, its entry stands.
func (c *Cache) Put(kind Kind, key content.Digest, note any, files map[string]content.Source) (Entry, error) {
	dir, err := os.MkdirTemp(filepath.Join(c.dir, draftFolder), "")
	if err != nil {
		return Entry{}, fmt.Errorf("writing to the cache: %w", err)
	}
	defer os.RemoveAll(dir)
	entry := Entry{dir: dir, sums: map[string]uint32{}}
	if err = entry.write(note, files); err == nil {
		c.added.Add(int64(sizeOf(dir)))
		entry.dir = c.path(kind, key)
		err = errors.Join(os.MkdirAll(filepath.Dir(entry.dir), 0o700), os.Rename(dir, entry.dir))
	}
	if errors.Is(err, fs.ErrExist) {
		err = entry.load(nil)
	}
	if err != nil {
		return Entry{}, fmt.Errorf("writing to the cache: %w", err)
	}
	return entry, nil
}

func (e Entry) write(note any, files map[string]content.Source) error {
	for name, source := range files {
		if err := os.MkdirAll(filepath.Dir(e.Path(name)), 0o700); err != nil {
			return err
		}
		file, err := os.Create(e.Path(name))
		if err != nil {
			return err
		}
		sum := crc32.New(castagnoli)
		// Sandboxes link to these files, so any user must be able to run them.
		if err := errors.Join(source(io.MultiWriter(file, sum)), file.Chmod(0o555), file.Close()); err != nil {
			return err
		}
		e.sums[name] = sum.Sum32()
	}
	encoded, err := json.Marshal(note)
	if err != nil {
		return err
	}
	data, err := json.Marshal(index{e.sums, encoded, crc32.Checksum(encoded, castagnoli)})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(e.dir, indexName), data, 0o600)
}
