package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gavel/internal/base/unit"
	"gavel/internal/report/result"
)

const (
	defaultCap = 5 * unit.GiB
	// growthFile holds about the cache's size, so that nobody need walk it to know.
	growthFile = "growth"
	// busyAge is how long after its last use another running gavel may still need a build.
	busyAge = 6 * time.Hour
)

func readCap() (unit.Bytes, error) {
	spelt := os.Getenv("GAVEL_CACHE_SIZE")
	if spelt == "" {
		return defaultCap, nil
	}
	size, err := unit.ParseBytes(spelt)
	if err != nil {
		return 0, fmt.Errorf("GAVEL_CACHE_SIZE: %w", err)
	}
	return size, nil
}

// touch notes that an entry was used.
func touch(path string) {
	if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > time.Minute {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // It would only be evicted sooner.
	}
}

type stored struct {
	kind Kind
	path string
	size unit.Bytes
	used time.Time
}

func (c *Cache) list() (all []stored) {
	for _, kind := range kinds {
		entries, _ := os.ReadDir(filepath.Join(c.dir, string(kind)))
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil {
				path := filepath.Join(c.dir, string(kind), entry.Name())
				all = append(all, stored{kind, path, sizeOf(path), info.ModTime()})
			}
		}
	}
	return all
}

func sizeOf(path string) (size unit.Bytes) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += unit.Bytes(info.Size())
			}
		}
		return nil // Another gavel may be removing what cannot be read.
	})
	return size
}

// Usage measures each kind, and their total.
func (c *Cache) Usage() result.CacheUsage {
	usage := result.CacheUsage{Dir: c.Dir(), Cap: c.Cap()}
	for _, kind := range kinds {
		usage.Kinds = append(usage.Kinds, result.CacheKindUsage{Kind: string(kind)})
	}
	for _, entry := range c.list() {
		kind := &usage.Kinds[slices.Index(kinds, entry.kind)]
		kind.Entries++
		kind.Size += entry.size
		usage.Size += entry.size
	}
	return usage
}

// Cap is the size that the cache is held to.
func (c *Cache) Cap() unit.Bytes { return c.cap }

// alone reports whether no other gavel has the cache open, and keeps it so until Close.
func (c *Cache) alone() bool { return c.lock.Take() == nil }

// Close lets go of the cache. If it has outgrown its cap, what was used longest ago goes first.
func (c *Cache) Close() error {
	if added, growth := c.added.Swap(0), filepath.Join(c.dir, growthFile); added > 0 {
		noted, unknown := os.ReadFile(growth)
		before, _ := strconv.ParseInt(strings.TrimSpace(string(noted)), 10, 64)
		if added += before; unknown != nil || unit.Bytes(added) > c.cap {
			added = int64(c.trim(c.alone()))
		}
		// Two gavels that end at once may lose one's amount, which the next trim counts again.
		_ = os.WriteFile(growth, fmt.Appendln(nil, added), 0o600)
	}
	return c.lock.Close()
}

// trim returns the size that is left. It makes some room, so that the next run need not trim again.
func (c *Cache) trim(alone bool) (size unit.Bytes) {
	entries := c.list()
	for _, entry := range entries {
		size += entry.size
	}
	slices.SortFunc(entries, func(a, b stored) int { return a.used.Compare(b.used) })
	for i, over := 0, size > c.cap; over && i < len(entries) && size > c.cap-c.cap/8; i++ {
		// A running gavel has read its logs, but holds libraries for as long as it lives.
		e := entries[i]
		if alone || e.kind != Libraries && e.kind != goBuilds && (e.kind != Builds || time.Since(e.used) > busyAge) {
			c.discard(e.path)
			size -= e.size
		}
	}
	return size
}

// Clear empties the cache, unless another gavel is using it.
func (c *Cache) Clear() error {
	if !c.alone() {
		return errors.New("another gavel is using the cache; clear it when that has ended")
	}
	err := os.RemoveAll(filepath.Join(c.dir, growthFile))
	for _, kind := range kinds {
		err = errors.Join(err, os.RemoveAll(filepath.Join(c.dir, string(kind))))
	}
	return err
}
