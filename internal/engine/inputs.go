package engine

import (
	"container/list"
	"os"
	"sync"

	"gavel/internal/content"
	"gavel/internal/program"
	"gavel/internal/sandbox"
	"gavel/internal/unit"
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

// open gives a file with data, which key names. An empty key shares nothing.
func (s *sharedInputs) open(key content.Digest, data content.Source) (*os.File, error) {
	if key == "" || !sandbox.CanReopen {
		return program.NewInput(data)
	}
	in := s.entry(key)
	in.Lock()
	if in.file != nil {
		defer in.Unlock()
		return sandbox.Reopen(in.file)
	}
	file, err := program.NewInput(data)
	var size unit.Bytes
	if err == nil {
		if info, err := file.Stat(); err == nil && unit.Bytes(info.Size()) >= sharedFrom {
			in.file, _ = sandbox.Reopen(file) // Without it the next run makes its own copy.
			size = unit.Bytes(info.Size())
		}
	}
	in.Unlock()
	s.keep(in, size)
	return file, err
}

func (s *sharedInputs) entry(key content.Digest) *sharedInput {
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.byKey[key]
	if in == nil {
		if in = (&sharedInput{key: key}); s.byKey == nil {
			s.byKey = map[content.Digest]*sharedInput{}
		}
		s.byKey[key] = in
	} else if in.place != nil {
		s.recent.MoveToFront(in.place)
	}
	return in
}

// keep counts a new copy, and closes those that were used longest ago until the rest fit. Runs keep what they have open.
func (s *sharedInputs) keep(in *sharedInput, size unit.Bytes) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if size == 0 {
		if in.place == nil && s.byKey[in.key] == in {
			delete(s.byKey, in.key)
		}
		return
	}
	in.size, in.place, s.size = size, s.recent.PushFront(in), s.size+size
	s.shrink(sharedBytes)
}

func (s *sharedInputs) shrink(most unit.Bytes) {
	for s.size > most || s.recent.Len() > sharedFiles {
		oldest, _ := s.recent.Remove(s.recent.Back()).(*sharedInput)
		delete(s.byKey, oldest.key)
		oldest.Lock()
		_ = oldest.file.Close() // It was only read.
		s.size, oldest.file, oldest.place = s.size-oldest.size, nil, nil
		oldest.Unlock()
	}
}

func (s *sharedInputs) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shrink(0)
}
