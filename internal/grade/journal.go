package grade

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"gavel/internal/content"
	"gavel/internal/result"
)

// A journal keeps each case's result as it finishes, a line each. It holds only their places in memory.
type journal struct {
	mu     sync.Mutex
	file   *os.File
	size   int64
	places map[[32]byte][2]int64
	err    error
}

type journalLine struct {
	Key  content.Digest `json:"key"`
	Case result.Case    `json:"case"`
}

func shortKey(key content.Digest) (short [32]byte) {
	copy(short[:], key)
	return short
}

// openJournal drops a last line that a crash cut short.
func openJournal(name string) (*journal, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	j := &journal{file: file, places: map[[32]byte][2]int64{}}
	for in := bufio.NewReader(file); ; {
		line, err := in.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return j, file.Truncate(j.size)
		} else if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		if key, ok := strings.CutPrefix(string(line[:min(len(line), 80)]), `{"key":"`); ok {
			j.places[shortKey(content.Digest(key))] = [2]int64{j.size, int64(len(line))}
		}
		j.size += int64(len(line))
	}
}

func (j *journal) Recall(key content.Digest) (result.Case, bool) {
	j.mu.Lock()
	place, found := j.places[shortKey(key)]
	j.mu.Unlock()
	var line journalLine
	found = found && json.NewDecoder(io.NewSectionReader(j.file, place[0], place[1])).Decode(&line) == nil && line.Key == key
	return line.Case, found
}

func (j *journal) Record(key content.Digest, c result.Case) {
	line, err := json.Marshal(journalLine{key, c})
	j.mu.Lock()
	defer j.mu.Unlock()
	if err == nil {
		_, err = j.file.WriteAt(append(line, '\n'), j.size)
	}
	if j.err = cmp.Or(j.err, err); err == nil {
		j.places[shortKey(key)] = [2]int64{j.size, int64(len(line))}
		j.size += int64(len(line)) + 1
	}
}
