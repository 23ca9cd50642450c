package runner

import (
	"container/list"
	"os"
	"sync"

	"gavel/internal/base/content"
	"gavel/internal/base/unit"
	"gavel/internal/judging/program"
	"gavel/internal/judging/sandbox"
)

// The bounds on the inputs that are kept. Below sharedFrom a new copy costs less than opening the old.
const (
	sharedFrom  = 16 * unit.KiB
	sharedBytes = 512 * unit.MiB
	sharedFiles = 256
)

// sharedInputs holds one sealed copy of each large input, which every run opens for itself.
type sharedInputs struct {
	mu     sync.Mutex
	byKey  map[content.Digest]*sharedInput
	recent list.List
	size   unit.Bytes
}

type sharedInput struct {
	sync.Mutex
	key   content.Digest
	file  *os.File
	size  unit.Bytes
	place *list.Element
}

// open gives a run a file with the data. Data with no digest is not shared.
func (s *sharedInputs) open(data File) (*os.File, error) {
	if data.Digest == "" || !sandbox.CanReopen {
		return program.NewInput(data.Source)
	}
	shared := s.entry(data.Digest)
	shared.Lock()
	if shared.file != nil {
		defer shared.Unlock()
		return sandbox.Reopen(shared.file)
	}
	file, err := program.NewInput(data.Source)
	var size unit.Bytes
	if err == nil {
		size = shared.holdIfLarge(file)
	}
	shared.Unlock()
	if size > 0 {
		s.keep(shared, size)
	} else {
		s.forget(shared)
	}
	return file, err
}

// holdIfLarge returns the size of the copy that it keeps open, or 0. The caller holds the lock.
func (in *sharedInput) holdIfLarge(file *os.File) unit.Bytes {
	info, err := file.Stat()
	if err != nil || unit.Bytes(info.Size()) < sharedFrom {
		return 0
	}
	held, err := sandbox.Reopen(file)
	if err != nil {
		return 0 // The next run makes its own copy.
	}
	in.file = held
	return unit.Bytes(info.Size())
}

// entry finds or makes the entry for a key, and notes that it was used.
func (s *sharedInputs) entry(key content.Digest) *sharedInput {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byKey == nil {
		s.byKey = map[content.Digest]*sharedInput{}
	}
	if s.byKey[key] == nil {
		s.byKey[key] = &sharedInput{key: key}
	}
	shared := s.byKey[key]
	if shared.place != nil {
		s.recent.MoveToFront(shared.place)
	}
	return shared
}

// forget drops an entry that holds no copy.
func (s *sharedInputs) forget(shared *sharedInput) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if shared.place == nil && s.byKey[shared.key] == shared {
		delete(s.byKey, shared.key)
	}
}

// keep counts a new copy, and makes room for it.
func (s *sharedInputs) keep(shared *sharedInput, size unit.Bytes) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shared.size = size
	shared.place = s.recent.PushFront(shared)
	s.size += size
	s.shrink(sharedBytes)
}

// shrink closes the copies that were used longest ago, until the rest fit. Runs keep what they have open.
func (s *sharedInputs) shrink(most unit.Bytes) {
	for s.size > most || s.recent.Len() > sharedFiles {
		oldest, _ := s.recent.Remove(s.recent.Back()).(*sharedInput)
		// A run may have filled an entry that was dropped already, and whose key has a newer one.
		if s.byKey[oldest.key] == oldest {
			delete(s.byKey, oldest.key)
		}
		s.size -= oldest.size
		oldest.Lock()
		_ = oldest.file.Close() // It was only read.
		oldest.file = nil
		oldest.place = nil
		oldest.Unlock()
	}
}

func (s *sharedInputs) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shrink(0)
}
