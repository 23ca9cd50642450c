package cache

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync"

	"gavel/internal/content"
	"gavel/internal/unit"
)

// A Log holds many small values in one file, a line each with its checksum. Lines
// are only appended, each by one write, so several gavels can share it. A
// damaged line is passed over, and its value is worked out and appended again.
// A Log is safe for concurrent use. The nil Log holds nothing and keeps nothing.
type Log struct {
	cache *Cache
	path  string

	mu     sync.Mutex
	values map[content.Digest][]byte
}

// Log opens the values under a key. Those that other gavels add later are not seen.
func (c *Cache) Log(kind Kind, key content.Digest) *Log {
	l := &Log{cache: c, path: c.path(kind, key), values: map[content.Digest][]byte{}}
	data, err := os.ReadFile(l.path)
	if err == nil {
		touch(l.path)
	}
	for line := range bytes.Lines(data) {
		sum, entry, _ := bytes.Cut(bytes.TrimSuffix(line, []byte("\n")), []byte(" "))
		if key, value, whole := bytes.Cut(entry, []byte(" ")); whole && string(sum) == checksum(entry) {
			l.values[content.Digest(key)] = value
		}
	}
	return l
}

func checksum(data []byte) string { return fmt.Sprintf("%08x", crc32.Checksum(data, castagnoli)) }

// Len counts the keys.
func (l *Log) Len() int {
	if l == nil {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.values)
}

// Get reads a key's value, if there is one.
func (l *Log) Get(key content.Digest, into any) bool {
	if l == nil {
		return false
	}
	l.mu.Lock()
	value, found := l.values[key]
	l.mu.Unlock()
	return found && json.Unmarshal(value, into) == nil
}

// Put keeps a plain value. If the cache cannot take it, it is only worked out again.
func (l *Log) Put(key content.Digest, value any) {
	if l == nil {
		return
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return
	}
	l.mu.Lock()
	l.values[key] = encoded
	l.mu.Unlock()
	entry := fmt.Appendf(nil, "%s %s", key, encoded)
	// The first newline ends whatever a crash left unfinished.
	l.cache.added.Add(int64(appendTo(l.path, fmt.Appendf(nil, "\n%s %s\n", checksum(entry), entry))))
}

func appendTo(path string, data []byte) unit.Bytes {
	const flags = os.O_WRONLY | os.O_APPEND | os.O_CREATE
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		file, err = os.OpenFile(path, flags, 0o600)
	}
	if err != nil {
		return 0
	}
	defer file.Close()
	n, _ := file.Write(data)
	return unit.Bytes(n)
}
