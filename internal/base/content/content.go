// Package content names data by its SHA-256, so that a job can refer to test
// files without holding them or knowing where they lie.
package content

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"
)

// Digest is a SHA-256 in hexadecimal.
type Digest string

// Source writes some data, the same each time.
type Source func(io.Writer) error

// Bytes is the source of data.
func Bytes(data []byte) Source {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Text is the source of a string.
func Text(s string) Source { return Bytes([]byte(s)) }

// In is the source of a file in fsys.
func In(fsys fs.FS, name string) Source {
	return func(w io.Writer) error {
		file, err := fsys.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	}
}

// File is the source of a file on disk.
func File(name string) Source { return In(os.DirFS(filepath.Dir(name)), filepath.Base(name)) }

// Section is the source of the first size bytes of r.
func Section(r io.ReaderAt, size int64) Source {
	return func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(r, 0, size))
		return err
	}
}

// ReadAll holds the data in memory.
func (s Source) ReadAll() ([]byte, error) {
	var data bytes.Buffer
	err := s(&data)
	return data.Bytes(), err
}

// Open streams the data. The caller closes the reader.
func (s Source) Open() io.ReadCloser {
	r, w := io.Pipe()
	go func() { w.CloseWithError(s(w)) }()
	return r
}

// Save puts the data in a file in one step, so that a crash leaves the old file or the new.
func (s Source) Save(name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(name, renameio.WithPermissions(0o644), renameio.WithTempDir(filepath.Dir(name)))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if err := s(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// Gzipped is the data, packed.
func (s Source) Gzipped() Source {
	return func(w io.Writer) error {
		packer := gzip.NewWriter(w)
		return errors.Join(s(packer), packer.Close())
	}
}

// JSON is the source of a plain value's JSON.
func JSON(v any) Source { return func(w io.Writer) error { return json.NewEncoder(w).Encode(v) } }

// Digest names the data.
func (s Source) Digest() (Digest, error) {
	hash := sha256.New()
	err := s(hash)
	return Digest(hex.EncodeToString(hash.Sum(nil))), err
}

// Key names plain values by their JSON. It panics on any other value.
func Key(parts ...any) Digest {
	digest, err := JSON(parts).Digest()
	if err != nil {
		panic(err)
	}
	return digest
}

// A Store finds data by its digest. The zero Store is empty, and safe for concurrent use.
type Store struct {
	mu      sync.RWMutex
	sources map[Digest]Source
	held    map[Digest][]byte
	size    int
}

// Small data is held in memory, up to a total; the rest is read again when needed.
const (
	smallSize = 16 << 10
	heldSize  = 32 << 20
)

type head struct {
	data []byte
	cut  bool
}

func (h *head) Write(p []byte) (int, error) {
	if h.cut = h.cut || len(h.data)+len(p) > smallSize; !h.cut {
		h.data = append(h.data, p...)
	}
	return len(p), nil
}

// Add makes the source's data available by its digest.
func (s *Store) Add(source Source) (Digest, error) {
	var start head
	digest, err := Source(func(w io.Writer) error { return source(io.MultiWriter(w, &start)) }).Digest()
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sources == nil {
		s.sources, s.held = map[Digest]Source{}, map[Digest][]byte{}
	}
	if _, held := s.held[digest]; held {
		return digest, nil
	}
	if !start.cut && s.size < heldSize {
		s.held[digest], source = start.data, Bytes(start.data)
		s.size += len(start.data)
	}
	s.sources[digest] = source
	return digest, nil
}

// Source finds the data with a digest.
func (s *Store) Source(digest Digest) Source {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if source := s.sources[digest]; source != nil {
		return source
	}
	return func(io.Writer) error { return fmt.Errorf("no data has the digest %s", digest) }
}

// Open streams the data with a digest. The caller closes the reader.
func (s *Store) Open(digest Digest) io.ReadCloser {
	s.mu.RLock()
	data, held := s.held[digest]
	s.mu.RUnlock()
	if held {
		return io.NopCloser(bytes.NewReader(data))
	}
	return s.Source(digest).Open()
}
