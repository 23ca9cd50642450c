package cache

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"gavel/internal/base/content"
)

// A Log holds many small values in one file, a line of JSON each:
//
//	{"key":"…","sum":"…","value":…}
//
// Lines are only appended, each by one write, so several gavels can share the
// file. The last line with a key counts. One that does not match its checksum is
// passed over, and its value is worked out again. Only the lines' places are held
// in memory, and no file stays open.
//
// A Log is safe for concurrent use. The nil Log holds nothing and keeps nothing.
type Log struct {
	path string
	// grew, if set, is told how many bytes each write added.
	grew func(bytes int)
	// shared says that another gavel may leave a line unfinished at any time.
	shared bool

	mu     sync.Mutex
	places map[keyHash]place
	// torn says that the file ends in the middle of a line.
	torn bool
	err  error
}

// A keyHash stands for a key in memory. Two keys that share one only cost a fresh run.
type keyHash uint64

var keySeed = maphash.MakeSeed()

func hashKey(key content.Digest) keyHash { return keyHash(maphash.String(keySeed, string(key))) }

type place struct {
	offset int64
	size   int
}

// NewLog appends to the file at path, and knows nothing of what that holds already.
func NewLog(path string) *Log {
	return &Log{path: path, places: map[keyHash]place{}, torn: true}
}

// OpenLog reads the log at path, which need not exist yet. Values that other gavels add later are not seen.
func OpenLog(path string) *Log {
	l := NewLog(path)
	l.torn = false
	var offset int64
	l.err = eachLine(path, func(line []byte) {
		if key, _, whole := parseLine(line); whole {
			l.places[hashKey(key)] = place{offset: offset, size: len(line)}
		}
		offset += int64(len(line))
		l.torn = !bytes.HasSuffix(line, []byte("\n"))
	})
	return l
}

// Log opens the cache's log under a key.
func (c *Cache) Log(kind Kind, key content.Digest) *Log {
	l := OpenLog(c.path(kind, key))
	l.grew = func(bytes int) { c.added.Add(int64(bytes)) }
	l.shared = true
	touch(l.path)
	return l
}

// eachLine takes a file that is not there for an empty one.
func eachLine(path string, use func(line []byte)) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	in := bufio.NewReader(file)
	for {
		line, err := in.ReadBytes('\n')
		if len(line) > 0 {
			use(line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func checksum(key content.Digest, value []byte) string {
	sum := crc32.Checksum([]byte(key), castagnoli)
	return fmt.Sprintf("%08x", crc32.Update(sum, castagnoli, value))
}

func formatLine(key content.Digest, value []byte) []byte {
	return fmt.Appendf(nil, `{"key":"%s","sum":"%s","value":%s}`+"\n", key, checksum(key, value), value)
}

// parseLine cuts a line at its fixed parts, which is many times faster than decoding it.
func parseLine(line []byte) (key content.Digest, value []byte, whole bool) {
	rest := bytes.TrimPrefix(line, []byte(`{"key":"`))
	name, rest, _ := bytes.Cut(rest, []byte(`","sum":"`))
	sum, rest, _ := bytes.Cut(rest, []byte(`","value":`))
	value, ended := bytes.CutSuffix(rest, []byte("}\n"))
	key = content.Digest(name)
	return key, value, ended && string(sum) == checksum(key, value)
}

// Len counts the keys.
func (l *Log) Len() int {
	if l == nil {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.places)
}

// Err is the first failure to open the log or to add a value. A value that Get cannot read only counts as missing.
func (l *Log) Err() error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// Has reports whether a key has a value.
func (l *Log) Has(key content.Digest) bool {
	if l == nil {
		return false
	}
	_, found := l.read(key)
	return found
}

// Sync waits until what was put is on the disk. It fails if any of that could not be written.
func (l *Log) Sync() error {
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(l.Err(), file.Sync(), file.Close())
}

// Get reads a key's value, if there is one.
func (l *Log) Get(key content.Digest, into any) bool {
	if l == nil {
		return false
	}
	value, found := l.read(key)
	return found && json.Unmarshal(value, into) == nil
}

func (l *Log) read(key content.Digest) (value []byte, found bool) {
	l.mu.Lock()
	at, found := l.places[hashKey(key)]
	l.mu.Unlock()
	if !found {
		return nil, false
	}
	file, err := os.Open(l.path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	line := make([]byte, at.size)
	if _, err := file.ReadAt(line, at.offset); err != nil {
		return nil, false
	}
	stored, value, whole := parseLine(line)
	return value, whole && stored == key
}

// Put keeps a plain value.
func (l *Log) Put(key content.Digest, value any) {
	if l == nil {
		return
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.err = cmp.Or(l.err, err)
		return
	}
	l.write(key, encoded)
}

func (l *Log) write(key content.Digest, value []byte) {
	line := formatLine(key, value)
	l.mu.Lock()
	defer l.mu.Unlock()
	data := line
	if l.torn || l.shared {
		data = append([]byte("\n"), line...)
	}
	end, err := appendTo(l.path, data)
	l.torn = err != nil
	if err != nil {
		l.err = cmp.Or(l.err, err)
		return
	}
	l.places[hashKey(key)] = place{offset: end - int64(len(line)), size: len(line)}
	if l.grew != nil {
		l.grew(len(data))
	}
}

// appendTo returns the offset at which the data ends.
func appendTo(path string, data []byte) (end int64, err error) {
	const flags = os.O_WRONLY | os.O_APPEND | os.O_CREATE
	file, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		file, err = os.OpenFile(path, flags, 0o600)
	}
	if err != nil {
		return 0, err
	}
	_, err = file.Write(data)
	if err == nil {
		end, err = file.Seek(0, io.SeekCurrent)
	}
	return end, errors.Join(err, file.Close())
}

// Adopt adds the values of the log at path, if there is one. Where both have a key, that log's value counts.
func (l *Log) Adopt(path string) error {
	return eachLine(path, func(line []byte) {
		key, theirs, whole := parseLine(line)
		if !whole {
			return
		}
		if ours, found := l.read(key); !found || !bytes.Equal(ours, theirs) {
			l.write(key, theirs)
		}
	})
}
