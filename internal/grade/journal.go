package grade

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"sync"

	"gavel/internal/content"
	"gavel/internal/result"
)

// A journal keeps each case's result as it finishes, a line each. It holds only their places in memory.
type journal struct {
	mu     sync.Mutex
	file   *os.File
	size   int64
	places map[shortKey][2]int64
	err    error
}

// A journalLine holds a case, or a coordinator's note.
type journalLine struct {
	Key  content.Digest `json:"key"`
	Case *result.Case   `json:"case,omitempty"`
	Note any            `json:"note,omitempty"`
}

// A shortKey is the first half of a key's digits.
type shortKey [32]byte

func shorten(key content.Digest) (short shortKey) {
	copy(short[:], key)
	return short
}

// eachLine passes over a last line that a crash cut short.
func eachLine(file io.Reader, use func(key shortKey, line []byte)) error {
	for in := bufio.NewReader(file); ; {
		line, err := in.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var key shortKey
		copy(key[:], bytes.TrimPrefix(line, []byte(`{"key":"`)))
		use(key, line)
	}
}

func openJournal(name string) (*journal, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	j := &journal{file: file, places: map[shortKey][2]int64{}}
	if err := eachLine(file, j.index); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return j, file.Truncate(j.size)
}

// index takes note of the file's next line.
func (j *journal) index(key shortKey, line []byte) {
	j.places[key] = [2]int64{j.size, int64(len(line))}
	j.size += int64(len(line))
}

// Close reports the first failure to write.
func (j *journal) Close() error { return errors.Join(j.err, j.file.Close()) }

func (j *journal) read(key content.Digest, into *journalLine) bool {
	j.mu.Lock()
	place, found := j.places[shorten(key)]
	j.mu.Unlock()
	return found && json.NewDecoder(io.NewSectionReader(j.file, place[0], place[1])).Decode(into) == nil && into.Key == key
}

func (j *journal) write(entry journalLine) {
	line, err := json.Marshal(entry)
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.err = cmp.Or(j.err, err); err == nil {
		j.append(shorten(entry.Key), append(line, '\n'))
	}
}

func (j *journal) append(key shortKey, line []byte) {
	_, err := j.file.WriteAt(line, j.size)
	if j.err = cmp.Or(j.err, err); err == nil {
		j.index(key, line)
	}
}

// adopt adds another journal's lines. Where both have a key, the other's counts, as its grades do.
func (j *journal) adopt(other io.Reader) error {
	return eachLine(other, func(key shortKey, line []byte) {
		place := j.places[key]
		own := make([]byte, place[1])
		if _, err := j.file.ReadAt(own, place[0]); err != nil || !bytes.Equal(own, line) {
			j.append(key, line)
		}
	})
}

func (j *journal) Recall(key content.Digest) (c result.Case, found bool) {
	found = j.read(key, &journalLine{Case: &c})
	return c, found
}

func (j *journal) Record(key content.Digest, c result.Case) { j.write(journalLine{Key: key, Case: &c}) }

func (j *journal) RecallNote(key content.Digest, into any) bool {
	return j.read(key, &journalLine{Note: into})
}

func (j *journal) RecordNote(key content.Digest, note any) {
	j.write(journalLine{Key: key, Note: note})
}
